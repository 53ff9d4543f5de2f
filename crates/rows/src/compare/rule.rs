//! Which of the server's ways of comparing applies to two types, and those ways.

use std::borrow::Cow;
use std::cmp::Ordering;

use binlogscope_decode::value::{Charset, ValueFormat};
use binlogscope_schema::{Alphabet, Collation, DescribedColumn};

use super::time::{DateTime, parse_duration};
use super::value::Value;
use super::{json, text};

/// The type of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Null,
    Truth,
    Exact,
    Year,
    Double,
    /// A literal has no collation, and takes that of the other side.
    Text(Option<Collation>),
    /// ENUM and SET.
    Label(Collation),
    /// A literal that is bytes beside a string, and a number beside a number.
    Hex,
    Bytes,
    /// MariaDB's INET4 and INET6, or its UUID.
    Address,
    Uuid,
    Date,
    Time,
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Exact,
    Double,
    Text(Collation),
    Bytes,
    Date,
    Time,
    Json,
}

impl Kind {
    pub fn of(column: &DescribedColumn) -> Self {
        use ValueFormat as F;
        match column.format {
            F::Integer { .. } | F::Decimal { .. } | F::Bit => Self::Exact,
            F::Year => Self::Year,
            F::Float | F::Double => Self::Double,
            F::Temporal(_) if column.is_duration() => Self::Time,
            F::Temporal(_) => Self::Date,
            F::String { charset: Some(Charset::BINARY), .. } | F::Geometry => Self::Bytes,
            F::Enum(_) | F::Set(_) => Self::Label(column.collation),
            F::Json => Self::Json,
            F::Inet4 | F::Inet6 => Self::Address,
            F::Uuid => Self::Uuid,
            _ => Self::Text(Some(column.collation)),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "NULL",
            Self::Truth => "a truth value",
            Self::Exact | Self::Year | Self::Double => "a number",
            Self::Text(_) | Self::Label(_) => "text",
            Self::Hex | Self::Bytes => "bytes",
            Self::Address => "an IP address",
            Self::Uuid => "a UUID",
            Self::Date => "a date",
            Self::Time => "a time",
            Self::Json => "JSON",
        }
    }

    pub fn collation(self) -> Option<Collation> {
        match self {
            Self::Text(collation) => collation,
            Self::Label(collation) => Some(collation),
            _ => None,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Truth | Self::Exact | Self::Year | Self::Double)
    }

    /// How two values of this type are compared.
    pub fn rule(self) -> Rule {
        match self {
            Self::Null | Self::Truth | Self::Exact | Self::Year => Rule::Exact,
            Self::Double => Rule::Double,
            Self::Text(_) | Self::Label(_) => Rule::Text(self.collation().unwrap_or(Collation::UNKNOWN)),
            Self::Hex | Self::Bytes | Self::Address | Self::Uuid => Rule::Bytes,
            Self::Date => Rule::Date,
            Self::Time => Rule::Time,
            Self::Json => Rule::Json,
        }
    }

    /// `None` for the pairs that are not supported, most of which the server would answer with a warning.
    pub fn rule_with(self, other: Self) -> Option<Rule> {
        self.rule_as_first(other).or_else(|| other.rule_as_first(self))
    }

    fn rule_as_first(self, other: Self) -> Option<Rule> {
        use Kind as K;
        Some(match (self, other) {
            (K::Text(Some(a)) | K::Label(a), K::Text(Some(b)) | K::Label(b)) if a != b => {
                return (a.alphabet == Alphabet::CodePoints).then_some(Rule::Text(a));
            }
            (K::Text(None), K::Text(Some(_)) | K::Label(_)) => return None,
            _ if self == other || other == K::Null => self.rule(),
            (K::Json, K::Text(_) | K::Label(_) | K::Exact | K::Double | K::Truth) => Rule::Json,
            (K::Date | K::Time | K::Address | K::Uuid, K::Text(None)) => self.rule(),
            (K::Date | K::Time, K::Text(_)) | (K::Text(_) | K::Label(_), K::Text(_) | K::Label(_)) => {
                self.rule()
            }
            (K::Hex | K::Bytes, K::Text(_) | K::Label(_) | K::Bytes | K::Address | K::Uuid) => Rule::Bytes,
            (K::Truth | K::Exact | K::Year, K::Exact | K::Year | K::Label(_) | K::Hex | K::Text(None)) => {
                Rule::Exact
            }
            (_, K::Double | K::Text(_) | K::Bytes) if self.is_number() => Rule::Double,
            (K::Double, K::Label(_) | K::Hex) => Rule::Double,
            _ => return None,
        })
    }
}

/// The server reads as much of a text as is a number, and takes 0 if nothing is.
fn leading_number(text: &[u8]) -> f64 {
    let text = text.trim_ascii_start();
    let length = text.iter().take(400).take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
    let start = str::from_utf8(&text[..length]).unwrap_or_default();
    (1..=length)
        .rev()
        .find_map(|end| start[..end].parse::<f64>().ok())
        .map_or(0.0, |it| it.clamp(f64::MIN, f64::MAX))
}

impl Rule {
    /// The value as this rule compares it. It is unknown if it cannot be read so.
    #[inline]
    pub fn convert(self, value: Value) -> Value {
        use Value as V;
        match (self, &value) {
            (_, V::Null | V::Unknown)
            | (Self::Exact, V::Exact(_))
            | (Self::Double, V::Double(_))
            | (Self::Text(_), V::Text(_))
            | (Self::Bytes, V::Bytes(_))
            | (Self::Date | Self::Time, V::Time(_))
            | (Self::Json, V::Json(_)) => value,
            _ => self.convert_other(value).unwrap_or(V::Unknown),
        }
    }

    fn convert_other(self, value: Value) -> Option<Value> {
        use Value as V;
        Some(match (self, value) {
            (Self::Exact, V::Label(_, number)) => V::Exact(i128::from(number).into()),
            (Self::Double, V::Label(_, number)) => V::Double(number as f64),
            (Self::Double, V::Exact(number)) => V::Double(number.to_double()),
            (Self::Double, V::Text(text)) => V::Double(leading_number(text.as_bytes())),
            (Self::Double, V::Bytes(bytes)) => V::Double(leading_number(&bytes)),
            (Self::Double, V::Json(text)) => V::Double(match &*text {
                "true" => 1.0,
                _ => leading_number(json::unquote(&text).as_bytes()),
            }),
            (_, V::Label(text, _)) => self.convert(V::Text(text?)),
            (Self::Text(_), V::Json(text)) => V::Text(text),
            (Self::Bytes, V::Text(Cow::Borrowed(text))) => V::Bytes(text.as_bytes().into()),
            (Self::Bytes, V::Text(text)) => V::Bytes(text.into_owned().into_bytes().into()),
            (Self::Date, V::Text(text)) => V::Time(DateTime::parse(text.trim().as_bytes())?.rank()),
            (Self::Time, V::Text(text)) => V::Time(parse_duration(text.trim().as_bytes())?),
            (Self::Json, V::Text(text)) => V::Json(serde_json::to_string(&*text).ok()?.into()),
            (Self::Json, V::Exact(number)) => V::Json(number.to_string().into()),
            (Self::Json, V::Double(number)) => V::Json(format!("{number:e}").into()),
            _ => return None,
        })
    }

    /// Of two converted values. `None` if either is NULL or unknown.
    #[inline]
    pub fn compare(self, left: &Value, right: &Value, needs_order: bool) -> Option<Ordering> {
        use Value as V;
        match (left, right, self) {
            (V::Exact(a), V::Exact(b), _) => Some(a.compare(*b)),
            (V::Double(a), V::Double(b), _) => a.partial_cmp(b),
            (V::Time(a), V::Time(b), _) => Some(a.cmp(b)),
            (V::Bytes(a), V::Bytes(b), _) => Some(a.cmp(b)),
            (V::Text(a), V::Text(b), Self::Text(collation)) => Some(text::compare(a, b, collation)),
            (V::Json(a), V::Json(b), _) => json::compare(a, b, needs_order),
            _ => None,
        }
    }

    /// Appends bytes that are the same for equal converted values, and that can be joined with others.
    pub fn write_key(self, value: &Value, out: &mut Vec<u8>) {
        let start = out.len();
        match (value, self) {
            (Value::Text(text), Self::Text(collation)) => text::write_key(text, collation, out),
            (Value::Exact(number), _) => number.write_key(out),
            // Adding zero makes a negative zero positive.
            (Value::Double(number), _) => out.extend((number + 0.0).to_le_bytes()),
            (Value::Time(micros), _) => out.extend(micros.to_le_bytes()),
            (Value::Bytes(bytes), _) => out.extend_from_slice(bytes),
            (Value::Json(text), _) => json::write_key(text, out),
            (Value::Null, _) => return out.extend(u32::MAX.to_le_bytes()),
            _ => return out.extend((u32::MAX - 1).to_le_bytes()),
        }
        out.extend(((out.len() - start) as u32).to_le_bytes());
    }
}
