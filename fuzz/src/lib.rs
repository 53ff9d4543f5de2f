//! What the fuzz targets and their seeds share.

use binlogscope_decode::value::{Charset, ValueFormat};
use binlogscope_decode::{Cell, ColumnType, Decoder, EventData, Item, Rows, TypeCode};

const HEADER_BYTES: usize = 19;
const CHECKSUM_BYTES: usize = 4;

/// Without this, the checksums would keep nearly every mutation from the parsers.
pub fn with_repaired_checksums(log: &[u8]) -> Vec<u8> {
    let mut log = log.to_vec();
    let mut rest = log.get_mut(4..).unwrap_or_default();
    while let Some(&[a, b, c, d]) = rest.get(9..13) {
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        if length < HEADER_BYTES + CHECKSUM_BYTES || length > rest.len() {
            break;
        }
        let (event, after) = rest.split_at_mut(length);
        let (content, checksum) = event.split_at_mut(length - CHECKSUM_BYTES);
        checksum.copy_from_slice(&crc32fast::hash(content).to_le_bytes());
        rest = after;
    }
    log
}

/// Decodes a log in chunks of one size.
pub fn each_item(log: &[u8], chunk_bytes: usize, mut visit: impl FnMut(Item)) {
    let mut decoder = Decoder::new();
    for chunk in log.chunks(chunk_bytes) {
        let mut items = decoder.push(chunk);
        while let Some(item) = items.next() {
            visit(item);
        }
    }
    let mut items = decoder.finish();
    while let Some(item) = items.next() {
        visit(item);
    }
}

/// Visits what each readable event of a log holds.
pub fn each_event(log: &[u8], mut visit: impl FnMut(EventData)) {
    each_item(log, usize::MAX, |item| {
        if let Item::Event(event) = item
            && let Ok(data) = event.data()
        {
            visit(data);
        }
    });
}

/// Visits each cell, with its column's index, up to the first unreadable row.
pub fn each_cell<'a>(rows: Rows<'a>, mut visit: impl FnMut(usize, Cell<'a>)) {
    let images = rows.map_while(Result::ok).flat_map(|row| [row.before, row.after]).flatten();
    for (column, cell) in images.flat_map(|image| image.cells()) {
        visit(column, cell);
    }
}

/// Every kind of format, with its sizes, charset and the like taken from `parameter`.
pub fn value_formats(parameter: u16) -> Vec<ValueFormat> {
    use {TypeCode as T, ValueFormat as F};
    let [high, low] = parameter.to_be_bytes();
    let labels = (low % 2 == 0).then(|| vec!["a".to_owned(), "b,é".to_owned()]);
    let charset = Charset::from_collation(parameter);
    let mut formats = vec![
        F::Integer { unsigned: (high % 3 > 0).then_some(high % 3 == 1), zerofill: low },
        F::Decimal { precision: high, scale: low, zerofill: 0 },
        F::Decimal { precision: high, scale: low, zerofill: 70 },
        F::String { charset, fixed_bytes: 0, compressed: false },
        F::String { charset, fixed_bytes: 40, compressed: false },
        F::String { charset, fixed_bytes: 0, compressed: true },
        F::Enum(labels.clone()),
        F::Set(labels),
    ];
    formats.extend([
        F::Float,
        F::Double,
        F::Bit,
        F::Year,
        F::Geometry,
        F::Vector,
        F::Inet4,
        F::Inet6,
        F::Uuid,
    ]);
    let temporal =
        [T::DATE, T::NEWDATE, T::TIME, T::TIME2, T::DATETIME, T::DATETIME2, T::TIMESTAMP, T::TIMESTAMP2];
    formats.extend(temporal.map(|code| F::Temporal(ColumnType { code, meta: parameter })));
    formats
}
