//! A MySQL value as PostgreSQL would store it.

use binlogscope_decode::TypeCode;
use binlogscope_decode::value::ValueFormat;

use super::jsonb;
use super::numeric::{integer_bytes, numeric_bytes};

/// The longest value that fits behind a one-byte length.
const SHORT_VARLENA_BYTES: u64 = 126;
/// A value's room in a tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Datum {
    Null,
    /// Of 2, 4 or 8 bytes, and aligned to as many.
    Fixed(u8),
    /// Of this many bytes, without its length.
    Varlena(u64),
}

impl Datum {
    /// Where the value ends if it is put at `offset` or as soon after as its alignment allows.
    #[inline(always)]
    pub fn end(self, offset: u64) -> u64 {
        let align = |to: u64| (offset + to - 1) & !(to - 1);
        match self {
            Self::Null => offset,
            Self::Fixed(bytes) => align(bytes.into()) + u64::from(bytes),
            Self::Varlena(bytes) if bytes <= SHORT_VARLENA_BYTES => offset + 1 + bytes,
            Self::Varlena(bytes) => align(4) + 4 + bytes,
        }
    }
}

/// The PostgreSQL type that a column would be migrated to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    Fixed(u8),
    /// `numeric`, from a DECIMAL with this many bytes before its point.
    Numeric {
        integer_bytes: u8,
        scale: u8,
    },
    /// `numeric`, from a BIGINT UNSIGNED.
    Unsigned,
    /// `char(n)` or BINARY, whose padding the log leaves out.
    Padded {
        characters: u16,
        utf8: bool,
    },
    Bits,
    Jsonb,
    /// `text` or `bytea`.
    Bytes,
}

impl Target {
    pub fn of(code: TypeCode, format: &ValueFormat) -> Self {
        use {TypeCode as T, ValueFormat as F};
        match *format {
            // PostgreSQL has no unsigned types, so the next wider one stands in.
            F::Integer { unsigned, .. } => match (code, unsigned == Some(true)) {
                (T::TINY, _) | (T::SHORT, false) => Self::Fixed(2),
                (T::SHORT | T::INT24, _) | (T::LONG, false) => Self::Fixed(4),
                (T::LONGLONG, true) => Self::Unsigned,
                _ => Self::Fixed(8),
            },
            F::Year => Self::Fixed(2),
            F::Float | F::Enum(_) => Self::Fixed(4),
            F::Temporal(_) if matches!(code, T::DATE | T::NEWDATE) => Self::Fixed(4),
            F::Temporal(_) | F::Double | F::Set(_) => Self::Fixed(8),
            F::Decimal { precision, scale, .. } => {
                let digits = precision.saturating_sub(scale);
                Self::Numeric { integer_bytes: digits / 9 * 4 + (digits % 9).div_ceil(2), scale }
            }
            F::String { charset: Some(set), fixed_bytes: bytes @ 1.., .. } => {
                Self::Padded { characters: bytes / u16::from(set.max_character_bytes()), utf8: set.is_utf8() }
            }
            F::Bit => Self::Bits,
            F::Json => Self::Jsonb,
            _ => Self::Bytes,
        }
    }

    /// `value` is as it lies in a row image. An empty one stands for a value that is not known.
    #[inline(always)]
    pub fn datum(self, value: &[u8]) -> Datum {
        let length = value.len() as u64;
        Datum::Varlena(match self {
            Self::Fixed(bytes) => return Datum::Fixed(bytes),
            Self::Bytes => length,
            Self::Numeric { integer_bytes, scale } => decimal_bytes(value, integer_bytes.into(), scale),
            Self::Unsigned => integer_bytes(value.try_into().map_or(0, u64::from_le_bytes)),
            Self::Padded { characters, utf8 } => {
                let continuations = if utf8 && !value.is_ascii() {
                    value.iter().filter(|&&byte| byte >> 6 == 0b10).count()
                } else {
                    0
                };
                length.max(u64::from(characters) + continuations as u64)
            }
            // The number of bits comes first.
            Self::Bits => 4 + length,
            Self::Jsonb => jsonb::bytes(value),
        })
    }
}

/// A DECIMAL is big-endian in words of nine digits, with the first bit flipped, and all bits if negative.
#[inline]
fn decimal_bytes(value: &[u8], integer_bytes: usize, scale: u8) -> u64 {
    let Some((&first, rest)) = value.split_first() else { return numeric_bytes(0, 0) };
    let zero = if first & 0x80 == 0 { 0xFF } else { 0 };
    let byte = |at: usize| zero ^ at.checked_sub(1).map_or(first ^ 0x80, |at| rest[at]);
    let point = integer_bytes.min(value.len());
    let integer_digits = (0..point).find(|&at| byte(at) != 0).map_or(0, |leading| {
        let later_words = (point - 1 - leading) / 4;
        let word = (leading..point - 4 * later_words).fold(0, |word, at| word << 8 | u32::from(byte(at)));
        word.checked_ilog10().unwrap_or(0) + 1 + 9 * later_words as u32
    });
    let has_fraction = (point..value.len()).any(|at| byte(at) != 0);
    numeric_bytes(integer_digits, if has_fraction { scale.into() } else { 0 })
}

#[test]
fn decimals_take_what_pg_column_size_says() {
    let decimal_12_2 = Target::Numeric { integer_bytes: 5, scale: 2 };
    assert_eq!(decimal_12_2.datum(&[0x80, 0, 0, 0, 0, 0]).end(0), 3);
    let positive = [0x80, 0, 0, 0x30, 0x39, 67];
    assert_eq!(decimal_12_2.datum(&positive).end(0), 9, "12345.67");
    assert_eq!(decimal_12_2.datum(&positive.map(|byte| !byte)).end(0), 9, "-12345.67");
}
