//! Chooses the transactions for SQL, and refuses before anything is written.

use std::collections::{HashMap, HashSet};

use binlogscope_log::{Filter, Flag, Host, Log, Pipeline, RowScope, Selection, XaState, xa_pairs};
use binlogscope_rows::{keep_matching, passing_changes, visit_tables};
use binlogscope_schema::TableName;
use binlogscope_text::Result;

use super::column::is_doubtful;
use super::refusal::Reason;
use super::task::{SqlTask, table_refusal};
use super::warnings;
use super::warnings::bounds;
use super::widening::{widened, with_their_databases};
use crate::naming::{name_some, name_transaction};
use crate::request::{ExportFormat, ExportRequest};

pub(crate) struct Plan {
    pub(super) selection: Selection,
    pub(super) task: SqlTask,
    pub warnings: Vec<String>,
}

impl Plan {
    pub(crate) async fn new(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<Self> {
        let undo = request.format == ExportFormat::UndoSql;
        let (filter, added) = match (undo, &request.search) {
            (false, None) if !request.filter.keeps_transactions_whole() => widened(log, &request.filter)?,
            _ => (request.filter.clone(), None),
        };
        let request = &ExportRequest { filter, ..request.clone() };
        let filter = &request.filter;
        let mut warnings = Vec::from_iter(warnings::of_whole_log(log, request)?.into_iter().chain(added));
        let mut selection = committed(log, request, &mut warnings)?;
        if !undo && filter.names_tables() {
            selection = with_their_databases(log, filter, &selection)?;
        }
        if let Some(search) = &request.search {
            keep_matching(log, host, &mut selection, filter, search).await?;
        }
        let task = SqlTask::new(log, &selection, request);

        let doubtful = doubtful(log, &selection, filter, &task);
        let mut trial = Pipeline::new(log, host, &doubtful, task.clone());
        let mut unread = Vec::new();
        while let Some(piece) = trial.next().await? {
            unread.extend(piece.unread_settings);
            if let Some((id, reason)) = piece.refusal {
                return Err(reason.into_error(log, id as usize, undo));
            }
        }
        unread.dedup();
        if let Some(names) = name_some(unread.into_iter().map(|id| name_transaction(log, id as usize))) {
            warnings.push(format!(
                "Statements have a session setting that is not known here. It and those after it are not restored: {names}."
            ));
        }
        if undo {
            warnings.extend(check_later_ddl(log, &selection, filter)?);
        }
        warnings.extend(warnings::collect(log, &selection, request)?);
        Ok(Self { selection, task, warnings })
    }
}

/// The filter's transactions, with each XA transaction's changes counted as made when it committed. They are
/// written where it was prepared, which is the same since it held their locks in between.
fn committed(log: &Log, request: &ExportRequest, warnings: &mut Vec<String>) -> Result<Selection> {
    let filter = &request.filter;
    let chosen = log.select(filter)?;
    let pairs = xa_pairs(&log.xa_steps);
    if pairs.is_empty() {
        return Ok(chosen.as_ref().clone());
    }
    let in_bounds = log.select(&bounds(filter))?;
    let at_any_time = log.select(&Filter {
        start_time: None,
        stop_time: None,
        start_position: None,
        stop_position: None,
        size: None,
        ..filter.clone()
    })?;
    // The changes are in the prepare, so it has the size of the whole.
    let of_size = log.select(&Filter { size: filter.size, ..Filter::default() })?;
    let not_excluded =
        log.select(&Filter { exclude_gtids: filter.exclude_gtids.clone(), ..Filter::default() })?;

    let (mut prepares, mut unfinished) = (HashMap::new(), Vec::new());
    for pair in pairs {
        let committed = pair.state == XaState::Committed;
        match (pair.prepare, pair.outcome) {
            (None, Some(end)) if committed && chosen.contains(end) && request.search.is_none() => {
                return Err(Reason::PreparedEarlier.into_error(
                    log,
                    end,
                    request.format == ExportFormat::UndoSql,
                ));
            }
            (None, _) => {}
            (Some(prepare), end) => {
                let commit = end.filter(|&end| committed && in_bounds.contains(end));
                let parts = commit.map(|commit| [prepare, commit]);
                let is_wanted = parts.is_some_and(|parts| {
                    of_size.contains(prepare)
                        && parts.iter().any(|&id| at_any_time.contains(id))
                        && parts.iter().all(|&id| not_excluded.contains(id))
                });
                prepares.insert(prepare, is_wanted);
                if chosen.contains(prepare) && commit.is_none() && (committed || end.is_none()) {
                    unfinished.push(name_transaction(log, prepare));
                }
            }
        }
    }
    if let Some(names) = name_some(unfinished) {
        warnings.push(format!(
            "XA transactions that are prepared but do not commit in the chosen range are left out: {names}."
        ));
    }
    let mut selection = Selection::of_range(0..log.len());
    selection.retain(|id| {
        if log.flags(id).has(Flag::XaPrepare) {
            prepares.get(&id) == Some(&true)
        } else {
            chosen.contains(id)
        }
    });
    Ok(selection)
}

/// The transactions that the index cannot clear. A trial run over them finds any refusal.
fn doubtful(log: &Log, selection: &Selection, filter: &Filter, task: &SqlTask) -> Selection {
    let scope = RowScope::new(&log.maps, filter);
    // For each table map: the epoch in which it was last judged, and whether SQL for it may be refused.
    let mut verdicts = vec![None; log.maps.len()];
    let mut doubtful = selection.clone();
    doubtful.retain(|id| {
        let (flags, epoch) = (log.flags(id), log.catalog.epoch(id));
        let is_refused = |place: usize| {
            let (map, verdict): (_, &mut Option<(usize, bool)>) = (&log.maps[place], &mut verdicts[place]);
            verdict.take_if(|(judged, _)| *judged != epoch);
            let judge = || {
                let table = log.catalog.describe(map, id);
                let has_doubts = table.columns.iter().any(|column| is_doubtful(map, column));
                (
                    epoch,
                    has_doubts
                        || table_refusal(map, &table).is_some()
                        || task.midway.contains(&TableName::of(map)),
                )
            };
            verdict.get_or_insert_with(judge).1
        };
        flags.has(Flag::Ddl)
            || flags.has(Flag::Statements)
            || (task.undo && flags.has(Flag::MinimalImage))
            || passing_changes(log, &scope, id).map(|changes| changes.map as usize).any(is_refused)
    });
    doubtful
}

/// Undo runs on a table as it is later on. DDL after which its statements would fail or mean something else is
/// refused, even if the filter hides it. Other DDL gets a warning.
fn check_later_ddl(log: &Log, selection: &Selection, filter: &Filter) -> Result<Option<String>> {
    let (mut seen, mut altered, mut refusal) = (HashSet::new(), Vec::new(), None);
    visit_tables(log, selection, filter, |map, described, id| {
        let is_first =
            refusal.is_none() && !described.is_sequence() && seen.insert(map.description().to_vec());
        let Some(later) = is_first.then(|| log.history.later_ddl(map, &described, id)).flatten() else {
            return;
        };
        let (table, ddl) = (TableName::of(map).to_string(), later.transaction);
        if later.is_harmless {
            altered.push(format!("{table} as it was before the DDL of {}", name_transaction(log, ddl)));
        } else {
            refusal = Some(Reason::UndoAcrossDdl { table, ddl }.into_error(log, id, true));
        }
    });
    refusal
        .map_or_else(|| Ok(name_some(altered).map(|tables| format!("The statements are for {tables}."))), Err)
}
