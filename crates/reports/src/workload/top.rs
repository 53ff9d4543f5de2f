//! The heaviest of any number of keys, in bounded memory.

use binlogscope_text::ranking::{sort_falling, sort_rising};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A list is cut to this many keys whenever it has twice as many.
const KEPT: usize = 1024;

pub(super) trait Tally {
    fn weight(&self) -> u64;

    fn add(&mut self, other: &Self);
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry<V> {
    tally: V,
    /// The part of the list's `dropped` that this key is known not to have lost.
    survived: u64,
}

/// A weight is never too high. It is too low if its key was dropped on the way.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct TopList<V> {
    entries: FxHashMap<u64, Entry<V>>,
    /// The most weight that any key can have lost.
    dropped: u64,
}

impl<V> Default for TopList<V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), dropped: 0 }
    }
}

/// The same on every platform, and wide enough that two keys do not meet.
pub(super) fn key_of(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(), value)
}

/// Adds a cell to a key. Most are integers, which SplitMix64 spreads at a fraction of SipHash's cost.
#[inline]
pub(super) fn key_with(key: u64, value: &[u8]) -> u64 {
    let number = match (value.try_into(), value.try_into()) {
        (Ok(long), _) => u64::from_le_bytes(long),
        (_, Ok(int)) => u32::from_le_bytes(int).into(),
        _ => return key_of((key, value)),
    };
    let mixed = key.wrapping_add(number).wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

impl<V: Tally> TopList<V> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_whole(&self) -> bool {
        self.dropped == 0
    }

    pub fn get(&mut self, key: u64) -> Option<&mut V> {
        self.entries.get_mut(&key).map(|entry| &mut entry.tally)
    }

    pub fn add(&mut self, key: u64, tally: V) {
        self.put(key, Entry { tally, survived: 0 });
        self.bound();
    }

    fn put(&mut self, key: u64, entry: Entry<V>) {
        match self.entries.get_mut(&key) {
            Some(known) => {
                known.tally.add(&entry.tally);
                known.survived += entry.survived;
            }
            None => _ = self.entries.insert(key, entry),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.dropped += other.dropped;
        other.entries.into_iter().for_each(|(key, entry)| self.put(key, entry));
        self.bound();
    }

    fn bound(&mut self) {
        if self.entries.len() > 2 * KEPT {
            self.keep(KEPT);
        }
    }

    /// Drops all but so many of the heaviest, and any that tie with the first one dropped.
    pub fn keep(&mut self, most: usize) {
        if self.entries.len() > most {
            let mut weights: Vec<_> = self.entries.values().map(|entry| entry.tally.weight()).collect();
            sort_falling(&mut weights, |&weight| weight);
            let heaviest_dropped = weights[most];
            self.entries.retain(|_, entry| entry.tally.weight() > heaviest_dropped);
            self.note_dropped(heaviest_dropped);
        }
    }

    /// Says that keys which are not in the list had up to this weight.
    pub fn note_dropped(&mut self, weight: u64) {
        self.dropped += weight;
        self.entries.values_mut().for_each(|entry| entry.survived += weight);
    }

    /// The heaviest first, each with whether it is exact.
    pub fn ranked(self) -> impl Iterator<Item = (V, bool)> {
        let mut all: Vec<_> = self.entries.into_iter().collect();
        sort_rising(&mut all, |&(key, _)| key);
        sort_falling(&mut all, |(_, entry)| entry.tally.weight());
        all.into_iter().map(move |(_, entry)| (entry.tally, entry.survived == self.dropped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Tally for (u64, u64) {
        fn weight(&self) -> u64 {
            self.1
        }

        fn add(&mut self, other: &Self) {
            self.1 += other.1;
        }
    }

    #[test]
    fn heavy_keys_outlast_many_light_ones_and_a_low_count_is_marked() {
        let (mut all, late) = (TopList::default(), 2);
        for piece in 0..50 {
            let mut list = TopList::default();
            (0..5000).map(|at| 10 + piece * 5000 + at).for_each(|key| all.add(key, (key, 1)));
            list.add(1, (1, 70));
            all.merge(list);
            all.add(late, (late, if piece < 10 { 1 } else { 9 }));
            assert!(all.len() <= 2 * KEPT);
        }
        let ranked: Vec<_> = all.ranked().take(2).collect();
        assert_eq!(ranked, [((1, 3500), false), ((late, 360), false)]);

        let mut few = TopList::default();
        [(1, 5), (2, 1), (3, 1)].into_iter().for_each(|it| few.add(it.0, it));
        few.keep(1);
        few.add(2, (2, 1));
        assert_eq!(few.ranked().collect::<Vec<_>>(), [((1, 5), true), ((2, 1), false)]);
    }
}
