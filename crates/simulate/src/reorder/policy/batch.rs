//! Many victims for the price of one scan.

use std::collections::BinaryHeap;

use super::scan::Scan;
use super::victim::{Policy, Reason, Victim};
use crate::reorder::entries::Entries;
use crate::reorder::entry_id::EntryId;

/// Evicts largest first until a set share of the limit is free. One scan ranks the victims of a whole batch.
#[derive(Debug)]
pub struct Batch {
    scan: Scan,
    ranked: BinaryHeap<(u64, EntryId)>,
    low_water_mark: u64,
}

impl Batch {
    /// Frees `share` (0 to 1) of `limit` bytes at a time.
    pub fn new(limit: u64, share: f64) -> Self {
        let low_water_mark = limit.saturating_sub((limit as f64 * share).ceil() as u64);
        Self { scan: Scan::default(), ranked: BinaryHeap::new(), low_water_mark }
    }
}

impl Policy for Batch {
    fn victim(&mut self, entries: &Entries) -> Option<Victim> {
        if self.ranked.is_empty() {
            let table = self.scan.table();
            let visited = table.len() as u64;
            self.ranked = table.filter(|&(_, size)| size > 0).map(|(entry, size)| (size, entry)).collect();
            return Some(Victim::new(self.ranked.pop()?.1, Reason::Largest, visited));
        }
        // A subtransaction may have left with its parent since it was ranked.
        let ranked = std::iter::from_fn(|| self.ranked.pop());
        let (visited, (_, entry)) = (1..).zip(ranked).find(|&(_, (_, entry))| entries.size(entry) > 0)?;
        Some(Victim::new(entry, Reason::NextInBatch, visited))
    }

    fn opened(&mut self, entry: EntryId) {
        self.scan.opened(entry);
    }

    fn resized(&mut self, entry: EntryId, size: u64) {
        self.scan.resized(entry, size);
        // A new change means that the last batch is over.
        if size > 0 {
            self.ranked.clear();
        }
    }

    fn closed(&mut self, entry: EntryId) {
        self.scan.closed(entry);
    }

    fn low_water_mark(&self) -> u64 {
        self.low_water_mark
    }
}
