//! Reads binary logs through a pipeline of workers, and indexes them.
//!
//! [`open`] reads the files once and keeps a few dozen bytes per transaction in a [`Log`]. What needs events or
//! rows runs a [`Pipeline`] over a [`Selection`] of them. All I/O and threads belong to a [`Host`], so the
//! command, the wasm worker and the tests run the same code.

mod archive;
mod file;
mod filter;
mod find;
mod host;
pub mod limits;
mod log;
mod memory_host;
pub mod mysqlbinlog;
mod open;
mod opening;
mod pipeline;
mod problem;
mod profile;
mod request;
mod select;
mod source;
mod statements;
mod tables;
mod transaction;
mod worker;
mod xa;

pub use binlogscope_index::{
    Column, Flag, Metric, Position, Record, Selection, SortKey, TableChanges, Totals,
};
pub use file::{Ending, LogFile};
pub use filter::{Filter, FilterOperation, SizeRange};
pub use find::{Found, NamedPosition, Pasted, find, find_pasted};
pub use host::{FileRole, Host, Pool, SourceFile};
pub use log::{EventPlace, Log, RolledBackEvents};
pub use memory_host::MemoryHost;
pub use open::{Effect, IndexTask, StreamIndexer, extend, inflated_bytes, map_database, open, set_schema};
pub use opening::SchemaTime;
pub use pipeline::{Pipeline, visit_events};
pub use problem::Problem;
pub use profile::Profile;
pub use request::{Bound, Request, page};
pub use select::RowScope;
pub use source::{Source, Wrapper};
pub use statements::{StatementSearchTask, find_statements, statement_of};
pub use tables::{TableSummary, table_summaries};
pub use transaction::{Transaction, TransactionTable};
pub use worker::{Clock, Job, Output, Task, Worker, WorkerPlan};
pub use xa::{XaAction, XaPair, XaState, xa_pairs};
