//! What a log, or a filtered part of it, adds up to.

use binlogscope_decode::{EventType, GtidSet};
use binlogscope_index::{CommitGroups, commit_groups};
use binlogscope_log::limits::MAX_GTID_RUNS;
use binlogscope_log::{
    Filter, Flag, Log, Problem, Selection, TableSummary, Totals, Wrapper, table_summaries,
};
use binlogscope_text::Result;
use serde::Serialize;
use ts_rs::TS;

use crate::fields::event_name;
use crate::findings::{Finding, findings};

/// Rises only if a field is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The transactions that are compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Compression {
    pub transactions: usize,
    pub bytes: u64,
    pub uncompressed_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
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
    pub encrypted: bool,
    /// The name of the archive that it is in.
    pub archive: Option<String>,
    pub previous_gtids: String,
    pub transactions: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct EventTypeCount {
    pub code: u8,
    pub name: String,
    pub count: u64,
}

/// `files`, `eventTypes`, `problems` and `notices` are of the whole log, whatever the filter.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub format_version: u32,
    pub files: Vec<FileSummary>,
    #[serde(flatten)]
    pub totals: Totals,
    /// The sum of `tables`. It is below `rows` if the filter lets only some rows of a transaction pass.
    pub matching_rows: u64,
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

pub fn summary(log: &Log, filter: &Filter) -> Result<Summary> {
    let selection = log.select(filter)?;
    let tables = table_summaries(log, filter)?;
    let counts = (0..=u8::MAX).zip(&log.event_counts).filter(|&(_, &count)| count > 0);
    Ok(Summary {
        format_version: FORMAT_VERSION,
        files: (0..log.files.len()).map(|file| file_summary(log, file)).collect(),
        totals: log.index.totals(&selection),
        gtid_set: gtid_text(log, &selection),
        compression: compression(log, &selection),
        matching_rows: tables.iter().map(|table| table.inserted + table.updated + table.deleted).sum(),
        tables,
        event_types: counts
            .map(|(code, &count)| EventTypeCount { code, name: event_name(EventType(code)), count })
            .collect(),
        commit_groups: commit_groups(&log.index, &selection),
        findings: findings(log, &selection),
        partial: !log.problems.is_empty(),
        problems: log.problems.clone(),
        notices: log.notices.clone(),
    })
}

fn file_summary(log: &Log, at: usize) -> FileSummary {
    let file = &log.files[at];
    FileSummary {
        name: file.name.clone(),
        bytes: file.bytes,
        server_version: file.server_version.clone(),
        server_id: file.server_id,
        checksums: file.format().has_checksums(),
        relay: file.relay,
        in_use: file.in_use,
        wrapper: file.stack.wrapper(),
        encrypted: file.stack.is_encrypted(),
        archive: file.member.as_ref().map(|member| member.archive.clone()),
        previous_gtids: file.previous_gtids.as_ref().map(GtidSet::to_string).unwrap_or_default(),
        transactions: log.ids_in(at).len(),
    }
}

fn compression(log: &Log, selection: &Selection) -> Compression {
    let mut sum = Compression::default();
    for id in log.index.with_flag(selection, Flag::Compressed) {
        sum.transactions += 1;
        sum.bytes += log.index.bytes.get(id);
        sum.uncompressed_bytes += log.index.uncompressed_bytes.get(id);
    }
    sum
}

fn gtid_text(log: &Log, selection: &Selection) -> String {
    let (set, is_cut) = log.index.first_gtids(selection, MAX_GTID_RUNS);
    if is_cut { format!("{set}…") } else { set.to_string() }
}
