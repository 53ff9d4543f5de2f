//! The rows of a log as JSON Lines, CSV, typed columns, SQL that replays, undoes or repairs them, and binlog slices.
//!
//! Each runs a second pass over the chosen transactions. Workers format rows into pieces, and the merging loop
//! hands the pieces to the host in log order, so memory does not grow with the output.

mod counts;
mod later_changes;
mod lists;
mod mysqlbinlog;
mod naming;
mod parquet;
mod repair;
mod request;
mod rows;
mod slice;
mod sql;
mod stopped;

use binlogscope_log::{Host, Log};
use binlogscope_rows::count_groups;
use binlogscope_text::Result;

pub use mysqlbinlog::mysqlbinlog_command;
pub use parquet::{ParquetRequest, write_batches};
pub use repair::*;
pub use request::{ExportFormat, ExportReport, ExportRequest};
pub use slice::write_plain_copy;
pub use sql::SqlTask;
pub use stopped::{ExplainRequest, Explanation, explain_error};

/// Writes to the host. Where SQL would be wrong, it fails with the code `sqlRefused` before writing anything.
pub async fn export(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<ExportReport> {
    use ExportFormat as F;
    let filter = &request.filter;
    if let Some(counting) = request.counting() {
        return Ok(ExportReport::of(log, counts::write(log, host, &counting, request.format).await?));
    }
    let warnings = match request.format {
        F::RowsJson | F::RowsCsv | F::RowsText => rows::write(log, host, request).await?,
        F::ReplaySql | F::UndoSql => sql::write(log, host, request).await?,
        F::Binlog => slice::write(log, host, filter).await?,
        F::TransactionsJson | F::TransactionsCsv | F::TablesJson | F::TablesCsv => {
            lists::write(log, host, request).await?;
            Vec::new()
        }
    };
    Ok(ExportReport::of(log, warnings))
}

/// Refuses and warns as [`export`] would, but writes nothing. It lets a page ask before it opens a download.
pub async fn check_export(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<ExportReport> {
    use ExportFormat as F;
    let selection = log.select(&request.filter)?;
    if let Some(counting) = request.counting() {
        return Ok(ExportReport::of(log, count_groups(log, host, &counting, true).await?.notices));
    }
    let warnings = match request.format {
        F::RowsJson | F::RowsCsv | F::RowsText => rows::prepare(log, request, &selection)?.1,
        F::ReplaySql | F::UndoSql => {
            let plan = sql::Plan::new(log, host, request).await?;
            let rows = Some(plan.row_changes(log, host).await?);
            return Ok(ExportReport { rows, ..ExportReport::of(log, plan.warnings) });
        }
        F::Binlog => {
            slice::warnings(log, host, &request.filter, &slice::chosen(log, &request.filter)?).await?
        }
        F::TransactionsJson | F::TransactionsCsv | F::TablesJson | F::TablesCsv => Vec::new(),
    };
    Ok(ExportReport::of(log, warnings))
}
