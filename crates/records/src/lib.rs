//! Row changes as records: lines of JSON, CSV or text, and typed columns. All here runs for every row, so in wasm
//! this crate is built for speed, and those above it for size.

pub mod columns;
pub mod csv_cell;
mod files;
mod lines;
pub mod long_value;

pub use files::FileNames;
pub use lines::{RowLines, RowsTask, write_name};
