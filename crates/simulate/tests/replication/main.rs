//! Worked examples for the replication models. Each expected figure is derived in the comment above it.

mod batched;
mod group_commit;
mod parallel;
mod payload;
mod pipeline;
mod trend;
