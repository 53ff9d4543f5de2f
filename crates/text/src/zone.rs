//! The time zone in which people type and read times. It is UTC, unless the command sets another as it starts.

use std::sync::OnceLock;

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

static ZONE: OnceLock<(TimeZone, String)> = OnceLock::new();

/// Only the first call counts.
pub fn set_time_zone(zone: TimeZone, name: String) {
    _ = ZONE.set((zone, name));
}

pub(crate) fn time_zone() -> Option<&'static TimeZone> {
    ZONE.get().map(|(zone, _)| zone)
}

pub fn time_zone_name() -> &'static str {
    ZONE.get().map_or("UTC", |(_, name)| name)
}

pub(crate) fn offset_at(time: Timestamp) -> Offset {
    time_zone().map_or(Offset::UTC, |zone| zone.to_offset(time))
}
