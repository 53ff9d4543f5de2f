//! DECIMAL: groups of nine digits in four big-endian bytes, with a shorter group at each end.
//! The first bit is set for a positive number, and a negative one has all its bits inverted.

use super::number::{big_endian, push_digits, push_unsigned};
use crate::cursor::wrong_size;
use crate::error::{Error, Result};

/// By the number of digits in a group.
const BYTES: [usize; 10] = [0, 1, 1, 2, 2, 3, 3, 4, 4, 4];
const LIMITS: [u64; 10] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];

struct Groups<'a> {
    bytes: &'a [u8],
    negative: bool,
    first: bool,
}

impl Groups<'_> {
    #[inline(always)]
    fn take(&mut self, digits: u8) -> Result<u32> {
        let size = BYTES[usize::from(digits)];
        let (group, rest) = self.bytes.split_at_checked(size).ok_or_else(wrong_size)?;
        self.bytes = rest;
        let mut number = big_endian(group);
        if std::mem::take(&mut self.first) {
            number ^= 1 << (8 * size - 1);
        }
        if self.negative {
            number ^= (1 << (8 * size)) - 1;
        }
        if number >= LIMITS[usize::from(digits)] {
            return Err(Error::malformed("a DECIMAL value has a group of too many digits"));
        }
        Ok(number as u32)
    }
}

#[inline(never)]
pub(super) fn write(value: &[u8], precision: u8, scale: u8, out: &mut Vec<u8>) -> Result<()> {
    let mut whole = precision.checked_sub(scale).ok_or_else(wrong_size)?;
    let negative = value.first().ok_or_else(wrong_size)? & 0x80 == 0;
    let mut groups = Groups { bytes: value, negative, first: true };
    if negative {
        out.push(b'-');
    }

    let start = out.len();
    while whole > 0 {
        let digits = (whole - 1) % 9 + 1;
        whole -= digits;
        let group = groups.take(digits)?;
        if out.len() > start {
            push_digits(group, 9, out);
        } else if group > 0 {
            push_unsigned(group.into(), out);
        }
    }
    if out.len() == start {
        out.push(b'0');
    }

    if scale > 0 {
        out.push(b'.');
    }
    let mut fraction = scale;
    while fraction > 0 {
        let digits = fraction.min(9);
        fraction -= digits;
        push_digits(groups.take(digits)?, digits.into(), out);
    }
    if groups.bytes.is_empty() { Ok(()) } else { Err(wrong_size()) }
}

/// The digits without the point. `None` past eight bytes, which hold about 18, and for a value that is not sound.
#[doc(hidden)]
#[inline(always)]
pub fn decimal_units(value: &[u8], precision: u8, scale: u8) -> Option<i64> {
    let (whole, negative) = (precision.checked_sub(scale)?, value.first()? & 0x80 == 0);
    let mut left = 8 * Some(value.len()).filter(|&bytes| bytes <= 8)?;
    let (stored, mut units) =
        (big_endian(value) ^ (1 << (left - 1)) ^ if negative { u64::MAX } else { 0 }, 0);
    // Eight bytes have room for two whole groups at most.
    let nines = |digits: u8| [if digits >= 9 { 9 } else { 0 }, if digits >= 18 { 9 } else { 0 }];
    let ([a, b], [c, d]) = (nines(whole), nines(scale));
    for digits in [whole % 9, a, b, c, d, scale % 9].map(usize::from) {
        if digits > 0 {
            left = left.checked_sub(8 * BYTES[digits])?;
            let group =
                Some(stored >> left & ((1 << (8 * BYTES[digits])) - 1)).filter(|&it| it < LIMITS[digits])?;
            units = units * LIMITS[digits] + group;
        }
    }
    (left == 0 && precision <= 18).then_some(if negative { -(units as i64) } else { units as i64 })
}
