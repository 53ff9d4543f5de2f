//! The open transactions and subtransactions of a buffer.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use super::entry_id::EntryId;
use super::list::List;

#[derive(Debug, Default)]
pub(super) struct Entry {
    /// Bytes in memory.
    pub size: u64,
    pub on_disk: u64,
    pub sub: u32,
    /// Index into `Entries::transactions`.
    transaction: u32,
    /// Index into the transaction's `subs`.
    position: u32,
    /// Set by any spill that visits the entry, even while it is empty.
    pub serialized: bool,
    pub doomed: bool,
    pub discarding: bool,
}

#[derive(Debug)]
pub(super) struct Transaction {
    pub txn: u64,
    pub top: EntryId,
    /// Bytes in memory, those of subtransactions included.
    pub total_size: u64,
    pub queued_bytes: u64,
    pub spill_count: u64,
    pub spill_bytes: u64,
    pub stream_count: u64,
    pub stream_bytes: u64,
    subs: Vec<EntryId>,
    /// The first `swept` of `subs` have had no change since the whole transaction was last evicted. Skipping
    /// them keeps repeated evictions of a transaction with many subtransactions linear.
    swept: usize,
    highest_sub: u32,
    /// Built when a trace first returns to an earlier subtransaction, which most never do.
    subs_by_number: Option<FxHashMap<u32, EntryId>>,
}

/// What is in a buffer, as a [`Policy`](super::Policy) sees it.
#[derive(Debug, Default)]
pub struct Entries {
    entries: Vec<Entry>,
    free_entries: Vec<EntryId>,
    transactions: Vec<Transaction>,
    free_transactions: Vec<u32>,
    tops_by_txn: FxHashMap<u64, EntryId>,
    tops_by_age: List,
}

impl Entries {
    /// The bytes that the entry itself holds in memory.
    pub fn size(&self, entry: EntryId) -> u64 {
        self.entry(entry).size
    }

    /// The bytes that evicting the entry frees: a top-level transaction takes its subtransactions along.
    pub fn total_size(&self, entry: EntryId) -> u64 {
        match self.entry(entry) {
            Entry { sub: 0, .. } => self.transaction(entry).total_size,
            sub => sub.size,
        }
    }

    /// The entry's `txn` and `sub` in the trace.
    pub fn name(&self, entry: EntryId) -> (u64, u32) {
        (self.transaction(entry).txn, self.entry(entry).sub)
    }

    /// The open top-level transactions, oldest first.
    pub fn tops(&self) -> impl Iterator<Item = EntryId> {
        self.tops_by_age.iter()
    }

    /// The entries that have changes in memory.
    pub fn in_memory(&self) -> impl Iterator<Item = EntryId> {
        let family = |top| {
            let transaction = self.transaction(top);
            std::iter::once(top).chain(transaction.subs[transaction.swept..].iter().copied())
        };
        self.tops().flat_map(family).filter(|&entry| self.size(entry) > 0)
    }

    /// The number of open transactions and subtransactions, empty ones included.
    pub fn count(&self) -> usize {
        self.entries.len() - self.free_entries.len()
    }

    pub(super) fn top_count(&self) -> usize {
        self.tops_by_txn.len()
    }

    #[inline(always)]
    pub(super) fn entry(&self, entry: EntryId) -> &Entry {
        &self.entries[entry.index()]
    }

    #[inline(always)]
    pub(super) fn entry_mut(&mut self, entry: EntryId) -> &mut Entry {
        &mut self.entries[entry.index()]
    }

    #[inline(always)]
    pub(super) fn transaction(&self, entry: EntryId) -> &Transaction {
        &self.transactions[self.entry(entry).transaction as usize]
    }

    #[inline(always)]
    pub(super) fn transaction_mut(&mut self, entry: EntryId) -> &mut Transaction {
        &mut self.transactions[self.entries[entry.index()].transaction as usize]
    }

    pub(super) fn find_top(&self, txn: u64) -> Option<EntryId> {
        self.tops_by_txn.get(&txn).copied()
    }

    pub(super) fn find_sub(&mut self, top: EntryId, sub: u32) -> Option<EntryId> {
        let entries = &self.entries;
        let transaction = &mut self.transactions[entries[top.index()].transaction as usize];
        if sub > transaction.highest_sub {
            return None;
        }
        let number = |entry: &EntryId| entries[entry.index()].sub;
        if let Some(last) = transaction.subs.last().filter(|last| number(last) == sub) {
            return Some(*last);
        }
        let index = || transaction.subs.iter().map(|entry| (number(entry), *entry)).collect();
        transaction.subs_by_number.get_or_insert_with(index).get(&sub).copied()
    }

    pub(super) fn open_top(&mut self, txn: u64) -> EntryId {
        let slot = self.free_transactions.pop().unwrap_or(self.transactions.len() as u32);
        let top = self.allocate(Entry { transaction: slot, ..Entry::default() });
        let transaction = Transaction {
            txn,
            top,
            total_size: 0,
            queued_bytes: 0,
            spill_count: 0,
            spill_bytes: 0,
            stream_count: 0,
            stream_bytes: 0,
            subs: Vec::new(),
            swept: 0,
            highest_sub: 0,
            subs_by_number: None,
        };
        match self.transactions.get_mut(slot as usize) {
            Some(free) => *free = transaction,
            None => self.transactions.push(transaction),
        }
        self.tops_by_txn.insert(txn, top);
        self.tops_by_age.set_member(top, true);
        top
    }

    pub(super) fn open_sub(&mut self, top: EntryId, sub: u32) -> EntryId {
        let position = self.transaction(top).subs.len() as u32;
        let transaction = self.entry(top).transaction;
        let entry = self.allocate(Entry { sub, transaction, position, ..Entry::default() });
        let transaction = self.transaction_mut(top);
        transaction.subs.push(entry);
        transaction.highest_sub = transaction.highest_sub.max(sub);
        if let Some(index) = &mut transaction.subs_by_number {
            index.insert(sub, entry);
        }
        entry
    }

    fn allocate(&mut self, entry: Entry) -> EntryId {
        if let Some(id) = self.free_entries.pop() {
            *self.entry_mut(id) = entry;
            return id;
        }
        let id = EntryId(NonZeroU32::MIN.saturating_add(self.entries.len() as u32));
        self.entries.push(entry);
        id
    }

    /// Adds `bytes` to an entry and returns its new size.
    pub(super) fn grow(&mut self, id: EntryId, bytes: u64) -> u64 {
        let transaction = self.transaction_mut(id);
        transaction.total_size += bytes;
        transaction.queued_bytes += bytes;
        if transaction.top != id {
            self.unsweep(id);
        }
        let entry = self.entry_mut(id);
        entry.size += bytes;
        entry.size
    }

    /// Takes an entry's own changes out of memory and returns their size.
    pub(super) fn empty(&mut self, entry: EntryId) -> u64 {
        let size = std::mem::take(&mut self.entry_mut(entry).size);
        self.transaction_mut(entry).total_size -= size;
        size
    }

    /// The next subtransaction that an eviction of `top` has to visit. The caller must empty it.
    pub(super) fn sweep(&mut self, top: EntryId) -> Option<EntryId> {
        let transaction = self.transaction_mut(top);
        let sub = *transaction.subs.get(transaction.swept)?;
        transaction.swept += 1;
        Some(sub)
    }

    fn unsweep(&mut self, sub: EntryId) {
        let position = self.entry(sub).position as usize;
        let transaction = self.transaction_mut(sub);
        if position < transaction.swept {
            transaction.swept -= 1;
            let boundary = transaction.swept;
            self.move_sub(sub, boundary);
        }
    }

    fn move_sub(&mut self, sub: EntryId, to: usize) {
        let from = self.entry(sub).position;
        let subs = &mut self.transaction_mut(sub).subs;
        let displaced = subs[to];
        subs.swap(from as usize, to);
        self.entry_mut(displaced).position = from;
        self.entry_mut(sub).position = to as u32;
    }

    pub(super) fn last_sub(&self, top: EntryId) -> Option<EntryId> {
        self.transaction(top).subs.last().copied()
    }

    /// Forgets an empty entry. A top-level transaction's subtransactions must be closed before it.
    pub(super) fn close(&mut self, id: EntryId) {
        let &Entry { sub, transaction: slot, .. } = self.entry(id);
        if sub == 0 {
            let transaction = self.transaction_mut(id);
            transaction.subs = Vec::new();
            transaction.subs_by_number = None;
            let txn = transaction.txn;
            self.tops_by_txn.remove(&txn);
            self.tops_by_age.set_member(id, false);
            self.free_transactions.push(slot);
        } else {
            if self.last_sub(id) != Some(id) {
                self.unsweep(id);
                self.move_sub(id, self.transaction(id).subs.len() - 1);
            }
            let transaction = self.transaction_mut(id);
            transaction.subs.pop();
            transaction.swept = transaction.swept.min(transaction.subs.len());
            if let Some(index) = &mut transaction.subs_by_number {
                index.remove(&sub);
            }
        }
        self.free_entries.push(id);
    }
}
