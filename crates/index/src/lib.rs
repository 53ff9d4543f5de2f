//! What is kept of each sound transaction, in columns. Everything else is read again when it is asked for.
//!
//! The passes that each change of the filter needs are here too, as this crate is built for speed in wasm.

mod blocks;
mod column;
mod commits;
mod flags;
mod interner;
mod rank;
mod record;
mod selection;
mod sizes;
mod store;
mod table_changes;

pub use column::Column;
pub use commits::{CommitGroups, busy_seconds, commit_groups, commit_record};
pub use flags::{Flag, Flags};
pub use interner::Interner;
pub use rank::Window;
pub use record::{Position, Record};
pub use selection::Selection;
pub use sizes::{Sizes, size_distribution};
pub use store::{Index, Metric, SortKey, Totals};
pub use table_changes::TableChanges;
