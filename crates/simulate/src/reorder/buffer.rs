//! The rules of `reorderbuffer.c`: accounting, spilling, streaming, commit and abort.

use super::counters::Counters;
use super::entries::Entries;
use super::entry_id::EntryId;
use super::policy::{Policy, Reason, Scan, Victim};
use super::trace::Operation;

/// A reorder buffer with a memory limit. The [module's page](super) has an example.
pub struct Buffer {
    limit: u64,
    streaming: bool,
    policy: Box<dyn Policy>,
    entries: Entries,
    memory: u64,
    /// Whether the limit was reached and the policy still wants memory freed.
    evicting: bool,
    counters: Counters,
    /// PostgreSQL publishes its counters only together with some bytes. Until then these two wait.
    unpublished_txns: u64,
    unpublished_passes: u64,
}

impl Buffer {
    /// A buffer that spills the victims of `policy` whenever it holds `limit` bytes or more.
    pub fn new(limit: u64, policy: Box<dyn Policy>) -> Self {
        Self {
            limit: limit.max(1),
            streaming: false,
            policy,
            entries: Entries::default(),
            memory: 0,
            evicting: false,
            counters: Counters::default(),
            unpublished_txns: 0,
            unpublished_passes: 0,
        }
    }

    /// A buffer that streams its largest top-level transaction downstream instead of spilling. As in
    /// PostgreSQL, that one is found by a scan whatever the policy, which only says when to stop.
    pub fn streaming(limit: u64, policy: Box<dyn Policy>) -> Self {
        Self { streaming: true, ..Self::new(limit, policy) }
    }

    /// A buffer that never evicts. One byte more than its [`Counters::peak_memory`] is the smallest limit at
    /// which the same trace spills nothing, under any policy.
    pub fn unlimited() -> Self {
        Self::new(u64::MAX, Box::new(Scan::default()))
    }

    /// Applies one operation, then evicts until memory is under the limit. The end of a transaction or
    /// subtransaction that is not open is ignored.
    pub fn apply(&mut self, operation: Operation) {
        self.apply_without_evicting(operation);
        while let Some(victim) = self.choose_victim() {
            self.evict(victim);
        }
    }

    /// The counters so far.
    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// The bytes in memory now.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The open transactions and subtransactions.
    pub fn entries(&self) -> &Entries {
        &self.entries
    }

    /// The bytes that would bring memory up to the limit.
    pub(super) fn headroom(&self) -> u64 {
        self.limit.saturating_sub(self.memory)
    }

    pub(super) fn apply_without_evicting(&mut self, operation: Operation) {
        match operation {
            Operation::Change { txn, sub, bytes } => self.queue(txn, sub, bytes.into(), 1),
            Operation::Commit { txn } => {
                if let Some(top) = self.entries.find_top(txn) {
                    self.commit(top);
                }
            }
            Operation::Abort { txn, sub } => {
                if let Some(entry) = self.find(txn, sub) {
                    self.counters.discarded_bytes += self.close(entry);
                }
            }
            Operation::Doom { txn, sub } => {
                let entry = self.find_or_open(txn, sub);
                self.entries.entry_mut(entry).doomed = true;
            }
        }
    }

    /// Queues consecutive changes of one entry, of which only the last may reach the limit.
    #[inline]
    pub(super) fn queue(&mut self, txn: u64, sub: u32, bytes: u64, changes: u64) {
        let entry = self.find_or_open(txn, sub);
        self.counters.changes += changes;
        self.counters.queued_bytes += bytes;
        if bytes == 0 || self.entries.entry(entry).discarding {
            self.counters.discarded_bytes += bytes;
            return;
        }
        let size = self.entries.grow(entry, bytes);
        self.policy.resized(entry, size);
        self.memory += bytes;
        self.counters.pending_bytes += bytes;
        self.counters.peak_memory = self.counters.peak_memory.max(self.memory);
        self.evicting = self.memory >= self.limit;
    }

    fn find(&mut self, txn: u64, sub: u32) -> Option<EntryId> {
        let top = self.entries.find_top(txn)?;
        if sub == 0 { Some(top) } else { self.entries.find_sub(top, sub) }
    }

    #[inline]
    fn find_or_open(&mut self, txn: u64, sub: u32) -> EntryId {
        let top = self.entries.find_top(txn).unwrap_or_else(|| self.open(|entries| entries.open_top(txn)));
        if sub == 0 {
            return top;
        }
        self.entries.find_sub(top, sub).unwrap_or_else(|| self.open(|entries| entries.open_sub(top, sub)))
    }

    fn open(&mut self, make: impl FnOnce(&mut Entries) -> EntryId) -> EntryId {
        let entry = make(&mut self.entries);
        self.policy.opened(entry);
        self.counters.peak_entries = self.counters.peak_entries.max(self.entries.count() as u64);
        entry
    }

    /// The next victim, if one is due. It must be passed to `evict`.
    #[inline]
    pub(super) fn choose_victim(&mut self) -> Option<Victim> {
        if !self.evicting {
            return None;
        }
        let choice = if self.streaming { None } else { self.policy.victim(&self.entries) };
        choice
            .filter(|victim| self.entries.total_size(victim.entry) > 0)
            .or_else(|| self.largest_transaction())
    }

    fn largest_transaction(&self) -> Option<Victim> {
        // `min_by_key` keeps the first of equals, and the oldest transaction wins a tie.
        let entry = self.entries.tops().min_by_key(|&top| std::cmp::Reverse(self.entries.total_size(top)))?;
        Some(Victim::new(entry, Reason::LargestTransaction, self.entries.top_count() as u64))
    }

    pub(super) fn evict(&mut self, Victim { entry, visited, .. }: Victim) {
        self.counters.evictions += 1;
        self.counters.entries_visited += visited;
        let top = self.entries.transaction(entry).top;
        if self.entries.entry(entry).doomed || self.entries.entry(top).doomed {
            self.with_subs(entry, Self::discard);
            self.entries.entry_mut(entry).discarding = true;
        } else if self.streaming {
            self.stream(entry);
        } else {
            self.with_subs(entry, Self::spill);
        }
        self.evicting = self.memory >= self.limit || self.memory > self.policy.low_water_mark();
    }

    /// Calls `evict` on an entry, after its subtransactions if it is a top-level transaction.
    fn with_subs(&mut self, entry: EntryId, evict: fn(&mut Self, EntryId)) {
        if self.entries.entry(entry).sub == 0 {
            while let Some(sub) = self.entries.sweep(entry) {
                evict(self, sub);
            }
        }
        evict(self, entry);
    }

    fn release(&mut self, entry: EntryId) -> u64 {
        let size = self.entries.empty(entry);
        if size > 0 {
            self.memory -= size;
            self.policy.resized(entry, 0);
        }
        size
    }

    fn spill(&mut self, id: EntryId) {
        let size = self.release(id);
        let entry = self.entries.entry_mut(id);
        entry.on_disk += size;
        let first_time = !std::mem::replace(&mut entry.serialized, true);
        if size > 0 {
            self.counters.spill_txns += u64::from(first_time);
            self.counters.spill_count += 1;
            self.counters.spill_bytes += size;
            let transaction = self.entries.transaction_mut(id);
            transaction.spill_count += 1;
            transaction.spill_bytes += size;
            self.publish();
        }
    }

    fn discard(&mut self, entry: EntryId) {
        let size = self.release(entry);
        self.counters.pending_bytes -= size;
        self.counters.discarded_bytes += size;
    }

    fn stream(&mut self, top: EntryId) {
        let transaction = self.entries.transaction_mut(top);
        let size = transaction.total_size;
        if transaction.stream_count == 0 {
            self.counters.stream_txns += 1;
            self.unpublished_txns += 1;
        }
        transaction.stream_count += 1;
        transaction.stream_bytes += size;
        self.with_subs(top, |buffer, entry| buffer.counters.pending_bytes -= buffer.release(entry));
        self.counters.stream_bytes += size;
        self.unpublished_passes += 1;
        self.send(size);
    }

    fn commit(&mut self, top: EntryId) {
        let evicted_before = self.counters.evicted_bytes();
        if self.entries.transaction(top).stream_count > 0 {
            self.stream(top);
        } else {
            self.spill_remainder(top);
            self.unpublished_txns += 1;
        }
        let remainder = self.counters.evicted_bytes() - evicted_before;
        self.counters.commit_evictions += u64::from(remainder > 0);
        self.counters.commit_bytes += remainder;
        let replayed = self.close(top);
        self.send(replayed);
    }

    /// Replay reads a spilled entry from its file alone, so what it still has in memory goes there first.
    fn spill_remainder(&mut self, top: EntryId) {
        let entry = self.entries.entry(top);
        if entry.serialized && entry.size + entry.on_disk > 0 {
            return self.with_subs(top, Self::spill);
        }
        while let Some(sub) = self.entries.sweep(top) {
            if self.entries.entry(sub).serialized {
                self.spill(sub);
            }
        }
    }

    /// Frees an entry and its subtransactions, and returns the bytes they had in memory and on disk.
    fn close(&mut self, entry: EntryId) -> u64 {
        let mut subs = 0;
        if self.entries.entry(entry).sub == 0 {
            while let Some(sub) = self.entries.last_sub(entry) {
                subs += self.close(sub);
            }
        }
        let own = self.release(entry) + self.entries.entry(entry).on_disk;
        self.counters.pending_bytes -= own;
        self.policy.closed(entry);
        self.entries.close(entry);
        subs + own
    }

    fn send(&mut self, bytes: u64) {
        if bytes > 0 {
            self.counters.total_bytes += bytes;
            self.publish();
        }
    }

    fn publish(&mut self) {
        self.counters.total_txns += std::mem::take(&mut self.unpublished_txns);
        self.counters.stream_count += std::mem::take(&mut self.unpublished_passes);
    }
}
