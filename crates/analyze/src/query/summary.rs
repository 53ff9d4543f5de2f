//! What a log, or a filtered part of it, adds up to.

use binlogscope_decode::{EventType, GtidSet};
use serde::Serialize;

use super::{Filter, Selection, TableSummary};
use crate::error::Result;
use crate::findings::{Finding, findings};
use crate::index::{Column, Trait};
use crate::limits::MAX_GTID_RUNS;
use crate::log::Log;
use crate::pipeline::Wrapper;
use crate::problem::Problem;
use crate::replication::{CommitGroups, commit_groups};

/// Rises only if a field is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

/// The transactions that are compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Compression {
    pub transactions: usize,
    pub bytes: u64,
    pub uncompressed_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FileSummary {
    pub name: String,
    /// Its length, unwrapped.
    pub bytes: u64,
    /// For a relay log, the source's. Null if the file's start is damaged.
    pub server_version: Option<String>,
    /// Of the server that wrote the file.
    pub server_id: Option<u32>,
    pub checksums: bool,
    pub relay: bool,
    /// Whether its server had not closed it: it was still writing, or it crashed.
    pub in_use: bool,
    pub wrapper: Option<Wrapper>,
    pub previous_gtids: String,
    pub transactions: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EventTypeCount {
    pub code: u8,
    pub name: String,
    pub count: u64,
}

/// `files`, `eventTypes`, `problems` and `notices` are of the whole log, whatever the filter.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Summary {
    pub format_version: u32,
    pub files: Vec<FileSummary>,
    pub transactions: usize,
    pub rows: u64,
    pub bytes: u64,
    pub uncompressed_bytes: u64,
    pub events: u64,
    /// The earliest and the latest commit, in microseconds since 1970.
    pub start_time: Option<u64>,
    pub end_time: Option<u64>,
    /// If it has more than 10,000 runs, as under a filter it may, it is cut and ends with `…`.
    pub gtid_set: String,
    pub compression: Compression,
    /// The largest first.
    pub tables: Vec<TableSummary>,
    pub commit_groups: CommitGroups,
    /// The most urgent first.
    pub findings: Vec<Finding>,
    pub event_types: Vec<EventTypeCount>,
    /// Whether the figures leave out something that could not be read.
    pub partial: bool,
    pub problems: Vec<Problem>,
    pub notices: Vec<Problem>,
}

pub(crate) fn event_name(kind: EventType) -> String {
    kind.name().map_or_else(|| format!("Unknown ({})", kind.0), String::from)
}

impl Log {
    pub fn summary(&self, filter: &Filter) -> Result<Summary> {
        let selection = self.select(filter)?;
        let Totals { transactions, rows, bytes, uncompressed_bytes, events, start_time, end_time } =
            self.totals(&selection);
        let counts = (0..=u8::MAX).zip(&self.event_counts).filter(|&(_, &count)| count > 0);
        Ok(Summary {
            format_version: FORMAT_VERSION,
            files: (0..self.files.len()).map(|file| self.file_summary(file)).collect(),
            transactions,
            rows,
            bytes,
            uncompressed_bytes,
            events,
            start_time,
            end_time,
            gtid_set: self.gtid_text(&selection),
            compression: self.compression(&selection),
            tables: self.tables(filter)?,
            event_types: counts
                .map(|(code, &count)| EventTypeCount { code, name: event_name(EventType(code)), count })
                .collect(),
            commit_groups: commit_groups(self, &selection),
            findings: findings(self, &selection),
            partial: !self.problems.is_empty(),
            problems: self.problems.clone(),
            notices: self.notices.clone(),
        })
    }

    fn file_summary(&self, at: usize) -> FileSummary {
        let file = &self.files[at];
        FileSummary {
            name: file.name.clone(),
            bytes: file.bytes,
            server_version: file.server_version.clone(),
            server_id: file.server_id,
            checksums: file.format().has_checksums(),
            relay: file.relay,
            in_use: file.in_use,
            wrapper: file.wrapper,
            previous_gtids: file.previous_gtids.as_ref().map(GtidSet::to_string).unwrap_or_default(),
            transactions: self.ids_in(at).len(),
        }
    }

    pub fn totals(&self, selection: &Selection) -> Totals {
        let index = &self.index;
        let sum = |column: &Column| column.spread(selection).sum;
        let times = (!selection.is_empty()).then(|| index.time.spread(selection));
        Totals {
            transactions: selection.len(),
            rows: sum(&index.rows),
            bytes: sum(&index.bytes),
            uncompressed_bytes: sum(&index.uncompressed_bytes),
            events: sum(&index.events),
            start_time: times.map(|times| times.least),
            end_time: times.map(|times| times.most),
        }
    }

    fn compression(&self, selection: &Selection) -> Compression {
        let mut sum = Compression::default();
        for id in self.index.with_trait(selection, Trait::Compressed) {
            sum.transactions += 1;
            sum.bytes += self.index.bytes.get(id);
            sum.uncompressed_bytes += self.index.uncompressed_bytes.get(id);
        }
        sum
    }

    fn gtid_text(&self, selection: &Selection) -> String {
        let (mut set, mut ids) = (GtidSet::default(), selection.ids().peekable());
        while ids.peek().is_some() {
            if set.runs().nth(MAX_GTID_RUNS).is_some() {
                return format!("{set}…");
            }
            self.add_gtids(&mut set, ids.by_ref().take(4 * MAX_GTID_RUNS));
        }
        set.to_string()
    }

    pub fn gtid_set(&self, selection: &Selection) -> GtidSet {
        let mut set = GtidSet::default();
        self.add_gtids(&mut set, selection.ids());
        set
    }

    fn add_gtids(&self, set: &mut GtidSet, ids: impl Iterator<Item = usize>) {
        let index = &self.index;
        // Each source's latest run is kept out of the set, which is slow to grow one GTID at a time.
        let mut runs: Vec<Option<(u64, u64)>> = vec![None; index.gtid_sources.values.len()];
        let mut flush = |source: usize, run: Option<(u64, u64)>| {
            if let Some((first, last)) = run {
                set.insert(index.gtid_sources.values[source], first..=last);
            }
        };
        let (mut sources, mut numbers) = (index.gtid_source.scan(), index.gtid_number.scan());
        for id in ids {
            let Some(source) = sources.get_optional(id) else { continue };
            let number = numbers.get(id);
            match &mut runs[source as usize] {
                Some((_, last)) if last.checked_add(1) == Some(number) => *last = number,
                run => flush(source as usize, run.replace((number, number))),
            }
        }
        runs.into_iter().enumerate().for_each(|(source, run)| flush(source, run));
    }
}
