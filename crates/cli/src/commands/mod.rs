//! One file per command: its flags, and its readable output.

pub mod cdc;
pub mod decrypt;
pub mod explain;
pub mod recovery;
pub mod reorder;
pub mod repair;
pub mod replication;
pub mod rows;
pub mod slice;
pub mod sql;
pub mod summary;
pub mod transactions;
pub mod workload;
