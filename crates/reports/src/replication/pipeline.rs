use std::ops::RangeInclusive;

use binlogscope_log::{Bound, Host, Log};
use binlogscope_simulate::replication::{
    EntryKind, EntryRecord, PipelineResult, PipelineSettings, PipelineStage, SlotRecord, StagedPipeline,
};
use binlogscope_text::{Result, counted, format_bytes, format_decimal, format_duration};

use super::model::{COST_MICROS, ModelSettings, ReplicationReport, ReplicationRequest};
use super::row_sizes::entry_bytes;
use super::steps;
use super::steps::Step;

const BYTES_PER_SECOND: RangeInclusive<f64> = 1.0..=1e15;

/// The model keeps a few words for each flush in the store. This is 64 times canal's default.
const MOST_STORE_ENTRIES: u32 = 1 << 20;

/// The message of a BEGIN or END entry: a thread id or an Xid.
const MARKER_BYTES: u64 = 8;

struct Feed {
    model: StagedPipeline,
    transaction: u64,
    has_begun: bool,
}

impl Feed {
    fn step(&mut self, step: Step) {
        match step {
            Step::Begin(transaction) => self.transaction = transaction,
            Step::Received { bytes, inflated_bytes } => {
                self.model.push_slot(&SlotRecord {
                    transaction: self.transaction,
                    bytes: bytes.into(),
                    inflated_bytes,
                });
            }
            Step::Rows { record, entry_bytes } => self.change(EntryKind::Rows(record.rows), entry_bytes),
            Step::Statement(bytes) => self.change(EntryKind::Boundary, entry_bytes(0, bytes.into())),
            Step::Ddl(bytes) => self.entry(EntryKind::Boundary, entry_bytes(0, bytes.into())),
            Step::End if self.has_begun => {
                self.has_begun = false;
                self.entry(EntryKind::Boundary, entry_bytes(0, MARKER_BYTES));
            }
            Step::End => {}
        }
    }

    /// MariaDB logs no BEGIN, so a transaction's entry for it is made with its first change.
    fn change(&mut self, kind: EntryKind, bytes: u64) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.entry(EntryKind::Begin, entry_bytes(0, MARKER_BYTES));
        }
        self.entry(kind, bytes);
    }

    fn entry(&mut self, kind: EntryKind, bytes: u64) {
        self.model.push_entry(&EntryRecord { kind, bytes });
    }
}

impl ModelSettings for PipelineSettings {
    fn bounds(&self) -> Vec<Bound> {
        vec![
            Bound("settings.threads", self.threads as f64, 1.0..=PipelineSettings::MAX_THREADS as f64),
            Bound(
                "settings.ringSlots",
                self.ring_slots as f64,
                1.0..=PipelineSettings::MAX_RING_SLOTS as f64,
            ),
            Bound("settings.storeEntries", self.store_entries as f64, 1.0..=MOST_STORE_ENTRIES as f64),
            Bound("settings.eventMicros", self.event_micros, COST_MICROS),
            Bound("settings.storeBytes", self.store_bytes as f64, 0.0..=Bound::LARGEST),
            Bound("settings.receiveBytesPerSecond", self.receive_bytes_per_second, BYTES_PER_SECOND),
            Bound("settings.inflateBytesPerSecond", self.inflate_bytes_per_second, BYTES_PER_SECOND),
            Bound("settings.parseBytesPerSecond", self.parse_bytes_per_second, BYTES_PER_SECOND),
            Bound("settings.sinkBytesPerSecond", self.sink_bytes_per_second, BYTES_PER_SECOND),
        ]
    }
}

pub async fn staged_pipeline(
    log: &Log,
    host: &impl Host,
    request: &ReplicationRequest<PipelineSettings>,
) -> Result<ReplicationReport<PipelineResult>> {
    let settings = &request.settings;
    let selection = log.select(&request.filter)?;

    let mut feed = Feed { model: StagedPipeline::new(settings), transaction: 0, has_begun: false };
    steps::read(log, host, &selection, &mut |step| feed.step(step)).await?;
    let result = feed.model.finish();

    let (answer, mut assumptions) = (answer(&result), assumptions(settings));
    assumptions.extend(steps::assumptions(log, &selection));
    Ok(ReplicationReport::new(log, &selection, result, answer, assumptions))
}

fn speeds(settings: &PipelineSettings) -> [f64; 4] {
    [
        settings.receive_bytes_per_second,
        settings.inflate_bytes_per_second,
        settings.parse_bytes_per_second,
        settings.sink_bytes_per_second,
    ]
}

fn answer(result: &PipelineResult) -> String {
    let throughput = &result.throughput;
    let limit = match throughput.limit {
        Some(PipelineStage::Receive) => "limited by the network",
        Some(PipelineStage::ShallowParse) => "limited by the shallow parse",
        Some(PipelineStage::RowParse) => "limited by the row parse",
        Some(PipelineStage::Sink) => "limited by the sink",
        _ => "with its stages waiting for each other",
    };
    format!(
        "With {} the pipeline would pass {} rows a second, {limit}; entries are {}× the size of the log, and \
         a stalled consumer leaves up to {} in memory.",
        counted(throughput.threads.into(), "thread"),
        format_decimal(throughput.rows_per_second),
        format_decimal(result.entry_bytes as f64 / result.bytes.max(1) as f64),
        format_bytes(result.memory.total_bytes),
    )
}

fn assumptions(settings: &PipelineSettings) -> Vec<String> {
    let [receive, inflate, parse, sink] = speeds(settings).map(|speed| format_decimal(speed / 1e6));
    vec![
        format!(
            "The log arrives at {receive} MB/s and inflates at {inflate} MB/s. A thread makes entries at {parse} \
             MB/s and the sink takes {sink} MB/s. Each event and entry costs {} more. The consumer keeps up.",
            format_duration(settings.event_micros)
        ),
        "An event takes one slot of the ring. So does a whole compressed transaction, which one thread parses.".into(),
        "Memory is the sum of each buffer's peak, in serialized bytes. Java objects take several times as much.".into(),
    ]
}
