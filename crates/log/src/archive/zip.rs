//! Lists a zip file by the directory at its end.

use std::io;

use binlogscope_text::Result;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipLocator};

use super::entry::{Entry, MAX_ENTRIES, bad_archive, past_limit, unsupported};
use crate::host::Host;
use crate::source::{Compression, Stack, Wrapper, read_once, read_up_to};

pub(super) const MAGIC: &[u8] = b"PK\x03\x04";

/// Room for the directory's end with the longest comment, or for its longest entry.
const RECORD_BYTES: usize = 256 << 10;
const MAX_DIRECTORY_BYTES: u64 = 128 << 20;

/// Before each file. It ends with the lengths of the two fields that follow it.
const LOCAL_HEADER_BYTES: usize = 30;

/// The end of a file, from an offset on.
struct Tail(u64, Vec<u8>);

impl ReaderAt for Tail {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.1.as_slice().read_at(buffer, offset.checked_sub(self.0).ok_or(io::ErrorKind::UnexpectedEof)?)
    }
}

async fn locate(host: &impl Host, stack: &Stack, start: u64, end: u64) -> Result<ZipArchive<Tail>> {
    if end.saturating_sub(start) > MAX_DIRECTORY_BYTES {
        return Err(past_limit("a directory of over 128 MiB"));
    }
    let tail = Tail(start, read_once(host, stack, start, end.saturating_sub(start) as usize).await?);
    let locator = ZipLocator::new().max_search_space(RECORD_BYTES as u64 / 2);
    let found = locator.locate_in_reader(tail, &mut vec![0; RECORD_BYTES / 2], end);
    found.map_err(|_| bad_archive("the zip is cut short or damaged: it has no directory at its end", end))
}

/// Each entry's range starts at its local header.
pub(super) async fn directory(host: &impl Host, stack: &Stack, bytes: Option<u64>) -> Result<Vec<Entry>> {
    let end = match bytes {
        Some(bytes) => bytes,
        None => read_up_to(host, stack, 0..u64::MAX).await?,
    };
    let start = end.saturating_sub(RECORD_BYTES as u64);
    let start = locate(host, stack, start, end).await?.directory_offset().min(start);
    let (archive, mut buffer, mut entries) =
        (locate(host, stack, start, end).await?, vec![0; RECORD_BYTES], Vec::new());
    let mut records = archive.entries(&mut buffer);
    while let Some(record) =
        records.next_entry().map_err(|_| bad_archive("the zip's directory is damaged", start))?
    {
        if entries.len() == MAX_ENTRIES {
            return Err(past_limit("over a million entries"));
        }
        let compression = match record.compression_method() {
            _ if record.is_dir() => continue,
            _ if record.flags().is_encrypted() => Err(unsupported("under a password")),
            CompressionMethod::STORE => Ok(None),
            CompressionMethod::DEFLATE => Ok(Some(Compression::Deflate(record.crc32()))),
            CompressionMethod::ZSTD => Ok(Some(Compression::File(Wrapper::Zstd))),
            _ => Err(unsupported("packed with neither deflate nor zstd")),
        };
        let (path, offset) = (
            String::from_utf8_lossy(record.file_path().as_bytes()).into_owned(),
            record.local_header_offset(),
        );
        entries.push(Entry {
            path,
            range: offset.min(end)..offset.saturating_add(record.compressed_size_hint()).min(end),
            compression,
        });
    }
    // Files that share their bytes would make a small archive into any amount of work.
    let claimed =
        entries.iter().fold(0_u64, |sum, entry| sum.saturating_add(entry.range.end - entry.range.start));
    (claimed <= end).then_some(entries).ok_or_else(|| bad_archive("the zip's files overlap", start))
}

/// Moves an entry's range to its data.
pub(super) async fn placed(host: &impl Host, stack: &Stack, entry: Entry) -> Result<Entry> {
    let header = read_once(host, stack, entry.range.start, LOCAL_HEADER_BYTES).await?;
    let (true, Some(&[a, b, c, d])) = (header.starts_with(MAGIC), header.last_chunk()) else {
        return Ok(Entry { compression: Err(bad_archive("its header in the zip is damaged", 0)), ..entry });
    };
    let skipped = LOCAL_HEADER_BYTES as u64
        + u64::from(u16::from_le_bytes([a, b]))
        + u64::from(u16::from_le_bytes([c, d]));
    Ok(Entry { range: entry.range.start + skipped..entry.range.end + skipped, ..entry })
}
