//! The rows of a log: as a grid, a search, JSON Lines, CSV, SQL that replays or undoes them, and binlog slices.
//!
//! Each runs a second pass over the chosen transactions. Workers format rows into pieces, and the merging loop
//! hands the pieces to the host in log order, so memory does not grow with the output.

mod cell;
mod chosen;
mod csv_cell;
mod grid;
mod json_string;
mod lists;
mod matching;
mod mysqlbinlog;
mod naming;
mod outcome;
mod rows;
mod search;
mod slice;
mod sql;

use binlogscope_analyze::{Filter, Host, Log, Result};
use serde::{Deserialize, Serialize};

pub use grid::{GridCell, GridColumn, GridRow, GridTable, RowOperation, RowPage, RowPageRequest, row_page};
pub use matching::RowSearch;
pub use mysqlbinlog::mysqlbinlog_command;
pub use rows::{RowLines, RowsTask};
pub use search::{SearchRequest, SearchResult, SearchTask, search};
pub use sql::SqlTask;

/// What to write. JSON is JSON Lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ExportFormat {
    #[default]
    RowsJson,
    RowsCsv,
    /// A line for each row, for people to read.
    RowsText,
    TransactionsJson,
    TransactionsCsv,
    TablesJson,
    TablesCsv,
    ReplaySql,
    UndoSql,
    /// A binlog of the chosen transactions, each whole.
    Binlog,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default)]
pub struct ExportRequest {
    pub format: ExportFormat,
    pub filter: Filter,
    /// For rows and SQL: only the rows that match.
    pub search: Option<RowSearch>,
    /// For SQL: join rows into multi-row statements, and small transactions into larger ones.
    pub batch: Option<bool>,
    /// The most bytes in a joined statement; 1 MiB unless given.
    pub packet_bytes: Option<u64>,
}

/// What the user should know before relying on an export.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
        F::Binlog => slice::warnings(log, &request.filter, &selection),
        F::TransactionsJson | F::TransactionsCsv | F::TablesJson | F::TablesCsv => Vec::new(),
    };
    Ok(ExportReport { warnings })
}
