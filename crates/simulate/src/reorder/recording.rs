//! A run at the resolution of a screen: its size does not depend on the length of the trace.

use std::ops::Range;

use super::buffer::Buffer;
use super::entries::{Entries, Transaction};
use super::entry_id::EntryId;
use super::policy::{Reason, Victim};

const MAX_SAMPLES: usize = 1024;
const TRANSACTIONS_PER_SAMPLE: usize = 6;
const ENTRIES_PER_EVICTION: usize = 10;
const MAX_SPILLERS: usize = 20;
/// Up to this many open transactions are ranked at every new peak.
const CHEAP_TO_RANK: usize = 64;

/// What a [recorded](super::Run::recorded) run saw.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ReorderRecording"))]
#[non_exhaustive]
pub struct Recording {
    /// How many changes of the trace each sample covers.
    pub changes_per_sample: u64,
    /// Memory along the trace, in at most 1024 samples.
    pub samples: Vec<MemorySample>,
    /// The evictions that were asked for.
    pub evictions: Vec<Eviction>,
    /// The 20 transactions that spilled or streamed most, largest first.
    pub spillers: Vec<Spiller>,
}

/// A stretch of the trace, shown by the moment at which memory was highest.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct MemorySample {
    /// Bytes in memory at that moment.
    pub memory: u64,
    /// The top-level transactions that held most of it, largest first.
    pub largest: Vec<TransactionSize>,
    /// The last top-level transaction that had ended by then.
    pub last_ended: Option<u64>,
    /// Evictions in the whole stretch.
    pub evictions: u64,
}

/// A top-level transaction's memory, that of its subtransactions included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TransactionSize {
    /// The transaction.
    pub txn: u64,
    /// Bytes in memory.
    pub bytes: u64,
}

/// A transaction's or subtransaction's memory.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct EntrySize {
    /// The top-level transaction.
    pub txn: u64,
    /// The subtransaction, or 0.
    pub sub: u32,
    /// Its own bytes in memory.
    pub bytes: u64,
    /// What evicting it frees: for a top-level transaction, its subtransactions' bytes too.
    pub total_bytes: u64,
}

/// The buffer just before an eviction.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Eviction {
    /// Its place among all evictions, from 0.
    pub number: u64,
    /// How many changes had been queued.
    pub changes: u64,
    /// Bytes in memory.
    pub memory: u64,
    /// What was evicted.
    pub victim: EntrySize,
    /// Why.
    pub reason: Reason,
    /// Entries looked at to find it.
    pub visited: u64,
    /// Open transactions and subtransactions, empty ones included.
    pub entries: u64,
    /// The ten largest of them. Only top-level transactions compete for being streamed.
    pub largest: Vec<EntrySize>,
    /// What it added to the bytes spilled or streamed: nothing, if the victim was doomed and so discarded.
    pub evicted_bytes: u64,
    /// Whether the victim's commit caused it, and not the limit. The reason is then `other`.
    pub at_commit: bool,
}

/// What one top-level transaction and its subtransactions added to the counters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Spiller {
    /// The transaction.
    pub txn: u64,
    /// The cost of all its changes.
    pub bytes: u64,
    /// Times spilled.
    pub spill_count: u64,
    /// Bytes spilled.
    pub spill_bytes: u64,
    /// Times streamed.
    pub stream_count: u64,
    /// Bytes streamed.
    pub stream_bytes: u64,
}

pub(super) struct Recorder {
    recording: Recording,
    wanted: Range<u64>,
    /// Whether what a commit spills or streams counts as an eviction.
    pub with_commits: bool,
    sample: MemorySample,
    /// The count of changes at which `sample` is complete.
    sample_end: u64,
    /// The count of changes at which the transactions were last ranked.
    ranked_at: u64,
    last_ended: Option<u64>,
}

impl Recorder {
    pub fn new(wanted: Range<u64>) -> Self {
        let recording = Recording { changes_per_sample: 1, ..Recording::default() };
        Self {
            recording,
            wanted,
            with_commits: false,
            sample: MemorySample::default(),
            sample_end: 1,
            ranked_at: 0,
            last_ended: None,
        }
    }

    /// How many changes the current sample can still take, after starting a new one if it is full.
    #[inline]
    pub fn room(&mut self, buffer: &Buffer) -> usize {
        let changes = buffer.counters().changes;
        if changes == self.sample_end {
            self.end_sample(buffer);
        }
        usize::try_from(self.sample_end - changes).unwrap_or(usize::MAX)
    }

    fn end_sample(&mut self, buffer: &Buffer) {
        self.note_peak(buffer);
        let Recording { samples, changes_per_sample, .. } = &mut self.recording;
        samples.push(std::mem::take(&mut self.sample));
        if samples.len() == MAX_SAMPLES {
            *samples = samples.chunks_exact(2).map(|pair| join(&pair[0], &pair[1])).collect();
            *changes_per_sample *= 2;
        }
        self.sample_end += *changes_per_sample;
    }

    /// Memory only falls at an eviction, a commit or an abort, so calls before those see every peak.
    pub fn note_peak(&mut self, buffer: &Buffer) {
        if buffer.memory() <= self.sample.memory {
            return;
        }
        self.sample.memory = buffer.memory();
        self.sample.last_ended = self.last_ended;
        let (entries, changes) = (buffer.entries(), buffer.counters().changes);
        // Among very many transactions, a ranking stands until as many changes have paid for the next.
        let affordable = entries.top_count() as u64 <= changes - self.ranked_at + CHEAP_TO_RANK as u64;
        if affordable || self.sample.largest.is_empty() {
            self.ranked_at = changes;
            let tops = largest(entries.tops(), TRANSACTIONS_PER_SAMPLE, |top| entries.total_size(top));
            let size = |(top, bytes)| TransactionSize { txn: entries.name(top).0, bytes };
            self.sample.largest = tops.into_iter().map(size).collect();
        }
    }

    /// The buffer before an eviction, if that one is wanted.
    pub fn before_eviction(&mut self, buffer: &Buffer, victim: Victim) -> Option<Eviction> {
        self.note_peak(buffer);
        let (entries, counters) = (buffer.entries(), buffer.counters());
        let number = counters.evictions + if self.with_commits { counters.commit_evictions } else { 0 };
        if !self.wanted.contains(&number) {
            return None;
        }
        let rivals = if victim.reason == Reason::LargestTransaction {
            largest(entries.tops(), ENTRIES_PER_EVICTION, |top| entries.total_size(top))
        } else {
            largest(entries.in_memory(), ENTRIES_PER_EVICTION, |entry| entries.size(entry))
        };
        Some(Eviction {
            number,
            changes: counters.changes,
            memory: buffer.memory(),
            victim: entry_size(entries, victim.entry),
            reason: victim.reason,
            visited: victim.visited,
            entries: entries.count() as u64,
            largest: rivals.into_iter().map(|(entry, _)| entry_size(entries, entry)).collect(),
            evicted_bytes: 0,
            at_commit: false,
        })
    }

    /// Counts an eviction, and keeps what `before_eviction` saw of it.
    pub fn evicted(&mut self, seen: Option<Eviction>, evicted_bytes: u64, at_commit: bool) {
        self.sample.evictions += 1;
        if let Some(eviction) = seen {
            self.recording.evictions.push(Eviction { evicted_bytes, at_commit, ..eviction });
        }
    }

    pub fn ended(&mut self, transaction: &Transaction) {
        let &Transaction { txn, queued_bytes, spill_count, spill_bytes, stream_count, stream_bytes, .. } =
            transaction;
        self.last_ended = Some(txn);
        if spill_bytes + stream_bytes > 0 {
            let spiller =
                Spiller { txn, bytes: queued_bytes, spill_count, spill_bytes, stream_count, stream_bytes };
            let evicted = |spiller: &Spiller| spiller.spill_bytes + spiller.stream_bytes;
            keep_largest(&mut self.recording.spillers, spiller, MAX_SPILLERS, evicted);
        }
    }

    pub fn finish(mut self, buffer: &Buffer) -> Recording {
        if buffer.counters().changes > 0 {
            self.end_sample(buffer);
        }
        for top in buffer.entries().tops() {
            self.ended(buffer.entries().transaction(top));
        }
        self.recording
    }
}

fn join(first: &MemorySample, second: &MemorySample) -> MemorySample {
    let higher = if second.memory > first.memory { second } else { first };
    MemorySample { evictions: first.evictions + second.evictions, ..higher.clone() }
}

fn entry_size(entries: &Entries, entry: EntryId) -> EntrySize {
    let (txn, sub) = entries.name(entry);
    EntrySize { txn, sub, bytes: entries.size(entry), total_bytes: entries.total_size(entry) }
}

/// The `count` largest entries that are not empty, with their sizes.
fn largest(
    entries: impl Iterator<Item = EntryId>,
    count: usize,
    size: impl Fn(EntryId) -> u64,
) -> Vec<(EntryId, u64)> {
    let mut ranking = Vec::with_capacity(count + 1);
    for sized in entries.map(|entry| (entry, size(entry))).filter(|&(_, size)| size > 0) {
        keep_largest(&mut ranking, sized, count, |&(_, size)| size);
    }
    ranking
}

/// Adds `item` to a ranking of at most `count`, behind its equals.
fn keep_largest<T>(ranking: &mut Vec<T>, item: T, count: usize, size: impl Fn(&T) -> u64) {
    if ranking.get(count - 1).is_none_or(|last| size(last) < size(&item)) {
        let place = ranking.partition_point(|ranked| size(ranked) >= size(&item));
        ranking.insert(place, item);
        ranking.truncate(count);
    }
}
