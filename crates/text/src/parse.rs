//! Counts, sizes and times as people type them.

use jiff::Timestamp;
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::Offset;

use crate::error::{Error, Result};
use crate::zone::{time_zone, time_zone_name};

/// Drops the separators of `1,234,567`, `1_234_567` or `1 234 567`. Other uses of them are ambiguous.
fn without_grouping(number: &str) -> Option<String> {
    let (whole, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let groups: Vec<&str> = whole.split([',', '_', ' ', '\u{a0}', '\u{202f}']).collect();
    let grouped = groups.len() == 1
        || (matches!(groups[0].len(), 1..=3) && groups[1..].iter().all(|group| group.len() == 3));
    grouped.then(|| groups.concat() + fraction)
}

/// A count or an offset.
pub fn parse_count(text: &str) -> Result<u64> {
    let count = without_grouping(text.trim()).and_then(|digits| digits.parse().ok());
    count.ok_or_else(|| {
        Error::bad_request(format!("{text:?} is not a whole number"), "Write it like 1234 or 1,234.")
    })
}

/// A size in bytes. As in the settings of MySQL and PostgreSQL, `64M`, `64MB` and `64 MiB` are all 2^26.
pub fn parse_size(text: &str) -> Result<u64> {
    const LARGEST: f64 = (1u64 << 53) as f64;
    let parse = || {
        let lower = text.trim().trim_matches(['\'', '"']).to_lowercase();
        let (number, unit) = lower.split_at(lower.find(|c: char| c.is_alphabetic()).unwrap_or(lower.len()));
        let power = match unit.as_bytes() {
            b"" | b"b" | b"byte" | b"bytes" => 0,
            [prefix] | [prefix, b'b' | b'i'] | [prefix, b'i', b'b'] => {
                b"kmgt".iter().position(|known| known == prefix)? + 1
            }
            _ => return None,
        };
        let number: f64 = without_grouping(number.trim())?.parse().ok()?;
        let bytes = number * (1u64 << (10 * power)) as f64;
        ((0.0..LARGEST).contains(&bytes) && (power > 0 || bytes.fract() == 0.0))
            .then_some(bytes.round() as u64)
    };
    parse().ok_or_else(|| {
        Error::bad_request(format!("{text:?} is not a size"), "Write it like 64MB, 1.5 GiB or 65536.")
    })
}

/// A time, as microseconds since 1970. It is in the chosen zone unless it has an offset.
pub fn parse_time(text: &str) -> Result<u64> {
    let trimmed = text.trim().trim_matches(['\'', '"']);
    let time =
        parse_epoch(trimmed).map(Ok).or_else(|| parse_calendar(trimmed)).transpose().map_err(|_| {
            let message =
                format!("{text:?} is skipped or comes twice in {}, as its clocks change", time_zone_name());
            Error::bad_request(message, "Give the time with its offset, like 2024-10-27T02:30+02:00.")
        })?;
    time.and_then(|time| u64::try_from(time.as_microsecond()).ok()).ok_or_else(|| {
        let remedy = "Write it like 2024-02-29 13:45:00, 2024-02-29T14:45+01:00, or as seconds since 1970.";
        Error::bad_request(format!("{text:?} is not a time"), remedy)
    })
}

/// Seconds, or the microseconds of MySQL's commit timestamps, or milliseconds: the length tells which.
fn parse_epoch(text: &str) -> Option<Timestamp> {
    let number: i64 = text.parse().ok()?;
    match text.len() {
        10 => Timestamp::from_second(number).ok(),
        13 => Timestamp::from_millisecond(number).ok(),
        16 => Timestamp::from_microsecond(number).ok(),
        _ => None,
    }
}

fn parse_calendar(text: &str) -> Option<Result<Timestamp, jiff::Error>> {
    let text = text.to_uppercase();
    let zone = time_zone().filter(|_| !text.contains("UTC") && !text.contains("GMT"));
    let text = text.replace('/', "-").replace("UTC", "").replace("GMT", "");
    let (date, rest) = text.trim_start_matches('#').split_once([' ', 'T']).unwrap_or((&text, ""));
    let mut time = rest.replace(' ', "");
    // mysqlbinlog prints `#240229  9:05:00`.
    let century = if date.len() == 6 { "20" } else { "" };
    if time.find(':') == Some(1) {
        time.insert(0, '0');
    }
    let iso = if time.is_empty() { format!("{century}{date}") } else { format!("{century}{date}T{time}") };
    let pieces = Pieces::parse(&iso).ok()?;
    let offset = pieces.offset().as_ref().map_or(Offset::UTC, PiecesOffset::to_numeric_offset);
    let at = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    // A zone name alone says nothing without a zone database.
    match (zone, pieces.offset(), pieces.time_zone_annotation()) {
        (_, None, Some(_)) => None,
        (Some(zone), None, _) => Some(zone.time_of(at)),
        _ => offset.to_timestamp(at).ok().map(Ok),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::format_time;

    #[test]
    fn sizes_are_read_in_the_usual_spellings() {
        for text in
            ["64MB", "64 MiB", "64m", " 64 mb ", "65536kB", "67108864", "67,108,864", "0.0625G", "'64MB'"]
        {
            assert_eq!(parse_size(text), Ok(64 << 20), "{text}");
        }
        for text in ["", "MB", "1,5 GB", "-1", "1.5", "64 parsecs", "1e400", "inf", "9999999999T"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_are_read_in_the_usual_spellings() {
        let expected = 1_709_197_500_000_000;
        for text in [
            "2024-02-29 09:05:00",
            "2024-02-29 9:05",
            "2024/02/29 09:05:00 UTC",
            "2024-02-29T09:05:00Z",
            "2024-02-29t10:05:00.000+01:00",
            "2024-02-29 04:05:00 -0500",
            "#240229  9:05:00",
            "20240229 090500",
            "1709197500",
            "1709197500000000",
        ] {
            assert_eq!(parse_time(text), Ok(expected), "{text}");
        }
        assert_eq!(format_time(expected + 5), "2024-02-29 09:05:00.000005");
        for text in ["01/02/2024", "2023-02-29", "09:05", "2024-02-29 09:05 CET", "yesterday"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }
}
