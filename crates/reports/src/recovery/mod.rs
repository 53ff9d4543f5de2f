//! What to do after a crash or a mistake. Everything here comes from the index.

mod engine;
mod file_ends;
mod numbering;
mod replay;
mod restore_point;
mod sequences;
mod xa;

pub use engine::{EngineComparison, EngineRequest, EngineState, Replay, compare_engine};
pub use file_ends::{FileEnd, FileEnding, FileEnds, file_ends};
pub(crate) use numbering::Numbering;
pub use numbering::{GapCause, GtidDuplicate, GtidGap, GtidGaps, GtidGapsRequest, gtid_gaps};
pub use restore_point::{RestorePoint, RestoreRequest, restore_point};
pub(crate) use xa::xa_in_doubt;
pub use xa::{XaReport, XaRequest, XaTransaction, xa};
