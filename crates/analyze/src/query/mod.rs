//! Answers from the index, at the resolution of a screen.

mod ddl;
mod events;
mod fields;
mod filter;
mod list;
mod locate;
mod rank;
mod selection;
mod sizes;
mod summary;
mod tables;
mod timeline;

use std::rc::Rc;

pub use ddl::{DdlPage, DdlRequest, DdlStatement};
pub use events::{EventDetail, EventPage, EventRequest, EventSummary, EventsRequest};
pub use filter::{Filter, FilterOperation, Metric, SizeRange};
pub use list::{ListRequest, SortKey, Transaction, TransactionPage, TransactionTable, page};
pub use locate::{LocateRequest, Located};
pub use selection::{Ids, Selection};
pub use sizes::{Sizes, SizesRequest};
pub use summary::{FileSummary, Summary, Totals};
pub use tables::TableSummary;
pub(crate) use tables::TableSums;
pub use timeline::{Rate, Timeline, TimelineRequest};

#[derive(Default)]
pub(crate) struct QueryCache {
    selection: Option<(Filter, Rc<Selection>)>,
    sorted: Option<list::SortedWindow>,
}
