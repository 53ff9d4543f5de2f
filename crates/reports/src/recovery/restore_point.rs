//! The state just before a transaction, for point-in-time recovery.

use std::collections::BTreeMap;

use binlogscope_decode::{Gtid, GtidSet};
use binlogscope_log::{Filter, Log, LogFile, Position, Request, Selection, XaState, xa_pairs};
use binlogscope_text::{Error, Result, format_zoned_time, parse_time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::replay::{ReplayUpTo, replay_up_to};
use super::sequences::{is_mariadb, sequence_of};
use binlogscope_log::find;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RestoreRequest {
    /// The first transaction to leave out: a GTID, a position, `file:position`, or the time from which on.
    pub before: String,
}

impl Request for RestoreRequest {}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RestorePoint {
    pub answer: String,
    /// The id of the first transaction that is left out, and its GTID and commit time.
    pub transaction: usize,
    pub gtid: Option<String>,
    pub time: u64,
    pub file: String,
    /// Where it starts.
    pub position: u64,
    /// Where it ends.
    pub resume_position: u64,
    /// The file of that, which in relay logs can be a later one.
    pub resume_file: String,
    /// All that was logged before it: a GTID set, or a MariaDB position.
    pub gtid_set: String,
    /// The XA transactions that are prepared and not settled at that moment.
    pub prepared_xids: Vec<String>,
    /// A shell command that prints the open files up to there as SQL. It steps over damage, and is commented out
    /// if a file or its end is missing.
    pub command: String,
    /// Sentences on why the command would not give the state of that moment.
    pub warnings: Vec<String>,
    /// What it would lack, as far as that is known. For MariaDB, a star stands for the server id.
    pub missing_gtids: String,
    /// Makes a replica stop there. Null without GTIDs.
    pub replica_statement: Option<String>,
}

/// The first transaction that committed at that time or later.
fn find_by_time(log: &Log, text: &str) -> Option<Result<usize>> {
    let time = parse_time(text).ok().filter(|_| text.contains(['-', '/', ' ']))?;
    let first = log.select(&Filter { start_time: Some(time), ..Filter::default() }).ok()?.first_from(0);
    Some(first.ok_or_else(|| {
        Error::not_found(format!("no transaction committed at {} or later", format_zoned_time(time)))
    }))
}

pub fn restore_point(log: &Log, request: &RestoreRequest) -> Result<RestorePoint> {
    let transaction = find(log, &request.before)
        .or_else(|error| find_by_time(log, &request.before).unwrap_or(Err(error)))?;
    let record = log.record(transaction);
    let Position { file, offset } = record.start;
    let gtid_set = state_before(log, transaction, file);
    let earlier_steps = &log.xa_steps[..log.xa_steps.partition_point(|step| step.transaction < transaction)];
    let prepared = xa_pairs(earlier_steps).into_iter().filter(|pair| pair.state == XaState::InDoubt);
    let name = &log.files[file].name;
    let (ReplayUpTo { command, warnings, missing_gtids }, end) =
        (replay_up_to(log, transaction), log.end(transaction));
    let verb = if warnings.is_empty() { "Replay" } else { "These files may not be enough to replay" };
    Ok(RestorePoint {
        answer: format!("{verb} up to position {offset} of {name}."),
        transaction,
        gtid: record.gtid.map(|gtid| gtid.to_string()),
        time: record.time,
        file: name.clone(),
        position: offset,
        resume_position: end.offset,
        resume_file: log.files[end.file].name.clone(),
        prepared_xids: prepared.map(|pair| pair.id.to_string()).collect(),
        command,
        warnings,
        missing_gtids,
        replica_statement: record.gtid.and_then(|gtid| replica_statement(&log.files[file], gtid, &gtid_set)),
        gtid_set,
    })
}

fn state_before(log: &Log, transaction: usize, file: usize) -> String {
    let mut state = log.index.gtid_set(&Selection::of_range(0..transaction));
    log.files[..=file].iter().flat_map(|file| &file.previous_gtids).for_each(|set| state.extend(set));

    let (mut spelled, mut latest) = (GtidSet::default(), BTreeMap::new());
    for (source, run) in state.runs() {
        if is_mariadb(source) {
            let last = latest.entry(sequence_of(source)).or_insert((*run.end(), source));
            *last = (*run.end(), source).max(*last);
        } else {
            spelled.insert(source, run);
        }
    }
    // A MariaDB position has the last GTID of each domain, which need not be the highest.
    if !latest.is_empty() {
        let in_file = (log.ids_in(file).start..transaction).filter_map(|id| log.index.gtid(id));
        for Gtid { source, number } in in_file.filter(|gtid| is_mariadb(gtid.source)) {
            latest.insert(sequence_of(source), (number, source));
        }
    }
    latest.into_values().for_each(|(number, source)| spelled.insert(source, number..=number));
    spelled.to_string()
}

fn replica_statement(file: &LogFile, gtid: Gtid, state: &str) -> Option<String> {
    if is_mariadb(gtid.source) {
        return (!state.is_empty()).then(|| format!("START SLAVE UNTIL master_gtid_pos = '{state}';"));
    }
    // MySQL has had the word REPLICA since 8.0.22, and has not had SLAVE since 8.4.
    let version = file.server_version.as_deref().unwrap_or_default();
    let replica = if version.starts_with("5.") || version.starts_with("8.0.") { "SLAVE" } else { "REPLICA" };
    Some(format!("START {replica} UNTIL SQL_BEFORE_GTIDS = '{gtid}';"))
}
