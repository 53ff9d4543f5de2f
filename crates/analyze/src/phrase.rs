//! Figures as they stand in a sentence.

use crate::typed::format_count;

/// `1 row`, `1,200 rows`
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", format_count(count), if count == 1 { "" } else { "s" })
}

/// `1 transaction is`, `2 transactions are`
pub fn counted_with_verb(count: u64, noun: &str, [singular, plural]: [&str; 2]) -> String {
    format!("{} {}", counted(count, noun), if count == 1 { singular } else { plural })
}

/// One decimal below 100, and none that is 0.
pub fn decimal(value: f64) -> String {
    if value >= 99.95 {
        format_count(value.round() as u64)
    } else {
        ((value * 10.0).round() / 10.0).to_string()
    }
}

pub fn duration(micros: f64) -> String {
    let units =
        [(86_400e6, 2.0, "days"), (3600e6, 2.0, "h"), (60e6, 2.0, "min"), (1e6, 1.0, "s"), (1e3, 1.0, "ms")];
    let fitting = units.into_iter().find(|(size, least, _)| micros >= size * least);
    let (size, _, unit) = fitting.unwrap_or((1.0, 0.0, "µs"));
    format!("{} {unit}", decimal(micros / size))
}

pub fn percent(part: u64, whole: u64) -> String {
    let share = 100.0 * part as f64 / whole.max(1) as f64;
    if part > 0 && share < 0.1 { "<0.1%".into() } else { format!("{}%", decimal(share)) }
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
fn figures_take_the_unit_that_reads_best() {
    let durations = [0.0, 250.0, 1000.0, 62e6, 130e6, 36e9, 864e9].map(duration);
    assert_eq!(durations, ["0 µs", "250 µs", "1 ms", "62 s", "2.2 min", "10 h", "10 days"]);
    assert_eq!([1.0, 3.94, 1234.5].map(decimal), ["1", "3.9", "1,235"]);
    assert_eq!(excerpt(" DROP\n  TABLE t "), "DROP TABLE t");
    assert_eq!(excerpt(&"é".repeat(101)), "é".repeat(100) + "…");
}
