//! The settings of a staged pipeline, and what goes through it.

/// The sizes and speeds of [`StagedPipeline`](super::StagedPipeline). The default sizes are canal's.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PipelineSettings {
    /// The threads that parse rows, from 1 to [`Self::MAX_THREADS`]. Default: 4.
    pub threads: u32,
    /// The slots of the ring, from 1 to [`Self::MAX_RING_SLOTS`]. Default: 256.
    pub ring_slots: u32,
    /// The most entries that the store holds. Default: 16,384.
    pub store_entries: u32,
    /// The size from which the store takes no more. Default: 16 MiB.
    pub store_bytes: u64,
    /// How fast events are received. Default: 117,000,000, a gigabit link.
    pub receive_bytes_per_second: f64,
    /// The time of the shallow parse of one event, and of sinking one entry, whatever its size. Default: 1.
    pub event_micros: f64,
    /// How fast the shallow parse puts out inflated bytes. Default: 1,000,000,000.
    pub inflate_bytes_per_second: f64,
    /// How fast one thread puts out the bytes of row entries. Default: 60,000,000.
    pub parse_bytes_per_second: f64,
    /// How fast the sink takes in the bytes of entries. Default: 500,000,000.
    pub sink_bytes_per_second: f64,
}

impl PipelineSettings {
    /// The most threads.
    pub const MAX_THREADS: u32 = 1024;
    /// The most slots in the ring.
    pub const MAX_RING_SLOTS: u32 = 65_536;
}

impl Default for PipelineSettings {
    fn default() -> Self {
        Self {
            threads: 4,
            ring_slots: 256,
            store_entries: 16_384,
            store_bytes: 16 << 20,
            receive_bytes_per_second: 117e6,
            event_micros: 1.0,
            inflate_bytes_per_second: 1e9,
            parse_bytes_per_second: 60e6,
            sink_bytes_per_second: 500e6,
        }
    }
}

/// One event as it is received. It takes one slot of the ring, also if it is a whole compressed transaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct SlotRecord {
    /// The caller's number for the transaction that it belongs to.
    pub transaction: u64,
    /// Its size on the wire.
    pub bytes: u64,
    /// What it inflates to, or 0 if it is not compressed.
    pub inflated_bytes: u64,
}

/// What an entry stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// The start of a transaction.
    Begin,
    /// This many rows of one event.
    Rows(u32),
    /// The end of a transaction, or a statement. All entries up to here go to the store.
    Boundary,
}

/// A message that the pipeline makes for its consumer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct EntryRecord {
    /// What it stands for.
    pub kind: EntryKind,
    /// Its serialized size.
    pub bytes: u64,
}
