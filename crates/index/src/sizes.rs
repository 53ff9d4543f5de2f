//! The distribution of transaction sizes, on a log scale.

use binlogscope_text::ranking::sort_by;
use serde::Serialize;
use ts_rs::TS;

use crate::blocks::Blocks;
use crate::column::Column;
use crate::selection::Selection;
use crate::store::{Index, Metric};

/// The histogram has two bins per doubling; the plot over time has four.
const HISTOGRAM_BITS: u32 = 1;
const PLOT_BITS: u32 = 2;
/// The bins that percentiles are first narrowed to. Below twice their number per doubling, they are exact.
const FINE_BITS: u32 = 11;

/// Both bounds are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct SizeBin {
    pub min: u64,
    pub max: u64,
    pub count: u64,
}

/// The largest of `count` transactions that are close in time and size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct SizePoint {
    pub time: u64,
    pub size: u64,
    pub count: u64,
    pub id: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Sizes {
    pub metric: Metric,
    pub count: usize,
    /// Exact, by the nearest rank.
    pub p50: u64,
    pub p99: u64,
    pub max: u64,
    /// From the smallest transaction's bin to the largest's.
    pub histogram: Vec<SizeBin>,
    pub over_time: Vec<SizePoint>,
}

/// Numbers the bins of a scale with `2^bits` of them per doubling.
#[inline(always)]
fn bin(size: u64, bits: u32) -> usize {
    let shift = (size | 1).ilog2().saturating_sub(bits);
    ((shift as usize) << bits) + (size >> shift) as usize
}

fn bin_bounds(bin: usize, bits: u32) -> (u64, u64) {
    let shift = (bin >> bits).saturating_sub(1);
    let min = ((bin - (shift << bits)) as u64) << shift;
    (min, min + ((1 << shift) - 1))
}

pub fn size_distribution(index: &Index, selection: &Selection, metric: Metric, buckets: usize) -> Sizes {
    let (column, times) = (index.column(metric), &index.time);
    let Some(((min, max), (first, last))) = column.bounds(selection).zip(times.bounds(selection)) else {
        return Sizes { metric, ..Sizes::default() };
    };

    let (lowest_fine, lowest_row) = (bin(min, FINE_BITS), bin(min, PLOT_BITS));
    let mut fine = vec![0; bin(max, FINE_BITS) - lowest_fine + 1];
    let rows = bin(max, PLOT_BITS) - lowest_row + 1;
    let mut cells = vec![SizePoint::default(); buckets * rows];
    let buckets_per_micro = buckets as f64 / (last - first + 1) as f64;
    let bucket = |time: u64| {
        ((time.saturating_sub(first) as i64 as f64 * buckets_per_micro) as usize).min(buckets - 1)
    };
    let (mut sizes, mut blocks) = (column.scan(), Blocks::of(selection));
    let mut count = |id, size, bucket: usize| {
        fine[bin(size, FINE_BITS) - lowest_fine] += 1;
        let cell = &mut cells[bucket * rows + bin(size, PLOT_BITS) - lowest_row];
        cell.count += 1;
        if size > cell.size || cell.count == 1 {
            (cell.size, cell.id) = (size, id);
        }
    };
    while blocks.advance() {
        let sizes = blocks.ids().zip(sizes.selected(&blocks));
        match times.block_bounds(&blocks).map(|(least, most)| (bucket(least), bucket(most))) {
            Some((only, last)) if only == last => sizes.for_each(|(id, &size)| count(id, size, only)),
            _ => sizes.for_each(|(id, &size)| count(id, size, bucket(times.get(id)))),
        }
    }
    cells.retain(|cell| cell.count > 0);
    cells.iter_mut().for_each(|cell| cell.time = times.get(cell.id));
    sort_by(&mut cells, |a, b| (a.time, a.id).cmp(&(b.time, b.id)));

    let fine: Vec<SizeBin> =
        (lowest_fine..).zip(fine).map(|(at, count)| sized(at, FINE_BITS, count)).collect();
    let percentile = |percent: u64| {
        let rank = (selection.len() as u64 * percent).div_ceil(100) - 1;
        size_at_rank(selection, column, &fine, rank)
    };
    let (p50, p99) = (percentile(50), percentile(99));
    Sizes { metric, count: selection.len(), p50, p99, max, histogram: histogram(&fine), over_time: cells }
}

fn sized(bin: usize, bits: u32, count: u64) -> SizeBin {
    let (min, max) = bin_bounds(bin, bits);
    SizeBin { min, max, count }
}

fn histogram(fine: &[SizeBin]) -> Vec<SizeBin> {
    let coarse = |fine: &SizeBin| bin(fine.min, HISTOGRAM_BITS);
    let bins = fine.chunk_by(|a, b| coarse(a) == coarse(b));
    bins.map(|parts| sized(coarse(&parts[0]), HISTOGRAM_BITS, parts.iter().map(|part| part.count).sum()))
        .collect()
}

fn size_at_rank(selection: &Selection, column: &Column, fine: &[SizeBin], mut rank: u64) -> u64 {
    for bin in fine {
        if rank >= bin.count {
            rank -= bin.count;
        } else if bin.min == bin.max {
            return bin.min;
        } else {
            let (mut scan, mut blocks, mut inside) =
                (column.scan(), Blocks::of(selection), Vec::<u64>::new());
            while blocks.advance() {
                inside
                    .extend(scan.selected(&blocks).iter().filter(|size| (bin.min..=bin.max).contains(size)));
            }
            return *inside.select_nth_unstable(rank as usize).1;
        }
    }
    0
}

#[test]
fn bins_tile_the_sizes() {
    for bits in [HISTOGRAM_BITS, PLOT_BITS, FINE_BITS] {
        let mut next = 0;
        for at in 0..=bin(1 << 40, bits) {
            let (min, max) = bin_bounds(at, bits);
            assert_eq!((min, bin(min, bits), bin(max, bits)), (next, at, at));
            next = max + 1;
        }
    }
}
