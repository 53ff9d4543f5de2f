//! What a repair would do, for review.

use binlogscope_rows::GridCell;
use binlogscope_text::Labelled;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RepairPlan {
    /// What cannot be known or brought back. Sentences, as are the next two.
    pub warnings: Vec<String>,
    /// What becomes of each table.
    pub outcomes: Vec<String>,
    pub seen: SeenLog,
    /// The transactions of the mistake, the rows that they changed, and the later changes to those rows.
    pub transactions: usize,
    pub rows: u64,
    pub later_changes: u64,
    /// The rows that the script changes.
    pub repaired_rows: u64,
    pub tables: Vec<RepairTable>,
    /// Each row is in one. Those that need a look come first.
    pub groups: Vec<RepairGroup>,
}

/// The end of the log. What happened after it is not known.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SeenLog {
    /// When the last transaction committed, in microseconds since 1970.
    pub time: u64,
    pub gtid: Option<String>,
    pub sentence: String,
    /// A shell command that fetches the newer logs, once its host and user are filled in.
    pub fetch_command: String,
}

/// Cells by their outcome. Overwritten ones count as restored.
#[derive(Clone, Copy, Debug, Default, Serialize, TS)]
pub struct CellCounts {
    pub restored: u64,
    pub kept: u64,
    pub merged: u64,
    pub lost: u64,
}

impl CellCounts {
    pub(super) fn add(&mut self, outcome: CellOutcome) {
        *match outcome {
            CellOutcome::Restored | CellOutcome::Overwritten => &mut self.restored,
            CellOutcome::Kept => &mut self.kept,
            CellOutcome::Merged => &mut self.merged,
            CellOutcome::Lost => &mut self.lost,
        } += 1;
    }
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RepairTable {
    pub schema: String,
    pub name: String,
    pub rows: u64,
    pub cells: CellCounts,
    pub columns: Vec<RepairColumn>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RepairColumn {
    pub name: String,
    pub cells: CellCounts,
    /// Whether it may be given as additive, and whether its later changes look like additions.
    pub can_be_additive: bool,
    pub looks_additive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CellOutcome {
    /// Beyond repair.
    Lost,
    /// Later work changed it, and its value stays.
    Kept,
    /// Later work changed it, and it gets its old value all the same.
    Overwritten,
    /// The mistake's difference is taken out of its later value.
    Merged,
    Restored,
}

impl Labelled for CellOutcome {
    const LABELS: &[(Self, &str)] = &[
        (Self::Lost, "beyond repair"),
        (Self::Kept, "kept"),
        (Self::Overwritten, "overwritten"),
        (Self::Merged, "merged"),
        (Self::Restored, "restored"),
    ];
}

/// What is to be said of a row as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RowNote {
    ValuesMissing,
    ValueTaken,
    ParentGone,
    StillReferenced,
    Cascaded,
    TradesValues,
    KeyUsedAgain,
    ChangedLater,
    DeletedLater,
    Left,
    Inserted,
    Deleted,
    AlreadyRight,
}

impl Labelled for RowNote {
    const LABELS: &[(Self, &str)] = &[
        (Self::ValuesMissing, "beyond repair: the log lacks old values"),
        (Self::ValueTaken, "beyond repair: another row now has the old value of a unique key"),
        (Self::ParentGone, "beyond repair: the parent row is gone"),
        (Self::StillReferenced, "beyond repair: rows that stay refer to the mistake's key"),
        (Self::Cascaded, "beyond repair: changed by a cascade that is not in the log"),
        (Self::TradesValues, "beyond repair: trading unique values takes cells that are not in the log"),
        (Self::KeyUsedAgain, "not inserted again: a later row has the key, and is kept"),
        (Self::ChangedLater, "inserted by the mistake, and kept for later changes"),
        (Self::DeletedLater, "deleted by later work, and left deleted"),
        (Self::Left, "left by choice"),
        (Self::Inserted, "inserted again"),
        (Self::Deleted, "deleted, as the mistake inserted them"),
        (Self::AlreadyRight, "in need of nothing"),
    ];
}

impl RowNote {
    pub(super) fn is_loss(self) -> bool {
        (self as u8) < Self::KeyUsedAgain as u8
    }
}

/// Rows of one table that are treated alike.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RepairGroup {
    /// A place in `tables`.
    pub table: usize,
    pub note: Option<RowNote>,
    /// Such as `tier kept; balance merged`.
    pub description: String,
    /// Whether later work and the mistake meet in these rows, or something is beyond repair.
    pub conflict: bool,
    pub row_count: u64,
    /// The requested page of them, those that the mistake changed last first.
    pub rows: Vec<RepairRow>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RepairRow {
    /// `schema.table:key`, by which a request names it.
    pub name: String,
    /// Those that have an outcome.
    pub cells: Vec<RepairCell>,
}

/// A value is null where there is no row, or the log does not say.
#[derive(Clone, Debug, Serialize, TS)]
pub struct RepairCell {
    /// A place in the table's `columns`.
    pub column: usize,
    pub outcome: CellOutcome,
    /// Before the mistake, and after it.
    pub before: Option<GridCell>,
    pub mistaken: Option<GridCell>,
    /// At the end of the log, and after the repair.
    pub now: Option<GridCell>,
    pub repaired: Option<GridCell>,
}
