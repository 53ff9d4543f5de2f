//! A logged value, with what is needed to compare it and to write it for the column as it is at the end of the log.

use binlogscope_decode::value::{Certainty, Charset, ValueFormat};
use binlogscope_decode::{Cell, Error};
use binlogscope_rows::follow::{Logged, write_comparable};
use binlogscope_rows::{GridCell, Variables, write_hex_literal, write_string};
use binlogscope_schema::Conversion;

use super::number::Number;
use crate::sql::{Reason, SqlColumn, Stop};

/// A column between two DDL statements.
pub(super) struct ColumnForm {
    /// Its place among the table's columns at the end of the log. `sql` has the name that it has there.
    pub place: usize,
    pub sql: SqlColumn,
    /// How many statements have defined it anew since, and what they did to its values.
    pub redefinitions: usize,
    pub conversion: Conversion,
    pub ends_as_number: bool,
    /// Why a value is refused if it is not known what those statements made of it.
    pub unknown_conversion: Reason,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Value<'a> {
    #[default]
    Unknown,
    Null(&'a ColumnForm),
    Bytes(&'a [u8], &'a ColumnForm),
}

impl<'a> Value<'a> {
    #[inline]
    pub fn new(logged: Logged<'a>, form: &'a ColumnForm) -> Self {
        match logged {
            Logged::Absent | Logged::Unknown => Self::Unknown,
            Logged::Null => Self::Null(form),
            Logged::Value(bytes) => Self::Bytes(bytes, form),
        }
    }

    #[inline]
    pub fn form(self) -> Option<&'a ColumnForm> {
        match self {
            Self::Unknown => None,
            Self::Null(form) | Self::Bytes(_, form) => Some(form),
        }
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self.form().is_some()
    }

    pub fn for_fingerprint(self) -> (Logged<'a>, &'a ValueFormat) {
        match self {
            Self::Bytes(bytes, form) => (Logged::Value(bytes), &form.sql.format),
            _ => (Logged::Unknown, &ValueFormat::Bit),
        }
    }

    /// Whether both are known, and the same.
    #[inline]
    pub fn equals(self, other: Self) -> bool {
        match (self, other) {
            (Self::Null(_), Self::Null(_)) => true,
            (Self::Bytes(a, form), Self::Bytes(b, other_form)) => {
                let formats = [&form.sql.format, &other_form.sql.format];
                let is_one_format = std::ptr::eq(form, other_form) || formats[0] == formats[1];
                let has_several_forms = |format: &ValueFormat| {
                    matches!(format, ValueFormat::Json | ValueFormat::String { compressed: true, .. })
                };
                // What the schema adds to a format, such as an ENUM's labels, does not change the bytes.
                let is_one_type = form.redefinitions == other_form.redefinitions;
                if is_one_format || is_one_type {
                    a == b || (has_several_forms(formats[0]) && is_same_text([a, b], formats))
                } else {
                    is_same_text([a, b], formats)
                }
            }
            _ => false,
        }
    }

    /// Whether a change that the log lacks must have come between the two.
    #[inline]
    pub fn contradicts(self, other: Self) -> bool {
        self.form().zip(other.form()).is_some_and(|(a, b)| a.redefinitions == b.redefinitions)
            && !self.equals(other)
    }

    pub fn number(self, text: &mut Vec<u8>) -> Option<Number> {
        let Self::Bytes(bytes, form) = self else { return None };
        Number::of(bytes, &form.sql.format, text)
    }

    /// As `rows` shows it.
    pub fn write_text(self, out: &mut Vec<u8>) -> Result<Certainty, Error> {
        match self {
            Self::Unknown => out.push(b'?'),
            Self::Null(_) => out.extend_from_slice(b"NULL"),
            Self::Bytes(bytes, form) => return form.sql.format.write(bytes, out),
        }
        Ok(Certainty::Exact)
    }

    pub fn to_grid(self) -> Result<Option<GridCell>, Error> {
        let mut text = Vec::new();
        let certainty = self.write_text(&mut text)?;
        let text = matches!(self, Self::Bytes(..)).then(|| str::from_utf8(&text).unwrap_or_default());
        Ok(self
            .is_known()
            .then(|| GridCell::new(text.map(|text| (text, certainty)), binlogscope_rows::CELL_BYTES)))
    }

    /// Strict mode rejects the value that an ENUM got for a wrong label.
    pub fn is_enum_error(self) -> bool {
        matches!(self, Self::Bytes(bytes, form)
            if matches!(form.sql.format, ValueFormat::Enum(_)) && bytes.iter().all(|&byte| byte == 0))
    }

    pub fn write(self, variables: &mut Variables, out: &mut Vec<u8>) -> Result<(), Stop> {
        match self {
            Self::Bytes(bytes, form) if form.conversion != Conversion::None => {
                form.write_converted(bytes, variables, out)
            }
            Self::Bytes(bytes, form) => form.sql.write(Some(Cell::Value(bytes)), variables, out),
            _ => {
                out.extend_from_slice(b"NULL");
                Ok(())
            }
        }
    }

    /// Appends a condition that holds if the column has this value and no other.
    pub fn write_match(self, variables: &mut Variables, out: &mut Vec<u8>) -> Result<(), Stop> {
        match self {
            Self::Unknown => Ok(()),
            Self::Null(form) => form.sql.write_exact_match(None, variables, out),
            Self::Bytes(bytes, form) if form.conversion == Conversion::None => {
                form.sql.write_exact_match(Some(Cell::Value(bytes)), variables, out)
            }
            Self::Bytes(bytes, form) => {
                let [open, between, close]: [&[u8]; 3] = match form.sql.format {
                    _ if form.conversion == Conversion::Bytes => [b"", b" = CAST(", b" AS BINARY)"],
                    ValueFormat::String { .. } => [
                        b"CAST(CONVERT(",
                        b" USING utf8mb4) AS BINARY) = CAST(CONVERT(",
                        b" USING utf8mb4) AS BINARY)",
                    ],
                    ValueFormat::Json | ValueFormat::Geometry | ValueFormat::Vector => {
                        return form.sql.write_exact_match(Some(Cell::Value(bytes)), variables, out);
                    }
                    _ => [b"", b" = ", b""],
                };
                out.extend([open, &form.sql.name, between].concat());
                form.write_converted(bytes, variables, out)?;
                out.extend_from_slice(close);
                Ok(())
            }
        }
    }
}

#[cold]
fn is_same_text(values: [&[u8]; 2], formats: [&ValueFormat; 2]) -> bool {
    let text = |side: usize| {
        let mut text = Vec::new();
        write_comparable(values[side], formats[side], &mut text);
        text
    };
    text(0) == text(1)
}

impl ColumnForm {
    /// Writes a value so that the server converts it as the later statements would have.
    fn write_converted(
        &self,
        bytes: &[u8],
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        let refusal = || Err(self.unknown_conversion.clone().into());
        let mut write_as = |format: ValueFormat, out: &mut Vec<u8>| {
            SqlColumn { format, ..self.sql.clone() }.write(Some(Cell::Value(bytes)), variables, out)
        };
        match (self.conversion, &self.sql.format) {
            (Conversion::Unknown, _) => refusal(),
            (Conversion::Bytes, &ValueFormat::String { fixed_bytes, compressed, charset }) => {
                let is_binary = charset == Some(Charset::BINARY);
                let fixed_bytes = if is_binary { fixed_bytes } else { 0 };
                write_as(ValueFormat::String { charset: Some(Charset::BINARY), fixed_bytes, compressed }, out)
            }
            (_, ValueFormat::String { charset: None, compressed, .. }) => {
                let is_plain = !compressed && bytes.iter().all(|byte| (1..0x80).contains(byte));
                if !is_plain {
                    return refusal();
                }
                write_as(
                    ValueFormat::String {
                        charset: Some(Charset::UTF8MB4),
                        fixed_bytes: 0,
                        compressed: false,
                    },
                    out,
                )
            }
            (_, ValueFormat::String { charset: Some(charset), .. }) => {
                // A large value is in a variable, as bytes that the server would not convert.
                out.extend_from_slice(b"CONVERT(");
                write_as(self.sql.format.clone(), out)?;
                out.extend([b" USING ", charset.name().trim_end_matches("mb3").as_bytes(), b")"].concat());
                Ok(())
            }
            (_, ValueFormat::Enum(_) | ValueFormat::Set(_)) => {
                let mut label = Vec::new();
                let is_sure = self.sql.format.write(bytes, &mut label)? == Certainty::Exact;
                match str::from_utf8(&label) {
                    Ok(label) if is_sure && !label.contains(['?', '\u{FFFD}']) => write_string(label, out),
                    _ if bytes.iter().all(|&byte| byte == 0) => write_hex_literal(&[], out),
                    _ => return refusal(),
                }
                Ok(())
            }
            (_, ValueFormat::Integer { .. } | ValueFormat::Decimal { .. }) if !self.ends_as_number => {
                out.push(b'\'');
                write_as(self.sql.format.clone(), out)?;
                out.push(b'\'');
                Ok(())
            }
            (_, format) => write_as(format.clone(), out),
        }
    }
}
