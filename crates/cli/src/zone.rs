//! The flag `--time-zone`.

use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;

/// The zone, and its name as it is printed.
pub fn parse_zone(text: &str) -> Result<(TimeZone, String), &'static str> {
    let is_local = ["local", "system"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let zone = if is_local { TimeZone::try_system() } else { DateTimeParser::new().parse_time_zone(text) };
    let zone = zone.map_err(|_| "Give a name such as Europe/Berlin, an offset such as +05:30, or local.")?;
    let name = zone.iana_name().unwrap_or(text).into();
    Ok((zone, name))
}
