use std::collections::VecDeque;

/// MySQL's `replica_checkpoint_group`: no transaction starts this far ahead of an unfinished one.
pub(super) const WINDOW: usize = 512;

/// What a transaction has to wait for on a replica.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dependency {
    /// MySQL: every transaction whose sequence number is at most `last_committed` must have committed. All
    /// must have if either number is 0, or if the sequence number does not follow the previous one, as at
    /// the start of a file.
    LogicalClock {
        /// The latest transaction that this one may conflict with.
        last_committed: u64,
        /// This transaction's place in its file, from 1.
        sequence_number: u64,
    },
    /// MariaDB's conservative mode: transactions with the same id run together, and the next id starts once
    /// all of them have begun to commit. Commits are always in order.
    CommitId {
        /// The id of the commit group. A lone commit has none.
        id: Option<u64>,
        /// DDL waits for all before it, and all after it wait for it.
        ddl: bool,
    },
    /// The log does not say, so the transaction runs alone.
    Unknown,
}

/// A [`Dependency`] in terms of the transactions that went before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Wait {
    /// Until all have committed.
    ForAll,
    /// Until all have let their dependents go, except for this many of the latest. Less than [`WINDOW`].
    ForAllBut(usize),
}

/// Resolves dependencies once, for all the replicas of a curve.
#[derive(Debug, Clone, Default)]
pub(super) struct Tracker {
    previous: Option<Dependency>,
    /// The rising sequence numbers of the latest transactions that were admitted since the clock last broke.
    sequence_numbers: VecDeque<u64>,
    /// How many transactions of the current commit id were admitted.
    group_size: usize,
}

impl Tracker {
    pub fn skip(&mut self, dependency: Dependency) {
        if !self.continues(dependency) {
            self.sequence_numbers.clear();
            self.group_size = 0;
        }
        self.previous = Some(dependency);
    }

    pub fn admit(&mut self, dependency: Dependency) -> Wait {
        self.skip(dependency);
        match dependency {
            Dependency::LogicalClock { last_committed, sequence_number } => {
                let awaited = self.sequence_numbers.partition_point(|&earlier| earlier <= last_committed);
                let independent = self.sequence_numbers.len() - awaited;
                self.sequence_numbers.push_back(sequence_number);
                if self.sequence_numbers.len() == WINDOW {
                    self.sequence_numbers.pop_front();
                }
                if last_committed == 0 { Wait::ForAll } else { Wait::ForAllBut(independent) }
            }
            Dependency::CommitId { ddl: false, .. } => {
                let independent = self.group_size;
                self.group_size = (independent + 1).min(WINDOW - 1);
                Wait::ForAllBut(independent)
            }
            Dependency::CommitId { ddl: true, .. } | Dependency::Unknown => Wait::ForAll,
        }
    }

    fn continues(&self, next: Dependency) -> bool {
        use Dependency::{CommitId, LogicalClock};
        match (self.previous, next) {
            (Some(LogicalClock { sequence_number: previous, .. }), LogicalClock { sequence_number, .. }) => {
                previous != 0 && previous.checked_add(1) == Some(sequence_number)
            }
            (Some(CommitId { id: Some(previous), ddl: false }), CommitId { id: Some(id), ddl: false }) => {
                previous == id
            }
            _ => false,
        }
    }
}
