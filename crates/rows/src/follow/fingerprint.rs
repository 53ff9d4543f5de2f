//! A key's values as 64 bits that stay the same when a column is widened or converted.

use std::hash::{DefaultHasher, Hasher};
use std::num::NonZeroU64;

use binlogscope_decode::value::{Charset, ValueFormat};
use rustc_hash::FxHashMap;

use super::logged::Logged;

pub type Fingerprint = NonZeroU64;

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
        for (cell, format) in cells {
            match cell {
                Logged::Value(value) => write_comparable(value, format, text),
                Logged::Null if nulls_match => text.extend(u32::MAX.to_le_bytes()),
                _ => return None,
            }
            text.extend((text.len() as u32).to_le_bytes());
        }
        text.extend((space as u32).to_le_bytes());
        let mut hasher = DefaultHasher::new();
        hasher.write(text);
        Fingerprint::new(hasher.finish())
    }
}

const SHARDS: usize = 64;

/// A map for tens of millions of entries. They are packed, and its shards grow one at a time.
pub struct FingerprintMap<T>(Vec<FxHashMap<[u8; 8], T>>);

impl<T> Default for FingerprintMap<T> {
    fn default() -> Self {
        Self((0..SHARDS).map(|_| FxHashMap::default()).collect())
    }
}

impl<T: Copy> FingerprintMap<T> {
    pub fn get(&self, key: Fingerprint) -> Option<T> {
        self.0[key.get() as usize % SHARDS].get(&key.get().to_le_bytes()).copied()
    }

    /// Returns what was there.
    pub fn insert(&mut self, key: Fingerprint, value: T) -> Option<T> {
        self.0[key.get() as usize % SHARDS].insert(key.get().to_le_bytes(), value)
    }

    pub fn remove(&mut self, key: Fingerprint) {
        self.0[key.get() as usize % SHARDS].remove(&key.get().to_le_bytes());
    }
}
