//! Caps on what the index keeps and a request gets. Those on what a log may ask for are in [`binlogscope_decode::limits`].

/// A longer DDL statement is kept up to here.
pub const MAX_DDL_BYTES: usize = 4 << 20;

/// Further damage is only counted.
pub const MAX_PROBLEMS: usize = 1000;

/// The end of the timeline, in microseconds: where the seconds of an event header end, in 2106.
pub const LATEST_TIME: u64 = u32::MAX as u64 * 1_000_000;

/// The most points across a chart.
pub const MAX_BUCKETS: usize = 8192;

/// The most entries in one page of a list.
pub const MAX_PAGE: usize = 10_000;

/// A summary's GTID set is cut once it has more runs.
pub const MAX_GTID_RUNS: usize = 10_000;

/// The most workers that a user may ask for.
pub const MAX_WORKERS: usize = 64;
