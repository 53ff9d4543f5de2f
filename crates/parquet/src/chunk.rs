//! A column's pages as they lie in the file. The library's page writer needs each page in one piece, and copies it.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read, Write};
use std::sync::Mutex;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaDataBuilder;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::writer::SerializedRowGroupWriter;

// From parquet.thrift.
const PLAIN: u32 = 0;
const RLE: u32 = 3;
const RLE_DICTIONARY: u32 = 8;
const DATA_PAGE: u32 = 0;
const DICTIONARY_PAGE: u32 = 2;

// Thrift's compact protocol starts a field with its distance from the last, and its type.
const NEXT_INTEGER: u8 = 0x15;
const DATA_HEADER: u8 = 0x2C;
const DICTIONARY_HEADER: u8 = 0x4C;
const END_OF_STRUCT: u8 = 0;

pub(crate) fn write_varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// A page's bytes in Snappy, compressed a part at a time.
pub(crate) struct PageBody {
    plain_bytes: usize,
    parts: Vec<Vec<u8>>,
}

impl PageBody {
    /// So many bytes must then be pushed.
    pub fn new(plain_bytes: usize) -> Self {
        let mut length = Vec::new();
        write_varint(plain_bytes as u64, &mut length);
        Self { plain_bytes, parts: vec![length] }
    }

    pub fn of(bytes: &[u8]) -> Result<Self> {
        let mut body = Self::new(bytes.len());
        body.push(bytes).map(|()| body)
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        let part =
            snap::raw::Encoder::new().compress_vec(bytes).map_err(|it| ParquetError::External(it.into()))?;
        // Each part starts with its own length, and the page has only that of all.
        self.parts.push(part[part.iter().take_while(|&&byte| byte >= 0x80).count() + 1..].to_vec());
        Ok(())
    }
}

/// Each with its number of values or rows.
pub(crate) enum Page {
    Dictionary(u32),
    /// Places in the dictionary.
    Places(u32),
    Values(u32),
}

impl Page {
    fn header(&self, body: &PageBody) -> Vec<u8> {
        let (kind, field, own): (_, _, &[u32]) = match *self {
            Self::Dictionary(count) => (DICTIONARY_PAGE, DICTIONARY_HEADER, &[count, PLAIN]),
            Self::Places(rows) => (DATA_PAGE, DATA_HEADER, &[rows, RLE_DICTIONARY, RLE, RLE]),
            Self::Values(rows) => (DATA_PAGE, DATA_HEADER, &[rows, PLAIN, RLE, RLE]),
        };
        let integers = |numbers: &[u32], out: &mut Vec<u8>| {
            for &number in numbers {
                out.push(NEXT_INTEGER);
                write_varint(u64::from(number) << 1, out);
            }
        };
        let (mut out, compressed) = (Vec::new(), body.parts.iter().map(Vec::len).sum::<usize>());
        integers(&[kind, body.plain_bytes as u32, compressed as u32], &mut out);
        out.push(field);
        integers(own, &mut out);
        out.extend([END_OF_STRUCT; 2]);
        out
    }
}

/// Lets go of each part once it has been read.
#[derive(Default)]
struct Parts(VecDeque<Cursor<Vec<u8>>>);

impl Read for Parts {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(part) = self.0.front_mut() {
            match part.read(buffer)? {
                0 if !buffer.is_empty() => self.0.pop_front(),
                count => return Ok(count),
            };
        }
        Ok(0)
    }
}

/// With its length. The library reads it once, from its start.
struct Chunk(Mutex<Parts>, u64);

impl Length for Chunk {
    fn len(&self) -> u64 {
        self.1
    }
}

impl ChunkReader for Chunk {
    type T = Parts;

    fn get_read(&self, _start: u64) -> Result<Parts> {
        Ok(self.0.lock().map(|mut parts| std::mem::take(&mut *parts)).unwrap_or_default())
    }

    fn get_bytes(&self, _start: u64, _length: usize) -> Result<Bytes> {
        Err(ParquetError::NYI("reading a part of a column".into()))
    }
}

pub(crate) fn append_chunk<W: Write + Send>(
    group: &mut SerializedRowGroupWriter<W>,
    mut metadata: ColumnChunkMetaDataBuilder,
    pages: Vec<(Page, PageBody)>,
) -> Result<()> {
    let (mut parts, mut rows, mut bytes, mut plain_bytes) = (Parts::default(), 0, 0, 0);
    for (page, body) in pages {
        match page {
            Page::Dictionary(_) => metadata = metadata.set_dictionary_page_offset(Some(bytes)),
            Page::Places(count) | Page::Values(count) => {
                if rows == 0 {
                    metadata = metadata.set_data_page_offset(bytes);
                }
                rows += u64::from(count);
            }
        }
        let header = page.header(&body);
        plain_bytes += (header.len() + body.plain_bytes) as i64;
        for part in [header].into_iter().chain(body.parts) {
            bytes += part.len() as i64;
            parts.0.push_back(Cursor::new(part));
        }
    }
    let metadata = metadata
        .set_compression(Compression::SNAPPY)
        .set_num_values(rows as i64)
        .set_total_uncompressed_size(plain_bytes)
        .set_total_compressed_size(bytes)
        .build()?;
    let close = ColumnCloseResult {
        bytes_written: bytes as u64,
        rows_written: rows,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    group.append_column(&Chunk(parts.into(), bytes as u64), close)
}
