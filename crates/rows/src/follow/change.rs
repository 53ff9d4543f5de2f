//! A row change as bytes, which pass from a worker to the merging loop and on to disk.
//!
//! | Bytes | Content |
//! |---|---|
//! | 4 | The length of the whole |
//! | 4 each | The table version, the transaction, the statement's second |
//! | 1, 1 | The flags, and the number of keys |
//! | 16 each | Each key's fingerprints, before and after |
//! | the rest | Each column's cells, before and after |

use binlogscope_decode::Operation;

use super::fingerprint::Fingerprint;
use super::logged::{Logged, read_cell};

const HEAD_BYTES: usize = 18;

const HAS_BEFORE: u8 = 1;
const HAS_AFTER: u8 = 2;
const CHOSEN: u8 = 4;
const MAY_CASCADE: u8 = 8;

/// All of a change but its keys and cells.
pub(super) struct Head {
    pub version: usize,
    pub transaction: usize,
    pub second: u32,
    pub operation: Operation,
    pub is_chosen: bool,
    pub may_cascade: bool,
    pub keys: usize,
}

impl Head {
    /// `write_rest` appends the fingerprints and the cells.
    pub fn write(&self, out: &mut Vec<u8>, write_rest: impl FnOnce(&mut Vec<u8>)) {
        let start = out.len();
        for number in [0, self.version as u32, self.transaction as u32, self.second] {
            out.extend(number.to_le_bytes());
        }
        let flags = [
            (self.operation != Operation::Insert, HAS_BEFORE),
            (self.operation != Operation::Delete, HAS_AFTER),
            (self.is_chosen, CHOSEN),
            (self.may_cascade, MAY_CASCADE),
        ];
        out.extend([flags.iter().map(|&(is_set, flag)| u8::from(is_set) * flag).sum(), self.keys as u8]);
        write_rest(out);
        let length = (out.len() - start) as u32;
        out[start..start + 4].copy_from_slice(&length.to_le_bytes());
    }
}

#[derive(Clone, Copy)]
pub struct Change<'a>(&'a [u8]);

/// The changes that follow each other in these bytes.
pub fn changes(mut bytes: &[u8]) -> impl Iterator<Item = Change<'_>> {
    std::iter::from_fn(move || Change::take(&mut bytes))
}

impl<'a> Change<'a> {
    /// The change at the front of `bytes`.
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        bytes.split_off(..u32::from_le_bytes(*bytes.first_chunk()?) as usize).map(Self)
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.0
    }

    fn number(&self, place: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[place])
    }

    fn has(&self, flag: u8) -> bool {
        self.0[HEAD_BYTES - 2] & flag != 0
    }

    /// A place in [`FollowedTables::versions`](super::FollowedTables::versions).
    pub fn version(&self) -> usize {
        self.number(1) as usize
    }

    pub fn transaction(&self) -> usize {
        self.number(2) as usize
    }

    /// When its statement began.
    pub fn second(&self) -> u32 {
        self.number(3)
    }

    pub fn operation(&self) -> Operation {
        match (self.has(HAS_BEFORE), self.has(HAS_AFTER)) {
            (false, _) => Operation::Insert,
            (_, false) => Operation::Delete,
            _ => Operation::Update,
        }
    }

    pub fn is_chosen(&self) -> bool {
        self.has(CHOSEN)
    }

    /// Whether foreign keys were free to change other rows along with it, without logging that.
    pub fn may_cascade(&self) -> bool {
        self.has(MAY_CASCADE)
    }

    /// The fingerprints of one of the table's keys, before and after.
    pub fn key(&self, place: usize) -> [Option<Fingerprint>; 2] {
        let numbers = self.0[HEAD_BYTES..].as_chunks().0;
        [0, 1].map(|side| Fingerprint::new(u64::from_le_bytes(numbers[2 * place + side])))
    }

    /// Each column's cells before and after, in the order of the table map.
    pub fn cells(&self) -> impl Iterator<Item = (Logged<'a>, Logged<'a>)> + use<'a> {
        let mut rest = &self.0[HEAD_BYTES + 16 * usize::from(self.0[HEAD_BYTES - 1])..];
        std::iter::from_fn(move || Some((read_cell(&mut rest)?, read_cell(&mut rest)?)))
    }
}
