use binlogscope_log::{Bound, Filter, Log, Request};
use binlogscope_rows::{CountRequest, Projection, RowQuery, RowSearch};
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
    /// For rows and SQL: only the rows that match this, and `keys` and `where`.
    pub search: Option<RowSearch>,
    /// Primary keys, each with a value for the key's columns in their order, or for the first ones.
    pub keys: Option<Vec<Vec<String>>>,
    /// An SQL condition. `before.price` and `after.price` name an image.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// For rows: only these columns, by name or position.
    pub columns: Option<Vec<String>>,
    /// For rows: of an update, only the key and the columns that it changes.
    pub changed_only: Option<bool>,
    /// For rows: in their place, a line for each group of these columns or expressions, with its count.
    pub count_by: Option<String>,
    /// For SQL: join rows into multi-row statements, and small transactions into larger ones.
    pub batch: Option<bool>,
    /// The most bytes in a joined statement; 1 MiB unless given.
    pub packet_bytes: Option<u64>,
    /// Add the connection and the statement to rows as CSV or text, and the statement to transactions.
    pub statements: Option<bool>,
}

impl ExportRequest {
    pub(crate) fn query(&self) -> Option<RowQuery> {
        RowQuery::new(&self.search, &self.keys, &self.condition)
    }

    pub(crate) fn has_query(&self) -> bool {
        self.search.is_some() || self.keys.is_some() || self.condition.is_some()
    }

    pub(crate) fn projection(&self) -> Projection {
        Projection { columns: self.columns.clone(), changed_only: self.changed_only == Some(true) }
    }

    pub(crate) fn counting(&self) -> Option<CountRequest> {
        let Self { filter, search, keys, condition, count_by, .. } = self.clone();
        Some(CountRequest { by: count_by?, filter, search, keys, condition, start: None, count: None })
    }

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
        let is_rows = matches!(self.format, F::RowsJson | F::RowsCsv | F::RowsText);
        let picks_columns = self.columns.is_some() || self.changed_only == Some(true);
        let (message, remedy) =
            if self.has_query() && !is_rows && !matches!(self.format, F::ReplaySql | F::UndoSql) {
                let remedy = "Export rows or SQL, or choose the transactions with the filter.";
                ("this format holds whole transactions, so search, keys and where cannot narrow it", remedy)
            } else if !is_rows && (picks_columns || self.count_by.is_some()) {
                ("columns, changedOnly and countBy are for rows", "Leave them out, or export rows.")
            } else if picks_columns && self.count_by.is_some() {
                ("countBy writes no rows, so columns and changedOnly have no meaning", "Leave them out.")
            } else if self.columns.as_ref().is_some_and(Vec::is_empty) {
                ("columns is empty", "Name a column, or leave it out.")
            } else {
                self.counting().map_or(Ok(()), |counting| counting.check())?;
                return self.query().map_or(Ok(()), |query| query.check());
            };
        Err(Error::bad_request(message, remedy))
    }
}

/// What the user should know before relying on an export.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct ExportReport {
    /// Sentences. They hold names from the log.
    pub warnings: Vec<String>,
    /// From a check of SQL: how many row changes the script has. Work that was rolled back is not among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub rows: Option<u64>,
}

impl ExportReport {
    pub(crate) fn of(log: &Log, mut warnings: Vec<String>) -> Self {
        warnings.extend(log.plain_export_warning());
        Self { warnings, rows: None }
    }
}
