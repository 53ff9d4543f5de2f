//! Which transactions are the mistake, and which count at all.

use binlogscope_log::{Flag, Host, Log, Selection};
use binlogscope_rows::keep_matching;
use binlogscope_text::{Error, Result};

use super::request::RepairRequest;
use crate::request::{ExportFormat, ExportRequest};
use crate::sql::{Reason, committed};

/// Refuses a mistake that is not all row changes.
pub(super) async fn mistake(
    log: &Log,
    host: &impl Host,
    request: &RepairRequest,
    warnings: &mut Vec<String>,
) -> Result<Selection> {
    let RepairRequest { filter, search, keys, condition, .. } = request.clone();
    let undo = ExportRequest {
        format: ExportFormat::UndoSql,
        filter,
        search,
        keys,
        condition,
        ..ExportRequest::default()
    };
    let filter = &request.filter;
    let mut selection = committed(log, host, &undo, warnings).await?;
    if let Some(query) = request.query() {
        warnings.extend(keep_matching(log, host, &mut selection, filter, &query).await?);
    } else {
        let ddl = log.ddl_of(filter).map(|ddl| ddl.transaction).find(|&id| selection.contains(id));
        let statement =
            log.index.with_flag(&selection, Flag::Statements).find(|_| filter.admits_statements());
        if let Some((id, reason)) =
            ddl.zip(Some(Reason::UndoOfDdl)).or(statement.zip(Some(Reason::UndoOfStatement)))
        {
            return Err(reason.into_error(log, id, true));
        }
    }
    Ok(selection)
}

pub(super) fn no_match() -> Error {
    Error::new(
        "notFound",
        "the filter matches no committed row change, so there is no mistake to repair",
        "Compare it with the log's transactions. Mind the time zone.",
    )
}
