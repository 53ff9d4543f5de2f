use binlogscope_log::{Bound, Filter, Request};
use binlogscope_simulate::replication::ParallelSettings;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::replication::model::{COST_MICROS, FSYNC_MICROS};

/// What MySQL 8.4 takes for a narrow row that is in memory.
const SCAN_ROW_MICROS: f64 = 1.0;

/// The size of a table in which a replica has to scan for each row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TableRows {
    /// `schema.name` or `name`
    pub table: String,
    pub rows: u64,
}

impl TableRows {
    pub fn names(&self, schema: &str, name: &str) -> bool {
        Filter { tables: Some(vec![self.table.clone()]), ..Filter::default() }.admits_table(schema, name)
    }
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ParallelRequest {
    pub filter: Filter,
    pub settings: ParallelSettings,
    /// A table whose keys are not known is taken to have none if it is named here.
    pub table_rows: Option<Vec<TableRows>>,
    /// The time to pass one row in a scan; 1 unless given.
    pub scan_row_micros: Option<f64>,
    /// Work the dependencies out from the rows' keys, as a source that tracks write sets does.
    pub write_sets: Option<bool>,
}

impl ParallelRequest {
    pub(super) fn scan_row_micros(&self) -> f64 {
        self.scan_row_micros.unwrap_or(SCAN_ROW_MICROS)
    }
}

impl Request for ParallelRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn bounds(&self) -> Vec<Bound> {
        let settings = &self.settings;
        vec![
            Bound("settings.workers", settings.workers as f64, 1.0..=ParallelSettings::MAX_WORKERS as f64),
            Bound("settings.rowMicros", settings.row_micros, COST_MICROS),
            Bound("settings.fsyncMicros", settings.fsync_micros, FSYNC_MICROS),
            Bound("scanRowMicros", self.scan_row_micros(), FSYNC_MICROS),
        ]
    }
}
