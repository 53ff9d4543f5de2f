use binlogscope_log::{Bound, Filter, Request};
use binlogscope_rows::RowSearch;
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What to write. JSON is JSON Lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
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

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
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
    /// Add the connection and the statement to rows as CSV or text, and the statement to transactions.
    pub statements: Option<bool>,
}

impl ExportRequest {
    pub(crate) fn packet_bytes(&self) -> u64 {
        self.packet_bytes.unwrap_or(1 << 20)
    }
}

impl Request for ExportRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn bounds(&self) -> Vec<Bound> {
        vec![Bound("packetBytes", self.packet_bytes() as f64, 1.0..=Bound::LARGEST)]
    }

    fn check(&self) -> Result<()> {
        use ExportFormat as F;
        let Some(search) = &self.search else { return Ok(()) };
        if !matches!(self.format, F::RowsJson | F::RowsCsv | F::RowsText | F::ReplaySql | F::UndoSql) {
            let remedy = "Export rows or SQL, or choose the transactions with the filter.";
            return Err(Error::bad_request(
                "this format holds whole transactions, so search cannot narrow it",
                remedy,
            ));
        }
        search.check()
    }
}
