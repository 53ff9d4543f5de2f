//! Policies that search the table of all entries.

use super::victim::{Policy, Reason, Victim};
use crate::reorder::entries::Entries;
use crate::reorder::entry_id::EntryId;

/// Largest first, by a linear search of all entries, empty ones included: PostgreSQL 16 and older.
#[derive(Debug, Default)]
pub struct Scan {
    entries: Vec<EntryId>,
    sizes: Vec<u64>,
    /// Where each entry is in the two vectors above.
    positions: Vec<u32>,
}

impl Scan {
    /// Every open entry and its size.
    pub(super) fn table(&self) -> impl ExactSizeIterator<Item = (EntryId, u64)> {
        self.entries.iter().copied().zip(self.sizes.iter().copied())
    }

    /// The first entry of at least `enough` bytes, or else the largest.
    fn search(&self, enough: u64) -> Option<Victim> {
        let (mut largest, mut largest_size) = (0, 0);
        for (position, &size) in self.sizes.iter().enumerate() {
            if size > largest_size {
                if size >= enough {
                    return Some(Victim::new(
                        self.entries[position],
                        Reason::GoodEnough,
                        position as u64 + 1,
                    ));
                }
                (largest, largest_size) = (position, size);
            }
        }
        Some(Victim::new(*self.entries.get(largest)?, Reason::Largest, self.sizes.len() as u64))
    }
}

impl Policy for Scan {
    fn victim(&mut self, _: &Entries) -> Option<Victim> {
        self.search(u64::MAX)
    }

    fn opened(&mut self, entry: EntryId) {
        *entry.slot_in(&mut self.positions) = self.entries.len() as u32;
        self.entries.push(entry);
        self.sizes.push(0);
    }

    fn resized(&mut self, entry: EntryId, size: u64) {
        self.sizes[self.positions[entry.index()] as usize] = size;
    }

    fn closed(&mut self, entry: EntryId) {
        let position = self.positions[entry.index()];
        self.entries.swap_remove(position as usize);
        self.sizes.swap_remove(position as usize);
        if let Some(moved) = self.entries.get(position as usize) {
            self.positions[moved.index()] = position;
        }
    }
}

/// A [`Scan`] that stops at the first entry to hold a set share of the limit. If none does, it has seen
/// them all and takes the largest.
#[derive(Debug)]
pub struct GoodEnough {
    scan: Scan,
    enough: u64,
}

impl GoodEnough {
    /// Accepts an entry of `share` (0 to 1) of `limit` bytes.
    pub fn new(limit: u64, share: f64) -> Self {
        Self { scan: Scan::default(), enough: (limit as f64 * share).ceil() as u64 }
    }
}

impl Policy for GoodEnough {
    fn victim(&mut self, _: &Entries) -> Option<Victim> {
        self.scan.search(self.enough)
    }

    fn opened(&mut self, entry: EntryId) {
        self.scan.opened(entry);
    }

    fn resized(&mut self, entry: EntryId, size: u64) {
        self.scan.resized(entry, size);
    }

    fn closed(&mut self, entry: EntryId) {
        self.scan.closed(entry);
    }
}
