//! Chooses rows by filter and search, follows them through later changes, and reads their values as text and as SQL.

mod cell;
mod chooser;
mod digest;
pub mod follow;
mod grid;
mod literal;
mod matching;
mod rolled_back;
mod search;
mod telling;

pub use cell::{CellReader, resolve, side_by_side, statement_time, write_text};
pub use chooser::{ChosenEvent, RowChooser, Table, passing_changes, visit_tables};
pub use digest::{Digest, DigestTask, UpdatedTable, digests, statement_of_rows};
pub use grid::{CELL_BYTES, GridBuilder, GridCell, GridRow, GridTable, RowOperation};
pub use literal::{
    Variables, quoted_name, write_exact_match, write_hex_literal, write_json_changes, write_literal,
    write_string,
};
pub use matching::RowSearch;
pub use search::{SearchRequest, SearchResult, SearchTask, keep_matching, search};
pub use telling::{tell_transactions, tell_updates};
