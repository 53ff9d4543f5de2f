use std::collections::BTreeMap;

use binlogscope_decode::{Gtid, GtidSet, GtidSource};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::blocks::Blocks;
use crate::column::Column;
use crate::flags::{Flag, Flags};
use crate::interner::Interner;
use crate::record::{Position, Record};
use crate::selection::Selection;
use crate::table_changes::{TableChangeColumns, TableChanges};

/// A way to measure a transaction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Metric {
    #[default]
    Bytes,
    UncompressedBytes,
    Rows,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SortKey {
    #[default]
    Position,
    Time,
    Duration,
    Bytes,
    UncompressedBytes,
    Rows,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub transactions: usize,
    pub rows: u64,
    pub bytes: u64,
    pub uncompressed_bytes: u64,
    pub events: u64,
    /// The earliest and the latest commit, in microseconds since 1970.
    pub start_time: Option<u64>,
    pub end_time: Option<u64>,
}

pub(crate) const EXACT_TIME: u64 = 1 << 24;

#[derive(Debug, Default)]
pub struct Index {
    /// The id of each file's first transaction.
    first_ids: Vec<usize>,
    pub offset: Column,
    pub bytes: Column,
    pub uncompressed_bytes: Column,
    payload_bytes: Column,
    pub rows: Column,
    pub events: Column,
    pub time: Column,
    pub original_time: Column,
    start_seconds: Column,
    pub duration_seconds: Column,
    pub gtid_sources: Interner<GtidSource>,
    pub gtid_source: Column,
    pub gtid_number: Column,
    last_committed: Column,
    sequence_number: Column,
    pub commit_id: Column,
    pub thread_id: Column,
    pub server_id: Column,
    /// Flags, then the GTID event's flags, then `EXACT_TIME`.
    pub(crate) flags: Column,
    /// The databases of its statements, as a number of `schemas`.
    pub schema: Column,
    pub schemas: Interner<Vec<String>>,
    pub table_changes: TableChangeColumns,
    /// The few transactions, all in relay logs, that other events interrupt or that span files.
    irregular_ends: BTreeMap<usize, Position>,
}

impl Index {
    pub fn len(&self) -> usize {
        self.offset.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn push(
        &mut self,
        record: &Record,
        end: Position,
        schema: Option<u32>,
        tables_changed: &[TableChanges],
    ) {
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
        self.server_id.push(record.server_id.into());
        let exact = if record.exact_time { EXACT_TIME } else { 0 };
        self.flags.push(u64::from(record.flags.0) | u64::from(record.gtid_flags) << 16 | exact);
        self.schema.push_optional(schema.map(u64::from));
        self.table_changes.push(tables_changed);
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
            server_id: self.server_id.get(id) as u32,
            flags: Flags(flags as u16),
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
    pub fn flags(&self, id: usize) -> Flags {
        Flags(self.flags.get(id) as u16)
    }

    /// The selected transactions that have this flag.
    pub fn with_flag(&self, selection: &Selection, flag: Flag) -> impl Iterator<Item = usize> {
        self.flags.matching(selection, move |flags| Flags(flags as u16).has(flag))
    }

    pub fn totals(&self, selection: &Selection) -> Totals {
        let mut scans = [&self.rows, &self.bytes, &self.uncompressed_bytes, &self.events].map(Column::scan);
        let (mut sums, mut blocks) = ([0; 4], Blocks::of(selection));
        while blocks.advance() {
            sums.iter_mut().zip(&mut scans).for_each(|(sum, scan)| *sum += scan.sum(&blocks));
        }
        let ([rows, bytes, uncompressed_bytes, events], (start_time, end_time)) =
            (sums, self.time.bounds(selection).unzip());
        Totals {
            transactions: selection.len(),
            rows,
            bytes,
            uncompressed_bytes,
            events,
            start_time,
            end_time,
        }
    }

    pub fn gtid_set(&self, selection: &Selection) -> GtidSet {
        self.first_gtids(selection, usize::MAX).0
    }

    /// Stops once the set has more than so many runs. Also gives whether it is then cut.
    pub fn first_gtids(&self, selection: &Selection, most_runs: usize) -> (GtidSet, bool) {
        // Each source's latest run is kept out of the set, which is slow to grow one GTID at a time.
        let mut runs: Vec<Option<(u64, u64)>> = vec![None; self.gtid_sources.values.len()];
        let insert = |set: &mut GtidSet, source: usize, run: Option<(u64, u64)>| {
            run.inspect(|&(first, last)| set.insert(self.gtid_sources.values[source], first..=last)).is_some()
        };
        let (mut sources, mut numbers) = (self.gtid_source.scan(), self.gtid_number.scan());
        let (mut set, mut blocks, mut inserted) = (GtidSet::default(), Blocks::of(selection), 0);
        let mut is_cut = false;
        while blocks.advance() {
            // Runs that come out of order may join, so only the set can tell how many it has.
            if inserted > most_runs {
                (is_cut, inserted) = (set.runs().nth(most_runs).is_some(), most_runs / 2);
            }
            if is_cut {
                break;
            }
            let (mut sources, mut numbers) = (sources.selected(&blocks), numbers.selected(&blocks));
            while let (Some(&source), Some(&first)) = (sources.first(), numbers.first()) {
                let is_next = |(step, (&other, &number)): (usize, (&u64, &u64))| {
                    other == source && number.checked_sub(first) == Some(step as u64)
                };
                let length = sources.iter().zip(numbers).enumerate().take_while(|&it| is_next(it)).count();
                let last = numbers[length - 1];
                (sources, numbers) = (&sources[length..], &numbers[length..]);
                let Some(source) = (source as usize).checked_sub(1) else { continue };
                match &mut runs[source] {
                    Some((_, end)) if end.checked_add(1) == Some(first) => *end = last,
                    run => inserted += usize::from(insert(&mut set, source, run.replace((first, last)))),
                }
            }
        }
        for (source, run) in runs.into_iter().enumerate() {
            insert(&mut set, source, run);
        }
        (set, is_cut)
    }

    pub fn column(&self, metric: Metric) -> &Column {
        match metric {
            Metric::Bytes => &self.bytes,
            Metric::UncompressedBytes => &self.uncompressed_bytes,
            Metric::Rows => &self.rows,
        }
    }

    /// `None` for the order of the log.
    pub fn sort_column(&self, sort: SortKey) -> Option<&Column> {
        match sort {
            SortKey::Position => None,
            SortKey::Time => Some(&self.time),
            SortKey::Duration => Some(&self.duration_seconds),
            SortKey::Bytes => Some(&self.bytes),
            SortKey::UncompressedBytes => Some(&self.uncompressed_bytes),
            SortKey::Rows => Some(&self.rows),
        }
    }

    /// Turns ids into numbers that rise along a sort order. It is quickest for rising ids.
    pub fn order(&self, sort: SortKey, descending: bool) -> impl FnMut(usize) -> u64 {
        let column = self.sort_column(sort);
        let (mut scan, flip) = (column.map(Column::scan), if descending { u64::MAX } else { 0 });
        move |id| scan.as_mut().map_or(id as u64, |scan| scan.get(id)) ^ flip
    }
}
