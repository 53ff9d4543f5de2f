//! The index of a binary log, and the queries on it.
//!
//! [`Log::open`] reads the files once through a [`Pipeline`] and keeps a few dozen bytes per transaction.
//! Queries are answered from those; what needs events or rows runs another pipeline over a [`Selection`].
//! All I/O and threads belong to a [`Host`], so the command, the wasm worker and the tests run the same code.

mod error;
pub mod findings;
mod host;
mod index;
pub mod limits;
mod log;
mod memory_host;
pub mod mysqlbinlog;
mod open;
pub mod phrase;
mod pipeline;
mod problem;
mod query;
pub mod recovery;
pub mod reorder;
pub mod replication;
pub mod schema;
pub mod typed;

pub use error::{Error, Failure, Result};
pub use host::{Clock, Host, Pool, SourceFile};
pub use index::{Position, Record, Touch, Trait, Traits};
pub use log::{Ddl, Ending, EventPlace, Log, LogFile, Undone, Unfinished, XaAction, XaStep};
pub use memory_host::MemoryHost;
pub use open::{Follower, IndexTask, Outcome, Preview};
pub use pipeline::{Job, Output, Pipeline, Profile, Source, StageTime, Task, Worker, WorkerPlan, Wrapper};
pub use problem::Problem;
pub use query::*;
