use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The work of one stage. Seconds are summed over all workers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
pub struct StageTime {
    pub bytes: u64,
    pub seconds: f64,
}

/// Where the time of opening a log went.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
pub struct Profile {
    /// From start to end, by the clock on the wall.
    pub seconds: f64,
    pub workers: usize,
    /// Waiting for the file, and unwrapping it.
    pub reading: StageTime,
    /// The serial stage, with the checksums of large payloads.
    pub framing: StageTime,
    pub checksums: StageTime,
    /// Estimated from a sample of events. The bytes are the inflated ones.
    pub inflating: StageTime,
    /// Parsing events and walking their rows.
    pub rows: StageTime,
}

impl StageTime {
    pub(crate) fn add(&mut self, bytes: u64, seconds: f64) {
        self.bytes += bytes;
        self.seconds += seconds;
    }
}

impl Profile {
    pub(crate) fn add_worker(&mut self, other: &Self) {
        self.checksums.add(other.checksums.bytes, other.checksums.seconds);
        self.inflating.add(other.inflating.bytes, other.inflating.seconds);
        self.rows.add(other.rows.bytes, other.rows.seconds);
    }
}
