//! The transactions that took effect.

use std::collections::{HashMap, HashSet};

use binlogscope_log::{Filter, Flag, Host, Log, Selection, XaState, xa_pairs};
use binlogscope_rows::keep_matching;
use binlogscope_text::Result;

use super::refusal::Reason;
use crate::naming::{name_some, name_transaction};
use crate::request::{ExportFormat, ExportRequest};

/// All but the XA transactions that are not known to have committed.
pub(crate) fn all_committed(log: &Log) -> Selection {
    let open = xa_pairs(&log.xa_steps).into_iter().filter(|pair| pair.state != XaState::Committed);
    let open: HashSet<usize> = open.filter_map(|pair| pair.prepare).collect();
    let mut selection = Selection::of_range(0..log.len());
    if !open.is_empty() {
        selection.retain(|id| !open.contains(&id));
    }
    selection
}

/// The filter's transactions, with each XA transaction's changes counted as made when it committed. They are
/// written where it was prepared, which is the same since it held their locks in between.
pub(crate) async fn committed(
    log: &Log,
    host: &impl Host,
    request: &ExportRequest,
    warnings: &mut Vec<String>,
) -> Result<Selection> {
    let filter = &request.filter;
    let chosen = log.select(filter)?;
    let pairs = xa_pairs(&log.xa_steps);
    if pairs.is_empty() {
        return Ok(chosen.as_ref().clone());
    }
    let in_bounds = log.select(&filter.bounds_alone())?;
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
            (None, Some(end)) if committed && chosen.contains(end) && !request.has_query() => {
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
                    unfinished.push(prepare);
                }
            }
        }
    }
    let unfinished = with_sought_rows(log, host, request, Selection::of_ids(unfinished)).await?;
    if let Some(names) = name_some(unfinished.ids().map(|id| name_transaction(log, id))) {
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

/// Those with a row that the request's search may find.
async fn with_sought_rows(
    log: &Log,
    host: &impl Host,
    request: &ExportRequest,
    mut ids: Selection,
) -> Result<Selection> {
    let Some(query) = request.query().filter(|_| !ids.is_empty()) else { return Ok(ids) };
    match keep_matching(log, host, &mut ids, &request.filter, &query).await {
        // The search fits none of their tables.
        Err(error) if error.code == "searchRefused" && error.action.is_none() => {
            Ok(Selection::of_range(0..0))
        }
        Err(error) if !error.code.ends_with("Refused") => Err(error),
        _ => Ok(ids),
    }
}
