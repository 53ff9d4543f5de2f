//! What a buffer has done.

/// The eight counters of `pg_stat_replication_slots`, then figures that PostgreSQL does not show.
///
/// At any moment `queued_bytes` = `total_bytes` + `discarded_bytes` + `pending_bytes`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ReorderCounters"))]
#[non_exhaustive]
pub struct Counters {
    /// Transactions and subtransactions that were spilled.
    pub spill_txns: u64,
    /// Times that a transaction or subtransaction was spilled.
    pub spill_count: u64,
    /// Bytes spilled, by their cost in memory.
    pub spill_bytes: u64,
    /// Top-level transactions that were streamed before their end.
    pub stream_txns: u64,
    /// Times that a transaction was streamed, its last pass at commit included.
    pub stream_count: u64,
    /// Bytes streamed.
    pub stream_bytes: u64,
    /// Top-level transactions sent downstream.
    pub total_txns: u64,
    /// Bytes sent downstream, at commit or by streaming.
    pub total_bytes: u64,
    /// The most memory in use. It passes the limit by up to one change, as the check follows the change.
    pub peak_memory: u64,
    /// The most transactions and subtransactions open at once.
    pub peak_entries: u64,
    /// Victims chosen.
    pub evictions: u64,
    /// Entries looked at to choose the victims.
    pub entries_visited: u64,
    /// Changes queued.
    pub changes: u64,
    /// The cost of all changes queued.
    pub queued_bytes: u64,
    /// Bytes dropped by aborts before they were sent.
    pub discarded_bytes: u64,
    /// Bytes of open transactions, in memory or on disk.
    pub pending_bytes: u64,
    /// Commits that spilled or streamed what was left of a transaction that had been evicted before.
    pub commit_evictions: u64,
    /// The part of `spill_bytes` or `stream_bytes` that those commits added.
    pub commit_bytes: u64,
}

impl Counters {
    pub(super) fn evicted_bytes(&self) -> u64 {
        self.spill_bytes + self.stream_bytes
    }
}
