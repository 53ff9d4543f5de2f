//! Goes through a selection a block of the columns at a time.

use std::ops::Range;

use crate::selection::Selection;

pub(crate) const BLOCK_BITS: usize = 10;
pub(crate) const BLOCK: usize = 1 << BLOCK_BITS;

/// Stands at one block that has selected ids, once it has been advanced.
pub(crate) struct Blocks<'a> {
    selection: &'a Selection,
    ids: Range<usize>,
    /// The selected places in the block.
    places: [u16; BLOCK],
    count: usize,
}

impl<'a> Blocks<'a> {
    pub fn of(selection: &'a Selection) -> Self {
        Self { selection, ids: 0..0, places: [0; BLOCK], count: 0 }
    }

    /// Whether there was another.
    pub fn advance(&mut self) -> bool {
        let Some(first) = self.selection.first_from(self.ids.end) else { return false };
        let start = first / BLOCK * BLOCK;
        self.ids = start..start + BLOCK;
        let ids = self.selection.ids_in_words(self.ids.clone());
        let was_whole = self.is_whole();
        self.count = ids.len();
        if !(was_whole && self.is_whole()) {
            self.places.iter_mut().zip(ids).for_each(|(place, id)| *place = (id % BLOCK) as u16);
        }
        true
    }

    pub fn number(&self) -> usize {
        self.ids.start / BLOCK
    }

    /// Whether all of the block is selected.
    pub fn is_whole(&self) -> bool {
        self.count == BLOCK
    }

    pub fn places(&self) -> &[u16] {
        &self.places[..self.count]
    }

    pub fn ids(&self) -> impl Iterator<Item = usize> {
        self.places().iter().map(|&place| self.ids.start + usize::from(place))
    }
}
