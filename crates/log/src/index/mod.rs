//! What is kept of each sound transaction, in columns. Everything else is read again when it is asked for.

mod column;
mod flags;
mod interner;
mod rank;
mod record;
mod selection;
mod store;
mod table_changes;

pub use column::{Column, Stats};
pub use flags::{Flag, Flags};
pub(crate) use interner::Interner;
pub(crate) use rank::Window;
pub use record::{Position, Record};
pub use selection::Selection;
pub use store::{Index, Metric, SortKey, Totals};
pub use table_changes::TableChanges;
pub(crate) use table_changes::{MAP_BITS, map_bit};
