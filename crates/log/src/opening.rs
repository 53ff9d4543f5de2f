//! How far a log has been read, so that reading can go on when its files grow.

use binlogscope_decode::pipeline::FractionalDigits;
use binlogscope_index::Position;
use binlogscope_schema::Dump;
use serde::Deserialize;
use ts_rs::TS;

use crate::host::SourceFile;

/// When the schema dumps were made, if the log and the dumps do not show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SchemaTime {
    /// Before the log's first transaction.
    Before,
    /// After its last.
    After,
}

/// The last place with no group open. All after it is read again, and its problems may then be gone.
#[derive(Clone, Copy, Default)]
pub struct SettledPoint {
    pub position: Position,
    /// How many of the log's problems and notices are from before it.
    pub problems: usize,
    pub notices: usize,
    pub(crate) is_after_damage: bool,
}

/// What a log was opened with.
#[derive(Default)]
pub(crate) struct Opening {
    pub files: Vec<SourceFile>,
    /// How many of the first problems and notices are about the choice of files.
    pub problems: usize,
    pub notices: usize,
    /// The places of the files that are left out as copies.
    pub copies: Vec<usize>,
    pub dumps: Vec<Dump>,
    /// The number of transactions before the dumps, if the user has said when they were made.
    pub dump_point: Option<usize>,
    pub digits: FractionalDigits,
}
