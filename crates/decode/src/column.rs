use crate::cursor::Cursor;
use crate::error::{Error, Result};

/// A column's type as the table map spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct TypeCode(pub u8);

#[allow(missing_docs, reason = "the names are the server's own")]
impl TypeCode {
    pub const TINY: Self = Self(1);
    pub const SHORT: Self = Self(2);
    pub const LONG: Self = Self(3);
    pub const FLOAT: Self = Self(4);
    pub const DOUBLE: Self = Self(5);
    pub const NULL: Self = Self(6);
    pub const TIMESTAMP: Self = Self(7);
    pub const LONGLONG: Self = Self(8);
    pub const INT24: Self = Self(9);
    pub const DATE: Self = Self(10);
    pub const TIME: Self = Self(11);
    pub const DATETIME: Self = Self(12);
    pub const YEAR: Self = Self(13);
    pub const NEWDATE: Self = Self(14);
    pub const VARCHAR: Self = Self(15);
    pub const BIT: Self = Self(16);
    pub const TIMESTAMP2: Self = Self(17);
    pub const DATETIME2: Self = Self(18);
    pub const TIME2: Self = Self(19);
    pub const TYPED_ARRAY: Self = Self(20);
    pub const BLOB_COMPRESSED: Self = Self(140);
    pub const VARCHAR_COMPRESSED: Self = Self(141);
    pub const VECTOR: Self = Self(242);
    pub const JSON: Self = Self(245);
    pub const DECIMAL: Self = Self(246);
    pub const ENUM: Self = Self(247);
    pub const SET: Self = Self(248);
    pub const BLOB: Self = Self(252);
    pub const VAR_STRING: Self = Self(253);
    pub const STRING: Self = Self(254);
    pub const GEOMETRY: Self = Self(255);
}

/// A column's type and its parameter. ENUM and SET have their own codes here, though the log calls them STRING.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct ColumnType {
    /// The type.
    pub code: TypeCode,
    /// The type's parameter:
    ///
    /// | Types | Meaning |
    /// |---|---|
    /// | CHAR, VARCHAR | the most bytes in a value |
    /// | BLOB, JSON, GEOMETRY, VECTOR | bytes in the length prefix |
    /// | ENUM, SET, FLOAT, DOUBLE | bytes in a value |
    /// | DECIMAL | precision × 256 + scale |
    /// | BIT | bits |
    /// | temporal types | fractional digits |
    pub meta: u16,
}

/// How to step over a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "released closed")]
pub enum Width {
    /// Of this many bytes.
    Fixed(u16),
    /// Behind a length of this many bytes.
    Prefixed(u8),
}

/// The bytes that DECIMAL takes for the digits on one side of the point.
pub(crate) fn decimal_bytes(digits: u16) -> u16 {
    digits / 9 * 4 + (digits % 9).div_ceil(2).min(4)
}

impl ColumnType {
    /// Reads the type's share of a table map's metadata block.
    pub(crate) fn read(code: TypeCode, metadata: &mut Cursor) -> Result<Self> {
        use TypeCode as T;
        let meta = match code {
            T::FLOAT | T::DOUBLE | T::TIMESTAMP2 | T::DATETIME2 | T::TIME2 => metadata.u8()?.into(),
            T::BLOB | T::BLOB_COMPRESSED | T::GEOMETRY | T::JSON | T::VECTOR => metadata.u8()?.into(),
            T::VARCHAR | T::VARCHAR_COMPRESSED | T::VAR_STRING => metadata.u16()?,
            T::DECIMAL => u16::from_be_bytes(metadata.array()?),
            T::BIT => {
                let [bits, bytes] = metadata.array()?.map(u16::from);
                bytes * 8 + bits
            }
            T::STRING | T::ENUM | T::SET => {
                // The length's two high bits are folded, inverted, into the real type.
                let [real, length] = metadata.array()?;
                let high = u16::from(real & 0x30 ^ 0x30) << 4;
                return Ok(Self { code: TypeCode(real | 0x30), meta: high | u16::from(length) });
            }
            T::TYPED_ARRAY => {
                let element_metadata = match TypeCode(metadata.u8()?) {
                    T::VARCHAR => 3,
                    T::DECIMAL => 2,
                    T::TIME2 | T::DATETIME2 | T::TIMESTAMP2 => 1,
                    _ => 0,
                };
                metadata.take(element_metadata)?;
                4
            }
            _ => 0,
        };
        Ok(Self { code, meta })
    }

    /// Also checks the parameter, so that code which formats values can rely on it.
    pub(crate) fn width(self) -> Result<Width> {
        use TypeCode as T;
        let Self { code, meta } = self;
        let (precision, scale) = (meta >> 8, meta & 0xFF);
        let digits = usize::from(meta);
        Ok(Width::Fixed(match (code, meta) {
            (T::NULL, _) => 0,
            (T::TINY | T::YEAR, _) => 1,
            (T::SHORT, _) => 2,
            (T::INT24 | T::DATE | T::NEWDATE, _) => 3,
            (T::LONG | T::FLOAT, _) => 4,
            (T::LONGLONG | T::DOUBLE, _) => 8,
            (T::TIMESTAMP | T::TIMESTAMP2, 0..=6) => 4 + meta.div_ceil(2),
            (T::DATETIME2, 0..=6) => 5 + meta.div_ceil(2),
            (T::TIME2, 0..=6) => 3 + meta.div_ceil(2),
            (T::TIME, 0..=6) => [3, 4, 4, 5, 5, 5, 6][digits],
            (T::DATETIME, 0..=6) => [8, 6, 6, 7, 7, 7, 8][digits],
            (T::BIT, 1..=64) => meta.div_ceil(8),
            (T::ENUM, 1..=2) | (T::SET, 1..=8) => meta,
            (T::DECIMAL, _) if (1..=81).contains(&precision) && scale <= precision => {
                decimal_bytes(precision - scale) + decimal_bytes(scale)
            }
            (T::VARCHAR | T::VARCHAR_COMPRESSED | T::VAR_STRING | T::STRING, _) => {
                return Ok(Width::Prefixed(if meta > 255 { 2 } else { 1 }));
            }
            (T::BLOB | T::BLOB_COMPRESSED | T::GEOMETRY | T::JSON | T::VECTOR | T::TYPED_ARRAY, 1..=4) => {
                return Ok(Width::Prefixed(meta as u8));
            }
            _ => {
                return Err(Error::malformed(format!(
                    "column type {} with parameter {meta} is unknown",
                    code.0
                )));
            }
        }))
    }

    /// Whether this is an integer, floating-point, DECIMAL or YEAR column: those that have a signedness.
    pub fn is_numeric(self) -> bool {
        use TypeCode as T;
        matches!(
            self.code,
            T::TINY
                | T::SHORT
                | T::INT24
                | T::LONG
                | T::LONGLONG
                | T::FLOAT
                | T::DOUBLE
                | T::DECIMAL
                | T::YEAR
        )
    }

    /// Whether this is a CHAR, VARCHAR or TEXT column, or one of their binary forms.
    pub fn is_string(self) -> bool {
        use TypeCode as T;
        matches!(
            self.code,
            T::STRING | T::VARCHAR | T::VAR_STRING | T::BLOB | T::VARCHAR_COMPRESSED | T::BLOB_COMPRESSED
        )
    }

    /// Whether this is a temporal type in the format before MySQL 5.6. MariaDB logs these without their
    /// fractional digits, on which their width depends.
    pub fn is_old_temporal(self) -> bool {
        matches!(self.code, TypeCode::TIME | TypeCode::DATETIME | TypeCode::TIMESTAMP)
    }
}

/// As near to the type's SQL name as the log allows. Lengths are in bytes.
impl std::fmt::Display for ColumnType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        use TypeCode as T;
        let meta = self.meta;
        let (name, has_parameter) = match self.code {
            T::TINY => ("TINYINT", false),
            T::SHORT => ("SMALLINT", false),
            T::INT24 => ("MEDIUMINT", false),
            T::LONG => ("INT", false),
            T::LONGLONG => ("BIGINT", false),
            T::FLOAT => ("FLOAT", false),
            T::DOUBLE => ("DOUBLE", false),
            T::DECIMAL => return write!(f, "DECIMAL({},{})", meta >> 8, meta & 0xFF),
            T::YEAR => ("YEAR", false),
            T::DATE | T::NEWDATE => ("DATE", false),
            T::TIME | T::TIME2 => ("TIME", meta > 0),
            T::DATETIME | T::DATETIME2 => ("DATETIME", meta > 0),
            T::TIMESTAMP | T::TIMESTAMP2 => ("TIMESTAMP", meta > 0),
            T::BIT => ("BIT", true),
            T::STRING => ("CHAR", true),
            T::VARCHAR | T::VAR_STRING | T::VARCHAR_COMPRESSED => ("VARCHAR", true),
            T::BLOB | T::BLOB_COMPRESSED => ("BLOB or TEXT", false),
            T::ENUM => ("ENUM", false),
            T::SET => ("SET", false),
            T::JSON | T::TYPED_ARRAY => ("JSON", false),
            T::GEOMETRY => ("GEOMETRY", false),
            T::VECTOR => ("VECTOR", false),
            TypeCode(code) => return write!(f, "type {code}"),
        };
        if has_parameter { write!(f, "{name}({meta})") } else { f.write_str(name) }
    }
}

/// A column of a table map. What is optional depends on the server's `binlog_row_metadata`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// The type and its parameter.
    pub kind: ColumnType,
    /// Whether the column accepts NULL.
    pub nullable: bool,
    /// The name.
    pub name: Option<String>,
    /// The signedness of a numeric column.
    pub unsigned: Option<bool>,
    /// The collation id of a string, ENUM or SET column; 63 is binary.
    pub collation: Option<u16>,
    /// The labels of an ENUM or SET column, in the column's charset.
    pub labels: Option<Vec<Vec<u8>>>,
    /// Whether `SELECT *` shows the column.
    pub visible: Option<bool>,
}

impl Column {
    pub(crate) fn new(kind: ColumnType, nullable: bool) -> Self {
        Self { kind, nullable, name: None, unsigned: None, collation: None, labels: None, visible: None }
    }
}

#[test]
fn decimal_digits_take_the_bytes_of_the_manual() {
    assert_eq!((0..=10).map(decimal_bytes).collect::<Vec<_>>(), [0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5]);
}
