//! A cell as the value of a typed column.

use binlogscope_decode::value::{Certainty, Charset, ValueFormat, decimal_units, inflate_column};
use binlogscope_decode::{Error, TypeCode};
use binlogscope_rows::{DateTime, Decimal, parse_duration};
use binlogscope_schema::DescribedColumn;
use jiff::civil::{Date, date};

use super::batch::{Column, ColumnKind};

/// Spark and DuckDB have no longer decimals.
const MAX_PRECISION: u8 = 38;

pub(super) fn kind_of(column: &DescribedColumn) -> ColumnKind {
    use {ColumnKind as K, TypeCode as T, ValueFormat as F};
    match (&column.format, column.kind.code) {
        (F::Integer { unsigned, .. }, code) => {
            let bits = [(T::TINY, 8), (T::SHORT, 16), (T::LONGLONG, 64)].into_iter().find(|it| it.0 == code);
            K::Integer { bits: bits.map_or(32, |it| it.1), is_signed: *unsigned != Some(true) }
        }
        (F::Bit, _) => K::Integer { bits: 64, is_signed: false },
        (F::Year, _) => K::Integer { bits: 16, is_signed: true },
        (F::Float, _) => K::Float,
        (F::Double, _) => K::Double,
        (&F::Decimal { precision: precision @ 1..=MAX_PRECISION, scale, .. }, _) if scale <= precision => {
            K::Decimal { precision, scale }
        }
        (F::Temporal(_), T::DATE | T::NEWDATE) => K::Date,
        // Parquet's own TIME ends at 24 hours and has no sign.
        (F::Temporal(_), T::TIME | T::TIME2) => K::Integer { bits: 64, is_signed: true },
        (F::Temporal(_), code) => K::Timestamp { is_utc: matches!(code, T::TIMESTAMP | T::TIMESTAMP2) },
        (F::String { charset: Some(Charset::BINARY), .. } | F::Geometry, _) => K::Bytes,
        _ => K::Text,
    }
}

/// In days or microseconds. `None` for a date that does not exist.
#[inline]
fn since_1970(time: DateTime, kind: ColumnKind) -> Option<i128> {
    let seconds = Date::new(time.year, time.month, time.day).ok()?.duration_since(date(1970, 1, 1)).as_secs();
    Some(
        if kind == ColumnKind::Date { seconds / 86_400 } else { seconds * 1_000_000 + time.micros_of_day }
            .into(),
    )
}

fn number_of_text(text: &[u8], kind: ColumnKind, is_duration: bool) -> Option<i128> {
    match kind {
        _ if is_duration => parse_duration(text).map(i128::from),
        ColumnKind::Date | ColumnKind::Timestamp { .. } => since_1970(DateTime::parse(text)?, kind),
        ColumnKind::Decimal { scale, .. } => Decimal::parse(text)?.units_at(scale.into())?.try_into().ok(),
        _ => Decimal::parse(text)?.units_at(0)?.try_into().ok(),
    }
}

/// Appends the value. If the column's type cannot hold it, this gives `None` and leaves its text in `text`.
#[inline(always)]
pub(super) fn push_value(
    value: &[u8],
    (column, kind): (&DescribedColumn, ColumnKind),
    text: &mut Vec<u8>,
    out: &mut Column,
) -> Result<Option<Certainty>, Error> {
    let mut certainty = Certainty::Exact;
    match (&column.format, kind.bytes()) {
        (&ValueFormat::Integer { unsigned, .. }, Some(bytes)) => {
            let is_negative = unsigned != Some(true) && value.last().is_some_and(|&high| high >= 0x80);
            let number =
                value.iter().rev().fold(-i64::from(is_negative), |sum, &byte| sum << 8 | i64::from(byte));
            out.push_number(number.into(), bytes);
            certainty = if is_negative && unsigned.is_none() { Certainty::Ambiguous } else { certainty };
        }
        (ValueFormat::Float | ValueFormat::Double, Some(bytes)) if value.len() == bytes => {
            out.values.extend_from_slice(value)
        }
        (format, Some(bytes)) => {
            let mut number = match *format {
                ValueFormat::Decimal { precision, scale, .. } => {
                    decimal_units(value, precision, scale).map(i128::from)
                }
                ValueFormat::Temporal(own) => {
                    DateTime::of_cell(value, own).and_then(|time| since_1970(time, kind))
                }
                _ => None,
            };
            if number.is_none() {
                text.clear();
                format.write(value, text)?;
                number = number_of_text(text, kind, column.is_duration());
            }
            let Some(number) = number else { return Ok(None) };
            out.push_number(number, bytes);
        }
        (&ValueFormat::String { fixed_bytes, compressed, .. }, None) if kind == ColumnKind::Bytes => {
            let mut bytes = if compressed { inflate_column(value)? } else { value.into() };
            if bytes.len() < fixed_bytes.into() {
                bytes.to_mut().resize(fixed_bytes.into(), 0);
            }
            out.push_bytes(&bytes);
        }
        (ValueFormat::Geometry, None) => out.push_bytes(value),
        (ValueFormat::String { charset: Some(charset), compressed: false, .. }, None)
            if charset.extends_ascii() && value.is_ascii() =>
        {
            out.push_bytes(value)
        }
        (format, None) => {
            out.reserve_if_long(value.len());
            out.values.extend([0; 4]);
            let start = out.values.len();
            certainty = format.write(value, &mut out.values)?;
            let length = ((out.values.len() - start) as u32).to_le_bytes();
            out.values[start - length.len()..start].copy_from_slice(&length);
        }
    }
    Ok(Some(certainty))
}
