mod dependency;
mod replica;
mod serial;

pub use dependency::Dependency;
pub use serial::SerialTransaction;

use super::curve::{curve_through, ratio};
use super::trend::{Trend, TrendRecorder};
use dependency::Tracker;
use replica::{Job, Replica};
use serial::SerialTime;

const CURVE_WORKERS: [u32; 16] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024];

/// MySQL's `replica_pending_jobs_size_max`.
const QUEUED_BYTES: u64 = 128 << 20;

/// The replica and the costs of [`ParallelApply`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ParallelSettings {
    /// The number of workers, from 1 to [`Self::MAX_WORKERS`]. Default: 4.
    pub workers: u32,
    /// Whether a worker waits to commit until all earlier transactions have. Default: true.
    pub preserve_commit_order: bool,
    /// The time to apply one row. Default: 20.
    pub row_micros: f64,
    /// The time to commit, which is mostly one sync to disk. Default: 1,000.
    pub fsync_micros: f64,
}

impl ParallelSettings {
    /// The most workers that a MySQL replica can have.
    pub const MAX_WORKERS: u32 = 1024;
}

impl Default for ParallelSettings {
    fn default() -> Self {
        Self { workers: 4, preserve_commit_order: true, row_micros: 20.0, fsync_micros: 1000.0 }
    }
}

/// One transaction that a replica has to apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct ApplyRecord {
    /// The caller's number for the transaction.
    pub transaction: u64,
    /// When it reaches the replica.
    pub time: u64,
    /// The rows that it changes.
    pub rows: u64,
    /// The size of its events.
    pub bytes: u64,
    /// Work that is not counted in rows, such as the running time of DDL.
    pub statement_micros: u64,
    /// What it has to wait for.
    pub dependency: Dependency,
}

/// What [`ParallelApply`] found.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ParallelResult {
    /// The transactions applied.
    pub transactions: u64,
    /// The time that one worker needs when all transactions are waiting from the start.
    pub one_worker_micros: u64,
    /// The same for the replica of the settings.
    pub apply_micros: u64,
    /// The part of `apply_micros` in which only one worker had work.
    pub serial_micros: u64,
    /// The transactions that ran alone for longest, longest first.
    pub serial_transactions: Vec<SerialTransaction>,
    /// The gain from 1 to 1,024 workers, and for the number in the settings.
    pub curve: Vec<SpeedUp>,
    /// Microseconds from arrival to commit, when each transaction arrives at its own time.
    pub lag: Trend,
    /// The same with one worker.
    pub one_worker_lag: Trend,
    /// The greatest lag with as many workers as a replica can have.
    #[cfg_attr(feature = "serde", serde(default))]
    pub least_lag_micros: u64,
}

/// How many times faster than one worker a number of workers is.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SpeedUp {
    /// The number of workers.
    pub workers: u32,
    /// With commits in log order.
    pub ordered: f64,
    /// With commits in any order. `None` for commit ids, under which commits are always in order.
    pub unordered: Option<f64>,
}

/// A replica whose coordinator hands transactions to workers in log order, as far as their dependencies
/// allow: MySQL's logical clock, or MariaDB's conservative mode.
///
/// Workers never slow each other down, so a speed-up is an upper bound.
///
/// # Find out whether more workers would help
///
/// ```
/// use binlogscope_simulate::replication::{ApplyRecord, Dependency, ParallelApply, ParallelSettings};
///
/// // Each transaction depends on the one before the last, so two can run at a time.
/// let mut model = ParallelApply::new(&ParallelSettings::default());
/// for sequence_number in 3..1003 {
///     let dependency = Dependency::LogicalClock { last_committed: sequence_number - 2, sequence_number };
///     let transaction = sequence_number;
///     model.push(&ApplyRecord { transaction, time: 0, rows: 4, bytes: 900, statement_micros: 0, dependency });
/// }
/// let curve = model.finish().curve;
/// assert_eq!((curve[1].workers, curve[1].ordered), (2, 2.0));
/// assert_eq!((curve[11].workers, curve[11].ordered), (64, 2.0));
/// ```
#[derive(Debug, Clone)]
pub struct ParallelApply {
    row_nanos: f64,
    commit_nanos: u64,
    preserve_commit_order: bool,
    tracker: Tracker,
    has_commit_ids: bool,
    transactions: u64,
    work_nanos: u64,
    curve: Vec<CurvePoint>,
    backlogged: Replica,
    serial: SerialTime,
    live: LiveReplica,
    live_with_one_worker: LiveReplica,
    live_with_most_workers: LiveReplica,
}

#[derive(Debug, Clone)]
struct CurvePoint {
    workers: u32,
    ordered: Replica,
    unordered: Replica,
}

/// A replica that gets each transaction only when the source has committed it.
#[derive(Debug, Clone)]
struct LiveReplica {
    replica: Replica,
    lag: TrendRecorder,
    latest_arrival: u64,
}

impl LiveReplica {
    fn new(workers: u32) -> Self {
        Self { replica: Replica::new(workers), lag: TrendRecorder::new(), latest_arrival: 0 }
    }

    fn apply(&mut self, record: &ApplyRecord, job: &Job, in_order: bool) {
        // A transaction cannot arrive before those ahead of it in the log, whatever its clock says.
        self.latest_arrival = self.latest_arrival.max(record.time);
        let arrival = self.latest_arrival.saturating_mul(1000);
        let run = self.replica.apply(job, arrival, in_order);
        self.lag.record(record.transaction, self.latest_arrival, (run.committed - arrival) / 1000);
    }
}

impl ParallelApply {
    /// An idle replica. A number of workers out of range counts as the nearest one in range.
    pub fn new(settings: &ParallelSettings) -> Self {
        let workers = settings.workers.clamp(1, ParallelSettings::MAX_WORKERS);
        let point = |workers| CurvePoint {
            workers,
            ordered: Replica::new(workers),
            unordered: Replica::new(workers),
        };
        Self {
            row_nanos: settings.row_micros * 1000.0,
            commit_nanos: (settings.fsync_micros * 1000.0) as u64,
            preserve_commit_order: settings.preserve_commit_order,
            tracker: Tracker::default(),
            has_commit_ids: false,
            transactions: 0,
            work_nanos: 0,
            curve: curve_through(&CURVE_WORKERS, workers).into_iter().map(point).collect(),
            backlogged: Replica::new(workers),
            serial: SerialTime::new(),
            live: LiveReplica::new(workers),
            live_with_one_worker: LiveReplica::new(1),
            live_with_most_workers: LiveReplica::new(ParallelSettings::MAX_WORKERS),
        }
    }

    /// Applies the next transaction.
    pub fn push(&mut self, record: &ApplyRecord) {
        let job = self.job(record);
        let always_in_order = matches!(record.dependency, Dependency::CommitId { .. });
        let in_order = self.preserve_commit_order || always_in_order;
        self.has_commit_ids |= always_in_order;
        self.transactions += 1;
        self.work_nanos = self.work_nanos.saturating_add(job.work_nanos);

        for point in &mut self.curve {
            point.ordered.apply(&job, 0, true);
            if !self.has_commit_ids {
                point.unordered.apply(&job, 0, false);
            }
        }
        let run = self.backlogged.apply(&job, 0, in_order);
        self.serial.push(record.transaction, &run);
        self.live.apply(record, &job, in_order);
        self.live_with_one_worker.apply(record, &job, in_order);
        self.live_with_most_workers.apply(record, &job, in_order);
    }

    /// Passes over a transaction that a filter leaves out, so that it does not look like a hole in the clock.
    pub fn skip(&mut self, dependency: Dependency) {
        self.tracker.skip(dependency);
    }

    fn job(&mut self, record: &ApplyRecord) -> Job {
        let rows_nanos = (record.rows as f64 * self.row_nanos) as u64;
        let apply_nanos = rows_nanos.saturating_add(record.statement_micros.saturating_mul(1000));
        let unqueued_share = ratio(record.bytes.saturating_sub(QUEUED_BYTES) as f64, record.bytes as f64);
        let next_overlaps_commit = matches!(record.dependency, Dependency::CommitId { ddl: false, .. });
        Job {
            wait: self.tracker.admit(record.dependency),
            work_nanos: apply_nanos.saturating_add(self.commit_nanos),
            handover_nanos: (apply_nanos as f64 * unqueued_share) as u64,
            release_nanos: next_overlaps_commit.then_some(apply_nanos),
        }
    }

    /// The result for all transactions applied.
    pub fn finish(self) -> ParallelResult {
        let speed_up = |replica: &Replica| match replica.all_committed() {
            0 => 1.0,
            nanos => self.work_nanos as f64 / nanos as f64,
        };
        let point = |point: &CurvePoint| SpeedUp {
            workers: point.workers,
            ordered: speed_up(&point.ordered),
            unordered: (!self.has_commit_ids).then(|| speed_up(&point.unordered)),
        };
        let curve = self.curve.iter().map(point).collect();
        let (serial_micros, serial_transactions) = self.serial.finish();
        ParallelResult {
            transactions: self.transactions,
            one_worker_micros: self.work_nanos / 1000,
            apply_micros: self.backlogged.all_committed() / 1000,
            serial_micros,
            serial_transactions,
            curve,
            lag: self.live.lag.finish(),
            one_worker_lag: self.live_with_one_worker.lag.finish(),
            least_lag_micros: self.live_with_most_workers.lag.finish().max,
        }
    }
}
