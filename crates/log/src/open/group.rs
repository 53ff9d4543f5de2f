//! The group that the merging has reached.

use std::ops::Range;

use binlogscope_decode::{Gtid, GtidSource};
use binlogscope_index::{Flag, Position, Record, TableChanges};
use binlogscope_schema::Ddl;
use rustc_hash::FxHashMap;

use super::piece::{Mark, Part, Times};
use crate::file::Unfinished;
use crate::limits::LATEST_TIME;
use crate::log::{EventPlace, Log, RolledBackEvents};
use crate::xa::XaStep;

const MICROS: u64 = 1_000_000;

/// Sums a group's parts. Nothing of it reaches the log until it ends, since damage may yet void it.
#[derive(Default)]
pub(super) struct OpenGroup {
    record: Record,
    end: Position,
    length: Option<u64>,
    in_source: Range<u32>,
    times: Times,
    /// Those of its statements, if it has any.
    databases: Option<Vec<String>>,
    tables: Vec<TableChanges>,
    /// For each table map, its place in `tables`. It may be stale, so it is checked before use.
    place_of_map: Vec<usize>,
    pub event_types: Vec<u8>,
    marks: Vec<Mark>,
    savepoints: FxHashMap<String, EventPlace>,
    rolled_back: Vec<Range<EventPlace>>,
}

impl OpenGroup {
    pub fn begin(&mut self, start: Position) {
        (self.record, self.end) = (Record { start, ..Record::default() }, start);
        (self.times, self.databases, self.length) = (Times::default(), None, None);
        self.tables.clear();
        self.event_types.clear();
        self.marks.clear();
        self.rolled_back.clear();
        if !self.savepoints.is_empty() {
            self.savepoints = FxHashMap::default();
        }
    }

    pub fn start(&self) -> Position {
        self.record.start
    }

    pub fn add_part(&mut self, part: &Part, file: usize, sources: &[GtidSource], schemas: &[Vec<String>]) {
        let record = &mut self.record;
        if record.events == 0 {
            self.in_source.start = part.source_start;
        }
        record.bytes += part.bytes;
        record.uncompressed_bytes += part.uncompressed_bytes;
        record.payload_bytes = record.payload_bytes.max(part.payload_bytes);
        record.events += part.events;
        record.flags.0 |= part.flags.0;
        record.thread_id = record.thread_id.or(part.thread_id.get_u32());
        record.server_id = part.server_id;
        self.times.add(part.times);
        if let Some(number) = part.schema.get() {
            self.databases.get_or_insert_default().extend_from_slice(&schemas[number as usize]);
        }
        if part.bytes > 0 {
            self.end = Position { file, offset: part.end };
            self.in_source.end = part.source_end;
        }
        if part.has_gtid_event != 0 {
            let facts = &part.gtid;
            let time = facts.time.get().filter(|&time| time <= LATEST_TIME);
            record.gtid =
                facts.source.get().map(|at| Gtid { source: sources[at as usize], number: facts.number });
            record.gtid_flags = part.gtid_flags;
            record.last_committed = facts.last_committed.get();
            record.sequence_number = facts.sequence_number.get();
            (record.time, record.exact_time) = (time.unwrap_or(0), time.is_some());
            record.original_time = facts.original_time.get().filter(|&time| time <= LATEST_TIME);
            (record.commit_id, self.length) = (facts.commit_id.get(), facts.length.get());
        }
    }

    pub fn add_table_changes(&mut self, changes: TableChanges) {
        let map = changes.map as usize;
        if self.place_of_map.len() <= map {
            self.place_of_map.resize(map + 1, 0);
        }
        self.record.rows += changes.rows();
        match self.tables.get_mut(self.place_of_map[map]).filter(|known| known.map == changes.map) {
            Some(known) => known.add(&changes),
            None => {
                self.place_of_map[map] = self.tables.len();
                self.tables.push(changes);
            }
        }
    }

    pub fn add_mark(&mut self, mark: Mark) {
        match mark {
            Mark::Savepoint(name, place) => _ = self.savepoints.insert(name, place),
            Mark::RollbackTo(name, to) => {
                // MySQL does not log a savepoint that is set before the transaction's first change.
                let start = EventPlace { offset: self.record.start.offset, inner_offset: None };
                let from = self.savepoints.get(&name).copied().unwrap_or(start);
                self.rolled_back.truncate(self.rolled_back.partition_point(|earlier| earlier.start < from));
                self.rolled_back.push(from..to);
            }
            kept => self.marks.push(kept),
        }
    }

    pub fn unfinished(&self) -> Unfinished {
        let Record { start, gtid, events, rows, .. } = self.record;
        Unfinished { start, gtid, events, rows, length: self.length }
    }

    /// Adds the group to the log, and returns its commit time and where it ends.
    pub fn commit(&mut self, log: &mut Log) -> (u64, Position) {
        let (record, transaction) = (&mut self.record, log.len());
        let Times { first, last, statement_end } = self.times;
        if !record.exact_time {
            record.time = u64::from(last) * MICROS;
        }
        // Header times are those of the originating server, also in a replica's log.
        let end = record.original_time.map_or(last.max(statement_end).into(), |time| time / MICROS);
        record.start_time = u64::from(first) * MICROS;
        record.duration_micros = if first == 0 { 0 } else { end.saturating_sub(first.into()) * MICROS };
        if record.rows == 0 && !record.flags.has(Flag::Statements) {
            record.flags.remove(Flag::NonTransactional);
        }
        if log.files[record.start.file].relay {
            log.relayed.push((transaction, self.in_source.clone()));
        }
        let databases = self.databases.take().map(|names| log.index.schemas.number_of_union(None, names));
        log.index.push(record, self.end, databases, &self.tables);
        self.event_types.iter().for_each(|&code| log.event_counts[usize::from(code)] += 1);

        log.rolled_back_events
            .extend(self.rolled_back.drain(..).map(|events| RolledBackEvents { transaction, events }));
        for mark in self.marks.drain(..) {
            match mark {
                Mark::Ddl(ddl) => log.ddl.push(Ddl { transaction, ..ddl }),
                Mark::Xa(id, action) => log.xa_steps.push(XaStep { transaction, id, action }),
                Mark::Savepoint(..) | Mark::RollbackTo(..) => {}
            }
        }
        (record.time, self.end)
    }
}
