//! Integers, bits, floating-point numbers and vectors of them.

use super::certainty::Certainty;
use crate::cursor::wrong_size;
use crate::error::Result;

#[inline(never)]
pub(super) fn push_integer(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

const ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// Splits four numbers below 100, in 16 bits each, into their digits, in a byte each. One multiplication
/// divides all four by ten.
#[inline(always)]
fn split_pairs(pairs: u64) -> u64 {
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (pairs - 10 * tens) << 8
}

/// The two digits of each of four numbers below 100, with the first digit in the lowest byte.
#[inline(always)]
pub(super) fn digit_pairs([a, b, c, d]: [u64; 4]) -> u64 {
    split_pairs(a | b << 16 | c << 32 | d << 48) | ZEROS
}

/// The values of the last eight digits of `number`, with the first in the lowest byte.
#[inline(always)]
fn eight_digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000 % 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    split_pairs(hundreds | (fours - 100 * hundreds) << 16)
}

/// Copying a fixed size and cutting it back is several times faster than copying a few bytes of varying number.
#[inline(always)]
fn push_without(digits: u64, unwanted: usize, out: &mut Vec<u8>) {
    let end = out.len() + 8 - unwanted;
    out.extend_from_slice(&((digits | ZEROS) >> (8 * unwanted)).to_le_bytes());
    out.truncate(end);
}

/// Appends the last `width` digits of `number`, from 1 to 9.
#[inline(always)]
pub(super) fn push_digits(number: u32, width: usize, out: &mut Vec<u8>) {
    if width > 8 {
        out.push(b'0' + (number / 100_000_000 % 10) as u8);
    }
    push_without(eight_digits(number), 8_usize.saturating_sub(width), out);
}

#[inline(always)]
pub(super) fn push_unsigned(number: u64, out: &mut Vec<u8>) {
    if number < 100_000_000 {
        let digits = eight_digits(number as u32);
        push_without(digits, (digits | 1 << 56).trailing_zeros() as usize / 8, out);
    } else {
        push_integer(number, out);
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

#[inline(always)]
pub(super) fn big_endian(value: &[u8]) -> u64 {
    match *value {
        [a] => a.into(),
        [a, b, c, d] => u32::from_be_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_be_bytes([a, b, c, d, e, f, g, h]),
        _ => value.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
    }
}

#[inline(never)]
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

#[test]
fn digits_are_those_of_the_standard_library() {
    let edges = (0..10).flat_map(|power| [10u32.pow(power) - 1, 10u32.pow(power)]);
    for number in (0..10_000).map(|four| four * 10_001).chain((0..u32::MAX).step_by(99_991)).chain(edges) {
        let mut text = Vec::new();
        push_unsigned(number.into(), &mut text);
        push_digits(number, 9, &mut text);
        push_digits(number, 3, &mut text);
        assert_eq!(text, format!("{number}{:09}{:03}", number % 1_000_000_000, number % 1000).as_bytes());
    }
}
