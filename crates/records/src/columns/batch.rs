//! Row changes of one table, column by column. The Parquet writer takes these.

use serde::{Deserialize, Serialize};

const LONG_BYTES: usize = 8 << 20;

/// A value is little-endian in [`Self::bytes`], or else has its length in four bytes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColumnKind {
    Boolean,
    Integer {
        bits: u8,
        is_signed: bool,
    },
    Float,
    Double,
    /// Its digits without the point.
    Decimal {
        precision: u8,
        scale: u8,
    },
    /// Days since 1970.
    Date,
    /// Microseconds since 1970, in UTC or in no zone.
    Timestamp {
        is_utc: bool,
    },
    Text,
    Bytes,
}

impl ColumnKind {
    pub fn bytes(self) -> Option<usize> {
        match self {
            Self::Boolean => Some(1),
            Self::Integer { bits: ..=32, .. } | Self::Float | Self::Date => Some(4),
            Self::Decimal { precision: 19.., .. } => Some(16),
            Self::Integer { .. } | Self::Double | Self::Decimal { .. } | Self::Timestamp { .. } => Some(8),
            Self::Text | Self::Bytes => None,
        }
    }
}

const LONG: ColumnKind = ColumnKind::Integer { bits: 64, is_signed: true };

/// The fields that all rows of an event share.
pub const EVENT_FIELDS: [(&str, ColumnKind); 13] = [
    ("schema", ColumnKind::Text),
    ("table", ColumnKind::Text),
    ("op", ColumnKind::Text),
    ("time", ColumnKind::Timestamp { is_utc: true }),
    ("gtid", ColumnKind::Text),
    ("file", ColumnKind::Text),
    ("transaction", LONG),
    ("offset", LONG),
    ("eventOffset", LONG),
    ("payloadOffset", LONG),
    ("serverId", LONG),
    ("threadId", LONG),
    ("statement", ColumnKind::Text),
];

pub const ROW_FIELDS: [(&str, ColumnKind); 5] = [
    ("row", LONG),
    ("rolledBack", ColumnKind::Boolean),
    ("missing", ColumnKind::Text),
    ("unfit", ColumnKind::Text),
    ("ambiguous", ColumnKind::Text),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableShape {
    pub schema: String,
    pub name: String,
    pub columns: Vec<(String, ColumnKind)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Column {
    /// Parquet's definition levels. A field has 1 for a value and 0 for null. A column of an image has 2 for a
    /// value, 1 for null, and 0 if the row has no such image.
    #[serde(with = "serde_bytes")]
    pub levels: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub values: Vec<u8>,
    /// Long text or bytes are not in `values`. So many of them follow the batch, in the order of its columns.
    pub bytes_apart: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// The same for the same request on the same log, and for no other.
    pub run: String,
    pub shape: TableShape,
    /// How many rows each event has.
    pub events: Vec<u32>,
    /// [`EVENT_FIELDS`] with an entry for each event; then with one for each row [`ROW_FIELDS`], the table's
    /// columns before, and those after.
    pub columns: Vec<Column>,
}

impl Batch {
    /// The columns of text or bytes that a long value has made too large to be copied.
    pub(super) fn long_columns(&mut self) -> impl Iterator<Item = &mut Column> {
        let of_table = self.shape.columns.iter().map(|column| column.1);
        let kinds = ROW_FIELDS.iter().map(|field| field.1).chain(of_table.clone()).chain(of_table);
        let columns = self.columns[EVENT_FIELDS.len()..].iter_mut().zip(kinds);
        columns
            .filter(|(column, kind)| column.values.len() > LONG_BYTES && kind.bytes().is_none())
            .map(|it| it.0)
    }
}

impl Column {
    /// Exactly, since doubling a buffer of that size wastes as much again.
    #[inline(always)]
    pub(super) fn reserve_if_long(&mut self, bytes: usize) {
        if bytes >= 1 << 20 {
            self.values.reserve_exact(bytes + (1 << 20));
        }
    }

    /// Copying a fixed size needs no call.
    #[inline(always)]
    pub(super) fn push_number(&mut self, number: i128, bytes: usize) {
        let end = self.values.len() + bytes;
        self.values.extend_from_slice(&number.to_le_bytes());
        self.values.truncate(end);
    }

    #[inline(always)]
    pub(super) fn push_bytes(&mut self, bytes: &[u8]) {
        self.reserve_if_long(bytes.len());
        self.values.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
        self.values.extend_from_slice(bytes);
    }

    #[inline]
    pub(super) fn push_text_field(&mut self, text: Option<&[u8]>) {
        self.levels.push(text.is_some().into());
        text.into_iter().for_each(|text| self.push_bytes(text));
    }

    #[inline]
    pub(super) fn push_number_field(&mut self, number: Option<u64>) {
        self.levels.push(number.is_some().into());
        number.into_iter().for_each(|number| self.values.extend_from_slice(&number.to_le_bytes()));
    }
}
