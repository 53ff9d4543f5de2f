//! What a log says, and what it would do downstream. Each public module answers one question or a family of them.

mod cached_bytes;
pub mod ddl;
pub mod events;
mod fields;
pub mod filter_warnings;
pub mod findings;
pub mod list;
pub mod locate;
pub mod preview;
pub mod recovery;
pub mod reorder;
pub mod replication;
pub mod row_page;
pub mod schema_fit;
pub mod sizes;
pub mod summary;
pub mod timeline;
pub mod workload;
