//! Models of the systems downstream of a database's change log.
//!
//! | Module | Models | Answers |
//! |---|---|---|
//! | [`reorder`] | PostgreSQL's reorder buffer | With this much memory, what spills, and when? |
//! | [`replication`] | Group commit, parallel and batched apply, CDC readers | Why does a consumer fall behind or run out of memory, and what would help? |
//!
//! Each model is a state machine over plain records. It has no clock, does no I/O and knows no log format,
//! so the records can come from a MySQL binlog, from another database, or from a workload that does not
//! exist yet. The same records always give the same result.
//!
//! # Find the transaction that stalls a replica
//!
//! ```
//! use binlogscope_simulate::replication::{ApplyRecord, Dependency, ParallelApply, ParallelSettings};
//!
//! let mut settings = ParallelSettings::default();
//! settings.workers = 16;
//! let mut replica = ParallelApply::new(&settings);
//!
//! // A thousand independent transactions, one each millisecond. One of them changes a million rows.
//! for transaction in 0..1000 {
//!     replica.push(&ApplyRecord {
//!         transaction,
//!         time: transaction * 1000,
//!         rows: if transaction == 500 { 1_000_000 } else { 4 },
//!         bytes: 1000,
//!         statement_micros: 0,
//!         dependency: Dependency::LogicalClock { last_committed: 1, sequence_number: transaction + 2 },
//!     });
//! }
//!
//! let result = replica.finish();
//! assert_eq!(result.serial_transactions[0].transaction, 500);
//! assert_eq!(result.lag.max / 1_000_000, 20); // seconds
//! ```
//!
//! # What a result means
//!
//! The rules of a model, such as who waits for whom or what is evicted, follow the real system. Its costs,
//! such as the time of a sync, are settings: a log cannot tell them. Counts depend on the rules alone, and
//! times are only as good as the costs given.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | `Serialize` and `Deserialize` for settings and results, with camelCase names |
//! | `typescript` | Their TypeScript declarations, through `ts-rs` |
#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

pub mod reorder;
pub mod replication;
