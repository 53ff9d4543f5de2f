//! Chooses the transactions for SQL, and refuses before anything is written.

use binlogscope_log::{Filter, Flag, Host, Log, Pipeline, RowScope, Selection};
use binlogscope_rows::follow::Chosen;
use binlogscope_rows::{keep_matching, passing_changes, visit_tables};
use binlogscope_schema::{LastNames, LaterDdl, TableName};
use binlogscope_text::Result;

use super::column::is_doubtful;
use super::committed::{all_committed, committed};
use super::refusal::Reason;
use super::task::{SqlTask, table_refusal};
use super::warnings;
use super::widening::{widened, with_their_databases};
use crate::later_changes;
use crate::naming::{Distinct, name_some, name_transaction};
use crate::request::{ExportFormat, ExportRequest};

pub(crate) struct Plan {
    pub(super) selection: Selection,
    pub(super) task: SqlTask,
    request: ExportRequest,
    pub warnings: Vec<String>,
}

impl Plan {
    pub(crate) async fn new(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<Self> {
        let undo = request.format == ExportFormat::UndoSql;
        let (filter, added) = match (undo, request.has_query()) {
            (false, false) if !request.filter.keeps_transactions_whole() => widened(log, &request.filter)?,
            _ => (request.filter.clone(), None),
        };
        let request = &ExportRequest { filter, ..request.clone() };
        let filter = &request.filter;
        let mut warnings = Vec::from_iter(warnings::of_whole_log(log, request)?.into_iter().chain(added));
        let mut selection = committed(log, host, request, &mut warnings).await?;
        if !undo && filter.names_tables() {
            selection = with_their_databases(log, filter, &selection)?;
        }
        let query = request.query();
        if let Some(query) = &query {
            warnings.extend(keep_matching(log, host, &mut selection, filter, query).await?);
        }
        let mut task = SqlTask::new(log, &selection, request);

        let doubtful = doubtful(log, &selection, filter, &task);
        let mut trial = Pipeline::new(log, host, &doubtful, task.clone());
        let mut unread = Vec::new();
        while let Some(piece) = trial.next().await? {
            unread.extend(piece.unread_settings);
            if let Some((id, reason)) = piece.refusal {
                return Err(reason.into_error(log, id as usize, undo));
            }
        }
        drop(trial);
        unread.dedup();
        if let Some(names) = name_some(unread.into_iter().map(|id| name_transaction(log, id as usize))) {
            warnings.push(format!(
                "Statements have a session setting that is not known here. It and those after it are not restored: {names}."
            ));
        }
        if undo {
            let scope = RowScope::new(&log.maps, filter);
            if selection.ids().all(|id| passing_changes(log, &scope, id).next().is_none()) {
                warnings.insert(0, "There is nothing to undo: no committed row change is chosen.".into());
            }
            let altered = follow_later_ddl(log, &selection, filter, &mut task)?;
            let chosen = Chosen {
                transactions: &selection,
                filter,
                query: query.as_ref(),
                among: &all_committed(log),
            };
            warnings.extend(later_changes::of_undo(log, host, &chosen).await?);
            warnings.extend(altered);
        }
        warnings.extend(warnings::collect(log, &selection, request)?);
        Ok(Self { selection, task, warnings, request: request.clone() })
    }

    /// How many row changes the script has. It reads only the transactions of which some rows may be left out.
    pub(crate) async fn row_changes(&self, log: &Log, host: &impl Host) -> Result<u64> {
        let (filter, mut picks_rows) = (&self.request.filter, self.request.has_query());
        visit_tables(log, &self.selection, filter, |_, table, _| picks_rows |= table.is_sequence());
        let (scope, mut unsure, mut count) = (RowScope::new(&log.maps, filter), self.selection.clone(), 0);
        unsure.retain(|id| {
            let flags = log.flags(id);
            let is_unsure = picks_rows || flags.has(Flag::RolledBack) || flags.has(Flag::PartlyRolledBack);
            if !is_unsure {
                count += passing_changes(log, &scope, id).map(|changes| changes.rows()).sum::<u64>();
            }
            is_unsure
        });
        let mut pieces = Pipeline::new(log, host, &unsure, self.task.clone());
        while let Some(piece) = pieces.next().await? {
            count += piece.row_changes;
        }
        Ok(count)
    }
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

/// Undo runs on a table as it is later on, so it takes the later names. DDL after which its statements would fail or
/// mean something else is refused, even if the filter hides it. Other DDL gets a warning.
fn follow_later_ddl(
    log: &Log,
    selection: &Selection,
    filter: &Filter,
    task: &mut SqlTask,
) -> Result<Option<String>> {
    let (mut altered, mut refusal) = (Distinct::default(), None);
    visit_tables(log, selection, filter, |map, described, id| {
        if refusal.is_some() || described.is_sequence() {
            return;
        }
        let table = TableName::of(map).to_string();
        match log.history.later_ddl(map, &described, id) {
            Some(LaterDdl::Harmless(ddl, names)) => {
                altered.add(format!("{table}, first in {}", name_transaction(log, ddl)));
                if names != LastNames::of(map, &described) {
                    task.renamed.insert((log.catalog.epoch(id), map.description().to_vec()), names);
                }
            }
            Some(LaterDdl::Harmful(ddl)) => {
                refusal = Some(Reason::UndoAcrossDdl { table, ddl }.into_error(log, id, true))
            }
            None => {}
        }
    });
    let warning = |tables| {
        format!(
            "Later DDL changed {tables}. The statements use the names at the end of the log, and set no column that was added."
        )
    };
    refusal.map_or_else(|| Ok(name_some(altered.texts).map(warning)), Err)
}
