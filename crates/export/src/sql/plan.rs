//! Chooses the transactions for SQL, and refuses before anything is written.

use std::collections::HashMap;

use binlogscope_log::{Filter, Flag, Host, Log, Pipeline, RowScope, Selection, XaState, xa_pairs};
use binlogscope_rows::{keep_matching, passing_changes};
use binlogscope_text::Result;

use super::refusal::Reason;
use super::task::{SqlTask, table_refusal};
use super::warnings;
use super::warnings::bounds;
use crate::naming::{name_some, name_transaction};
use crate::request::{ExportFormat, ExportRequest};

pub(crate) struct Plan {
    pub(super) selection: Selection,
    pub(super) task: SqlTask,
    pub warnings: Vec<String>,
}

impl Plan {
    pub(crate) async fn new(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<Self> {
        let (filter, undo) = (&request.filter, request.format == ExportFormat::UndoSql);
        let mut warnings = Vec::from_iter(warnings::of_whole_log(log, request)?);
        let mut selection = committed(log, request, &mut warnings)?;
        if let Some(search) = &request.search {
            keep_matching(log, host, &mut selection, filter, search).await?;
        }
        let task = SqlTask::new(log, &selection, request);

        let doubtful = doubtful(log, &selection, filter, undo);
        let mut trial = Pipeline::new(log, host, &doubtful, task.clone());
        while let Some(piece) = trial.next().await? {
            if let Some((id, reason)) = piece.refusal {
                return Err(reason.into_error(log, id as usize, undo));
            }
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
        ..filter.clone()
    })?;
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
                    parts.iter().any(|&id| at_any_time.contains(id))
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
fn doubtful(log: &Log, selection: &Selection, filter: &Filter, undo: bool) -> Selection {
    let scope = RowScope::new(&log.maps, filter);
    // For each table map: the epoch in which it was last judged, and whether SQL for it is refused.
    let mut verdicts = vec![None; log.maps.len()];
    let mut doubtful = selection.clone();
    doubtful.retain(|id| {
        let (flags, epoch) = (log.flags(id), log.catalog.epoch(id));
        let is_refused = |place: usize| {
            let (map, verdict): (_, &mut Option<(usize, bool)>) = (&log.maps[place], &mut verdicts[place]);
            verdict.take_if(|(judged, _)| *judged != epoch);
            verdict
                .get_or_insert_with(|| (epoch, table_refusal(map, &log.catalog.describe(map, id)).is_some()))
                .1
        };
        flags.has(Flag::Ddl)
            || flags.has(Flag::Statements)
            || (undo && flags.has(Flag::MinimalImage))
            || passing_changes(log, &scope, id).map(|changes| changes.map as usize).any(is_refused)
    });
    doubtful
}

/// Undo runs on a table as it is later on. DDL on it between the chosen transactions is refused, even if the
/// filter hides it. After them it gets a warning, since it may have been reversed or not run on the target.
fn check_later_ddl(log: &Log, selection: &Selection, filter: &Filter) -> Result<Option<String>> {
    let Some(last) = selection.last().filter(|_| !log.ddl.is_empty()) else { return Ok(None) };
    let scope = RowScope::new(&log.maps, filter);
    let mut is_new = vec![true; log.maps.len()];
    let mut first_changes = HashMap::new();
    for id in selection.ids() {
        for changes in passing_changes(log, &scope, id)
            .filter(|changes| std::mem::take(&mut is_new[changes.map as usize]))
        {
            let map = &log.maps[changes.map as usize];
            first_changes.entry((map.schema.to_lowercase(), map.name.to_lowercase())).or_insert(id);
        }
    }
    let mut altered = Vec::new();
    for ddl in &log.ddl {
        for table in ddl.tables() {
            let key = (table.schema.to_lowercase(), table.name.to_lowercase());
            let Some(&first) = first_changes.get(&key).filter(|&&first| first < ddl.transaction) else {
                continue;
            };
            let table = format!("{}.{}", table.schema, table.name);
            if ddl.transaction <= last {
                return Err(
                    Reason::UndoAcrossDdl { table, ddl: ddl.transaction }.into_error(log, first, true)
                );
            }
            first_changes.remove(&key);
            altered.push(format!(
                "{table} as it was before the DDL of {}",
                name_transaction(log, ddl.transaction)
            ));
        }
    }
    Ok(name_some(altered).map(|tables| format!("The statements are for {tables}.")))
}
