//! What a policy is asked, and how it answers.

use crate::reorder::entries::Entries;
use crate::reorder::entry_id::EntryId;

/// Chooses the victims of a [`Buffer`](crate::reorder::Buffer), which tells it of every change to its entries.
///
/// # Write your own
///
/// ```
/// use binlogscope_simulate::reorder::{Buffer, Entries, Operation, Policy, Reason, Victim};
///
/// struct Youngest;
///
/// impl Policy for Youngest {
///     fn victim(&mut self, entries: &Entries) -> Option<Victim> {
///         let youngest = entries.tops().filter(|&top| entries.total_size(top) > 0).last()?;
///         Some(Victim::new(youngest, Reason::Other, entries.tops().count() as u64))
///     }
/// }
///
/// let mut buffer = Buffer::new(1000, Box::new(Youngest));
/// buffer.apply(Operation::Change { txn: 1, sub: 0, bytes: 700 });
/// buffer.apply(Operation::Change { txn: 2, sub: 0, bytes: 300 });
/// assert_eq!(buffer.counters().spill_bytes, 300);
/// ```
pub trait Policy {
    /// Names an entry with changes in memory. Given any other answer, the buffer evicts its largest
    /// top-level transaction.
    fn victim(&mut self, entries: &Entries) -> Option<Victim>;

    /// A transaction or subtransaction began. It is empty.
    fn opened(&mut self, _entry: EntryId) {}

    /// An entry grew, by one change or several in a row, or was emptied.
    fn resized(&mut self, _entry: EntryId, _size: u64) {}

    /// An entry ended, after it was emptied.
    fn closed(&mut self, _entry: EntryId) {}

    /// Once the limit is reached, eviction goes on until memory is under the limit and at most this.
    fn low_water_mark(&self) -> u64 {
        u64::MAX
    }
}

/// A policy's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Victim {
    /// What to evict.
    pub entry: EntryId,
    /// Why this one.
    pub reason: Reason,
    /// How many entries were looked at to find it.
    pub visited: u64,
}

impl Victim {
    /// A choice of `entry`, found by looking at `visited` entries.
    pub fn new(entry: EntryId, reason: Reason, visited: u64) -> Self {
        Self { entry, reason, visited }
    }
}

/// Why a victim was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "EvictionReason"))]
#[non_exhaustive]
pub enum Reason {
    /// No entry holds more by itself.
    Largest,
    /// No top-level transaction holds more, counting subtransactions.
    LargestTransaction,
    /// It was the first to pass a tenth of the limit.
    Large,
    /// No entry is large, and it is the oldest top-level transaction.
    Oldest,
    /// No entry is large, the oldest transaction is empty, and it has been in memory longest.
    InMemory,
    /// It is the first in the table to hold the set share of the limit.
    GoodEnough,
    /// It is the largest left in a batch of evictions.
    NextInBatch,
    /// A reason of a policy from outside this crate.
    Other,
}
