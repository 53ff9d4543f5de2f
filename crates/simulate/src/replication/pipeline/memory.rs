use std::collections::VecDeque;

use super::input::{EntryKind, EntryRecord, PipelineSettings};
use super::stages::Slot;

/// The sink hands entries to the store at the end of a transaction, or when it has this many.
const FLUSH_ENTRIES: u64 = 1024;

/// The most that each buffer of the pipeline holds.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PipelineMemory {
    /// The ring: its events, their inflated form and their entries.
    pub ring: HeldBytes,
    /// The entries that the sink has collected and not yet handed to the store.
    pub transaction_buffer: HeldBytes,
    /// The store. It checks its size before it takes a flush, so it can pass its limit by a whole flush.
    pub store: HeldBytes,
    /// The sum of the three. Their peaks need not coincide, so this is an upper bound.
    pub total_bytes: u64,
}

/// The peak of one buffer.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HeldBytes {
    /// The bytes held.
    pub bytes: u64,
    /// The transaction that put most into the buffer at one time.
    pub transaction: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Peak {
    held: HeldBytes,
    largest_arrival: u128,
}

impl Peak {
    fn note(&mut self, transaction: u64, arrived_bytes: u128, held_bytes: u128) {
        self.held.bytes = self.held.bytes.max(u64::try_from(held_bytes).unwrap_or(u64::MAX));
        if arrived_bytes > self.largest_arrival {
            (self.largest_arrival, self.held.transaction) = (arrived_bytes, Some(transaction));
        }
    }
}

/// Entries that enter the store together.
#[derive(Debug, Clone, Copy, Default)]
struct Flush {
    entries: u64,
    bytes: u128,
    transaction: u64,
}

/// Keeps each buffer as full as its rules allow, by freeing only what the next arrival needs.
#[derive(Debug, Clone)]
pub(super) struct Buffers {
    settings: PipelineSettings,
    ring: VecDeque<u128>,
    ring_bytes: u128,
    collected: Flush,
    store: VecDeque<Flush>,
    stored_entries: u64,
    stored_bytes: u128,
    ring_peak: Peak,
    flush_peak: Peak,
    store_peak: Peak,
}

impl Buffers {
    pub fn new(settings: &PipelineSettings) -> Self {
        Self {
            settings: settings.clone(),
            ring: VecDeque::new(),
            ring_bytes: 0,
            collected: Flush::default(),
            store: VecDeque::new(),
            stored_entries: 0,
            stored_bytes: 0,
            ring_peak: Peak::default(),
            flush_peak: Peak::default(),
            store_peak: Peak::default(),
        }
    }

    pub fn push_slot(&mut self, slot: &Slot) {
        if self.ring.len() == self.settings.ring_slots as usize {
            self.ring_bytes -= self.ring.pop_front().unwrap_or_default();
        }
        let bytes =
            [slot.record.bytes, slot.record.inflated_bytes, slot.entry_bytes].map(u128::from).iter().sum();
        self.ring.push_back(bytes);
        self.ring_bytes += bytes;
        self.ring_peak.note(slot.record.transaction, bytes, self.ring_bytes);
    }

    pub fn push_entry(&mut self, transaction: u64, entry: &EntryRecord) {
        if entry.kind == EntryKind::Begin || self.collected.entries == FLUSH_ENTRIES {
            self.flush();
        }
        self.collected.entries += 1;
        self.collected.bytes += u128::from(entry.bytes);
        self.collected.transaction = transaction;
        if entry.kind == EntryKind::Boundary {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let flush = std::mem::take(&mut self.collected);
        if flush.entries == 0 {
            return;
        }
        while !self.admits(&flush)
            && let Some(acknowledged) = self.store.pop_front()
        {
            self.stored_entries -= acknowledged.entries;
            self.stored_bytes -= acknowledged.bytes;
        }
        self.store.push_back(flush);
        self.stored_entries += flush.entries;
        self.stored_bytes += flush.bytes;
        self.flush_peak.note(flush.transaction, flush.bytes, flush.bytes);
        self.store_peak.note(flush.transaction, flush.bytes, self.stored_bytes);
    }

    fn admits(&self, flush: &Flush) -> bool {
        self.stored_entries + flush.entries <= u64::from(self.settings.store_entries)
            && self.stored_bytes < u128::from(self.settings.store_bytes)
    }

    pub fn finish(mut self) -> PipelineMemory {
        self.flush();
        let [ring, transaction_buffer, store] =
            [self.ring_peak, self.flush_peak, self.store_peak].map(|peak| peak.held);
        let total_bytes = ring.bytes.saturating_add(transaction_buffer.bytes).saturating_add(store.bytes);
        PipelineMemory { ring, transaction_buffer, store, total_bytes }
    }
}
