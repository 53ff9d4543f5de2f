//! Cell values as the server's `SELECT` prints them, in UTC.
//!
//! Make a [`ValueFormat`] once for each column of a table map, then append any number of values to a buffer:
//!
//! ```
//! use binlogscope_decode::value::ValueFormat;
//!
//! let price = ValueFormat::Decimal { precision: 5, scale: 2, zerofill: 0 };
//! let mut text = Vec::new();
//! price.write(&[0x80, 0x7B, 0x2D], &mut text)?;
//! assert_eq!(text, b"123.45");
//! # Ok::<(), binlogscope_decode::Error>(())
//! ```
//!
//! | Type | Text |
//! |---|---|
//! | Binary strings, geometry | `0x` and upper-case hex |
//! | BIT | decimal |
//! | FLOAT, DOUBLE | the fewest digits that read back as the same number |
//! | JSON, VECTOR | JSON text |
//!
//! Errors carry no offset: place them with [`Error::at`](crate::Error::at).

mod address;
mod certainty;
mod charset;
mod codec;
mod decimal;
mod json;
mod json_diff;
mod json_opaque;
#[doc(hidden)]
pub mod json_path;
mod label;
mod number;
mod string;
mod temporal;

pub use certainty::Certainty;
pub use charset::{Charset, statement_text};
pub use decimal::{decimal_rank, decimal_rank_of, decimal_units};
pub use json::{Json, JsonMembers};
pub use json_diff::{JsonChange, JsonChanges, apply_json_changes};
pub use string::{inflate_column, looks_like_text, write_hex};
pub use temporal::date_and_time;

use crate::column::{Column, ColumnType, TypeCode};
use crate::cursor::exactly;
use crate::error::Result;

/// How a column's values are shown. What a table map leaves open is `None`, and can be filled in from the
/// table's definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueFormat {
    /// TINYINT to BIGINT.
    Integer {
        /// Read as signed if unknown.
        unsigned: Option<bool>,
        /// The width that ZEROFILL pads to, or 0.
        zerofill: u8,
    },
    /// FLOAT.
    Float,
    /// DOUBLE.
    Double,
    /// DECIMAL.
    Decimal {
        /// Digits in all.
        precision: u8,
        /// Digits after the point.
        scale: u8,
        /// The width that ZEROFILL pads to, or 0.
        zerofill: u8,
    },
    /// BIT.
    Bit,
    /// YEAR.
    Year,
    /// DATE, TIME, DATETIME and TIMESTAMP, in any of their layouts.
    Temporal(ColumnType),
    /// CHAR, VARCHAR, TEXT and their binary forms.
    String {
        /// If unknown, UTF-8 is shown as text and all else as hex.
        charset: Option<Charset>,
        /// The size of a CHAR or BINARY column, whose padding the log leaves out. 0 for the others.
        fixed_bytes: u16,
        /// MariaDB's COMPRESSED attribute.
        compressed: bool,
    },
    /// ENUM, with its labels. Without them a value is shown as its number.
    Enum(Option<Vec<String>>),
    /// SET, with its labels. Without them a value is shown as its bits, in decimal.
    Set(Option<Vec<String>>),
    /// MySQL's binary JSON.
    Json,
    /// The spatial types: an SRID and well-known binary.
    Geometry,
    /// VECTOR. MariaDB logs it as VARBINARY.
    Vector,
    /// MariaDB's INET4, which is logged as BINARY(4).
    Inet4,
    /// MariaDB's INET6, which is logged as BINARY(16).
    Inet6,
    /// MariaDB's UUID, which is logged as BINARY(16).
    Uuid,
}

impl ValueFormat {
    /// The format of a column, by what its table map says.
    pub fn of(column: &Column) -> Self {
        use TypeCode as T;
        let ColumnType { code, meta } = column.kind;
        let charset = column.collation.and_then(Charset::from_collation);
        match code {
            T::TINY | T::SHORT | T::INT24 | T::LONG | T::LONGLONG => {
                Self::Integer { unsigned: column.unsigned, zerofill: 0 }
            }
            T::FLOAT => Self::Float,
            T::DOUBLE => Self::Double,
            T::DECIMAL => {
                let [precision, scale] = meta.to_be_bytes();
                Self::Decimal { precision, scale, zerofill: 0 }
            }
            T::BIT => Self::Bit,
            T::YEAR => Self::Year,
            T::DATE | T::NEWDATE | T::TIME | T::TIME2 => Self::Temporal(column.kind),
            T::DATETIME | T::DATETIME2 | T::TIMESTAMP | T::TIMESTAMP2 => Self::Temporal(column.kind),
            T::ENUM => Self::Enum(label::decode(column, charset)),
            T::SET => Self::Set(label::decode(column, charset)),
            T::JSON | T::TYPED_ARRAY => Self::Json,
            T::GEOMETRY => Self::Geometry,
            T::VECTOR => Self::Vector,
            _ => Self::String {
                charset,
                fixed_bytes: if code == T::STRING { meta } else { 0 },
                compressed: matches!(code, T::VARCHAR_COMPRESSED | T::BLOB_COMPRESSED),
            },
        }
    }

    /// Appends the text of `value`, the bytes of a [`Cell::Value`](crate::Cell::Value), as UTF-8.
    ///
    /// After an error, `out` may end in part of the value.
    #[inline(always)]
    pub fn write(&self, value: &[u8], out: &mut Vec<u8>) -> Result<Certainty> {
        // The commonest types have small functions to themselves, which wasm enters and leaves sooner.
        match *self {
            Self::Integer { unsigned, zerofill } => number::integer(value, unsigned, zerofill, out),
            Self::Temporal(kind) => temporal::write(value, kind, out).map(|()| Certainty::Exact),
            Self::Decimal { precision, scale, zerofill: 0 } => {
                decimal::write(value, precision, scale, out).map(|()| Certainty::Exact)
            }
            _ => self.write_any(value, out),
        }
    }

    #[inline(never)]
    fn write_any(&self, value: &[u8], out: &mut Vec<u8>) -> Result<Certainty> {
        match *self {
            Self::Integer { unsigned, zerofill } => return number::integer(value, unsigned, zerofill, out),
            Self::String { charset, fixed_bytes, compressed: false } => {
                return Ok(string::write(value, charset, fixed_bytes, out));
            }
            Self::String { charset, compressed: true, .. } => {
                return Ok(string::write(&inflate_column(value)?, charset, 0, out));
            }
            Self::Enum(ref labels) => return label::write_enum(value, labels.as_deref(), out),
            Self::Set(ref labels) => return label::write_set(value, labels.as_deref(), out),
            Self::Decimal { precision, scale, zerofill } => {
                let start = out.len();
                decimal::write(value, precision, scale, out)?;
                number::fill_with_zeros(out, start, zerofill);
            }
            Self::Temporal(kind) => temporal::write(value, kind, out)?,
            Self::Float => number::float(f32::from_le_bytes(exactly(value)?), out),
            Self::Double => number::float(f64::from_le_bytes(exactly(value)?), out),
            Self::Bit => number::bits(value, out)?,
            Self::Year => temporal::year(u8::from_le_bytes(exactly(value)?), out),
            Self::Json => Json::parse(value)?.write(out)?,
            Self::Geometry => string::binary(value, 0, out),
            Self::Vector => number::vector(value, out)?,
            Self::Inet4 => address::inet4(value, out)?,
            Self::Inet6 => address::inet6(value, out)?,
            Self::Uuid => address::uuid(value, out)?,
        }
        Ok(Certainty::Exact)
    }
}
