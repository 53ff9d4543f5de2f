//! What a workload report holds. Bytes are counted inflated, unless a field says otherwise.

use serde::{Serialize, Serializer};
use ts_rs::TS;

use super::compare::Activity;
use crate::findings::Finding;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Workload {
    /// The summary's, and those that need values. The most urgent first.
    pub findings: Vec<Finding>,
    /// What was not looked at, in sentences. With any, no findings is no all-clear.
    pub unseen: Vec<String>,
    pub transactions: usize,
    /// In the files. Under a filter, those of the chosen transactions.
    pub bytes: u64,
    /// They add up to `bytes`.
    pub parts: Vec<BytePart>,
    /// The largest first, as are the next three.
    pub tables: Vec<WorkloadTable>,
    pub statements: Vec<StatementTotal>,
    pub tags: Vec<StatementTotal>,
    pub connections: Vec<ConnectionTotal>,
    /// Which setting logs statements, if rows come without them.
    pub statement_advice: Option<String>,
    pub savings: Vec<Saving>,
    /// What a comparison takes.
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PartKind {
    ChangedValues,
    UnchangedValues,
    RowOverhead,
    Annotations,
    Statements,
    Transactions,
    FilteredOut,
    OutsideTransactions,
    Compression,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BytePart {
    pub kind: PartKind,
    pub label: String,
    /// What compression took away is negative.
    pub bytes: i64,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadTable {
    pub schema: String,
    pub name: String,
    pub inserted: u64,
    pub updated: u64,
    pub deleted: u64,
    /// The sum of the next three.
    pub bytes: u64,
    /// Values that were inserted, deleted or changed, in both images.
    pub changed_bytes: u64,
    /// Values that updates logged and left as they were.
    pub unchanged_bytes: u64,
    /// Table maps, the headers of rows events, and null bitmaps.
    pub overhead_bytes: u64,
    pub columns: Vec<WorkloadColumn>,
    /// The commonest first.
    pub patterns: Vec<UpdatePattern>,
    /// Updates that change nothing but DATETIME and TIMESTAMP columns.
    pub timestamp_updates: u64,
    /// The most updated first. There are none for a table whose key is not known.
    pub hot_rows: Vec<HotRow>,
}

#[derive(Clone, Debug, Default, Serialize, serde::Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadColumn {
    pub name: String,
    /// In all row images, with length prefixes.
    pub bytes: u64,
    pub unchanged_bytes: u64,
    /// The updates in which its two images differ.
    pub changed: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct UpdatePattern {
    /// Those that change together.
    pub columns: Vec<String>,
    pub updates: u64,
    /// If not, the true count may be higher. The same holds for hot rows and totals.
    pub exact: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct HotRow {
    /// In the order of the table's columns.
    #[serde(serialize_with = "as_object")]
    #[ts(type = "Record<string, string | null>")]
    pub key: Vec<(String, Option<String>)>,
    /// Its updates.
    pub changes: u64,
    pub exact: bool,
    /// One transaction that updates it.
    pub transaction: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StatementTotal {
    /// A statement with its literals taken out, or a tag from its comments.
    pub text: String,
    pub count: u64,
    pub rows: u64,
    /// With the table maps and rows that they caused.
    pub bytes: u64,
    pub exact: bool,
    /// One transaction that has it.
    pub transaction: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConnectionTotal {
    /// Null for the transactions that name none.
    pub thread_id: Option<u32>,
    pub server_id: u32,
    pub transactions: u64,
    pub rows: u64,
    pub bytes: u64,
    pub exact: bool,
}

/// Modelled.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Saving {
    pub setting: String,
    /// Negative if the log would grow.
    pub saved_bytes: i64,
    /// What it is a part of: the inflated size for row images, and the size in the files for compression.
    pub of_bytes: u64,
    pub cost: String,
    pub assumption: String,
}

fn as_object<S: Serializer>(cells: &[(String, Option<String>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(cells.iter().map(|(name, value)| (name, value)))
}
