//! Dates and times in their three layouts: before MySQL 5.6, since then, and MariaDB 5.3's fractional one.
//! Fields are printed as they are stored, since zero and invalid dates are values too.

use jiff::Timestamp;
use jiff::tz::Offset;

use super::number::{big_endian, digit_pairs, little_endian, push_digits};
use crate::column::{ColumnType, TypeCode};
use crate::cursor::wrong_size;
use crate::error::Result;

const POWERS_OF_TEN: [u64; 7] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000];

/// Year, month and day; or hour, minute and second. The last two are below 100.
type Fields = [u64; 3];

/// `11-22-33` from the digits `112233`, with the first in the lowest byte.
#[inline(always)]
fn separated(digits: u64, mark: u8) -> [u8; 8] {
    let marks = u64::from_le_bytes([0, 0, mark, 0, 0, mark, 0, 0]);
    (digits & 0xFFFF | (digits & 0xFFFF_0000) << 8 | (digits & 0xFFFF_0000_0000) << 16 | marks).to_le_bytes()
}

#[inline(always)]
fn push_date([year, month, day]: Fields, out: &mut Vec<u8>) {
    let year = year as u32;
    let digits = digit_pairs([(year / 100 % 100).into(), (year % 100).into(), month, day]);
    out.extend_from_slice(&(digits as u16).to_le_bytes());
    out.extend_from_slice(&separated(digits >> 16, b'-'));
}

#[inline(always)]
fn push_clock([mut hour, minute, second]: Fields, out: &mut Vec<u8>) {
    if hour >= 100 {
        out.push(b'0' + (hour / 100 % 10) as u8);
        hour %= 100;
    }
    out.extend_from_slice(&separated(digit_pairs([hour, minute, second, 0]), b':'));
}

#[inline(always)]
fn push_date_time(date: Fields, clock: Fields, out: &mut Vec<u8>) {
    push_date(date, out);
    out.push(b' ');
    push_clock(clock, out);
}

#[inline(always)]
fn push_fraction(fraction: u64, digits: usize, out: &mut Vec<u8>) {
    if digits > 0 {
        out.push(b'.');
        push_digits(fraction as u32, digits, out);
    }
}

fn push_sign(number: i64, out: &mut Vec<u8>) -> u64 {
    if number < 0 {
        out.push(b'-');
    }
    number.unsigned_abs()
}

/// From `(year × 13 + month) × 32 + day`.
#[inline]
fn packed_date(packed: u64) -> Fields {
    [(packed >> 5) / 13, (packed >> 5) % 13, packed & 31]
}

#[inline]
fn packed_clock(packed: u64) -> Fields {
    [packed >> 12, packed >> 6 & 63, packed & 63]
}

#[inline(always)]
fn push_packed_date_time(packed: u64, out: &mut Vec<u8>) {
    push_date_time(packed_date(packed >> 17), packed_clock(packed & 0x1_FFFF), out);
}

/// From the decimal number YYYYMMDD or HHMMSS.
fn decimal_fields(number: u64) -> Fields {
    [number / 10_000, number / 100 % 100, number % 100]
}

fn clock_of_seconds(seconds: u64) -> Fields {
    [seconds / 3600, seconds / 60 % 60, seconds % 60]
}

fn old_date(number: u64) -> Fields {
    [number >> 9, number >> 5 & 15, number & 31]
}

#[inline]
fn date_of_seconds(seconds: u64) -> Result<Fields> {
    let instant = Timestamp::from_second(seconds as i64).map_err(|_| wrong_size())?;
    let date = Offset::UTC.to_datetime(instant).date();
    Ok([date.year() as u64, date.month() as u64, date.day() as u64])
}

#[inline(never)]
fn push_timestamp(seconds: u64, fraction: u64, out: &mut Vec<u8>) -> Result<()> {
    if seconds == 0 && fraction == 0 {
        push_date_time([0; 3], [0; 3], out);
        return Ok(());
    }
    push_date_time(date_of_seconds(seconds)?, clock_of_seconds(seconds % 86_400), out);
    Ok(())
}

pub(super) fn year(stored: u8, out: &mut Vec<u8>) {
    push_digits(if stored == 0 { 0 } else { 1900 + u32::from(stored) }, 4, out);
}

#[inline(never)]
pub(super) fn write(value: &[u8], kind: ColumnType, out: &mut Vec<u8>) -> Result<()> {
    let digits = usize::from(kind.meta);
    if digits > 6 || !(3..=8).contains(&value.len()) {
        return Err(wrong_size());
    }
    let fraction = match kind.code {
        TypeCode::DATETIME2 | TypeCode::TIMESTAMP2 | TypeCode::TIME2 => {
            let stored = write_current(value, kind.code, digits.div_ceil(2), out)?;
            // Two digits are stored in each byte.
            if digits % 2 == 1 { stored / 10 } else { stored }
        }
        _ if digits > 0 => write_mariadb_fractional(value, kind.code, POWERS_OF_TEN[digits], out)?,
        _ => return write_old(value, kind.code, out),
    };
    push_fraction(fraction, digits, out);
    Ok(())
}

/// Writes up to the seconds, and returns the fraction.
#[inline]
fn write_current(value: &[u8], code: TypeCode, fraction_bytes: usize, out: &mut Vec<u8>) -> Result<u64> {
    let number = big_endian(value);
    let top_bit = 1 << (8 * value.len() - 1);
    let split = |number: u64| (number >> (8 * fraction_bytes), number & ((1 << (8 * fraction_bytes)) - 1));
    Ok(match code {
        TypeCode::DATETIME2 => {
            let (packed, fraction) = split(number & !top_bit);
            push_packed_date_time(packed, out);
            fraction
        }
        TypeCode::TIME2 => {
            let (packed, fraction) = split(push_sign(number.wrapping_sub(top_bit) as i64, out));
            push_clock(packed_clock(packed), out);
            fraction
        }
        _ => {
            let (seconds, fraction) = split(number);
            push_timestamp(seconds, fraction, out)?;
            fraction
        }
    })
}

/// Writes up to the seconds, and returns the fraction. There are `per_second` units in a second.
#[inline(never)]
fn write_mariadb_fractional(value: &[u8], code: TypeCode, per_second: u64, out: &mut Vec<u8>) -> Result<u64> {
    /// One second more than 838:59:59.
    const TIME_BIAS: u64 = 3_020_400;
    let number = big_endian(value);
    Ok(match code {
        TypeCode::DATETIME => {
            let seconds = number / per_second;
            push_date_time(packed_date(seconds / 86_400), clock_of_seconds(seconds % 86_400), out);
            number % per_second
        }
        TypeCode::TIME => {
            let units = push_sign(number.wrapping_sub(TIME_BIAS * per_second) as i64, out);
            push_clock(clock_of_seconds(units / per_second), out);
            units % per_second
        }
        _ => {
            let (seconds, fraction) = value.split_at_checked(4).ok_or_else(wrong_size)?;
            push_timestamp(big_endian(seconds), big_endian(fraction), out)?;
            big_endian(fraction)
        }
    })
}

#[inline(never)]
fn write_old(value: &[u8], code: TypeCode, out: &mut Vec<u8>) -> Result<()> {
    let number = little_endian(value)?;
    match code {
        TypeCode::TIMESTAMP => push_timestamp(number, 0, out)?,
        TypeCode::DATETIME => {
            push_date_time(decimal_fields(number / 1_000_000), decimal_fields(number % 1_000_000), out);
        }
        TypeCode::TIME => {
            let magnitude = push_sign((number << 40) as i64 >> 40, out);
            push_clock(decimal_fields(magnitude), out);
        }
        _ => push_date(old_date(number), out),
    }
    Ok(())
}

/// A date or time inside a JSON document: the current layout's fields above 24 bits of microseconds.
pub(super) fn write_in_json(packed: i64, code: TypeCode, out: &mut Vec<u8>) {
    let magnitude = push_sign(packed, out);
    match code {
        TypeCode::DATE => return push_date(packed_date(magnitude >> 41), out),
        TypeCode::TIME => push_clock(packed_clock(magnitude >> 24), out),
        _ => push_packed_date_time(magnitude >> 24, out),
    }
    push_fraction(magnitude & 0xFF_FFFF, 6, out);
}

/// Year, month and day, and the microseconds of that day. `None` for a TIME, and for the layouts before MySQL 5.6.
#[doc(hidden)]
#[inline]
pub fn date_and_time(value: &[u8], kind: ColumnType) -> Option<([u64; 3], u64)> {
    let fraction_bytes = usize::from(kind.meta).div_ceil(2);
    let micros_per_unit = *[0, 10_000, 100, 1].get(fraction_bytes)?;
    let (whole, fraction) = value.split_at_checked(value.len().checked_sub(fraction_bytes)?)?;
    let (date, seconds) = match (kind.code, whole.len()) {
        (TypeCode::DATETIME2, 5) => {
            let packed = big_endian(whole) & !(1 << 39);
            let [hour, minute, second] = packed_clock(packed & 0x1_FFFF);
            (packed_date(packed >> 17), (hour * 60 + minute) * 60 + second)
        }
        (TypeCode::TIMESTAMP2, 4) if big_endian(value) == 0 => ([0; 3], 0),
        (TypeCode::TIMESTAMP2, 4) => (date_of_seconds(big_endian(whole)).ok()?, big_endian(whole) % 86_400),
        (TypeCode::DATE | TypeCode::NEWDATE, 3) => (old_date(little_endian(whole).ok()?), 0),
        _ => return None,
    };
    Some((
        date,
        seconds * 1_000_000 + if fraction.is_empty() { 0 } else { big_endian(fraction) * micros_per_unit },
    ))
}
