//! Sorts changes by their row, in bounded memory. A bucket holds all changes of a range of rows.

use binlogscope_log::Host;
use binlogscope_rows::follow::Change;
use binlogscope_text::Result;

/// The tests of this file spill and split with little data.
const UNIT: usize = if cfg!(test) { 64 } else { 1 << 20 };
/// A new bucket starts when the first changes of a bucket's rows are this large.
const FIRST_BYTES: usize = 4 * UNIT;
/// What all buckets together may hold before they spill.
const HELD_BYTES: usize = 96 * UNIT;
/// A bucket that later changes have made larger than this is split before it is read.
const SPLIT_BYTES: usize = 64 * UNIT;
const SPLIT_PARTS: usize = 16;

/// A change of a followed row. In a bucket its two numbers stand before it.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub row: u32,
    /// How many cascades had happened before it.
    pub cascades_before: u32,
    pub change: Change<'a>,
}

impl Entry<'_> {
    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend([self.row, self.cascades_before].map(u32::to_le_bytes).as_flattened());
        out.extend_from_slice(self.change.bytes());
    }
}

pub(super) fn entries(mut bytes: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    std::iter::from_fn(move || {
        let mut number = || Some(u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?));
        Some(Entry { row: number()?, cascades_before: number()?, change: Change::take(&mut bytes)? })
    })
}

#[derive(Default)]
struct Bucket {
    first_row: u32,
    spilled: Vec<usize>,
    held: Vec<u8>,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Buckets {
    /// In the order of their rows.
    buckets: Vec<Bucket>,
    rows: u32,
    first_bytes: usize,
    held_bytes: usize,
}

impl Buckets {
    pub fn rows(&self) -> u64 {
        self.rows.into()
    }

    /// A new row has the next number.
    pub fn push(&mut self, entry: Entry) {
        if entry.row == self.rows {
            if self.buckets.is_empty() || self.first_bytes >= FIRST_BYTES {
                self.buckets.push(Bucket { first_row: entry.row, ..Bucket::default() });
                self.first_bytes = 0;
            }
            self.rows += 1;
            self.first_bytes += entry.change.bytes().len();
        }
        let place = self.buckets.partition_point(|bucket| bucket.first_row <= entry.row) - 1;
        let bucket = &mut self.buckets[place];
        let start = bucket.held.len();
        entry.write(&mut bucket.held);
        bucket.bytes += bucket.held.len() - start;
        self.held_bytes += bucket.held.len() - start;
    }

    pub async fn spill_if_full(&mut self, host: &impl Host) -> Result<()> {
        if self.held_bytes > HELD_BYTES {
            for bucket in self.buckets.iter_mut().filter(|bucket| !bucket.held.is_empty()) {
                bucket.spilled.push(host.spill(&std::mem::take(&mut bucket.held)).await?);
            }
            self.held_bytes = 0;
        }
        Ok(())
    }

    /// Takes out the last rows' entries, as blocks in log order.
    pub async fn pop(&mut self, host: &impl Host) -> Result<Option<Vec<Vec<u8>>>> {
        while let Some(Bucket { first_row, spilled, held, bytes }) = self.buckets.pop() {
            self.held_bytes -= held.len();
            let splits = bytes > SPLIT_BYTES && self.rows - first_row > 1;
            if splits {
                let firsts =
                    (first_row..self.rows).step_by(((self.rows - first_row) as usize).div_ceil(SPLIT_PARTS));
                self.buckets.extend(firsts.map(|first_row| Bucket { first_row, ..Bucket::default() }));
            }
            let (mut blocks, mut held) = (Vec::new(), Some(held));
            for block in spilled.into_iter().map(Some).chain([None]) {
                let block = match block {
                    Some(block) => host.unspill(block).await?,
                    None => held.take().unwrap_or_default(),
                };
                if splits {
                    entries(&block).for_each(|entry| self.push(entry));
                    self.spill_if_full(host).await?;
                } else {
                    blocks.push(block);
                }
            }
            if !splits {
                self.rows = first_row;
                return Ok(Some(blocks));
            }
        }
        Ok(None)
    }
}

/// By row, and in log order within each.
pub(super) fn sorted(blocks: &[Vec<u8>]) -> Vec<Entry<'_>> {
    let all: Vec<Entry> = blocks.iter().flat_map(|block| entries(block)).collect();
    let Some(first_row) = all.first().map(|entry| entry.row) else { return all };
    let mut places = vec![0; all.iter().map(|entry| entry.row - first_row).max().unwrap_or(0) as usize + 1];
    all.iter().for_each(|entry| places[(entry.row - first_row) as usize] += 1);
    places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
    let mut sorted = all.clone();
    for entry in all {
        let place: &mut usize = &mut places[(entry.row - first_row) as usize];
        sorted[*place] = entry;
        *place += 1;
    }
    sorted
}

#[cfg(test)]
mod tests {
    use binlogscope_log::MemoryHost;
    use pollster::block_on;

    use super::*;

    #[test]
    fn changes_come_back_by_row_and_in_log_order_after_spills_and_splits() {
        let (host, mut buckets) = (MemoryHost::default(), Buckets::default());
        let change = Change::take(&mut &[8, 0, 0, 0, 0, 0, 0, 0][..]).unwrap();
        // Every other later change is of one hot row.
        let later = (0..9000).map(|at| if at % 2 == 0 { 77 } else { at * 31 % 300 });
        let mut pushed: Vec<(u32, u32)> = (0..300).chain(later).zip(0..).collect();
        for &(row, cascades_before) in &pushed {
            buckets.push(Entry { row, cascades_before, change });
            block_on(buckets.spill_if_full(&host)).unwrap();
            assert!(buckets.held_bytes <= HELD_BYTES);
        }

        let mut popped = Vec::new();
        while let Some(blocks) = block_on(buckets.pop(&host)).unwrap() {
            let entries = sorted(&blocks);
            assert!(blocks.concat().len() <= SPLIT_BYTES || entries.iter().all(|entry| entry.row == 77));
            popped.splice(..0, entries.iter().map(|entry| (entry.row, entry.cascades_before)));
        }
        pushed.sort_unstable();
        assert_eq!(popped, pushed);
    }
}
