//! Goes from header to header of a tar file.

use binlogscope_text::{Result, excerpt};
use tar::{EntryType, Header, PaxExtensions};

use super::entry::{Entry, MAX_ENTRIES, bad_archive, past_limit, unsupported};
use crate::host::Host;
use crate::source::{Stack, read_once, read_up_to};

const BLOCK_BYTES: usize = 512;
const CHECKSUM_FIELD: std::ops::Range<usize> = 148..156;
/// In a further block of a sparse file's map: whether yet another follows.
const GOES_ON_AT: usize = 504;

/// A long name, or the attributes of one file.
const MAX_EXTENSION_BYTES: u64 = 1 << 20;

const MAX_PADDING_BYTES: u64 = 64 << 20;
const PADDING_STEP_BYTES: usize = 64 << 10;

/// By its checksum, as the oldest format has no magic number.
pub(super) fn is_header(bytes: &[u8]) -> bool {
    let Some(block) = bytes.get(..BLOCK_BYTES) else { return false };
    let summed =
        |(at, &byte): (usize, &u8)| u32::from(if CHECKSUM_FIELD.contains(&at) { b' ' } else { byte });
    Header::from_byte_slice(block)
        .cksum()
        .is_ok_and(|stored| stored == block.iter().enumerate().map(summed).sum::<u32>())
}

#[derive(Default)]
pub(crate) struct Tar {
    /// Of the last header and of the next.
    last_offset: u64,
    offset: u64,
    headers: usize,
    last_path: String,
}

impl Tar {
    async fn block(&mut self, host: &impl Host, stack: &Stack) -> Result<Vec<u8>> {
        self.headers += 1;
        if self.headers > MAX_ENTRIES {
            return Err(past_limit("over a million entries"));
        }
        if stack.is_compressed() {
            read_up_to(host, stack, self.last_offset..self.offset).await?;
        }
        let block = read_once(host, stack, self.offset, BLOCK_BYTES).await?;
        if block.len() < BLOCK_BYTES {
            let cause = format!("the archive is cut short, in or after {}", excerpt(&self.last_path));
            return Err(bad_archive(&cause, self.last_offset));
        }
        (self.last_offset, self.offset) = (self.offset, self.offset + BLOCK_BYTES as u64);
        Ok(block)
    }

    /// Whether more follows the zeros that end an archive, as where several were joined. Reading to the end also
    /// verifies the checksum of the compression.
    async fn pass_padding(&mut self, host: &impl Host, stack: &Stack) -> Result<bool> {
        for step in (0..MAX_PADDING_BYTES).step_by(PADDING_STEP_BYTES) {
            let bytes = read_once(host, stack, self.offset + step, PADDING_STEP_BYTES).await?;
            if let Some(zeros) = bytes.iter().position(|&byte| byte != 0) {
                self.offset += step + (zeros / BLOCK_BYTES * BLOCK_BYTES) as u64;
                return Ok(true);
            }
            if bytes.is_empty() {
                return Ok(false);
            }
        }
        Err(past_limit("over 64 MiB of padding"))
    }

    pub(super) async fn next(&mut self, host: &impl Host, stack: &Stack) -> Result<Option<Entry>> {
        let (mut path, mut size) = (None, None);
        loop {
            let block = self.block(host, stack).await?;
            if block.iter().all(|&byte| byte == 0) {
                if self.pass_padding(host, stack).await? {
                    continue;
                }
                return Ok(None);
            }
            let (header, offset) = (Header::from_byte_slice(&block), self.last_offset);
            let damaged = || {
                bad_archive("a header of the archive is damaged, and the files after it are left out", offset)
            };
            let own_size = header.entry_size().ok().filter(|_| is_header(&block)).ok_or_else(damaged)?;
            let mut goes_on =
                header.as_gnu().is_some_and(|it| header.entry_type().is_gnu_sparse() && it.is_extended());
            while goes_on {
                goes_on = self.block(host, stack).await?[GOES_ON_AT] != 0;
            }
            let (kind, start) = (header.entry_type(), self.offset);
            let is_extension =
                matches!(kind, EntryType::GNULongName | EntryType::GNULongLink | EntryType::XHeader);
            let bytes = if is_extension { own_size } else { size.take().unwrap_or(own_size) };
            // No file is as long, and no offset can then overflow.
            self.offset = start
                .checked_add(bytes)
                .filter(|&end| end < 1 << 53)
                .ok_or_else(damaged)?
                .next_multiple_of(BLOCK_BYTES as u64);
            if !is_extension {
                self.last_path =
                    path.take().unwrap_or_else(|| String::from_utf8_lossy(&header.path_bytes()).into_owned());
                let compression = match kind {
                    EntryType::Regular | EntryType::Continuous => Ok(None),
                    EntryType::GNUSparse => Err(unsupported("as a sparse one")),
                    EntryType::Symlink | EntryType::Link => Err(unsupported("as a link")),
                    _ => continue,
                };
                return Ok(Some(Entry {
                    path: self.last_path.clone(),
                    range: start..start + bytes,
                    compression,
                }));
            }
            if bytes > MAX_EXTENSION_BYTES {
                return Err(past_limit("a name or attributes of over 1 MiB"));
            }
            let text = read_once(host, stack, start, bytes as usize).await?;
            if kind == EntryType::GNULongName {
                path = Some(String::from_utf8_lossy(&text).trim_end_matches('\0').into());
            }
            for field in
                PaxExtensions::new(&text).map_while(Result::ok).filter(|_| kind == EntryType::XHeader)
            {
                match field.key_bytes() {
                    b"path" => path = Some(String::from_utf8_lossy(field.value_bytes()).into()),
                    b"size" => size = field.value().ok().and_then(|size| size.parse().ok()),
                    _ => {}
                }
            }
        }
    }
}
