//! Row changes as batches of typed columns. The Parquet writer is apart from the engine, and makes files of these.

mod batch;
mod cell;
mod task;

pub use batch::{Batch, Column, ColumnKind, EVENT_FIELDS, ROW_FIELDS, TableShape};
pub use task::ColumnsTask;
