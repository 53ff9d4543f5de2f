use super::replica::Run;
use crate::replication::ranking::Ranking;

/// A transaction that kept all other workers idle.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SerialTransaction {
    /// The caller's number for it.
    pub transaction: u64,
    /// How long it was the only one at work.
    pub alone_micros: u64,
}

/// Measures the time in which exactly one worker works, and whose transaction that is.
///
/// Runs come in order of their start, so only the one that ends last can be alone from here on.
#[derive(Debug, Clone)]
pub(super) struct SerialTime {
    now: u64,
    last_to_end: LastToEnd,
    others_end: u64,
    total_nanos: u64,
    longest: Ranking<SerialTransaction>,
}

#[derive(Debug, Clone, Copy, Default)]
struct LastToEnd {
    transaction: u64,
    end: u64,
    alone_nanos: u64,
}

impl SerialTime {
    pub fn new() -> Self {
        let last_to_end = LastToEnd::default();
        Self { now: 0, last_to_end, others_end: 0, total_nanos: 0, longest: Ranking::new() }
    }

    pub fn push(&mut self, transaction: u64, run: &Run) {
        self.advance(run.started);
        self.others_end = self.others_end.max(run.worked.min(self.last_to_end.end));
        if run.worked > self.last_to_end.end {
            self.rank();
            self.last_to_end = LastToEnd { transaction, end: run.worked, alone_nanos: 0 };
        }
    }

    fn advance(&mut self, to: u64) {
        let alone = to.min(self.last_to_end.end).saturating_sub(self.now.max(self.others_end));
        self.last_to_end.alone_nanos += alone;
        self.total_nanos += alone;
        self.now = to;
    }

    fn rank(&mut self) {
        let LastToEnd { transaction, alone_nanos, .. } = self.last_to_end;
        let alone_micros = alone_nanos / 1000;
        if alone_micros > 0 {
            self.longest.offer(alone_micros, SerialTransaction { transaction, alone_micros });
        }
    }

    /// The total in microseconds, and the transactions with most of it.
    pub fn finish(mut self) -> (u64, Vec<SerialTransaction>) {
        self.advance(u64::MAX);
        self.rank();
        (self.total_nanos / 1000, self.longest.finish())
    }
}
