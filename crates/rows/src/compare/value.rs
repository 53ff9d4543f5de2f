//! A cell, a literal or the result of an expression.

use std::borrow::Cow;
use std::net::{Ipv4Addr, Ipv6Addr};

use binlogscope_decode::Error;
use binlogscope_decode::value::{Certainty, Charset, ValueFormat, decimal_units, inflate_column};
use binlogscope_schema::DescribedColumn;

use super::decimal::Decimal;
use super::time::{DateTime, parse_duration};

#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Null,
    /// The log does not have it, or does not say how to read it.
    Unknown,
    Exact(Decimal),
    Double(f64),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
    /// An ENUM or a SET: its text if that is known, and its number.
    Label(Option<Cow<'a, str>>, u64),
    /// A date with its time, as its rank, or a TIME in microseconds.
    Time(i64),
    Json(Cow<'a, str>),
}

#[inline]
fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// Of one to eight bytes.
#[inline]
fn signed(bytes: &[u8]) -> i64 {
    let spare_bits = 64 - 8 * bytes.len();
    ((little_endian(bytes) << spare_bits) as i64) >> spare_bits
}

/// A number that rises with the cell: an integer, a DECIMAL's digits, or a date's rank. `None` for other types, and
/// where that is not certain.
#[inline(always)]
pub(crate) fn ordinal(bytes: &[u8], column: &DescribedColumn) -> Option<i128> {
    match column.format {
        ValueFormat::Integer { .. } if !(1..=8).contains(&bytes.len()) => None,
        ValueFormat::Integer { unsigned: Some(true), .. } => Some(little_endian(bytes).into()),
        ValueFormat::Integer { unsigned, .. } => {
            Some(signed(bytes).into()).filter(|&it| it >= 0 || unsigned.is_some())
        }
        ValueFormat::Decimal { precision, scale, .. } => {
            decimal_units(bytes, precision, scale).map(i128::from)
        }
        ValueFormat::Temporal(kind) => DateTime::of_cell(bytes, kind).map(|time| time.rank().into()),
        _ => None,
    }
}

/// The log leaves out the zeros at the end of a BINARY value.
fn padded(mut bytes: Cow<[u8]>, length: u16) -> Value {
    if bytes.len() < length.into() {
        bytes.to_mut().resize(length.into(), 0);
    }
    Value::Bytes(bytes)
}

fn string(bytes: &[u8], charset: Option<Charset>, fixed_bytes: u16) -> Value<'_> {
    match charset {
        Some(Charset::BINARY) => padded(bytes.into(), fixed_bytes),
        _ => {
            charset.unwrap_or(Charset::UTF8MB4).decode(bytes).map_or(Value::Bytes(bytes.into()), Value::Text)
        }
    }
}

impl<'a> Value<'a> {
    /// An integer that may be unsigned is read as signed, and is ambiguous.
    pub fn read(
        bytes: &'a [u8],
        column: &DescribedColumn,
        scratch: &mut Vec<u8>,
    ) -> Result<(Self, Certainty), Error> {
        use ValueFormat as F;
        let exact = |value| Ok((value, Certainty::Exact));
        match (ordinal(bytes, column), &column.format) {
            (Some(rank), F::Temporal(_)) => return exact(Self::Time(rank as i64)),
            (Some(units), &F::Decimal { scale, .. }) => {
                return exact(Self::Exact(Decimal::new(units, scale)));
            }
            (Some(number), _) => return exact(Self::Exact(number.into())),
            _ => {}
        }
        match column.format {
            F::Integer { unsigned: None, .. } if (1..=8).contains(&bytes.len()) && signed(bytes) < 0 => {
                return Ok((Self::Exact(i128::from(signed(bytes)).into()), Certainty::Ambiguous));
            }
            F::Float => return exact(Self::Double(f32::from_bits(little_endian(bytes) as u32).into())),
            F::Double => return exact(Self::Double(f64::from_bits(little_endian(bytes)))),
            F::String { charset, fixed_bytes, compressed: false } => {
                return exact(string(bytes, charset, fixed_bytes));
            }
            F::String { charset, .. } => {
                return exact(string(&inflate_column(bytes)?, charset, 0).into_owned());
            }
            F::Geometry => return exact(Self::Bytes(bytes.into())),
            F::Inet4 | F::Inet6 | F::Uuid => return exact(padded(bytes.into(), column.kind.meta)),
            _ => scratch.clear(),
        }
        let is_certain = column.format.write(bytes, scratch)? == Certainty::Exact;
        let text = || Cow::Owned(String::from_utf8_lossy(scratch).into_owned());
        let value = match column.format {
            F::Enum(_) | F::Set(_) => Some(Self::Label(is_certain.then(text), little_endian(bytes))),
            F::Temporal(_) if column.is_duration() => parse_duration(scratch).map(Self::Time),
            F::Temporal(_) => DateTime::parse(scratch).map(|it| Self::Time(it.rank())),
            F::Json => Some(Self::Json(text())),
            F::Vector => Some(Self::Text(text())),
            _ => Decimal::parse(scratch).map(Self::Exact),
        };
        exact(value.unwrap_or(Self::Unknown))
    }

    pub fn of_truth(truth: bool) -> Self {
        Self::Exact(i128::from(truth).into())
    }

    /// A number as SQL spells it: exact, unless it has an exponent or too many digits.
    pub fn of_number(text: &str) -> Option<Self> {
        let double = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Double);
        Decimal::parse(text.as_bytes()).filter(|_| text.len() <= 76).map(Self::Exact).or_else(double)
    }

    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            Self::Bytes(bytes) => Value::Bytes(Cow::Borrowed(bytes)),
            Self::Json(text) => Value::Json(Cow::Borrowed(text)),
            Self::Label(text, number) => Value::Label(text.as_deref().map(Cow::Borrowed), *number),
            other => other.clone(),
        }
    }

    pub fn into_owned(self) -> Value<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        match self {
            Self::Null => Value::Null,
            Self::Unknown => Value::Unknown,
            Self::Exact(number) => Value::Exact(number),
            Self::Double(number) => Value::Double(number),
            Self::Time(micros) => Value::Time(micros),
            Self::Text(text) => Value::Text(own(text)),
            Self::Bytes(bytes) => Value::Bytes(Cow::Owned(bytes.into_owned())),
            Self::Json(text) => Value::Json(own(text)),
            Self::Label(text, number) => Value::Label(text.map(own), number),
        }
    }
}

/// Pairs of hex digits, with any dashes between them, as in a UUID.
pub(crate) fn hex_bytes(text: &str) -> Option<Vec<u8>> {
    let digits =
        text.chars().filter(|&it| it != '-').map(|it| it.to_digit(16)).collect::<Option<Vec<_>>>()?;
    let (pairs, []) = digits.as_chunks() else { return None };
    Some(pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect())
}

/// What MariaDB logs for the text of an INET4, an INET6 or a UUID.
pub(crate) fn address_bytes(text: &str) -> Option<Vec<u8>> {
    let inet4 = text.parse::<Ipv4Addr>().map(|it| it.octets().to_vec());
    let inet = inet4.or_else(|_| text.parse::<Ipv6Addr>().map(|it| it.octets().to_vec()));
    inet.ok().or_else(|| hex_bytes(text).filter(|bytes| bytes.len() == 16))
}
