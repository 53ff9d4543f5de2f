//! Which tables each transaction changes, and how much.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::column::{Column, Scan};
use super::selection::Selection;

/// One transaction's rows under one table map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableChanges {
    /// The map's place in [`Log::maps`](crate::Log::maps).
    pub map: u32,
    pub inserted: u64,
    pub updated: u64,
    pub deleted: u64,
    /// Of the row images, inflated.
    pub bytes: u64,
}

impl TableChanges {
    pub fn rows(&self) -> u64 {
        self.inserted + self.updated + self.deleted
    }

    #[inline]
    pub(crate) fn add(&mut self, other: &Self) {
        self.inserted += other.inserted;
        self.updated += other.updated;
        self.deleted += other.deleted;
        self.bytes += other.bytes;
    }
}

/// Up to this many maps, each has a bit of its own.
pub(crate) const MAP_BITS: usize = 32;

#[inline]
pub(crate) fn map_bit(map: usize) -> u64 {
    1 << (map % MAP_BITS)
}

#[derive(Debug, Default)]
pub(crate) struct TableChangeColumns {
    /// Where each transaction's tables end in the columns below.
    ends: Column,
    /// For each transaction, the [`map_bit`] of each map under which it has rows.
    pub map_bits: Column,
    map: Column,
    inserted: Column,
    updated: Column,
    deleted: Column,
    bytes: Column,
}

impl TableChangeColumns {
    /// Adds the next transaction.
    #[inline]
    pub fn push(&mut self, tables_changed: &[TableChanges]) {
        for changes in tables_changed {
            self.map.push(changes.map.into());
            self.inserted.push(changes.inserted);
            self.updated.push(changes.updated);
            self.deleted.push(changes.deleted);
            self.bytes.push(changes.bytes);
        }
        let with_rows = tables_changed.iter().filter(|changes| changes.rows() > 0);
        self.map_bits.push(with_rows.fold(0, |bits, changes| bits | map_bit(changes.map as usize)));
        self.ends.push(self.map.len() as u64);
    }

    #[inline]
    pub fn of(&self, id: usize) -> impl Iterator<Item = TableChanges> {
        places(id, |id| self.ends.get(id)).map(|at| TableChanges {
            map: self.map.get(at) as u32,
            inserted: self.inserted.get(at),
            updated: self.updated.get(at),
            deleted: self.deleted.get(at),
            bytes: self.bytes.get(at),
        })
    }

    /// For each map, its changes in the selected transactions and how many of those have any.
    pub fn sums(&self, selection: &Selection, maps: usize) -> Vec<(TableChanges, usize)> {
        let (mut sums, mut scan) = (vec![(TableChanges::default(), 0); maps], self.scan());
        let [inserted, updated, deleted, bytes] = &mut scan.counts;
        for run in selection.runs() {
            let mut end = |id| scan.ends.get(id) as usize;
            let mut places = run.start.checked_sub(1).map_or(0, &mut end)..end(run.end - 1);
            while !places.is_empty() {
                let maps = scan.map.slice(&places);
                let rows =
                    inserted.slice(&places).iter().zip(updated.slice(&places)).zip(deleted.slice(&places));
                for ((&map, ((inserted, updated), deleted)), bytes) in
                    maps.iter().zip(rows).zip(bytes.slice(&places))
                {
                    let (sum, transactions) = &mut sums[map as usize];
                    sum.inserted += inserted;
                    sum.updated += updated;
                    sum.deleted += deleted;
                    sum.bytes += bytes;
                    *transactions += 1;
                }
                places.start += maps.len();
            }
        }
        sums
    }

    pub fn scan(&self) -> TableChangeScan<'_> {
        let counts = [&self.inserted, &self.updated, &self.deleted, &self.bytes].map(Column::scan);
        TableChangeScan { ends: self.ends.scan(), map: self.map.scan(), counts }
    }
}

#[inline(always)]
fn places(id: usize, mut end: impl FnMut(usize) -> u64) -> Range<usize> {
    id.checked_sub(1).map_or(0, &mut end) as usize..end(id) as usize
}

/// Reads the table changes of rising ids.
pub(crate) struct TableChangeScan<'a> {
    ends: Scan<'a>,
    map: Scan<'a>,
    counts: [Scan<'a>; 4],
}

impl TableChangeScan<'_> {
    /// Where a transaction's tables are, for the other two methods.
    #[inline(always)]
    pub fn places(&mut self, id: usize) -> Range<usize> {
        places(id, |id| self.ends.get(id))
    }

    #[inline(always)]
    pub fn map(&mut self, at: usize) -> u32 {
        self.map.get(at) as u32
    }

    #[inline(always)]
    pub fn get(&mut self, at: usize) -> TableChanges {
        let map = self.map(at);
        let [inserted, updated, deleted, bytes] = &mut self.counts;
        TableChanges {
            map,
            inserted: inserted.get(at),
            updated: updated.get(at),
            deleted: deleted.get(at),
            bytes: bytes.get(at),
        }
    }
}
