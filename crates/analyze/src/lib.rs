//! The index of a binary log and the queries on it.

pub mod schema;
