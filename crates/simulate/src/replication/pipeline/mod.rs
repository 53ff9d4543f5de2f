mod input;
mod memory;
mod stages;

pub use input::{EntryKind, EntryRecord, PipelineSettings, SlotRecord};
pub use memory::{HeldBytes, PipelineMemory};
pub use stages::{PipelineStage, StageLoad};

use super::curve::{curve_through, ratio};
use memory::Buffers;
use stages::{Slot, Stages};

const CURVE_THREADS: [u32; 9] = [1, 2, 3, 4, 6, 8, 12, 16, 32];

/// What [`StagedPipeline`] found.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PipelineResult {
    /// The events received.
    pub events: u64,
    /// Their size on the wire.
    pub bytes: u64,
    /// The rows in them.
    pub rows: u64,
    /// The entries made.
    pub entries: u64,
    /// Their size.
    pub entry_bytes: u64,
    /// The pace with the threads of the settings.
    pub throughput: Throughput,
    /// The pace with 1 to 32 threads, and with the number in the settings.
    pub curve: Vec<Throughput>,
    /// What the pipeline holds if its consumer stops at the worst moment.
    pub memory: PipelineMemory,
}

/// The pace of a pipeline whose source and consumer never keep it waiting.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Throughput {
    /// The threads that parse rows.
    pub threads: u32,
    /// The time for all events.
    pub total_micros: f64,
    /// Rows for each second.
    pub rows_per_second: f64,
    /// Received bytes for each second.
    pub bytes_per_second: f64,
    /// How busy each stage is.
    pub load: StageLoad,
    /// The stage that sets the pace. `None` if no stage is busy 80% of the time, because they wait for each
    /// other: the ring is too small, or a few events are most of the work.
    pub limit: Option<PipelineStage>,
}

/// Four stages over a bounded ring, after canal: receive, shallow parse, row parse on several threads, and a
/// sink that restores the order and fills a store.
///
/// # Find the stage that sets the pace
///
/// ```
/// use binlogscope_simulate::replication::{
///     EntryKind, EntryRecord, PipelineSettings, PipelineStage, SlotRecord, StagedPipeline,
/// };
///
/// let mut model = StagedPipeline::new(&PipelineSettings::default());
/// for _ in 0..10_000 {
///     model.push_slot(&SlotRecord { transaction: 0, bytes: 8000, inflated_bytes: 0 });
///     model.push_entry(&EntryRecord { kind: EntryKind::Rows(140), bytes: 56_000 });
/// }
/// let result = model.finish();
/// assert_eq!(result.throughput.limit, Some(PipelineStage::RowParse));
/// assert_eq!(result.curve.last().unwrap().limit, Some(PipelineStage::Sink));
/// ```
#[derive(Debug, Clone)]
pub struct StagedPipeline {
    threads: u32,
    open: Option<Slot>,
    events: u64,
    bytes: u64,
    rows: u64,
    entries: u64,
    entry_bytes: u64,
    stages: Stages,
    buffers: Buffers,
}

impl StagedPipeline {
    /// An empty pipeline. A number of threads or slots out of range counts as the nearest one in range.
    pub fn new(settings: &PipelineSettings) -> Self {
        let mut settings = settings.clone();
        settings.threads = settings.threads.clamp(1, PipelineSettings::MAX_THREADS);
        settings.ring_slots = settings.ring_slots.clamp(1, PipelineSettings::MAX_RING_SLOTS);
        Self {
            threads: settings.threads,
            open: None,
            events: 0,
            bytes: 0,
            rows: 0,
            entries: 0,
            entry_bytes: 0,
            stages: Stages::new(&settings, &curve_through(&CURVE_THREADS, settings.threads)),
            buffers: Buffers::new(&settings),
        }
    }

    /// Receives the next event.
    pub fn push_slot(&mut self, record: &SlotRecord) {
        self.close_slot();
        self.events += 1;
        self.bytes = self.bytes.saturating_add(record.bytes);
        self.open = Some(Slot { record: *record, entries: 0, entry_bytes: 0, row_entry_bytes: 0 });
    }

    /// Adds an entry that is made from the latest event. Before the first event it does nothing.
    pub fn push_entry(&mut self, entry: &EntryRecord) {
        let Some(slot) = &mut self.open else { return };
        slot.entries += 1;
        slot.entry_bytes = slot.entry_bytes.saturating_add(entry.bytes);
        if let EntryKind::Rows(rows) = entry.kind {
            slot.row_entry_bytes = slot.row_entry_bytes.saturating_add(entry.bytes);
            self.rows += u64::from(rows);
        }
        self.buffers.push_entry(slot.record.transaction, entry);
    }

    fn close_slot(&mut self) {
        let Some(slot) = self.open.take() else { return };
        self.entries += slot.entries;
        self.entry_bytes = self.entry_bytes.saturating_add(slot.entry_bytes);
        self.stages.push(&slot);
        self.buffers.push_slot(&slot);
    }

    /// The result for all events received.
    pub fn finish(mut self) -> PipelineResult {
        self.close_slot();
        let pace = |(threads, total_micros, load): (u32, f64, StageLoad)| Throughput {
            threads,
            total_micros,
            rows_per_second: ratio(self.rows as f64 * 1e6, total_micros),
            bytes_per_second: ratio(self.bytes as f64 * 1e6, total_micros),
            load,
            limit: load.limit(),
        };
        let curve: Vec<_> = self.stages.outcomes().map(pace).collect();
        PipelineResult {
            events: self.events,
            bytes: self.bytes,
            rows: self.rows,
            entries: self.entries,
            entry_bytes: self.entry_bytes,
            throughput: curve[curve.partition_point(|point| point.threads < self.threads)],
            curve,
            memory: self.buffers.finish(),
        }
    }
}
