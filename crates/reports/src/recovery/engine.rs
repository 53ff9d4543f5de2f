//! Holds a storage engine's executed GTIDs against the log.

use binlogscope_decode::{Gtid, GtidSet};
use binlogscope_log::{Filter, Log, Request, Selection};
use binlogscope_text::{Error, Result, counted};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::numbering::Numbering;
use super::sequences::{by_sequence, history_of, is_mariadb, logged_before, sequence_of, spell_numbers};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct EngineRequest {
    /// MySQL's `gtid_executed`, or a MariaDB position.
    pub executed: String,
}

impl Request for EngineRequest {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum EngineState {
    Level,
    Behind,
    Ahead,
    /// Each has transactions that the other lacks.
    Diverged,
    /// The log has no GTIDs of the engine's kind.
    Unknown,
}

/// The transactions of the log that the engine lacks.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    pub transactions: usize,
    pub rows: u64,
    pub bytes: u64,
    /// As a filter's `includeGtids`, this selects exactly them.
    pub gtids: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EngineComparison {
    pub answer: String,
    pub state: EngineState,
    pub replay: Replay,
    /// GTIDs that the engine lacks and the log only mentions. For MariaDB, a star stands for the server id.
    pub not_in_these_files: String,
    /// GTIDs that the engine lacks and that fall in a damaged stretch of the log, spelled in the same way.
    pub unreadable: String,
    pub only_in_engine: String,
}

impl EngineComparison {
    /// The filter for a slice of what to replay, and a warning if that alone does not make the engine level.
    pub fn replay_filter(self) -> Result<(Filter, Option<String>)> {
        if self.replay.transactions == 0 {
            return Err(Error::new(
                "nothingToReplay",
                "these files have no transaction to replay",
                self.answer,
            ));
        }
        let is_enough = self.state == EngineState::Behind
            && self.not_in_these_files.is_empty()
            && self.unreadable.is_empty();
        let warning = format!("This slice alone does not make the engine level. {}", self.answer);
        Ok((
            Filter { include_gtids: Some(self.replay.gtids), ..Filter::default() },
            (!is_enough).then_some(warning),
        ))
    }
}

pub fn compare_engine(log: &Log, request: &EngineRequest) -> Result<EngineComparison> {
    let executed: GtidSet = request.executed.parse().map_err(|error: binlogscope_decode::Error| {
        Error::bad_request(
            error.cause(),
            "Give @@gtid_executed from MySQL, or @@gtid_current_pos from MariaDB.",
        )
    })?;
    let mut lacking = Selection::of_range(0..log.len());
    let logged = log.index.gtid_set(&lacking);
    let mut known = logged_before(&log.files);
    known.extend(&by_sequence(&logged));
    if let Some(reason) = why_incomparable(&executed, &known) {
        return Ok(EngineComparison {
            answer: format!("The engine cannot be compared: {reason}."),
            state: EngineState::Unknown,
            replay: Replay::default(),
            not_in_these_files: String::new(),
            unreadable: String::new(),
            only_in_engine: String::new(),
        });
    }

    let applied = history_of(&executed);
    let is_applied = |Gtid { source, number }| applied.contains(Gtid { source: sequence_of(source), number });
    lacking.retain(|id| log.index.gtid(id).is_some_and(|gtid| !is_applied(gtid)));
    let totals = log.index.totals(&lacking);
    let gtids = log.index.gtid_set(&lacking).to_string();
    let replay = Replay { transactions: totals.transactions, rows: totals.rows, bytes: totals.bytes, gtids };
    let damaged = Numbering::of(log).unreadable_up_to(log.len());
    let elsewhere = known.difference(&by_sequence(&logged)).difference(&damaged).difference(&applied);
    let unreadable = damaged.difference(&applied);
    known.extend(&damaged);
    let mut extra = applied.difference(&with_earlier_numbers(&known));
    extra.extend(&rival_gtids(&executed, &logged));

    let lacks = [
        (elsewhere.count(), "from files that are not open"),
        (unreadable.count(), "that cannot be read here"),
        (replay.transactions as u64, "of this log"),
    ];
    let lacks = lacks.into_iter().filter(|&(count, _)| count > 0);
    let lacks: Vec<_> =
        lacks.map(|(count, place)| format!("{} {place}", counted(count, "transaction"))).collect();
    let state = match (!lacks.is_empty(), !extra.is_empty()) {
        (false, false) => EngineState::Level,
        (true, false) => EngineState::Behind,
        (false, true) => EngineState::Ahead,
        (true, true) => EngineState::Diverged,
    };
    let anonymous = (0..log.len()).filter(|&id| log.index.gtid(id).is_none()).count() as u64;
    let caveat = match anonymous {
        0 => String::new(),
        count => format!(" (leaving out {} without a GTID)", counted(count, "transaction")),
    };
    // An unset shell variable gives a blank set.
    let blank = if executed.is_empty() { " The set of executed GTIDs that was given is empty." } else { "" };
    Ok(EngineComparison {
        answer: format!("{}{caveat}.{blank}", verdict(state, &lacks.join(", and "), extra.count())),
        state,
        replay,
        not_in_these_files: spell_numbers(&elsewhere),
        unreadable: spell_numbers(&unreadable),
        only_in_engine: spell_numbers(&extra),
    })
}

fn why_incomparable(executed: &GtidSet, known: &GtidSet) -> Option<&'static str> {
    let has = |set: &GtidSet, mariadb| set.runs().any(|(source, _)| is_mariadb(source) == mariadb);
    if known.is_empty() {
        Some("this log has no GTIDs")
    } else if has(executed, true) && !has(known, true) {
        Some("its GTIDs are MariaDB's and the log's are MySQL's")
    } else if has(executed, false) && !has(known, false) {
        Some("its GTIDs are MySQL's and the log's are MariaDB's")
    } else {
        None
    }
}

/// A server that was restored from a backup has executed GTIDs from before its first binlog.
fn with_earlier_numbers(known: &GtidSet) -> GtidSet {
    let (mut widened, mut previous) = (known.clone(), None);
    for (source, run) in known.runs() {
        if previous.replace(source) != Some(source) {
            widened.insert(source, 1..=*run.start());
        }
    }
    widened
}

/// The MariaDB positions whose number the log gives to another server's transaction.
fn rival_gtids(executed: &GtidSet, logged: &GtidSet) -> GtidSet {
    let (mut rivals, numbers) = (GtidSet::default(), by_sequence(logged));
    for (source, run) in executed.runs().filter(|&(source, _)| is_mariadb(source)) {
        let number = *run.end();
        if numbers.contains(Gtid { source: sequence_of(source), number })
            && !logged.contains(Gtid { source, number })
        {
            rivals.insert(source, number..=number);
        }
    }
    rivals
}

fn verdict(state: EngineState, lacks: &str, extra: u64) -> String {
    let extra = counted(extra, "transaction");
    match state {
        EngineState::Behind => format!("The engine is behind: replay {lacks}"),
        EngineState::Ahead => {
            format!("The engine is ahead by {extra}: open any later files, or else the log has lost its end")
        }
        EngineState::Diverged => {
            format!("The engine has diverged: it lacks {lacks}, but has {extra} that the log does not know")
        }
        EngineState::Level | EngineState::Unknown => {
            "The engine is level with the log: nothing is to replay".into()
        }
    }
}
