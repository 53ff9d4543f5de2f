//! A key's values as 64 bits that stay the same when a column is widened or converted.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::num::NonZeroU64;

use binlogscope_decode::value::{Charset, ValueFormat};

use super::logged::Logged;

pub type Fingerprint = NonZeroU64;

/// A mass change meets its rows in the order of their keys. So keys that differ only in their last byte get places
/// next to each other in a map, which spares most cache misses. A hash table tells neighbours apart by the top bits.
const NEIGHBOUR_STEP: u64 = 1 + (1 << 57);

/// Appends bytes that are equal for equal values, also if their columns differ in size or character set.
pub fn write_comparable(value: &[u8], format: &ValueFormat, out: &mut Vec<u8>) {
    let start = out.len();
    let is_text_already = |charset: Charset| {
        charset == Charset::BINARY || charset.is_utf8() || (charset.extends_ascii() && value.is_ascii())
    };
    let is_raw = matches!(*format, ValueFormat::String { charset, compressed: false, .. } if charset.is_none_or(is_text_already));
    if is_raw || format.write(value, out).is_err() {
        out.truncate(start);
        return out.extend_from_slice(value);
    }
    if let ValueFormat::Integer { zerofill: 1.., .. } | ValueFormat::Decimal { zerofill: 1.., .. } = format {
        let zeros = out[start..].windows(2).take_while(|pair| pair[0] == b'0' && pair[1] != b'.').count();
        out.drain(start..start + zeros);
    }
    if matches!(format, ValueFormat::Decimal { .. } | ValueFormat::Temporal(_))
        && out[start..].contains(&b'.')
    {
        while out.pop_if(|last| *last == b'0').is_some() {}
        out.pop_if(|last| *last == b'.');
    }
}

#[derive(Clone, Default)]
pub struct Fingerprinter(Vec<u8>);

impl Fingerprinter {
    /// `None` if a value is not known, or if it is NULL and `nulls_match` is not set. Each key has its own `space`.
    pub fn of<'a>(
        &mut self,
        space: usize,
        nulls_match: bool,
        cells: impl Iterator<Item = (Logged<'a>, &'a ValueFormat)>,
    ) -> Option<Fingerprint> {
        let text = &mut self.0;
        text.clear();
        let mut end = 0;
        for (cell, format) in cells {
            match cell {
                Logged::Value(value) => write_comparable(value, format, text),
                Logged::Null if nulls_match => text.extend(u32::MAX.to_le_bytes()),
                _ => return None,
            }
            end = text.len();
            text.extend((end as u32).to_le_bytes());
        }
        let last_byte = text[..end].last_mut().map_or(0, std::mem::take);
        text.extend((space as u32).to_le_bytes());
        let mut hasher = DefaultHasher::new();
        hasher.write(text);
        Fingerprint::new(hasher.finish().wrapping_add(u64::from(last_byte).wrapping_mul(NEIGHBOUR_STEP)))
    }
}

const SHARDS: usize = 64;

/// A fingerprint without alignment, which is its own hash.
#[derive(PartialEq, Eq)]
struct Packed([u8; 8]);

impl Hash for Packed {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from_le_bytes(self.0));
    }
}

#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().copied().map_or(0, u64::from_ne_bytes);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn place(key: Fingerprint) -> (usize, Packed) {
    ((key.get() >> 32) as usize % SHARDS, Packed(key.get().to_le_bytes()))
}

/// A map for tens of millions of entries. Its shards grow one at a time.
pub struct FingerprintMap<T>(Vec<HashMap<Packed, T, BuildHasherDefault<Unhashed>>>);

impl<T> Default for FingerprintMap<T> {
    fn default() -> Self {
        Self((0..SHARDS).map(|_| HashMap::default()).collect())
    }
}

impl<T: Copy> FingerprintMap<T> {
    pub fn get(&self, key: Fingerprint) -> Option<T> {
        let (shard, key) = place(key);
        self.0[shard].get(&key).copied()
    }

    /// Returns what was there.
    pub fn insert(&mut self, key: Fingerprint, value: T) -> Option<T> {
        let (shard, key) = place(key);
        self.0[shard].insert(key, value)
    }

    pub fn remove(&mut self, key: Fingerprint) {
        let (shard, key) = place(key);
        self.0[shard].remove(&key);
    }
}
