//! DECIMAL: groups of nine digits in four big-endian bytes, with a shorter group at each end.
//! The first bit is set for a positive number, and a negative one has all its bits inverted.

use super::number::{big_endian, push_digits, push_unsigned};
use crate::cursor::wrong_size;
use crate::error::{Error, Result};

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
        const BYTES: [usize; 10] = [0, 1, 1, 2, 2, 3, 3, 4, 4, 4];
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

/// The digits without the point. `None` past 38 of them, and for a value that is not sound.
#[doc(hidden)]
#[inline]
pub fn decimal_units(value: &[u8], precision: u8, scale: u8) -> Option<i128> {
    let (mut whole, mut fraction) = (precision.checked_sub(scale).filter(|_| precision <= 38)?, scale);
    let mut groups = Groups { bytes: value, negative: value.first()? & 0x80 == 0, first: true };
    let mut units = 0u128;
    let mut add = |digits: u8| {
        units = units * u128::from(LIMITS[usize::from(digits)]) + u128::from(groups.take(digits).ok()?);
        Some(digits)
    };
    while whole > 0 {
        whole -= add((whole - 1) % 9 + 1)?;
    }
    while fraction > 0 {
        fraction -= add(fraction.min(9))?;
    }
    groups.bytes.is_empty().then_some(if groups.negative { -(units as i128) } else { units as i128 })
}
