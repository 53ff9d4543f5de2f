//! Which tables each transaction changes, and how much.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Column, Scan};

/// One transaction's rows under one table map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Touch {
    /// The map's place in [`Log::maps`](crate::Log::maps).
    pub map: u32,
    pub inserted: u64,
    pub updated: u64,
    pub deleted: u64,
    /// Of the row images, inflated.
    pub bytes: u64,
}

impl Touch {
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
pub(crate) struct Touches {
    /// Where each transaction's touches end in the columns below.
    ends: Column,
    /// For each transaction, the [`map_bit`] of each map under which it has rows.
    pub map_bits: Column,
    map: Column,
    inserted: Column,
    updated: Column,
    deleted: Column,
    bytes: Column,
}

impl Touches {
    /// Adds those of the next transaction.
    #[inline]
    pub fn push(&mut self, touches: &[Touch]) {
        for touch in touches {
            self.map.push(touch.map.into());
            self.inserted.push(touch.inserted);
            self.updated.push(touch.updated);
            self.deleted.push(touch.deleted);
            self.bytes.push(touch.bytes);
        }
        let with_rows = touches.iter().filter(|touch| touch.rows() > 0);
        self.map_bits.push(with_rows.fold(0, |bits, touch| bits | map_bit(touch.map as usize)));
        self.ends.push(self.map.len() as u64);
    }

    #[inline]
    pub fn of(&self, id: usize) -> impl Iterator<Item = Touch> {
        places(id, |id| self.ends.get(id)).map(|at| Touch {
            map: self.map.get(at) as u32,
            inserted: self.inserted.get(at),
            updated: self.updated.get(at),
            deleted: self.deleted.get(at),
            bytes: self.bytes.get(at),
        })
    }

    pub fn scan(&self) -> TouchScan<'_> {
        let counts = [&self.inserted, &self.updated, &self.deleted, &self.bytes].map(Column::scan);
        TouchScan { ends: self.ends.scan(), map: self.map.scan(), counts }
    }
}

#[inline(always)]
fn places(id: usize, mut end: impl FnMut(usize) -> u64) -> Range<usize> {
    id.checked_sub(1).map_or(0, &mut end) as usize..end(id) as usize
}

/// Reads the touches of rising ids.
pub(crate) struct TouchScan<'a> {
    ends: Scan<'a>,
    map: Scan<'a>,
    counts: [Scan<'a>; 4],
}

impl TouchScan<'_> {
    /// Where a transaction's touches are, for the other two methods.
    #[inline(always)]
    pub fn places(&mut self, id: usize) -> Range<usize> {
        places(id, |id| self.ends.get(id))
    }

    #[inline(always)]
    pub fn map(&mut self, at: usize) -> u32 {
        self.map.get(at) as u32
    }

    #[inline(always)]
    pub fn touch(&mut self, at: usize) -> Touch {
        let map = self.map(at);
        let [inserted, updated, deleted, bytes] = &mut self.counts;
        Touch {
            map,
            inserted: inserted.get(at),
            updated: updated.get(at),
            deleted: deleted.get(at),
            bytes: bytes.get(at),
        }
    }
}
