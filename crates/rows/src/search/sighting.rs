//! A row change or a break, as small as a search can note it.

use std::hash::BuildHasher;

use binlogscope_log::EventPlace;
use binlogscope_schema::TableName;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::follow::Fingerprint;
use crate::grid::RowOperation;

/// They sort in log order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RowPlace {
    pub transaction: usize,
    pub event: EventPlace,
    pub row: u32,
}

/// Something that may change rows without logging them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BreakKind {
    /// A change in statement format that names the table.
    Statement,
    /// TRUNCATE or DROP: no row is left.
    Emptied,
    /// ALTER or RENAME.
    Altered,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct RowChange {
    pub op: RowOperation,
    pub is_match: bool,
    pub rolled_back: bool,
    /// The row's key before and after. Only a history has them.
    pub keys: [Option<Fingerprint>; 2],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Seen {
    Change(RowChange),
    Break(BreakKind),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Sighting {
    pub place: RowPlace,
    /// From [`table_number`].
    pub table: u32,
    pub seen: Seen,
}

impl Sighting {
    pub fn change(&self) -> Option<RowChange> {
        if let Seen::Change(change) = self.seen { Some(change) } else { None }
    }
}

pub(super) fn table_number(name: &TableName) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}
