//! Finds the transactions at given ranks of a sort order, without sorting them all.
//!
//! A sorted sample tells which keys bracket the wanted ranks. One pass then counts the keys below the bracket and
//! collects those inside, and only these are sorted.

use std::ops::Range;

use crate::selection::Selection;

/// The sample grows with the selection, between these, which balances sorting it against sorting the bracket.
const LEAST_SAMPLE: usize = 1 << 12;
const MOST_SAMPLE: usize = 1 << 16;

/// A value, then the id that breaks ties.
pub type Key = (u64, usize);

/// Consecutive ranks of an order.
#[derive(Debug, Default)]
pub struct Window {
    first_rank: usize,
    keys: Vec<Key>,
}

impl Window {
    /// The keys of `ranks`, if the window has them all.
    pub fn get(&self, ranks: &Range<usize>) -> Option<&[Key]> {
        self.keys.get(ranks.start.checked_sub(self.first_rank)?..ranks.end - self.first_rank)
    }

    /// A window that holds `ranks`, which must lie within the selection's length.
    pub fn around(selection: &Selection, ranks: &Range<usize>, mut value: impl FnMut(usize) -> u64) -> Self {
        let size = (selection.len() / 128).clamp(LEAST_SAMPLE, MOST_SAMPLE);
        let stride = selection.len().div_ceil(size).max(1);
        let mut sample: Vec<Key> = sampled(selection, stride).map(|id| (value(id), id)).collect();
        sample.sort_unstable();
        if stride == 1 {
            return Self { first_rank: 0, keys: sample };
        }
        // Five standard deviations of a sampled rank, so a bracket all but never needs widening.
        let mut margin = 5 * size.isqrt() / 2;
        loop {
            let low = (ranks.start / stride).checked_sub(margin).and_then(|at| sample.get(at).copied());
            let high = sample.get(ranks.end / stride + margin).copied();
            let (low, high) = (low.unwrap_or((0, 0)), high.unwrap_or((u64::MAX, usize::MAX)));
            let mut window = Self::default();
            for id in selection.ids() {
                let key = (value(id), id);
                // Written without a branch on the first comparison, which is a coin toss near the median.
                let is_below = (key.0 < low.0) | ((key.0 == low.0) & (key.1 < low.1));
                window.first_rank += usize::from(is_below);
                if !is_below & (key.0 <= high.0) && key <= high {
                    window.keys.push(key);
                }
            }
            if window.get(ranks).is_some() {
                window.keys.sort_unstable();
                return window;
            }
            margin *= 4;
        }
    }
}

/// One id of each `stride`, at a scattered place, so that a periodic workload cannot keep step with it.
fn sampled(selection: &Selection, stride: usize) -> impl Iterator<Item = usize> {
    let mut ids = selection.ids();
    (0u32..).map_while(move |round| {
        let skip = (round.wrapping_mul(0x9E37_79B9) >> 8) as usize % stride;
        let id = ids.nth(skip);
        if skip + 1 < stride {
            ids.nth(stride - skip - 2);
        }
        id
    })
}

#[test]
fn a_window_is_a_slice_of_the_full_sort() {
    let selection = Selection::of_range(5..200_005);
    let orders: [fn(usize) -> u64; 3] =
        [|_| 7, |id| (id % 4) as u64, |id| (id as u64).wrapping_mul(2_654_435_761) % 9973];
    for value in orders {
        let mut sorted: Vec<Key> = selection.ids().map(|id| (value(id), id)).collect();
        sorted.sort_unstable();
        for ranks in [0..50, 99_990..100_100, 199_990..200_000] {
            assert_eq!(Window::around(&selection, &ranks, value).get(&ranks), Some(&sorted[ranks]));
        }
    }
}
