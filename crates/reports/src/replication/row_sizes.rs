//! How large the rows of an event become as SQL for Vitess, and as protobuf entries for canal.

use binlogscope_decode::value::{Charset, ValueFormat};
use binlogscope_decode::{Cell, Column, Error, Image, Operation, Row, Rows, TableMap, TypeCode};
use binlogscope_schema::{DescribedTable, NameSource};
use binlogscope_simulate::replication::{RowOperation, RowsRecord};

/// Only the first rows of an event are turned into text. The rest are taken to grow by as much.
pub(super) const SAMPLED_ROWS: u64 = 4;

/// The length of a column name that the log does not give.
pub(super) const ASSUMED_NAME_BYTES: u64 = 8;

/// An entry's header without its names: the fixed fields, a usual file name, position, server id, length
/// and row count.
const ENTRY_HEADER_BYTES: u64 = 20 + 18 + 12 + 16;

/// A length-delimited protobuf field.
fn field(bytes: u64) -> u64 {
    1 + varint(bytes) + bytes
}

fn varint(value: u64) -> u64 {
    u64::from(value.max(1).ilog2() / 7 + 1)
}

/// A canal entry around a message about the given names.
pub(super) fn entry_bytes(name_bytes: u64, message_bytes: u64) -> u64 {
    field(ENTRY_HEADER_BYTES + 2 * field(0) + name_bytes) + 2 + field(message_bytes)
}

/// What all rows of one table cost, whatever their values.
#[derive(Clone, Debug)]
pub(super) struct TableCosts {
    columns: Vec<ColumnCosts>,
    name_bytes: u64,
    key_columns: usize,
}

#[derive(Clone, Debug)]
struct ColumnCosts {
    format: ValueFormat,
    name_bytes: u64,
    /// Its message in an entry, without the value.
    message_bytes: u64,
    in_key: bool,
}

/// Sums over some rows.
#[derive(Clone, Copy, Default)]
struct Sizes {
    stored: u64,
    values: u64,
    literals: u64,
    messages: u64,
    key_changes: u64,
}

impl TableCosts {
    pub fn new(map: &TableMap, table: &DescribedTable) -> Self {
        let in_key = |index: usize| match (&table.key, table.has_primary_key()) {
            (Some(key), _) => key.contains(&index),
            (None, Some(_)) => false,
            (None, None) => index == 0,
        };
        let columns =
            map.columns.iter().zip(&table.columns).enumerate().map(|(index, (logged, described))| {
                let named = table.names != NameSource::Unknown;
                let name_bytes = if named { described.name.len() as u64 } else { ASSUMED_NAME_BYTES };
                let (type_name, type_code_bytes) = canal_type(logged);
                let numbers = 1 + varint(index as u64) + 1 + type_code_bytes + 6;
                let message_bytes = numbers + field(name_bytes) + field(type_name.len() as u64);
                ColumnCosts {
                    format: described.format.clone(),
                    name_bytes,
                    message_bytes,
                    in_key: in_key(index),
                }
            });
        let columns: Vec<_> = columns.collect();
        let key_columns = columns.iter().filter(|column| column.in_key).count();
        Self { columns, name_bytes: (map.schema.len() + map.name.len()) as u64, key_columns }
    }

    /// The places of the key's columns.
    pub fn key(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&place| self.columns[place].in_key).collect()
    }

    /// The event as Vitess applies it, and the size of its canal entry. `text` is scratch space.
    pub fn measure(&self, rows: &Rows, text: &mut Vec<u8>) -> Result<(RowsRecord, u64), Error> {
        let (mut sample, mut sampled, mut rest) = (Sizes::default(), 0, rows.clone());
        for row in rest.by_ref().take(SAMPLED_ROWS as usize) {
            self.add_row(&row?, &mut sample, text);
            sampled += 1;
        }
        let count = sampled + rest.total()?;
        let scale = |sum: u64| sum * count / sampled.max(1);
        // Long values make rows uneven, so only the growth over the stored size is scaled.
        let grown = |sum: u64| (rows.bytes() as u64 + scale(sum)).saturating_sub(scale(sample.stored));
        let value_bytes = grown(sample.values);
        let literal_bytes = sample.literals as f64 * value_bytes as f64 / sample.values.max(1) as f64;

        let narrow = |value: u64| u32::try_from(value).unwrap_or(u32::MAX);
        let record = RowsRecord {
            operation: match rows.operation() {
                Operation::Insert => RowOperation::Insert,
                Operation::Update => RowOperation::Update,
                Operation::Delete => RowOperation::Delete,
            },
            rows: narrow(count),
            key_changes: narrow(scale(sample.key_changes)),
            value_bytes: narrow(value_bytes),
            template_bytes: narrow(self.template_bytes(rows.operation())),
            literal_bytes: literal_bytes as u32,
            single_column_key: self.key_columns == 1,
            foreign_key_checks: rows.flags() & Rows::NO_FOREIGN_KEY_CHECKS == 0,
        };
        // The table id, the kind of change and the DDL flag come before the rows.
        Ok((record, entry_bytes(self.name_bytes, 6 + grown(sample.messages))))
    }

    fn template_bytes(&self, operation: Operation) -> u64 {
        let (words, names_all) = match operation {
            Operation::Insert => ("insert into () values ()", true),
            Operation::Update => ("update  set  where ", true),
            Operation::Delete => ("delete from  where ", false),
        };
        let named = self.columns.iter().filter(|column| names_all || column.in_key);
        words.len() as u64 + self.name_bytes + named.map(|column| column.name_bytes + 1).sum::<u64>()
    }

    fn add_row(&self, row: &Row, sizes: &mut Sizes, text: &mut Vec<u8>) {
        let mut message = 0;
        // A statement holds the after image or, for a delete, the key.
        let images = [(row.before, false), (row.after, true)];
        for (image, is_after) in images.into_iter().filter_map(|(image, side)| Some((image?, side))) {
            sizes.stored += image.bytes() as u64;
            for (index, cell) in image.cells() {
                let Some(column) = self.columns.get(index) else { continue };
                let length = text_bytes(&column.format, cell, text);
                sizes.values += length.unwrap_or(0);
                if is_after || column.in_key && row.after.is_none() {
                    sizes.literals += length.map_or("null,".len() as u64, |bytes| bytes + "'',".len() as u64);
                }
                let as_utf8 = |bytes| if is_binary(&column.format) { bytes + bytes / 2 } else { bytes };
                message += field(column.message_bytes + length.map_or(0, |bytes| field(as_utf8(bytes))));
            }
        }
        sizes.messages += field(message);
        if let (Some(before), Some(after)) = (row.before, row.after) {
            sizes.key_changes += u64::from(self.key_differs(&before, &after));
        }
    }

    /// A minimal after image leaves out the key columns that stay the same.
    pub fn key_differs<'a>(&self, before: &Image<'a>, after: &Image<'a>) -> bool {
        let in_both_keys = |(index, _): &(usize, Cell)| {
            self.columns.get(*index).is_some_and(|column| column.in_key)
                && before.has(*index)
                && after.has(*index)
        };
        let [old, new] =
            [before, after].map(|image| image.cells().filter(in_both_keys).take(self.key_columns));
        old.ne(new)
    }
}

/// canal reads binary values as Latin-1 and sends UTF-8, in which half of all bytes take two.
fn is_binary(format: &ValueFormat) -> bool {
    matches!(format, ValueFormat::Geometry | ValueFormat::String { charset: Some(Charset::BINARY), .. })
}

/// `None` for NULL.
fn text_bytes(format: &ValueFormat, cell: Cell, text: &mut Vec<u8>) -> Option<u64> {
    let (Cell::Value(stored) | Cell::JsonDiff(stored)) = cell else { return None };
    let about_as_stored = matches!(
        format,
        ValueFormat::String { .. } | ValueFormat::Json | ValueFormat::Geometry | ValueFormat::Vector
    );
    text.clear();
    let length =
        if about_as_stored || format.write(stored, text).is_err() { stored.len() } else { text.len() };
    Some(length as u64)
}

/// A usual spelling of the column's type, and the bytes of its JDBC code: a negative code takes ten.
fn canal_type(column: &Column) -> (&'static str, u64) {
    use TypeCode as T;
    match column.kind.code {
        T::TINY => ("tinyint(4)", 10),
        T::LONGLONG => ("bigint(20)", 10),
        T::BIT => ("bit(1)", 10),
        T::SET => ("set('one','two')", 10),
        T::BLOB | T::BLOB_COMPRESSED => ("text", 2),
        T::GEOMETRY | T::VECTOR => ("geometry", 2),
        T::LONG => ("int(11)", 1),
        T::SHORT | T::INT24 => ("smallint(6)", 1),
        T::DECIMAL => ("decimal(10,2)", 1),
        T::ENUM => ("enum('one','two')", 1),
        T::STRING => ("char(10)", 1),
        T::VARCHAR | T::VARCHAR_COMPRESSED | T::VAR_STRING => ("varchar(255)", 1),
        T::DATETIME | T::DATETIME2 | T::TIMESTAMP | T::TIMESTAMP2 => ("datetime", 1),
        T::FLOAT | T::DOUBLE => ("double", 1),
        _ => ("date", 1),
    }
}
