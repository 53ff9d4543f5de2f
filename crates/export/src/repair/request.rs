use binlogscope_log::{Bound, Filter, Request};
use binlogscope_rows::{RowQuery, RowSearch};
use binlogscope_text::{Error, Result};
use serde::Deserialize;
use ts_rs::TS;

/// A column is named `schema.table.column`, as it is at the end of the log. A row is named as in the plan.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase", default)]
pub struct RepairRequest {
    /// Chooses the mistake. All else in the log is good work.
    pub filter: Filter,
    /// Only the rows that match this, and `keys` and `where`, belong to the mistake.
    pub search: Option<RowSearch>,
    /// Primary keys, each with a value for the key's columns in their order, or for the first ones.
    pub keys: Option<Vec<Vec<String>>>,
    /// An SQL condition. `before.price` and `after.price` name an image.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// Columns whose later changes added to the damaged value, so that the mistake's difference is taken out.
    pub additive: Option<Vec<String>>,
    /// Columns that get their old values back even where later work changed them.
    pub overwrite: Option<Vec<String>>,
    /// Columns whose updates are no part of the mistake.
    pub leave: Option<Vec<String>>,
    /// Only the updates of these columns are the mistake.
    pub only: Option<Vec<String>>,
    /// Rows whose damaged cells get their old values back even where later work changed them.
    pub overwrite_rows: Option<Vec<String>>,
    /// Rows that stay as they are.
    pub leave_rows: Option<Vec<String>>,
    /// Commit after this many rows. The script then goes on where an earlier run stopped.
    pub chunk_rows: Option<u64>,
    /// Write a script that changes nothing, and lists the rows that are no longer as the log left them.
    pub list_moved: Option<bool>,
    /// The first row that the plan shows of each group, and how many: 20 unless given.
    pub start: Option<usize>,
    pub count: Option<usize>,
}

impl RepairRequest {
    pub(super) fn query(&self) -> Option<RowQuery> {
        RowQuery::new(&self.search, &self.keys, &self.condition)
    }
}

impl Request for RepairRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn bounds(&self) -> Vec<Bound> {
        vec![Bound("chunkRows", self.chunk_rows.unwrap_or(1) as f64, 1.0..=Bound::LARGEST)]
    }

    fn check(&self) -> Result<()> {
        if self.filter.is_empty() && self.query().is_none() {
            let remedy = "Choose it with a filter, such as its GTID, its position, or a table and a time.";
            return Err(Error::bad_request("nothing says which changes are the mistake", remedy));
        }
        self.query().map_or(Ok(()), |query| query.check())
    }
}
