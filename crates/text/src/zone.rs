//! The time zone in which people type and read times. It is UTC, unless the command sets another as it starts.

use std::sync::OnceLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

/// Behind a trait, so that the wasm, which sets no zone, has no code for the rules of zones.
pub(crate) trait Zone: Send + Sync {
    fn offset_at(&self, time: Timestamp) -> Offset;

    /// Fails for a time that the zone skips or repeats.
    fn time_of(&self, clock: DateTime) -> Result<Timestamp, jiff::Error>;
}

impl Zone for TimeZone {
    fn offset_at(&self, time: Timestamp) -> Offset {
        self.to_offset(time)
    }

    fn time_of(&self, clock: DateTime) -> Result<Timestamp, jiff::Error> {
        self.to_ambiguous_timestamp(clock).unambiguous()
    }
}

static ZONE: OnceLock<(Box<dyn Zone>, String)> = OnceLock::new();

/// Only the first call counts.
pub fn set_time_zone(zone: TimeZone, name: String) {
    _ = ZONE.set((Box::new(zone), name));
}

pub(crate) fn time_zone() -> Option<&'static dyn Zone> {
    ZONE.get().map(|(zone, _)| &**zone)
}

pub fn time_zone_name() -> &'static str {
    ZONE.get().map_or("UTC", |(_, name)| name)
}

pub(crate) fn offset_at(time: Timestamp) -> Offset {
    time_zone().map_or(Offset::UTC, |zone| zone.offset_at(time))
}
