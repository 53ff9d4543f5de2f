//! A log's transactions as the model of a replica takes them.

use binlogscope_decode::{GtidEvent, GtidSource};
use binlogscope_log::{Flag, Log, Record, Selection};
use binlogscope_simulate::replication::{ApplyRecord, Dependency};

pub(super) const SECOND: u64 = 1_000_000;

/// Logged running times are differences of whole seconds, so one second may have been a moment.
const LEAST_TRUSTED_MICROS: u64 = 2 * SECOND;

#[inline]
pub(super) fn dependency(record: &Record) -> Dependency {
    if record.gtid.is_some_and(|gtid| matches!(gtid.source, GtidSource::MariaDb { .. })) {
        let ddl = record.gtid_flags & GtidEvent::MARIADB_DDL != 0;
        return Dependency::CommitId { id: record.commit_id, ddl };
    }
    match (record.last_committed, record.sequence_number) {
        (Some(last_committed), Some(sequence_number)) => {
            Dependency::LogicalClock { last_committed, sequence_number }
        }
        _ => Dependency::Unknown,
    }
}

#[inline]
pub(super) fn is_statement(record: &Record) -> bool {
    record.flags.has(Flag::Ddl) || record.flags.has(Flag::Statements)
}

/// Spreads the commits of a log with whole seconds over their second, so that they do not arrive as a burst.
#[derive(Default)]
pub(super) struct Arrivals {
    second: u64,
    count: u64,
    taken: u64,
}

impl Arrivals {
    fn next(&mut self, log: &Log, selection: &Selection, id: usize) -> u64 {
        if self.taken == self.count {
            let second = log.index.time.get(id);
            let count =
                selection.ids_from(id).take_while(|&later| log.index.time.get(later) == second).count();
            *self = Self { second, count: count as u64, taken: 0 };
        }
        self.taken += 1;
        self.second + (self.taken - 1) * SECOND / self.count
    }

    /// For rising ids. In a replica's own log, a transaction arrives when its source has committed it.
    #[inline]
    pub fn apply_record(
        &mut self,
        log: &Log,
        selection: &Selection,
        id: usize,
        record: &Record,
    ) -> ApplyRecord {
        let ran_long = is_statement(record) && record.duration_micros >= LEAST_TRUSTED_MICROS;
        let committed = record.original_time.filter(|&time| time > 0).unwrap_or(record.time);
        ApplyRecord {
            transaction: id as u64,
            time: if record.exact_time { committed } else { self.next(log, selection, id) },
            rows: record.rows.max(is_statement(record).into()),
            bytes: record.uncompressed_bytes,
            statement_micros: if ran_long { record.duration_micros } else { 0 },
            dependency: dependency(record),
        }
    }
}
