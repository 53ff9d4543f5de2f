//! The two kinds of column whose pages are put together here. The library's writer takes values one by one: it would
//! hash an event's statement for each of its rows, and hold a long value three times.

use std::io::Write;

use binlogscope_records::columns::{Column, ColumnKind};
use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ColumnChunkMetaData, ColumnChunkMetaDataBuilder};
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, SerializedRowGroupWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use rustc_hash::FxHashMap;

/// Parquet's run-length encoding of `(value, count)`, with so many bytes for a value.
fn write_runs(runs: impl Iterator<Item = (u32, u32)>, value_bytes: usize, out: &mut Vec<u8>) {
    let mut runs = runs.peekable();
    while let Some((value, mut count)) = runs.next() {
        while let Some((_, more)) = runs.next_if(|next| next.0 == value) {
            count += more;
        }
        let mut header = u64::from(count) << 1;
        while header >= 0x80 {
            out.push(header as u8 | 0x80);
            header >>= 7;
        }
        out.push(header as u8);
        out.extend_from_slice(&value.to_le_bytes()[..value_bytes]);
    }
}

/// A data page starts with these.
fn levels(runs: impl Iterator<Item = (u8, u32)>) -> Vec<u8> {
    let mut out = vec![0; 4];
    write_runs(runs.map(|(level, count)| (level.into(), count)), 1, &mut out);
    let length = (out.len() as u32 - 4).to_le_bytes();
    out[..4].copy_from_slice(&length);
    out
}

fn data_page(buf: Bytes, num_values: u32, encoding: Encoding) -> Page {
    let (def_level_encoding, rep_level_encoding) = (Encoding::RLE, Encoding::RLE);
    Page::DataPage { buf, num_values, encoding, def_level_encoding, rep_level_encoding, statistics: None }
}

fn compress(bytes: &[u8]) -> Result<Bytes> {
    snap::raw::Encoder::new()
        .compress_vec(bytes)
        .map(Bytes::from)
        .map_err(|it| ParquetError::External(it.into()))
}

fn append<W: Write + Send>(
    group: &mut SerializedRowGroupWriter<W>,
    mut metadata: ColumnChunkMetaDataBuilder,
    pages: Vec<CompressedPage>,
) -> Result<()> {
    let mut chunk =
        TrackedWrite::new(Vec::with_capacity(pages.iter().map(|page| page.data().len() + 64).sum()));
    let (mut writer, mut rows, mut uncompressed) = (SerializedPageWriter::new(&mut chunk), 0, 0);
    for page in pages {
        let is_data = page.compressed_page().is_data_page();
        let written = writer.write_page(page)?;
        metadata = match is_data {
            false => metadata.set_dictionary_page_offset(Some(written.offset as i64)),
            true if rows == 0 => metadata.set_data_page_offset(written.offset as i64),
            true => metadata,
        };
        rows += if is_data { u64::from(written.num_values) } else { 0 };
        uncompressed += written.uncompressed_size as i64;
    }
    let chunk = Bytes::from(chunk.into_inner()?);
    let metadata = metadata
        .set_compression(Compression::SNAPPY)
        .set_num_values(rows as i64)
        .set_total_uncompressed_size(uncompressed);
    let metadata = metadata.set_total_compressed_size(chunk.len() as i64).build()?;
    let (bytes_written, bloom_filter, column_index, offset_index) = (chunk.len() as u64, None, None, None);
    let close = ColumnCloseResult {
        bytes_written,
        rows_written: rows,
        metadata,
        bloom_filter,
        column_index,
        offset_index,
    };
    group.append_column(&chunk, close)
}

/// A field of numbers or text that has a value for each event, as a dictionary and a run for each event.
pub(crate) fn append_event_field<'a, W: Write + Send>(
    group: &mut SerializedRowGroupWriter<W>,
    (column, kind): (ColumnDescPtr, ColumnKind),
    batches: impl Iterator<Item = (&'a Column, &'a [u32])>,
) -> Result<()> {
    let (mut places, mut dictionary, mut events) =
        (FxHashMap::<&[u8], u32>::default(), Vec::new(), Vec::new());
    for (Column { levels, values }, counts) in batches {
        let mut rest = &values[..];
        for (&level, &rows) in levels.iter().zip(counts) {
            let with_length =
                || rest.first_chunk().map_or(0, |&length| 4 + u32::from_le_bytes(length) as usize);
            let bytes = kind.bytes().unwrap_or_else(with_length);
            let (value, next) = ((level > 0).then(|| rest.split_off(..bytes)).flatten(), places.len() as u32);
            let place = value.map(|value| *places.entry(value).or_insert(next));
            dictionary.extend_from_slice(value.filter(|_| place == Some(next)).unwrap_or_default());
            events.push((place, rows));
        }
    }
    let mut data = levels(events.iter().map(|&(place, rows)| (place.is_some().into(), rows)));
    let bits = (u32::BITS - (places.len() as u32).leading_zeros()).max(1);
    data.push(bits as u8);
    write_runs(
        events.iter().filter_map(|&(place, rows)| Some((place?, rows))),
        bits.div_ceil(8) as usize,
        &mut data,
    );

    let (num_values, rows) = (places.len() as u32, events.iter().map(|&(_, rows)| rows).sum());
    let pages = [
        (
            Page::DictionaryPage {
                buf: compress(&dictionary)?,
                num_values,
                encoding: Encoding::PLAIN,
                is_sorted: false,
            },
            dictionary.len(),
        ),
        (data_page(compress(&data)?, rows, Encoding::RLE_DICTIONARY), data.len()),
    ];
    let mut metadata = ColumnChunkMetaData::builder(column);
    if kind.bytes().is_some() {
        // Readers pass over a file by these.
        let numbers = dictionary.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes));
        let nulls =
            events.iter().filter(|(place, _)| place.is_none()).map(|&(_, rows)| u64::from(rows)).sum();
        metadata = metadata.set_statistics(Statistics::int64(
            numbers.clone().min(),
            numbers.max(),
            None,
            Some(nulls),
            false,
        ));
    }
    let metadata = metadata.set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY]);
    append(group, metadata, pages.map(|(page, bytes)| CompressedPage::new(page, bytes)).into())
}

/// Text or bytes with a long value. A batch's values are a page as they are.
pub(crate) fn append_long_column<W: Write + Send>(
    group: &mut SerializedRowGroupWriter<W>,
    column: ColumnDescPtr,
    batches: impl Iterator<Item = Column>,
) -> Result<()> {
    let page = |Column { levels: own, mut values }| {
        let start = levels(own.iter().map(|&level| (level, 1)));
        values.reserve_exact(start.len());
        values.splice(..0, start);
        Ok(CompressedPage::new(
            data_page(compress(&values)?, own.len() as u32, Encoding::PLAIN),
            values.len(),
        ))
    };
    let metadata = ColumnChunkMetaData::builder(column).set_encodings(vec![Encoding::PLAIN, Encoding::RLE]);
    append(group, metadata, batches.map(page).collect::<Result<_>>()?)
}
