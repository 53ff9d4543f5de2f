//! PostgreSQL's reorder buffer: what spills to disk or is streamed, under a choice of eviction policies.
//!
//! Logical decoding collects the changes of every open transaction until it commits. When they reach
//! `logical_decoding_work_mem`, a victim is evicted. Given the same [`Operation`]s, a [`Buffer`] arrives at
//! the same [`Counters`] as `pg_stat_replication_slots`.
//!
//! # Find out what a transaction spills
//!
//! ```
//! use binlogscope_simulate::reorder::{Buffer, Heap, Operation};
//!
//! let mut buffer = Buffer::new(64 * 1024, Box::new(Heap::default()));
//! for _ in 0..5000 {
//!     buffer.apply(Operation::Change { txn: 1, sub: 0, bytes: 132 });
//! }
//! buffer.apply(Operation::Commit { txn: 1 });
//!
//! let counters = buffer.counters();
//! assert_eq!((counters.spill_count, counters.spill_bytes), (11, 660_000));
//! ```
//!
//! # Where to look
//!
//! | Task | Item |
//! |---|---|
//! | Apply operations one by one | [`Buffer`] |
//! | Apply millions, in slices that can be cancelled, and record them for a chart | [`Run`] |
//! | Choose victims | [`Scan`], [`Heap`], [`ThreeLists`], [`GoodEnough`], [`Batch`], or your own [`Policy`] |
//! | Make a concurrent trace from a log in commit order | [`Interleaver`] |
//! | Try the workload that made PostgreSQL 17 adopt a heap | [`many_subtransactions`] |
//! | Plot spilled bytes against the limit | [`curve_limits`], [`Buffer::unlimited`] |

mod buffer;
mod counters;
mod curve;
mod entries;
mod entry_id;
mod interleave;
mod list;
mod policy;
mod recording;
mod run;
mod trace;

pub use buffer::Buffer;
pub use counters::Counters;
pub use curve::{SMALLEST_LIMIT, curve_limits};
pub use entries::Entries;
pub use entry_id::EntryId;
pub use interleave::{Ending, Interleaver, Timing};
pub use policy::{Batch, GoodEnough, Heap, Policy, Reason, Scan, ThreeLists, Victim};
pub use recording::{EntrySize, Eviction, MemorySample, Recording, Spiller, TransactionSize};
pub use run::Run;
pub use trace::{Operation, many_subtransactions};
