//! Figures and times as people read them. The page draws figures without asking the engine, so it has the same
//! rules in `web/app/format/numbers.ts`, and both are held against `tests/fixtures/figures.json`.

use jiff::Timestamp;

use crate::zone::{offset_at, time_zone_name};

/// `2024-02-29 13:45:00`, in the chosen zone, with a fraction if there is one.
pub fn format_time(micros: u64) -> String {
    let time = i64::try_from(micros).ok().and_then(|micros| Timestamp::from_microsecond(micros).ok());
    let digits = if micros.is_multiple_of(1_000_000) { 0 } else { 6 };
    time.map_or_else(
        || micros.to_string(),
        |time| format!("{:.digits$}", offset_at(time).to_datetime(time)).replace('T', " "),
    )
}

/// As [`format_time`], without the fraction.
pub fn format_second(micros: u64) -> String {
    format_time(micros - micros % 1_000_000)
}

/// `2024-02-29 13:45:00.000001 UTC`
pub fn format_zoned_time(micros: u64) -> String {
    format!("{} {}", format_time(micros), time_zone_name())
}

/// `2024-02-29 13:45:00 UTC`
pub fn format_zoned_second(micros: u64) -> String {
    format_zoned_time(micros - micros % 1_000_000)
}

/// `1,234,567`
pub fn format_count(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 row`, `1,200 rows`
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", format_count(count), if count == 1 { "" } else { "s" })
}

/// `1 transaction is`, `2 transactions are`
pub fn counted_with_verb(count: u64, noun: &str, [singular, plural]: [&str; 2]) -> String {
    format!("{} {}", counted(count, noun), if count == 1 { singular } else { plural })
}

/// Three significant digits, but never fewer than the whole part has.
pub fn format_decimal(value: f64) -> String {
    if value >= 99.95 || value <= 0.0 {
        return format_count(value.round() as u64);
    }
    let scale = 10f64.powi(2 - value.log10().floor() as i32);
    ((value * scale).round() / scale).to_string()
}

/// `1.5 MiB`
pub fn format_bytes(bytes: u64) -> String {
    let (mut value, mut units) = (bytes as f64, &["B", "KiB", "MiB", "GiB", "TiB", "PiB"][..]);
    while value.round() >= 1024.0 && units.len() > 1 {
        (value, units) = (value / 1024.0, &units[1..]);
    }
    format!("{} {}", format_decimal(value), units[0])
}

/// `1.5 ms`, `2 min 10 s`
pub fn format_duration(micros: f64) -> String {
    let in_two_units = |smalls: f64, per_large: u64, large: &str, small: &str| {
        let (larges, rest) = (smalls.round() as u64 / per_large, smalls.round() as u64 % per_large);
        let tail = if rest == 0 { String::new() } else { format!(" {rest} {small}") };
        format!("{} {large}{tail}", format_count(larges))
    };
    match micros {
        0.0 => "0 s".into(),
        ..999.5 => format!("{} µs", format_decimal(micros)),
        ..999.5e3 => format!("{} ms", format_decimal(micros / 1e3)),
        ..59.95e6 => format!("{} s", format_decimal(micros / 1e6)),
        ..3599.5e6 => in_two_units(micros / 1e6, 60, "min", "s"),
        ..86_370e6 => in_two_units(micros / 60e6, 60, "h", "min"),
        _ => in_two_units(micros / 3600e6, 24, "d", "h"),
    }
}

/// A log times statements in whole seconds, so a duration of zero is only known to be short.
pub fn format_logged_duration(micros: u64) -> String {
    if micros == 0 { "<1 s".into() } else { format_duration(micros as f64) }
}

/// A percentage that is never rounded to none or to all.
pub fn format_share(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        percent if percent.fract() == 0.0 => format!("{percent}%"),
        ..0.1 => "<0.1%".into(),
        percent if percent > 99.9 && percent < 100.0 => ">99.9%".into(),
        percent => format!("{:.1}%", (percent * 10.0).round() / 10.0),
    }
}

/// Text from a log, on one line and short enough for a sentence.
pub fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 100;
    let mut characters =
        text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let head: String = characters.by_ref().take(MOST_CHARACTERS).collect();
    if characters.next().is_some() { head + "…" } else { head }
}

#[test]
fn figures_read_as_in_the_page() {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/fixtures/figures.json")).unwrap();
    let formats = [
        ("decimal", format_decimal as fn(f64) -> String),
        ("count", |value| format_count(value as u64)),
        ("bytes", |value| format_bytes(value as u64)),
        ("duration", format_duration),
        ("shareOfMillion", |value| format_share(value as u64, 1_000_000)),
    ];
    for (name, format) in formats {
        for (value, text) in all[name].as_object().unwrap() {
            assert_eq!(format(value.parse().unwrap()), *text, "{name} {value}");
        }
    }
}

#[test]
fn an_excerpt_is_one_short_line() {
    assert_eq!(excerpt(" DROP\n  TABLE t "), "DROP TABLE t");
    assert_eq!(excerpt(&"é".repeat(101)), "é".repeat(100) + "…");
}
