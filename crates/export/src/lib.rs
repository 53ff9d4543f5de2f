//! The rows of a log as JSON Lines, CSV, SQL that replays, undoes or repairs them, and binlog slices.
//!
//! Each runs a second pass over the chosen transactions. Workers format rows into pieces, and the merging loop
//! hands the pieces to the host in log order, so memory does not grow with the output.

mod csv_cell;
mod json_string;
mod later_changes;
mod lists;
mod mysqlbinlog;
mod naming;
mod repair;
mod request;
mod rows;
mod slice;
mod sql;

use binlogscope_log::{Host, Log};
use binlogscope_text::Result;
use serde::Serialize;
use ts_rs::TS;

pub use mysqlbinlog::mysqlbinlog_command;
pub use repair::*;
pub use request::{ExportFormat, ExportRequest};
pub use rows::{RowLines, RowsTask};
pub use sql::SqlTask;

/// What the user should know before relying on an export.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct ExportReport {
    /// Sentences. They hold names from the log.
    pub warnings: Vec<String>,
}

/// Writes to the host. Where SQL would be wrong, it fails with the code `sqlRefused` before writing anything.
pub async fn export(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<ExportReport> {
    use ExportFormat as F;
    let filter = &request.filter;
    let warnings = match request.format {
        F::RowsJson | F::RowsCsv | F::RowsText => rows::write(log, host, request).await?,
        F::ReplaySql | F::UndoSql => sql::write(log, host, request).await?,
        F::Binlog => slice::write(log, host, filter).await?,
        F::TransactionsJson | F::TransactionsCsv | F::TablesJson | F::TablesCsv => {
            lists::write(log, host, request).await?;
            Vec::new()
        }
    };
    Ok(ExportReport { warnings })
}

/// Refuses and warns as [`export`] would, but writes nothing. It lets a page ask before it opens a download.
pub async fn check_export(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<ExportReport> {
    use ExportFormat as F;
    let selection = log.select(&request.filter)?;
    let warnings = match request.format {
        F::RowsJson | F::RowsCsv | F::RowsText => rows::prepare(log, request, &selection)?.1,
        F::ReplaySql | F::UndoSql => sql::Plan::new(log, host, request).await?.warnings,
        F::Binlog => {
            slice::warnings(log, host, &request.filter, &slice::chosen(log, &request.filter)?).await?
        }
        F::TransactionsJson | F::TransactionsCsv | F::TablesJson | F::TablesCsv => Vec::new(),
    };
    Ok(ExportReport { warnings })
}
