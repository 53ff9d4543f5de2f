//! Chooses rows by filter, search and condition, counts them, follows them through later changes, and reads their
//! values as text and as SQL.

mod cell;
mod chooser;
mod compare;
mod count;
mod digest;
pub mod follow;
mod grid;
mod literal;
mod projection;
mod query;
mod rolled_back;
mod scope;
mod search;
mod tables;
mod telling;

pub use cell::{CellReader, resolve, side_by_side, statement_time, write_text};
pub use chooser::{ChosenEvent, RowChooser, Table};
pub use compare::{DateTime, Decimal, parse_duration};
pub use count::{CountRequest, CountTask, GroupCount, Groups, RowCounts, count_groups, count_rows};
pub use digest::{Digest, DigestTask, UpdatedTable, digests, statement_of_rows};
pub use grid::{CELL_BYTES, GridBuilder, GridCell, GridRow, GridTable, RowOperation, row_tables};
pub use literal::{
    Variables, quoted_name, write_exact_match, write_hex_literal, write_json_changes, write_literal,
    write_string,
};
pub use projection::{HiddenColumns, Projection};
pub use query::{RowQuery, RowSearch};
pub use scope::{query_notices, unseen};
pub use search::{SearchRequest, SearchResult, SearchTask, history_before, keep_matching, search};
pub use tables::{passing_changes, visit_tables};
pub use telling::{tell_transactions, tell_updates};
