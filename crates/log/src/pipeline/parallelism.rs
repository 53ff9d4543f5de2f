//! How many workers a pipeline gets, and which jobs go to them.

use super::feeder::NextJob;
use crate::host::Host;

/// A smaller pass is over before workers have started.
const SMALL_BYTES: u64 = 8 << 20;
/// The one serial stage cannot feed more.
const MOST_WORKERS: usize = 8;
/// With no more cores than this, a browser's reading of the file and the serial stage keep all of them busy.
const FEW_CORES: usize = 2;
/// A job that carries a larger event is not sent: that would copy it twice.
const MAX_SENT_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
pub(super) struct Parallelism {
    /// With one, all runs on the request's own thread.
    pub workers: usize,
    takes_plain_jobs: bool,
}

impl Parallelism {
    pub fn for_bytes(host: &impl Host, bytes: u64) -> Self {
        let by_default = || if bytes < SMALL_BYTES { 1 } else { host.cores().clamp(1, MOST_WORKERS) };
        Self { workers: host.workers().unwrap_or_else(by_default).max(1), takes_plain_jobs: true }
    }

    /// Opening only counts rows. With nothing to inflate, that costs about as much as sending them to a worker.
    pub fn for_opening(host: &impl Host, bytes: u64) -> Self {
        let takes_plain_jobs =
            host.workers().is_some() || host.cores() > FEW_CORES || !host.reading_takes_a_core();
        Self { takes_plain_jobs, ..Self::for_bytes(host, bytes) }
    }

    /// Whether a job goes to the pool.
    pub fn takes(self, next: &NextJob) -> bool {
        let batch = &next.job.batch;
        self.workers > 1
            && (self.takes_plain_jobs || batch.has_compression())
            && batch.carried_bytes() <= MAX_SENT_BYTES
    }
}
