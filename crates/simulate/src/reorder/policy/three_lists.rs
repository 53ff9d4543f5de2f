//! The first proposal on pgsql-hackers for replacing the scan.

use super::victim::{Policy, Reason, Victim};
use crate::reorder::entries::Entries;
use crate::reorder::entry_id::EntryId;
use crate::reorder::list::List;

/// Takes the head of one of three lists: the entries above a tenth of the limit; else the top-level
/// transactions by age, if the oldest has anything in memory; else the entries with changes in memory.
#[derive(Debug)]
pub struct ThreeLists {
    threshold: u64,
    large: List,
    in_memory: List,
}

impl ThreeLists {
    /// The lists for a buffer of `limit` bytes.
    pub fn new(limit: u64) -> Self {
        Self { threshold: limit / 10, large: List::default(), in_memory: List::default() }
    }
}

impl Policy for ThreeLists {
    fn victim(&mut self, entries: &Entries) -> Option<Victim> {
        if let Some(large) = self.large.first() {
            return Some(Victim::new(large, Reason::Large, 1));
        }
        let oldest = entries.tops().next()?;
        if entries.total_size(oldest) > 0 {
            return Some(Victim::new(oldest, Reason::Oldest, 1));
        }
        Some(Victim::new(self.in_memory.first()?, Reason::InMemory, 2))
    }

    fn resized(&mut self, entry: EntryId, size: u64) {
        self.large.set_member(entry, size > self.threshold);
        self.in_memory.set_member(entry, size > 0);
    }
}
