//! How long Debezium's JSON is for a row. The constants are lengths of its fixed text, in version 3.7.

use binlogscope_decode::value::{Charset, ValueFormat};
use binlogscope_decode::{Cell, Image, TableMap};
use binlogscope_schema::{DescribedTable, NameSource};

use super::super::row_sizes::ASSUMED_NAME_BYTES;

/// Of a value, without its table's name and columns: the schemas of the envelope and the source, and their payload.
const ENVELOPE_SCHEMA_BYTES: u64 = 1820;
const ENVELOPE_PAYLOAD_BYTES: u64 = 470;
const KEY_SCHEMA_BYTES: u64 = 90;
const FIELD_SCHEMA_BYTES: u64 = 46;
const NULL_BYTES: u64 = 4;

#[derive(Clone, Debug)]
struct Field {
    format: ValueFormat,
    /// With its quotes, colon and comma.
    name_bytes: u64,
    in_key: bool,
}

#[derive(Clone, Debug)]
pub(super) struct DebeziumSizes {
    fields: Vec<Field>,
    pub key_schema: u64,
    pub value_schema: u64,
    /// A value's payload, without its images.
    pub envelope: u64,
}

/// What a type with a name of its own adds to a field's schema.
fn logical_type_bytes(format: &ValueFormat) -> u64 {
    match format {
        ValueFormat::Integer { .. }
        | ValueFormat::Float
        | ValueFormat::Double
        | ValueFormat::String { .. } => 0,
        ValueFormat::Decimal { .. } => 125,
        ValueFormat::Enum(labels) | ValueFormat::Set(labels) => {
            72 + labels.iter().flatten().map(|label| label.len() as u64 + 1).sum::<u64>()
        }
        _ => 50,
    }
}

fn base64(bytes: usize) -> u64 {
    bytes.div_ceil(3) as u64 * 4 + 2
}

fn value_bytes(format: &ValueFormat, cell: Cell, text: &mut Vec<u8>) -> u64 {
    let (Cell::Value(stored) | Cell::JsonDiff(stored)) = cell else { return NULL_BYTES };
    text.clear();
    match format {
        ValueFormat::Decimal { .. }
        | ValueFormat::Geometry
        | ValueFormat::String { charset: Some(Charset::BINARY), .. } => base64(stored.len()),
        // Mostly a count of milliseconds or microseconds.
        ValueFormat::Temporal(_) => 15,
        ValueFormat::String { compressed: false, .. } => quoted(stored),
        _ if format.write(stored, text).is_err() => stored.len() as u64,
        ValueFormat::Integer { .. } | ValueFormat::Float | ValueFormat::Double => text.len() as u64,
        _ => quoted(text),
    }
}

fn quoted(text: &[u8]) -> u64 {
    (text.len() + text.iter().filter(|&&byte| matches!(byte, b'"' | b'\\' | ..b' ')).count() + 2) as u64
}

impl DebeziumSizes {
    pub fn new(map: &TableMap, table: &DescribedTable, key: &[usize]) -> Self {
        let names = (map.schema.len() + map.name.len()) as u64;
        let (mut key_schema, mut value_schema) =
            (KEY_SCHEMA_BYTES + names, ENVELOPE_SCHEMA_BYTES + 3 * names);
        let mut fields = Vec::new();
        for (place, column) in table.columns.iter().enumerate() {
            let name = if table.names == NameSource::Unknown {
                ASSUMED_NAME_BYTES
            } else {
                column.name.len() as u64
            };
            let (schema, in_key) =
                (FIELD_SCHEMA_BYTES + name + logical_type_bytes(&column.format), key.contains(&place));
            value_schema += 2 * schema;
            key_schema += u64::from(in_key) * schema;
            fields.push(Field { format: column.format.clone(), name_bytes: name + 4, in_key });
        }
        key_schema *= u64::from(!key.is_empty());
        Self { fields, key_schema, value_schema, envelope: ENVELOPE_PAYLOAD_BYTES + names }
    }

    /// An image as an object, and its key's part of that. `text` is scratch space.
    pub fn image(&self, image: &Image, text: &mut Vec<u8>) -> (u64, u64) {
        let (mut all, mut key) = (0, 0);
        for (field, cell) in image.cells().filter_map(|(place, cell)| Some((self.fields.get(place)?, cell))) {
            let bytes = field.name_bytes + value_bytes(&field.format, cell, text);
            all += bytes;
            key += u64::from(field.in_key) * bytes;
        }
        (all, key)
    }
}
