//! Feeds a log to the replication models, and puts their results into words.

mod batched;
mod binlog_cache;
mod cdc;
mod groups;
mod lag;
mod model;
mod parallel;
mod payload;
mod pipeline;
mod row_sizes;
mod steps;

pub use batched::batched_apply;
pub use binlog_cache::{CacheResult, CacheSettings, binlog_cache};
pub use cdc::*;
pub use groups::group_commit;
pub use lag::{LagRequest, replica_lag};
pub use model::{ReplicationReport, ReplicationRequest};
pub use parallel::*;
pub use payload::payload_memory;
pub use pipeline::staged_pipeline;
pub use steps::StepsTask;
