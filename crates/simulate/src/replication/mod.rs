//! Why a replica or a change-data-capture pipeline falls behind, and what would help.
//!
//! | Model | Question | Fed with |
//! |---|---|---|
//! | [`GroupCommit`] | How many commits share a sync, and what rate does that allow? | [`CommitRecord`] |
//! | [`ParallelApply`] | Would more workers help a replica? | [`ApplyRecord`] |
//! | [`BatchedApply`] | Would batching help an applier that sends SQL? | [`StreamEvent`] |
//! | [`PayloadMemory`] | What do compressed transactions cost a reader in memory? | [`PayloadRecord`] |
//! | [`StagedPipeline`] | Which stage limits a parsing pipeline, and how much does it hold? | [`SlotRecord`], [`EntryRecord`] |
//!
//! Every model is made from its settings, takes records in log order and is finished into a result. Neither
//! its memory nor its result grows with the number of records. A record's `transaction` is the caller's own
//! number for it, and comes back wherever a result points at a transaction.
//!
//! Times are microseconds since any fixed moment. Sizes are bytes.

mod batched;
mod curve;
mod group_commit;
mod parallel;
mod payload;
mod pipeline;
mod ranking;
mod trend;

pub use batched::{
    ApplyBound, ApplyWork, BatchSettings, BatchedApply, BatchedResult, RowOperation, RowsRecord, StreamEvent,
};
pub use group_commit::{
    CommitRecord, GroupCommit, GroupEvidence, GroupResult, GroupSettings, GroupSizeBin, SyncScenario,
};
pub use parallel::{
    ApplyRecord, Dependency, ParallelApply, ParallelResult, ParallelSettings, SerialTransaction, SpeedUp,
};
pub use payload::{
    LargePayload, PayloadMemory, PayloadRecord, PayloadResult, PayloadSettings, ThresholdPeak,
};
pub use pipeline::{
    EntryKind, EntryRecord, HeldBytes, PipelineMemory, PipelineResult, PipelineSettings, PipelineStage,
    SlotRecord, StageLoad, StagedPipeline, Throughput,
};
pub use trend::{Trend, TrendPoint, TrendRecorder};
