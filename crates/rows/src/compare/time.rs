//! Dates and times, from their text or from a cell.

use binlogscope_decode::ColumnType;
use binlogscope_decode::value::date_and_time;

const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;

/// A DATE, DATETIME or TIMESTAMP. Its month and day may be zero, or the day past the month's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DateTime {
    pub year: i16,
    pub month: i8,
    pub day: i8,
    pub micros_of_day: i64,
}

/// Takes from `least` to `most` digits.
#[inline]
fn digits(text: &mut &[u8], least: usize, most: usize) -> Option<i64> {
    let count = text.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
    let number = text[..count].iter().fold(0, |sum, byte| sum * 10 + i64::from(byte - b'0'));
    *text = &text[count..];
    (count >= least).then_some(number)
}

/// One or two digits after one of the marks.
#[inline]
fn field(text: &mut &[u8], marks: &[u8], limit: i64) -> Option<i64> {
    text.split_off_first().filter(|mark| marks.contains(mark))?;
    digits(text, 1, 2).filter(|&number| number <= limit)
}

/// A TIME in microseconds: `-838:59:59.5`, `12:30`.
pub fn parse_duration(text: &[u8]) -> Option<i64> {
    let mut rest = text.strip_prefix(b"-").unwrap_or(text);
    let mut seconds = (digits(&mut rest, 1, 3)? * 60 + field(&mut rest, b":", 59)?) * 60;
    if !rest.is_empty() {
        seconds += field(&mut rest, b":", 59)?;
    }
    let mut micros = seconds * SECOND;
    if let Some(fraction) = rest.strip_prefix(b".") {
        rest = fraction;
        micros += digits(&mut rest, 0, 6)? * 10i64.pow((6 - (fraction.len() - rest.len())) as u32);
    }
    rest.is_empty().then_some(if text[0] == b'-' { -micros } else { micros })
}

impl DateTime {
    /// `None` for a cell that has to be read from its text.
    #[inline]
    pub fn of_cell(value: &[u8], kind: ColumnType) -> Option<Self> {
        let ([year, month, day], micros) = date_and_time(value, kind)?;
        Some(Self { year: year as i16, month: month as i8, day: day as i8, micros_of_day: micros as i64 })
    }

    /// `2024-02-29`, `2024/2/29 12:30`, `2024-02-29T12:30:01.5Z`.
    pub fn parse(mut text: &[u8]) -> Option<Self> {
        let year = digits(&mut text, 4, 4)? as i16;
        let (month, day) = (field(&mut text, b"-/", 12)? as i8, field(&mut text, b"-/", 31)? as i8);
        let micros_of_day = match text {
            [] => 0,
            [b' ' | b'T', clock @ .., b'Z'] | [b' ' | b'T', clock @ ..] => parse_duration(clock)?,
            _ => return None,
        };
        (0..DAY).contains(&micros_of_day).then_some(Self { year, month, day, micros_of_day })
    }

    /// A number that rises with the date, valid or not.
    #[inline]
    pub(crate) fn rank(self) -> i64 {
        ((i64::from(self.year) * 13 + i64::from(self.month)) * 32 + i64::from(self.day)) * DAY
            + self.micros_of_day
    }
}
