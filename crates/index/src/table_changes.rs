//! Which tables each transaction changes, and how much.

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::blocks::{BLOCK, Blocks};
use crate::column::{Column, Scan};
use crate::selection::Selection;

/// One transaction's rows under one table map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct TableChanges {
    /// The map's place in the log's table maps.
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
    pub fn add(&mut self, other: &Self) {
        self.inserted += other.inserted;
        self.updated += other.updated;
        self.deleted += other.deleted;
        self.bytes += other.bytes;
    }
}

/// Up to this many maps, each has a bit of its own.
const MAP_BITS: usize = 32;

#[inline]
fn map_bit(map: usize) -> u64 {
    1 << (map % MAP_BITS)
}

/// Some changes under one map, and how many transactions made them.
type MapSum = (TableChanges, usize);

/// A block that changes more tables keeps no sums, which would take more room than its columns.
const MOST_SUMS: usize = 128;

#[derive(Debug, Default)]
pub struct TableChangeColumns {
    /// Where each transaction's tables end in the columns below.
    ends: Column,
    /// For each transaction, the [`map_bit`] of each map under which it has rows.
    map_bits: Column,
    map: Column,
    inserted: Column,
    updated: Column,
    deleted: Column,
    bytes: Column,
    /// Of the full blocks of transactions, each made when it is first selected whole.
    block_sums: RefCell<Vec<Option<Box<[MapSum]>>>>,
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

    /// Keeps the transactions that have rows under a wanted map, of an operation that `operations` admits.
    pub fn retain(&self, selection: &mut Selection, wanted: &[bool], operations: [bool; 3]) {
        let bits = (0..wanted.len()).filter(|&map| wanted[map]).fold(0, |bits, map| bits | map_bit(map));
        self.map_bits.retain_with_bits(selection, bits);
        if wanted.len() > MAP_BITS || operations != [true; 3] {
            let mut scan = self.scan();
            selection.retain(|id| {
                scan.places(id).any(|at| {
                    wanted[scan.map(at) as usize]
                        && (0..3).any(|operation| operations[operation] && scan.counts[operation].get(at) > 0)
                })
            });
        }
    }

    /// For each map, its changes in the selected transactions and how many of those have any.
    pub fn sums(&self, selection: &Selection, maps: usize) -> Vec<MapSum> {
        let (mut scan, mut blocks, mut kept) =
            (self.scan(), Blocks::of(selection), self.block_sums.borrow_mut());
        kept.resize(self.ends.len() / BLOCK, None);
        let (mut sums, mut of_block) = (vec![MapSum::default(); maps], vec![MapSum::default(); maps]);
        let mut add = |(changes, transactions): &MapSum| {
            let sum = &mut sums[changes.map as usize];
            sum.0.add(changes);
            sum.1 += transactions;
        };
        while blocks.advance() {
            let keep = kept.get_mut(blocks.number()).filter(|_| blocks.is_whole());
            if let Some(Some(known)) = keep {
                known.iter().for_each(&mut add);
                continue;
            }
            let mut seen = Vec::new();
            for id in blocks.ids() {
                for at in scan.places(id) {
                    let changes = scan.get(at);
                    let (sum, transactions) = &mut of_block[changes.map as usize];
                    if *transactions == 0 {
                        sum.map = changes.map;
                        seen.push(changes.map);
                    }
                    sum.add(&changes);
                    *transactions += 1;
                }
            }
            let found: Box<[MapSum]> =
                seen.iter().map(|&map| std::mem::take(&mut of_block[map as usize])).collect();
            found.iter().for_each(&mut add);
            if let Some(keep) = keep.filter(|_| found.len() <= MOST_SUMS) {
                *keep = Some(found);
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
pub struct TableChangeScan<'a> {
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
