//! How often a replica scans a table that has no index to find rows by.

use binlogscope_log::{Host, Log, Selection};
use binlogscope_schema::TableName;
use binlogscope_text::{Error, Result};
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use super::request::{ParallelRequest, TableRows};
use super::task::{self, Step, table_number};

/// A scan ends at the row that it looks for, which is anywhere.
const SCANNED_SHARE: f64 = 0.5;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScannedTable {
    /// `schema.name`
    pub table: String,
    pub scans: u64,
    /// Its size as it was given or, if not, the least that the log's inserts and deletes imply.
    pub rows: u64,
    pub is_size_given: bool,
}

#[derive(Default)]
pub(super) struct Scans {
    pub tables: Vec<ScannedTable>,
    /// In log order: a transaction, a place in `tables`, and the number of scans.
    scans: Vec<(usize, usize, u64)>,
    /// How many tables with updates or deletes are taken to have a key, though that is not known.
    pub unknown_tables: usize,
    /// Whether a scan serves a whole event, as MySQL's does from 8.0 on.
    pub by_event: bool,
    scan_row_micros: f64,
}

fn scans_by_event(log: &Log) -> bool {
    log.files.last().is_some_and(|file| !file.format().is_mariadb() && file.series() >= [8, 0])
}

impl Scans {
    pub async fn of(
        log: &Log,
        host: &impl Host,
        selection: &Selection,
        request: &ParallelRequest,
    ) -> Result<Self> {
        let given = request.table_rows.as_deref().unwrap_or_default();
        if let Some(stray) =
            given.iter().find(|it| !log.maps.iter().any(|map| it.names(&map.schema, &map.name)))
        {
            let message = format!("the log has no rows of {}, whose size is given", stray.table);
            return Err(Error::bad_request(message, "Check its name, or leave it out."));
        }
        let mut all = Self {
            by_event: scans_by_event(log),
            scan_row_micros: request.scan_row_micros(),
            ..Self::default()
        };
        let numbers = all.find_tables(log, selection, given);
        if all.by_event {
            let several = Selection::of_ids(all.scans.iter().filter(|it| it.2 > 1).map(|it| it.0).collect());
            let mut events = FxHashMap::<u32, u64>::default();
            let mut count = |step| match step {
                Step::Search(table) => *events.entry(table).or_default() += 1,
                Step::End(id) => {
                    let places = all.places(id);
                    for (_, table, scans) in &mut all.scans[places] {
                        *scans = events.remove(&numbers[*table]).unwrap_or_default();
                    }
                    events.clear();
                }
                _ => {}
            };
            task::read(log, host, &several, false, &mut count).await?;
        }
        all.scans.iter().for_each(|&(_, table, scans)| all.tables[table].scans += scans);
        Ok(all)
    }

    /// Counts a scan for each row, and gives the [`table_number`] of each table.
    fn find_tables(&mut self, log: &Log, selection: &Selection, given: &[TableRows]) -> Vec<u32> {
        // For each map: the epoch in which it was last judged, and its place in `tables`.
        let mut verdicts = vec![None; log.maps.len()];
        let (mut places, mut numbers) = (vec![None; log.maps.len()], Vec::new());
        let mut is_unknown = vec![false; log.maps.len()];
        log.visit_table_changes(selection, |id, changes| {
            let (map, rows) = (changes.map as usize, changes.updated + changes.deleted);
            if rows == 0 {
                return;
            }
            let (verdict, epoch): (&mut Option<(usize, Option<usize>)>, _) =
                (&mut verdicts[map], log.catalog.epoch(id));
            verdict.take_if(|(judged, _)| *judged != epoch);
            let judge = || {
                let (name, first_map) = (TableName::of(&log.maps[map]), log.table_of_map[map] as usize);
                let (described, size) = (
                    log.catalog.describe(&log.maps[map], id),
                    given.iter().find(|it| it.names(&name.schema, &name.name)),
                );
                let is_open = described.has_primary_key().is_none();
                is_unknown[first_map] |= is_open && size.is_none();
                let add = || {
                    numbers.push(table_number(&name));
                    let (table, rows) = (name.to_string(), size.map_or(0, |it| it.rows));
                    self.tables.push(ScannedTable { table, scans: 0, rows, is_size_given: size.is_some() });
                    self.tables.len() - 1
                };
                let is_scanned = described.lacks_indexes() || (is_open && size.is_some());
                (epoch, is_scanned.then(|| *places[first_map].get_or_insert_with(add)))
            };
            let place = verdict.get_or_insert_with(judge).1;
            self.scans.extend(place.map(|table| (id, table, rows)));
        });
        self.unknown_tables = is_unknown.into_iter().filter(|&it| it).count();
        if self.tables.iter().any(|table| !table.is_size_given) {
            self.find_least_sizes(log, &places);
        }
        numbers
    }

    fn find_least_sizes(&mut self, log: &Log, places: &[Option<usize>]) {
        // How many more rows each table has than at the start: now, at least, and at most.
        let mut growth = vec![[0_i64; 3]; self.tables.len()];
        log.visit_table_changes(&Selection::of_range(0..log.len()), |_, changes| {
            if let Some(place) = places[log.table_of_map[changes.map as usize] as usize] {
                let [now, least, most] = growth[place];
                let now = now + changes.inserted as i64 - changes.deleted as i64;
                growth[place] = [now, least.min(now), most.max(now)];
            }
        });
        for (table, [_, least, most]) in self.tables.iter_mut().zip(growth).filter(|it| !it.0.is_size_given) {
            table.rows = most.abs_diff(least).max(1);
        }
    }

    fn places(&self, id: usize) -> std::ops::Range<usize> {
        self.scans.partition_point(|it| it.0 < id)..self.scans.partition_point(|it| it.0 <= id)
    }

    /// The tables that a transaction scans, each with how often.
    pub fn of_transaction(&self, id: usize) -> impl Iterator<Item = (usize, u64)> {
        self.scans[self.places(id)].iter().map(|&(_, table, scans)| (table, scans))
    }

    /// The time of one scan of a table with so many rows.
    pub fn scan_micros(&self, rows: u64) -> f64 {
        rows as f64 * SCANNED_SHARE * self.scan_row_micros
    }

    pub fn micros_of(&self, id: usize) -> u64 {
        let micros = |(table, scans): (usize, u64)| scans as f64 * self.scan_micros(self.tables[table].rows);
        self.of_transaction(id).map(micros).sum::<f64>() as u64
    }
}
