//! The dependencies that MySQL logs if it tracks write sets.

use binlogscope_log::{Flag, Host, Log, Record, Selection};
use binlogscope_simulate::replication::Dependency;
use binlogscope_text::Result;
use rustc_hash::FxHashMap;

use super::records::{dependency, is_statement};
use super::task::{self, Step};

/// The default of `binlog_transaction_dependency_history_size`, which MySQL 9.5 has raised.
pub(super) fn history_size(log: &Log) -> usize {
    let is_raised =
        log.files.last().is_some_and(|file| !file.format().is_mariadb() && file.series() >= [9, 5]);
    if is_raised { 10_000_000 } else { 25_000 }
}

/// One transaction's place in the logical clock.
#[derive(Clone, Copy, Debug)]
pub struct WriteSetClock {
    pub transaction: usize,
    pub sequence_number: u64,
    /// As it is logged, or as a log without a clock implies it.
    pub logged: u64,
    /// By the keys alone; the logged one where they cannot tell.
    pub by_keys: u64,
    pub has_unknown_keys: bool,
}

impl WriteSetClock {
    /// What the server would log.
    pub fn last_committed(&self) -> u64 {
        self.by_keys.min(self.logged)
    }
}

#[derive(Default)]
struct Tracker {
    capacity: usize,
    /// For each key, the sequence number that had it last. Nothing is known of those up to `floor`.
    history: FxHashMap<u64, u64>,
    floor: u64,
    sequence_number: u64,
    /// The first sequence number of MariaDB's current commit group, and its id.
    group: (u64, Option<u64>),
    open: OpenTransaction,
}

#[derive(Default)]
struct OpenTransaction {
    /// No more of them are kept than the history could take.
    keys: Vec<u64>,
    latest_conflict: u64,
    is_keyless: bool,
    has_unknown_keys: bool,
    is_parent: bool,
}

impl Tracker {
    fn add_key(&mut self, key: u64) {
        let open = &mut self.open;
        open.latest_conflict = self.history.get(&key).map_or(0, |&last| last).max(open.latest_conflict);
        if open.keys.len() <= self.capacity {
            open.keys.push(key);
        }
    }

    /// A log without a clock is given one, which counts its transactions.
    fn logged(&mut self, id: usize, record: &Record) -> (u64, u64) {
        let number = id as u64 + 1;
        match dependency(record) {
            Dependency::LogicalClock { last_committed, sequence_number } => (last_committed, sequence_number),
            Dependency::CommitId { id: Some(group), ddl: false } => {
                if self.group.1 != Some(group) {
                    self.group = (number, Some(group));
                }
                (self.group.0 - 1, number)
            }
            _ => (number - 1, number),
        }
    }

    fn end(&mut self, id: usize, record: &Record) -> WriteSetClock {
        let (logged, sequence_number) = self.logged(id, record);
        let OpenTransaction { keys, mut latest_conflict, is_keyless, has_unknown_keys, is_parent } =
            std::mem::take(&mut self.open);
        // Each file has a clock of its own.
        if sequence_number <= self.sequence_number || self.sequence_number == 0 {
            (self.history, self.floor, latest_conflict) =
                (FxHashMap::default(), sequence_number.max(2) - 1, 0);
        }
        self.sequence_number = sequence_number;

        let ends_xa =
            record.rows == 0 && (record.flags.has(Flag::XaCommit) || record.flags.has(Flag::XaRollback));
        let is_tracked = !(is_statement(record) || is_parent || has_unknown_keys || ends_xa);
        let by_keys = if is_tracked && !is_keyless { latest_conflict.max(self.floor) } else { logged };
        if is_tracked && self.history.len() + keys.len() <= self.capacity {
            self.history.extend(keys.into_iter().map(|key| (key, sequence_number)));
        } else {
            (self.history, self.floor) = (FxHashMap::default(), sequence_number);
        }
        let by_keys = by_keys.min(sequence_number.saturating_sub(1));
        WriteSetClock { transaction: id, sequence_number, logged, by_keys, has_unknown_keys }
    }
}

/// Reads the keys of the selected transactions, and gives each one's clock in log order.
pub async fn write_set_clocks(
    log: &Log,
    host: &impl Host,
    selection: &Selection,
    each: &mut dyn FnMut(WriteSetClock),
) -> Result<()> {
    let mut tracker = Tracker { capacity: history_size(log), ..Tracker::default() };
    let mut follow = |step| match step {
        Step::Key(key) => tracker.add_key(key),
        Step::Keyless => tracker.open.is_keyless = true,
        Step::UnknownKeys => tracker.open.has_unknown_keys = true,
        Step::Parent => tracker.open.is_parent = true,
        Step::End(id) => each(tracker.end(id, &log.record(id))),
        Step::Search(_) => {}
    };
    task::read(log, host, selection, true, &mut follow).await
}
