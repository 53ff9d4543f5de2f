//! Integers, bits, floating-point numbers and vectors of them.

use super::{Certainty, wrong_size};
use crate::error::Result;

pub(super) fn push_integer(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// The two digits of each number below 100.
static PAIRS: [[u8; 2]; 100] = {
    let mut pairs = [[0; 2]; 100];
    let mut number = 0;
    while number < 100 {
        pairs[number as usize] = [b'0' + number / 10, b'0' + number % 10];
        number += 1;
    }
    pairs
};

/// The last two digits of `number`.
#[inline(always)]
pub(super) fn two_digits(number: u32) -> [u8; 2] {
    PAIRS[(number % 100) as usize]
}

/// Appends the last `width` digits of `number`, from 1 to 9. Copying a fixed size and cutting it back is
/// several times faster than copying a few bytes of varying number.
#[inline(always)]
pub(super) fn push_digits(number: u32, width: usize, out: &mut Vec<u8>) {
    if width > 8 {
        out.push(two_digits(number / 100_000_000)[1]);
    }
    let (high, low) = (number / 10_000, number % 10_000);
    let ([a, b], [c, d]) = (two_digits(high / 100), two_digits(high));
    let ([e, f], [g, h]) = (two_digits(low / 100), two_digits(low));
    let unwanted = 8_usize.saturating_sub(width);
    out.extend_from_slice(&(u64::from_le_bytes([a, b, c, d, e, f, g, h]) >> (8 * unwanted)).to_le_bytes());
    out.truncate(out.len() - unwanted);
}

#[inline(always)]
pub(super) fn push_unsigned(number: u64, out: &mut Vec<u8>) {
    match u32::try_from(number) {
        Ok(small @ ..1_000_000_000) => push_digits(small, small.max(1).ilog10() as usize + 1, out),
        _ => push_integer(number, out),
    }
}

/// Pads what was written from `start` on to `width`.
#[inline]
pub(super) fn fill_with_zeros(out: &mut Vec<u8>, start: usize, width: u8) {
    let missing = usize::from(width).saturating_sub(out.len() - start);
    if missing > 0 {
        out.resize(out.len() + missing, b'0');
        out[start..].rotate_right(missing);
    }
}

#[inline]
pub(super) fn little_endian(value: &[u8]) -> Result<u64> {
    Ok(match *value {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        [_, ..] if value.len() < 8 => value.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
        _ => return Err(wrong_size()),
    })
}

#[inline]
pub(super) fn big_endian(value: &[u8]) -> u64 {
    value.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

#[inline]
pub(super) fn integer(
    value: &[u8],
    unsigned: Option<bool>,
    zerofill: u8,
    out: &mut Vec<u8>,
) -> Result<Certainty> {
    let number = little_endian(value)?;
    let spare_bits = 64 - 8 * value.len();
    let signed = ((number << spare_bits) as i64) >> spare_bits;
    if signed >= 0 || unsigned == Some(true) {
        let start = out.len();
        push_unsigned(number, out);
        fill_with_zeros(out, start, zerofill);
        return Ok(Certainty::Exact);
    }
    push_integer(signed, out);
    Ok(if unsigned.is_some() { Certainty::Exact } else { Certainty::Ambiguous })
}

pub(super) fn bits(value: &[u8], out: &mut Vec<u8>) -> Result<()> {
    if value.len() > 8 {
        return Err(wrong_size());
    }
    push_integer(big_endian(value), out);
    Ok(())
}

/// The shortest digits, laid out as the server does: with an exponent only outside 1e-15 to 1e15.
pub(super) fn float(number: impl ryu::Float, out: &mut Vec<u8>) {
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format(number);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let Some(magnitude) = mantissa.find(|character: char| matches!(character, '1'..='9')) else {
        // Zero, or one of the non-numbers that no server stores.
        return out.extend_from_slice(text.trim_end_matches(".0").as_bytes());
    };
    if mantissa.starts_with('-') {
        out.push(b'-');
    }
    let dot = mantissa.find('.').unwrap_or(mantissa.len());
    // How many of the significant digits stand before the point.
    let point =
        dot as isize - magnitude as isize + isize::from(dot < magnitude) + exponent.parse().unwrap_or(0);

    let start = out.len();
    out.extend(mantissa[magnitude..].trim_end_matches(['0', '.']).bytes().filter(u8::is_ascii_digit));
    let digits = out.len() - start;
    let places = point.unsigned_abs();
    if point < -14 || (point > 15 && digits <= places) {
        if digits > 1 {
            out.insert(start + 1, b'.');
        }
        out.push(b'e');
        push_integer(point - 1, out);
    } else if point <= 0 {
        out.resize(out.len() + places + 2, b'0');
        out[start..].rotate_right(places + 2);
        out[start + 1] = b'.';
    } else if places < digits {
        out.insert(start + places, b'.');
    } else {
        out.resize(start + places, b'0');
    }
}

pub(super) fn vector(value: &[u8], out: &mut Vec<u8>) -> Result<()> {
    let (elements, []) = value.as_chunks::<4>() else { return Err(wrong_size()) };
    out.push(b'[');
    for (index, element) in elements.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        float(f32::from_le_bytes(*element), out);
    }
    out.push(b']');
    Ok(())
}
