//! A column of numbers that takes a byte or two per value.
//!
//! Neighbouring transactions have close offsets, times and sizes, so each block stores its least value and the
//! distances from it in the narrowest integer that holds them. Blocks also keep any one allocation small.

use std::ops::RangeInclusive;

use binlogscope_text::ranking::sort_rising;

use crate::blocks::{BLOCK, BLOCK_BITS, Blocks};
use crate::selection::Selection;

#[derive(Debug)]
enum Distances {
    Zero,
    U8(Box<[u8; BLOCK]>),
    U16(Box<[u16; BLOCK]>),
    U32(Box<[u32; BLOCK]>),
    U64(Box<[u64; BLOCK]>),
}

/// What some values add up to, and their bounds.
#[derive(Clone, Copy, Debug)]
struct Stats {
    sum: u64,
    least: u64,
    most: u64,
}

impl Stats {
    const EMPTY: Self = Self { sum: 0, least: u64::MAX, most: 0 };

    #[inline(always)]
    fn and_value(self, value: u64) -> Self {
        Self { sum: self.sum.wrapping_add(value), least: self.least.min(value), most: self.most.max(value) }
    }
}

#[derive(Debug)]
struct Block {
    stats: Stats,
    /// The bitwise OR of its values, which none of them exceeds.
    bits: u64,
    distances: Distances,
}

impl Block {
    fn of(values: &[u64]) -> Self {
        let bits = values.iter().fold(0, |bits, value| bits | value);
        let stats @ Stats { least, most, .. } = values.iter().copied().fold(Stats::EMPTY, Stats::and_value);
        macro_rules! narrowed {
            ($width:ty) => {
                Box::new(std::array::from_fn(|at| (values[at] - least) as $width))
            };
        }
        let distances = match most - least {
            0 => Distances::Zero,
            1..=0xFF => Distances::U8(narrowed!(u8)),
            0x100..=0xFFFF => Distances::U16(narrowed!(u16)),
            0x1_0000..=0xFFFF_FFFF => Distances::U32(narrowed!(u32)),
            _ => Distances::U64(narrowed!(u64)),
        };
        Self { stats, bits, distances }
    }

    fn unpack(&self, values: &mut [u64; BLOCK]) {
        fn widen<T: Copy + Into<u64>>(least: u64, distances: &[T; BLOCK], values: &mut [u64; BLOCK]) {
            values.iter_mut().zip(distances).for_each(|(value, &distance)| *value = least + distance.into());
        }
        let least = self.stats.least;
        match &self.distances {
            Distances::Zero => values.fill(least),
            Distances::U8(distances) => widen(least, distances, values),
            Distances::U16(distances) => widen(least, distances, values),
            Distances::U32(distances) => widen(least, distances, values),
            Distances::U64(distances) => widen(least, distances, values),
        }
    }

    fn pick(&self, places: &[u16], values: &mut [u64]) {
        fn widen<T: Copy + Into<u64>>(
            least: u64,
            distances: &[T; BLOCK],
            places: &[u16],
            values: &mut [u64],
        ) {
            for (value, &place) in values.iter_mut().zip(places) {
                *value = least + distances[usize::from(place) % BLOCK].into();
            }
        }
        let least = self.stats.least;
        match &self.distances {
            Distances::Zero => values.fill(least),
            Distances::U8(distances) => widen(least, distances, places, values),
            Distances::U16(distances) => widen(least, distances, places, values),
            Distances::U32(distances) => widen(least, distances, places, values),
            Distances::U64(distances) => widen(least, distances, places, values),
        }
    }
}

#[derive(Debug, Default)]
pub struct Column {
    blocks: Vec<Block>,
    /// The values after the last full block.
    tail: Vec<u64>,
}

impl Column {
    pub(crate) fn len(&self) -> usize {
        self.blocks.len() * BLOCK + self.tail.len()
    }

    #[inline(always)]
    pub fn push(&mut self, value: u64) {
        self.tail.push(value);
        if self.tail.len() == BLOCK {
            self.seal();
        }
    }

    #[inline(never)]
    fn seal(&mut self) {
        self.blocks.push(Block::of(&self.tail));
        self.tail.clear();
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        let at = index % BLOCK;
        let Some(block) = self.blocks.get(index >> BLOCK_BITS) else { return self.tail[at] };
        block.stats.least
            + match &block.distances {
                Distances::Zero => 0,
                Distances::U8(distances) => distances[at].into(),
                Distances::U16(distances) => distances[at].into(),
                Distances::U32(distances) => distances[at].into(),
                Distances::U64(distances) => distances[at],
            }
    }

    #[inline(never)]
    fn unpack(&self, block: usize, values: &mut [u64; BLOCK]) {
        match self.blocks.get(block) {
            Some(block) => block.unpack(values),
            None => values[..self.tail.len()].copy_from_slice(&self.tail),
        }
    }

    pub fn scan(&self) -> Scan<'_> {
        Scan { column: self, block: usize::MAX, values: Box::new([0; BLOCK]) }
    }

    /// Of the selected values. It wraps around, as that of times may.
    pub fn sum(&self, selection: &Selection) -> u64 {
        let (mut sum, mut scan, mut blocks) = (0u64, self.scan(), Blocks::of(selection));
        while blocks.advance() {
            sum = sum.wrapping_add(scan.sum(&blocks));
        }
        sum
    }

    /// The least and the most of the selected values. Only the blocks that may hold them are looked into.
    pub fn bounds(&self, selection: &Selection) -> Option<(u64, u64)> {
        let ids = |at: usize| selection.ids_in_words(at * BLOCK..(at + 1) * BLOCK);
        let mut blocks: Vec<usize> = (0..=self.blocks.len()).filter(|&at| ids(at).next().is_some()).collect();
        // With all bits flipped, the most is the least.
        let [least, most] = [0, u64::MAX].map(|flip| {
            let bound = |&at: &usize| {
                self.blocks.get(at).map_or(0, |block| (block.stats.least ^ flip).min(block.stats.most ^ flip))
            };
            sort_rising(&mut blocks, bound);
            let mut least = None;
            for at in &blocks {
                if least.is_some_and(|least| least <= bound(at)) {
                    break;
                }
                least = ids(*at).map(|id| self.get(id) ^ flip).chain(least).min();
            }
            least.map(|least| least ^ flip)
        });
        least.zip(most)
    }

    /// Bounds of all of a block's values, if it is full.
    pub(crate) fn block_bounds(&self, blocks: &Blocks) -> Option<(u64, u64)> {
        self.blocks.get(blocks.number()).map(|block| (block.stats.least, block.stats.most))
    }

    /// The selected ids with the largest values, ties in log order. A block with nothing larger is not looked into.
    pub fn largest(&self, selection: &Selection, count: usize) -> Vec<usize> {
        let (mut best, mut scan) = (Vec::<(u64, usize)>::new(), self.scan());
        let mut floor = None;
        for at in 0..=self.blocks.len() {
            if self.blocks.get(at).is_some_and(|block| Some(block.stats.most) <= floor) {
                continue;
            }
            for id in selection.ids_in_words(at * BLOCK..(at + 1) * BLOCK) {
                let value = scan.get(id);
                if Some(value) > floor {
                    best.insert(best.partition_point(|it| it.0 >= value), (value, id));
                    best.truncate(count);
                    floor = best.last().filter(|_| best.len() == count).map(|it| it.0);
                }
            }
        }
        best.into_iter().map(|(_, id)| id).collect()
    }

    /// Keeps the ids whose value is in a range. A block that lies on one side of a bound is not looked into.
    pub fn retain_within(&self, selection: &mut Selection, range: RangeInclusive<u64>) {
        let (mut scan, (least, most)) = (self.scan(), range.into_inner());
        selection.retain_by_word(
            |id| {
                let stats = self.blocks.get(id >> BLOCK_BITS)?.stats;
                let is_inside = least <= stats.least && stats.most <= most;
                (is_inside || stats.most < least || most < stats.least).then_some(is_inside)
            },
            |id| {
                let value = scan.get(id);
                (least <= value) & (value <= most)
            },
        );
    }

    /// Keeps the ids whose value has any of these bits.
    pub(crate) fn retain_with_bits(&self, selection: &mut Selection, bits: u64) {
        let mut scan = self.scan();
        selection.retain_by_word(
            |id| (self.blocks.get(id >> BLOCK_BITS)?.bits & bits == 0).then_some(false),
            |id| scan.get(id) & bits != 0,
        );
    }

    /// The selected ids whose value is at least this.
    pub fn at_least(&self, selection: &Selection, least: u64) -> impl Iterator<Item = usize> {
        self.matching(selection, move |value| value >= least)
    }

    /// The selected ids whose value passes a test. A block is skipped if the OR of its values fails, so a value
    /// that passes must still pass with more bits set.
    pub fn matching(
        &self,
        selection: &Selection,
        test: impl Fn(u64) -> bool + Copy,
    ) -> impl Iterator<Item = usize> {
        let blocks = (0..=self.blocks.len())
            .filter(move |&at| self.blocks.get(at).is_none_or(|block| test(block.bits)));
        blocks
            .flat_map(|at| selection.ids_in_words(at * BLOCK..(at + 1) * BLOCK))
            .filter(move |&id| test(self.get(id)))
    }

    /// An absent value is stored as 0 and a present one as its successor.
    #[inline]
    pub fn push_optional(&mut self, value: Option<u64>) {
        self.push(value.map_or(0, |value| value.saturating_add(1)));
    }

    #[inline]
    pub fn get_optional(&self, index: usize) -> Option<u64> {
        self.get(index).checked_sub(1)
    }
}

/// Reads a column at rising places, several times as fast as [`Column::get`]: it unpacks each block once.
pub struct Scan<'a> {
    column: &'a Column,
    block: usize,
    values: Box<[u64; BLOCK]>,
}

impl Scan<'_> {
    #[inline(always)]
    pub fn get(&mut self, index: usize) -> u64 {
        if index >> BLOCK_BITS != self.block {
            self.block = index >> BLOCK_BITS;
            self.column.unpack(self.block, &mut self.values);
        }
        self.values[index % BLOCK]
    }

    /// Of the selected values of one block.
    pub(crate) fn sum(&mut self, blocks: &Blocks) -> u64 {
        match self.column.blocks.get(blocks.number()) {
            Some(block) if blocks.is_whole() => block.stats.sum,
            Some(Block { stats, distances: Distances::Zero, .. }) => {
                stats.least.wrapping_mul(blocks.places().len() as u64)
            }
            _ => self.selected(blocks).iter().fold(0, |sum, &value| sum.wrapping_add(value)),
        }
    }

    /// The selected values of one block.
    #[inline(never)]
    pub(crate) fn selected(&mut self, blocks: &Blocks) -> &[u64] {
        let places = blocks.places();
        match self.column.blocks.get(blocks.number()) {
            Some(block) if blocks.is_whole() => block.unpack(&mut self.values),
            Some(block) => block.pick(places, &mut self.values[..places.len()]),
            None => {
                let picked = places.iter().map(|&place| self.column.tail[usize::from(place)]);
                self.values.iter_mut().zip(picked).for_each(|(value, picked)| *value = picked);
            }
        }
        self.block = usize::MAX;
        &self.values[..places.len()]
    }

    #[inline(always)]
    pub fn get_optional(&mut self, index: usize) -> Option<u64> {
        self.get(index).checked_sub(1)
    }
}

#[test]
fn every_width_returns_what_was_pushed() {
    let spreads = [0, 0xFF, 0x100, 0xFFFF, 0x1_0000, 0xFFFF_FFFF, 1 << 32, u64::MAX - 7];
    let value = |index: usize| {
        7 + spreads[index / BLOCK % spreads.len()] / (1 + index as u64 % 3) * (index as u64 % 2)
    };
    let mut column = Column::default();
    (0..BLOCK * spreads.len() + 5).for_each(|index| column.push(value(index)));
    assert_eq!(column.len(), BLOCK * spreads.len() + 5);
    assert!((0..column.len()).all(|index| column.get(index) == value(index)));
    let mut scan = column.scan();
    assert!((0..column.len()).all(|index| scan.get(index) == value(index)));
    let ids = BLOCK + 9..column.len() - 1;
    for step in [1, 3, BLOCK + 1] {
        let selection = Selection::of_ids(ids.clone().step_by(step).collect());
        let Stats { sum, least, most } = selection.ids().map(value).fold(Stats::EMPTY, Stats::and_value);
        assert_eq!((column.sum(&selection), column.bounds(&selection)), (sum, Some((least, most))));
    }
    assert_eq!(column.bounds(&Selection::default()), None);
    let mut falling: Vec<usize> = ids.clone().collect();
    falling.sort_by_key(|&index| std::cmp::Reverse(value(index)));
    assert_eq!(column.largest(&Selection::of_range(ids.clone()), 9), falling[..9]);
    for range in [7..=7, 8..=0x1_0007, 0..=u64::MAX] {
        let mut selection = Selection::of_range(ids.clone());
        column.retain_within(&mut selection, range.clone());
        assert!(selection.ids().eq(ids.clone().filter(|&index| range.contains(&value(index)))));
    }
    assert!(
        column.at_least(&Selection::of_range(ids.clone()), 300).eq(ids.filter(|&index| value(index) >= 300))
    );
}
