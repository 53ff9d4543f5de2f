//! What the server's compression would save, from a sample that is compressed as the server would do it.
//!
//! Points are set at equal distances through the bytes that could be compressed. Each picks the block that it lies
//! in: a whole transaction, or a part of a large one. So the mean of their ratios is the ratio of all.

use std::io::Write;

use binlogscope_decode::{Event, EventType, Header};
use binlogscope_log::{Flag, Log, Selection};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

const POINTS: u64 = 300;
const BLOCK_BYTES: u64 = 256 << 10;
/// MySQL's default level, and the header, fields and checksum of its payload event.
const ZSTD_LEVEL: i32 = 3;
const PAYLOAD_BYTES: usize = 36;
/// MariaDB's `log_bin_compress_min_len`, and about what it leaves plain at the start of a body.
const LEAST_COMPRESSED_BYTES: usize = 256;
const PLAIN_BYTES: usize = 12;
/// Where `end_log_pos` is in an event's header. It is zero in a payload.
const POSITION: std::ops::Range<usize> = 13..17;

/// A transaction, and the number of a block in it.
type Block = (usize, u64);

/// A place among the blocks, with bytes of it before and after compression.
pub(super) type Measurement = (usize, u64, u64);

pub(super) struct Sample {
    /// The size of all that could be compressed.
    bytes: u64,
    pub blocks: Vec<Block>,
    /// For each block: its points, and its bytes before and after.
    results: Vec<[u64; 3]>,
}

impl Sample {
    pub fn new(log: &Log, selection: &Selection) -> Self {
        let mariadb = log.files.last().is_some_and(|file| file.format().is_mariadb());
        let never: &[Flag] = match mariadb {
            true => &[Flag::Compressed],
            false => &[Flag::Compressed, Flag::Ddl, Flag::Statements, Flag::NonTransactional, Flag::Incident],
        };
        let mut chosen = selection.clone();
        chosen.retain(|id| !never.iter().any(|&flag| log.flags(id).has(flag)));
        let bytes = log.index.bytes.sum(&chosen);
        let (mut sample, step) =
            (Self { bytes, blocks: Vec::new(), results: Vec::new() }, bytes.div_ceil(POINTS));
        let (mut sizes, mut start, mut points) = (log.index.bytes.scan(), 0, 0);
        // Each point has its own place in its step, so that none keeps time with a workload that repeats.
        let place = |point: u64| {
            point * step + point.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32) % step.max(1)
        };
        for id in chosen.ids() {
            let end = start + sizes.get(id);
            while place(points) < end {
                let block = (id, (place(points) - start) / BLOCK_BYTES);
                if sample.blocks.last() != Some(&block) {
                    sample.blocks.push(block);
                    sample.results.push([0; 3]);
                }
                sample.results.last_mut().into_iter().for_each(|result| result[0] += 1);
                points += 1;
            }
            start = end;
        }
        sample
    }

    pub fn add(&mut self, (place, before, after): Measurement) {
        self.results[place][1] += before;
        self.results[place][2] += after;
    }

    pub fn saved_bytes(&self) -> i64 {
        let measured = self.results.iter().filter(|[_, before, _]| *before > 0);
        let points: u64 = measured.clone().map(|[points, ..]| points).sum();
        let saved =
            measured.map(|&[points, before, after]| points as f64 * (1.0 - after as f64 / before as f64));
        (self.bytes as f64 * saved.sum::<f64>() / points.max(1) as f64).round() as i64
    }
}

/// A worker's share.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Compressor {
    blocks: Vec<Block>,
    /// The block that is being gathered, and what of it would be in a payload.
    open: Option<Measurement>,
    payload: Vec<u8>,
    measurements: Vec<Measurement>,
    /// The last transaction that had no block.
    #[serde(skip)]
    passed: Option<usize>,
}

fn zlib_bytes(bytes: &[u8]) -> usize {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).map_or(bytes.len(), |out| out.len())
}

impl Compressor {
    pub fn new(sample: &Sample) -> Self {
        Self { blocks: sample.blocks.clone(), ..Self::default() }
    }

    /// `start` is where the event starts in its transaction.
    #[inline]
    pub fn event(&mut self, event: &Event, transaction: usize, start: u64) {
        if self.passed == Some(transaction) {
            return;
        }
        let first = self.blocks.partition_point(|&block| block < (transaction, start / BLOCK_BYTES));
        let end = start + u64::from(event.header.length);
        if self.blocks.get(first).is_none_or(|block| block.0 != transaction) {
            self.passed = Some(transaction);
        }
        for place in first..self.blocks.len() {
            let (id, block) = self.blocks[place];
            if id != transaction || block * BLOCK_BYTES >= end {
                break;
            }
            let within = |at: u64| (at.clamp(start, end) - start) as usize;
            self.add(event, place, within(block * BLOCK_BYTES)..within((block + 1) * BLOCK_BYTES));
        }
    }

    fn add(&mut self, event: &Event, place: usize, range: std::ops::Range<usize>) {
        if self.open.is_some_and(|(open, ..)| open != place) {
            self.close();
        }
        let (kind, length) = (event.header.kind, range.len());
        let bytes = &event.bytes[range.start.min(event.bytes.len())..range.end.min(event.bytes.len())];
        let after = if event.format().is_mariadb() {
            let head = (Header::BYTES + PLAIN_BYTES).saturating_sub(range.start).min(bytes.len());
            let is_compressed = (kind.operation().is_some() || kind == EventType::QUERY)
                && event.body().len() >= LEAST_COMPRESSED_BYTES + PLAIN_BYTES;
            if is_compressed {
                length - (bytes.len() - head) + zlib_bytes(&bytes[head..]) + 3
            } else {
                length
            }
        } else if kind.is_gtid() {
            length + PAYLOAD_BYTES
        } else {
            let at = self.payload.len();
            self.payload.extend_from_slice(bytes);
            if let Some(position) = self.payload[at..].get_mut(POSITION).filter(|_| range.start == 0) {
                position.fill(0);
            }
            0
        };
        let open = self.open.get_or_insert((place, 0, 0));
        (open.1, open.2) = (open.1 + length as u64, open.2 + after as u64);
    }

    fn close(&mut self) {
        let Some((place, before, mut after)) = self.open.take() else { return };
        if !self.payload.is_empty() {
            let mut out = Vec::with_capacity(zstd_safe::compress_bound(self.payload.len()));
            after +=
                zstd_safe::compress(&mut out, &self.payload, ZSTD_LEVEL).unwrap_or(self.payload.len()) as u64;
            self.payload.clear();
        }
        self.measurements.push((place, before, after));
    }

    pub fn take(&mut self) -> Vec<Measurement> {
        self.close();
        self.passed = None;
        std::mem::take(&mut self.measurements)
    }
}
