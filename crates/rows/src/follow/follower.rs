use binlogscope_decode::Operation;
use rustc_hash::FxHashMap;

use super::change::Change;
use super::fingerprint::{Fingerprint, FingerprintMap};
use super::table::FollowedTable;

/// Marks a row that a chosen change deleted. Whatever is inserted with its key continues it.
const DELETED: u32 = 1 << 31;

/// Knows which row has which key. Rows are numbered in the order of their first chosen change.
#[derive(Default)]
pub struct Follower {
    rows: FingerprintMap<u32>,
    /// In tables without a key: the equal row that each row hides.
    hidden: FxHashMap<u32, u32>,
    count: u32,
}

impl Follower {
    /// The number of the change's row, if this or an earlier change of it is chosen.
    pub fn follow(&mut self, change: &Change, table: &FollowedTable) -> Option<usize> {
        let ([old, new], operation) = (change.key(0), change.operation());
        let known = match operation {
            Operation::Insert => new.filter(|_| table.has_key).and_then(|key| self.rows.get(key)),
            _ => old.and_then(|key| self.rows.get(key)).filter(|row| row & DELETED == 0),
        };
        let row = match known {
            Some(row) => row & !DELETED,
            None if change.is_chosen() => self.add_row(),
            None => return None,
        };
        if old == new && known.is_some() {
            return Some(row as usize);
        }
        if let Some(old) = old {
            if operation == Operation::Delete && change.is_chosen() && table.has_key {
                self.rows.insert(old, row | DELETED);
            } else if known.is_some() {
                self.release(old, row);
            }
        }
        if let Some(other) = new.and_then(|key| self.rows.insert(key, row)).filter(|_| !table.has_key) {
            self.hidden.insert(row, other);
        }
        Some(row as usize)
    }

    fn add_row(&mut self) -> u32 {
        self.count += 1;
        self.count - 1
    }

    fn release(&mut self, key: Fingerprint, row: u32) {
        match self.hidden.remove(&row) {
            Some(other) => _ = self.rows.insert(key, other),
            None => self.rows.remove(key),
        }
    }
}
