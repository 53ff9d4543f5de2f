//! The two kinds of column whose pages are put together here. The library's writer takes values one by one: it would
//! hash an event's statement for each of its rows, and hold a long value three times.

use std::io::Write;

use binlogscope_records::columns::{Column, ColumnKind};
use parquet::basic::Encoding;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::SerializedRowGroupWriter;
use parquet::schema::types::ColumnDescPtr;
use rustc_hash::FxHashMap;

use crate::chunk::{Page, PageBody, append_chunk, write_varint};

/// Parquet's run-length encoding of `(value, count)`, with so many bytes for a value.
fn write_runs(runs: impl Iterator<Item = (u32, u32)>, value_bytes: usize, out: &mut Vec<u8>) {
    let mut runs = runs.peekable();
    while let Some((value, mut count)) = runs.next() {
        while let Some((_, more)) = runs.next_if(|next| next.0 == value) {
            count += more;
        }
        write_varint(u64::from(count) << 1, out);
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

/// A field of numbers or text that has a value for each event, as a dictionary and a run for each event.
pub(crate) fn append_event_field<'a, W: Write + Send>(
    group: &mut SerializedRowGroupWriter<W>,
    (column, kind): (ColumnDescPtr, ColumnKind),
    batches: impl Iterator<Item = (&'a Column, &'a [u32])>,
) -> Result<()> {
    let (mut places, mut dictionary, mut events) =
        (FxHashMap::<&[u8], u32>::default(), Vec::new(), Vec::new());
    for (Column { levels, values, .. }, counts) in batches {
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
    let pages = vec![
        (Page::Dictionary(num_values), PageBody::of(&dictionary)?),
        (Page::Places(rows), PageBody::of(&data)?),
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
    append_chunk(group, metadata, pages)
}

/// A batch's text or bytes are a page as they are. If they are long, they have yet to be pushed.
pub(crate) fn page_of_values(column: &Column) -> Result<PageBody> {
    let start = levels(column.levels.iter().map(|&level| (level, 1)));
    let mut body = PageBody::new(start.len() + column.values.len() + column.bytes_apart);
    body.push(&start)?;
    body.push(&column.values).map(|()| body)
}

/// Text or bytes with a long value: for each batch, its rows and its page.
pub(crate) fn append_long_column<W: Write + Send>(
    group: &mut SerializedRowGroupWriter<W>,
    column: ColumnDescPtr,
    batches: impl Iterator<Item = Result<(u32, PageBody)>>,
) -> Result<()> {
    let pages = batches.map(|batch| batch.map(|(rows, body)| (Page::Values(rows), body)));
    let metadata = ColumnChunkMetaData::builder(column).set_encodings(vec![Encoding::PLAIN, Encoding::RLE]);
    append_chunk(group, metadata, pages.collect::<Result<_>>()?)
}
