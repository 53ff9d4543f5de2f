//! Models of the systems downstream of a change log.
#![warn(missing_docs)]

pub mod reorder;
pub mod replication;
