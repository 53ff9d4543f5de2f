//! What is kept of each sound transaction, in columns. Everything else is read again when it is asked for.

mod column;
mod interner;
mod touches;
mod traits;

use std::collections::BTreeMap;

use binlogscope_decode::{Gtid, GtidSource};

use crate::query::Selection;
pub(crate) use column::{Column, Scan, Spread};
pub(crate) use interner::Interner;
pub use touches::Touch;
use touches::Touches;
pub(crate) use touches::{MAP_BITS, map_bit};
pub use traits::{Trait, Traits};

/// A place in a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The file's place in [`Log::files`](crate::Log::files).
    pub file: usize,
    pub offset: u64,
}

/// All that the index has of one transaction, but for its [`Touch`]es. Times are microseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub start: Position,
    /// Its events' length in the file.
    pub bytes: u64,
    /// The same, with whatever is compressed counted at its inflated size.
    pub uncompressed_bytes: u64,
    /// The inflated size of its payload; 0 if it has none.
    pub payload_bytes: u64,
    pub rows: u64,
    /// A payload and the events inside it all count.
    pub events: u64,
    pub gtid: Option<Gtid>,
    /// When this log's server committed it. Whole seconds, from the event headers, unless `exact_time`.
    pub time: u64,
    pub exact_time: bool,
    /// When the server where it originated committed it.
    pub original_time: Option<u64>,
    /// When its first statement began on the server where it originated, in whole seconds.
    pub start_time: u64,
    /// From then until the commit there. Whole seconds, as that is all that the start has.
    pub duration_micros: u64,
    pub last_committed: Option<u64>,
    pub sequence_number: Option<u64>,
    /// MariaDB's.
    pub commit_id: Option<u64>,
    /// The flags of its GTID event.
    pub gtid_flags: u8,
    /// The connection of its first statement event.
    pub thread_id: Option<u32>,
    pub traits: Traits,
}

const EXACT_TIME: u64 = 1 << 24;

#[derive(Debug, Default)]
pub(crate) struct Index {
    /// The id of each file's first transaction.
    first_ids: Vec<usize>,
    pub offset: Column,
    pub bytes: Column,
    pub uncompressed_bytes: Column,
    payload_bytes: Column,
    pub rows: Column,
    pub events: Column,
    pub time: Column,
    original_time: Column,
    start_seconds: Column,
    pub duration_seconds: Column,
    pub gtid_sources: Interner<GtidSource>,
    pub gtid_source: Column,
    pub gtid_number: Column,
    last_committed: Column,
    sequence_number: Column,
    pub commit_id: Column,
    thread_id: Column,
    /// Traits, then the GTID event's flags, then `EXACT_TIME`.
    flags: Column,
    /// The default database of its last statement, as a number of `schemas`.
    pub schema: Column,
    pub schemas: Interner<String>,
    pub touches: Touches,
    /// The few transactions, all in relay logs, that other events interrupt or that span files.
    irregular_ends: BTreeMap<usize, Position>,
}

impl Index {
    pub fn len(&self) -> usize {
        self.offset.len()
    }

    pub fn push(&mut self, record: &Record, end: Position, schema: Option<u32>, touches: &[Touch]) {
        let id = self.len();
        if self.first_ids.len() <= record.start.file {
            self.first_ids.resize(record.start.file + 1, id);
        }
        if end != (Position { offset: record.start.offset + record.bytes, ..record.start }) {
            self.irregular_ends.insert(id, end);
        }
        self.offset.push(record.start.offset);
        self.bytes.push(record.bytes);
        self.uncompressed_bytes.push(record.uncompressed_bytes);
        self.payload_bytes.push(record.payload_bytes);
        self.rows.push(record.rows);
        self.events.push(record.events);
        self.time.push(record.time);
        self.original_time.push_optional(record.original_time);
        self.start_seconds.push(record.start_time / 1_000_000);
        self.duration_seconds.push(record.duration_micros / 1_000_000);
        let source = record.gtid.map(|gtid| self.gtid_sources.number(&gtid.source).into());
        self.gtid_source.push_optional(source);
        self.gtid_number.push(record.gtid.map_or(0, |gtid| gtid.number));
        self.last_committed.push_optional(record.last_committed);
        self.sequence_number.push_optional(record.sequence_number);
        self.commit_id.push_optional(record.commit_id);
        self.thread_id.push_optional(record.thread_id.map(u64::from));
        let exact = if record.exact_time { EXACT_TIME } else { 0 };
        self.flags.push(u64::from(record.traits.0) | u64::from(record.gtid_flags) << 16 | exact);
        self.schema.push_optional(schema.map(u64::from));
        self.touches.push(touches);
    }

    /// Inlined, so that a caller pays only for the fields that it reads.
    #[inline(always)]
    pub fn record(&self, id: usize) -> Record {
        let flags = self.flags.get(id);
        Record {
            start: self.start(id),
            bytes: self.bytes.get(id),
            uncompressed_bytes: self.uncompressed_bytes.get(id),
            payload_bytes: self.payload_bytes.get(id),
            rows: self.rows.get(id),
            events: self.events.get(id),
            gtid: self.gtid(id),
            time: self.time.get(id),
            exact_time: flags & EXACT_TIME != 0,
            original_time: self.original_time.get_optional(id),
            start_time: self.start_seconds.get(id) * 1_000_000,
            duration_micros: self.duration_seconds.get(id) * 1_000_000,
            last_committed: self.last_committed.get_optional(id),
            sequence_number: self.sequence_number.get_optional(id),
            commit_id: self.commit_id.get_optional(id),
            gtid_flags: (flags >> 16) as u8,
            thread_id: self.thread_id.get_optional(id).map(|thread| thread as u32),
            traits: Traits(flags as u16),
        }
    }

    /// The ids of the transactions that start in a file.
    pub fn ids_in(&self, file: usize) -> std::ops::Range<usize> {
        let first_id = |file: usize| self.first_ids.get(file).copied().unwrap_or(self.len());
        first_id(file)..first_id(file + 1)
    }

    #[inline]
    pub fn start(&self, id: usize) -> Position {
        Position {
            file: self.first_ids.partition_point(|&first| first <= id) - 1,
            offset: self.offset.get(id),
        }
    }

    pub fn end(&self, id: usize) -> Position {
        let start = self.start(id);
        let regular = Position { offset: start.offset + self.bytes.get(id), ..start };
        self.irregular_ends.get(&id).copied().unwrap_or(regular)
    }

    /// The first transaction that starts at or after `position`, or the count if none does.
    pub fn first_from(&self, position: Position) -> usize {
        let mut ids = self.ids_in(position.file);
        while !ids.is_empty() {
            let middle = ids.start.midpoint(ids.end);
            ids = if self.offset.get(middle) < position.offset {
                middle + 1..ids.end
            } else {
                ids.start..middle
            };
        }
        ids.start
    }

    #[inline]
    pub fn gtid(&self, id: usize) -> Option<Gtid> {
        let source = self.gtid_sources.values[self.gtid_source.get_optional(id)? as usize];
        Some(Gtid { source, number: self.gtid_number.get(id) })
    }

    #[inline]
    pub fn traits(&self, id: usize) -> Traits {
        Traits(self.flags.get(id) as u16)
    }

    /// The selected transactions that have this trait.
    pub fn with_trait(&self, selection: &Selection, one: Trait) -> impl Iterator<Item = usize> {
        self.flags.matching(selection, move |flags| Traits(flags as u16).has(one))
    }

    /// For rising ids, whether their time is exact.
    #[inline]
    pub fn scan_exact_times(&self) -> impl FnMut(usize) -> bool {
        let mut flags = self.flags.scan();
        move |id| flags.get(id) & EXACT_TIME != 0
    }
}
