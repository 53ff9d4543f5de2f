//! Compiles only while the crate's released names, signatures and trait implementations hold. Types that were
//! released without `non_exhaustive` are built and matched in full here, so they cannot grow.
#![allow(dead_code, clippy::all)]

include!("../../../tests/release/signatures.rs");

use std::fmt::Debug;
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::ops::Range;

use binlogscope_simulate::reorder::*;
use binlogscope_simulate::replication::*;

struct OwnPolicy;

impl Policy for OwnPolicy {
    fn victim(&mut self, _entries: &Entries) -> Option<Victim> {
        None
    }
    fn opened(&mut self, _entry: EntryId) {}
    fn resized(&mut self, _entry: EntryId, _size: u64) {}
    fn closed(&mut self, _entry: EntryId) {}
    fn low_water_mark(&self) -> u64 {
        0
    }
}

#[rustfmt::skip]
const _: () = {
    call!((limit: u64, policy: Box<dyn Policy>) -> Buffer = Buffer::new(limit, policy));
    call!((limit: u64, policy: Box<dyn Policy>) -> Buffer = Buffer::streaming(limit, policy));
    call!(() -> Buffer = Buffer::unlimited());
    call!((v: &mut Buffer, operation: Operation) -> () = Buffer::apply(v, operation));
    call!((v: &Buffer) -> &Counters = Buffer::counters(v));
    call!((v: &Buffer) -> u64 = Buffer::memory(v));
    call!((v: &Buffer) -> &Entries = Buffer::entries(v));
    has!(Counters: Clone + Copy + Debug + Default + PartialEq + Eq);
    fields!(Counters; spill_txns: u64, spill_count: u64, spill_bytes: u64, stream_txns: u64, stream_count:
        u64, stream_bytes: u64, total_txns: u64, total_bytes: u64, peak_memory: u64, peak_entries: u64,
        evictions: u64, entries_visited: u64, changes: u64, queued_bytes: u64, discarded_bytes: u64,
        pending_bytes: u64);
    call!((peak_memory: u64, count: usize) -> Vec<u64> = curve_limits(peak_memory, count));
    call!(() -> u64 = SMALLEST_LIMIT);
    has!(EntryId: Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    has!(Entries: Debug + Default);
    call!((v: EntryId) -> usize = EntryId::index(v));
    call!((v: &Entries, entry: EntryId) -> u64 = Entries::size(v, entry));
    call!((v: &Entries, entry: EntryId) -> u64 = Entries::total_size(v, entry));
    call!((v: &Entries, entry: EntryId) -> (u64, u32) = Entries::name(v, entry));
    call!((v: &Entries) -> impl Iterator<Item = EntryId> = Entries::tops(v));
    call!((v: &Entries) -> impl Iterator<Item = EntryId> = Entries::in_memory(v));
    call!((v: &Entries) -> usize = Entries::count(v));
    has!(Ending: Clone + Copy + Debug + PartialEq + Eq);
    call!(() -> Vec<Ending> = vec![Ending::Commit, Ending::Abort, Ending::Prepare]);
    has!(Timing: Clone + Copy + Debug + Default + PartialEq + Eq);
    call!((start: u64, end: u64, next_start: Option<u64>) -> Timing = Timing { start, end, next_start });
    call!(() -> Interleaver = Interleaver::as_logged());
    call!((count: NonZeroUsize) -> Interleaver = Interleaver::clients(count));
    call!(() -> Interleaver = Interleaver::by_time());
    call!((v: &mut Interleaver, txn: u64, timing: Timing) -> () = Interleaver::begin(v, txn, timing));
    call!((v: &mut Interleaver, time: u64) -> () = Interleaver::statement(v, time));
    call!((v: &mut Interleaver, sub: u32, costs: &[u32]) -> () = Interleaver::changes(v, sub, costs));
    call!((v: &mut Interleaver, sub: u32) -> () = Interleaver::abort(v, sub));
    call!((v: &mut Interleaver, ending: Ending) -> () = Interleaver::end(v, ending));
    call!((v: &mut Interleaver) -> () = Interleaver::finish(v));
    call!((v: &mut Interleaver, trace: &mut Vec<Operation>, capacity: usize) -> () = Interleaver::drain(v,
        trace, capacity));
    has!(Batch: Debug);
    call!((limit: u64, share: f64) -> Batch = Batch::new(limit, share));
    has!(Batch: Policy);
    has!(Heap: Debug + Default);
    has!(Heap: Policy);
    has!(Victim: Clone + Copy + Debug + PartialEq + Eq);
    fields!(Victim; entry: EntryId, reason: Reason, visited: u64);
    has!(Reason: Clone + Copy + Debug + PartialEq + Eq);
    call!(() -> Vec<Reason> = vec![Reason::Largest, Reason::LargestTransaction, Reason::Large, Reason::Oldest,
        Reason::InMemory, Reason::GoodEnough, Reason::NextInBatch, Reason::Other]);
    call!((entry: EntryId, reason: Reason, visited: u64) -> Victim = Victim::new(entry, reason, visited));
    has!(Scan: Debug + Default);
    has!(GoodEnough: Debug);
    call!((limit: u64, share: f64) -> GoodEnough = GoodEnough::new(limit, share));
    has!(Scan: Policy);
    has!(GoodEnough: Policy);
    has!(ThreeLists: Debug);
    call!((limit: u64) -> ThreeLists = ThreeLists::new(limit));
    has!(ThreeLists: Policy);
    has!(Recording: Clone + Debug + Default + PartialEq);
    fields!(Recording; changes_per_sample: u64, samples: Vec<MemorySample>, evictions: Vec<Eviction>,
        spillers: Vec<Spiller>);
    has!(MemorySample: Clone + Debug + Default + PartialEq);
    fields!(MemorySample; memory: u64, largest: Vec<TransactionSize>, last_ended: Option<u64>, evictions:
        u64);
    has!(TransactionSize: Clone + Copy + Debug + PartialEq);
    fields!(TransactionSize; txn: u64, bytes: u64);
    has!(EntrySize: Clone + Copy + Debug + PartialEq);
    fields!(EntrySize; txn: u64, sub: u32, bytes: u64, total_bytes: u64);
    has!(Eviction: Clone + Debug + PartialEq);
    fields!(Eviction; number: u64, changes: u64, memory: u64, victim: EntrySize, reason: Reason, visited: u64,
        entries: u64, largest: Vec<EntrySize>);
    has!(Spiller: Clone + Copy + Debug + PartialEq);
    fields!(Spiller; txn: u64, bytes: u64, spill_count: u64, spill_bytes: u64, stream_count: u64,
        stream_bytes: u64);
    call!((buffer: Buffer) -> Run = Run::new(buffer));
    call!((buffer: Buffer, evictions: Range<u64>) -> Run = Run::recorded(buffer, evictions));
    call!((v: &Run) -> &Buffer = Run::buffer(v));
    call!((v: Run) -> Option<Recording> = Run::into_recording(v));
    call!((v: &mut Run, trace: &mut &[Operation], budget: &mut u64) -> bool = Run::advance(v, trace, budget));
    has!(Operation: Clone + Copy + Debug + PartialEq + Eq);
    call!((txn: u64, sub: u32, bytes: u32) -> Operation = Operation::Change { txn, sub, bytes });
    call!((txn: u64) -> Operation = Operation::Commit { txn });
    call!((txn: u64, sub: u32) -> Operation = Operation::Abort { txn, sub });
    call!((txn: u64, sub: u32) -> Operation = Operation::Doom { txn, sub });
    call!((count: u32) -> impl Iterator<Item = Operation> = many_subtransactions(count));
    has!(BatchSettings: Debug + Clone + PartialEq);
    fields!(BatchSettings; round_trip_micros: f64, statement_micros: f64, row_micros: f64, fsync_micros: f64,
        batch_bytes: u64, packet_bytes: u64, relay_bytes: u64, relay_packets: u64);
    has!(StreamEvent: Debug + Clone + Copy + PartialEq + Eq);
    call!((v0: RowsRecord) -> StreamEvent = StreamEvent::Rows(v0));
    call!((bytes: u32) -> StreamEvent = StreamEvent::Statement { bytes });
    call!(() -> Vec<StreamEvent> = vec![StreamEvent::Commit, StreamEvent::Ddl]);
    has!(RowOperation: Debug + Clone + Copy + PartialEq + Eq);
    call!((v: RowOperation) -> () = match v { RowOperation::Insert | RowOperation::Update |
        RowOperation::Delete => () });
    has!(RowsRecord: Debug + Clone + Copy + PartialEq + Eq);
    call!((operation: RowOperation, rows: u32, key_changes: u32, value_bytes: u32, template_bytes: u32,
        literal_bytes: u32, single_column_key: bool, foreign_key_checks: bool) -> RowsRecord = RowsRecord {
        operation, rows, key_changes, value_bytes, template_bytes, literal_bytes, single_column_key,
        foreign_key_checks });
    has!(BatchedResult: Debug + Clone + PartialEq);
    fields!(BatchedResult; transactions: u64, rows: u64, packets: u64, caught_up: ApplyBound, backlog:
        ApplyBound);
    has!(ApplyBound: Debug + Clone + Copy + PartialEq);
    fields!(ApplyBound; plain: ApplyWork, batched: ApplyWork);
    has!(ApplyWork: Debug + Clone + Copy + Default + PartialEq);
    fields!(ApplyWork; statements: u64, round_trips: u64, commits: u64, network_micros: f64, execution_micros:
        f64, commit_micros: f64, total_micros: f64);
    has!(BatchedApply: Debug + Clone);
    call!((settings: &BatchSettings) -> BatchedApply = BatchedApply::new(settings));
    call!((v: &mut BatchedApply, event: &StreamEvent) -> () = BatchedApply::push(v, event));
    call!((v: BatchedApply) -> BatchedResult = BatchedApply::finish(v));
    has!(BatchSettings: Default);
    has!(GroupSettings: Debug + Clone + PartialEq);
    fields!(GroupSettings; fsync_micros: f64, gap_micros: u64);
    has!(GroupEvidence: Debug + Clone + Copy + PartialEq + Eq);
    call!((v0: Option<u64>) -> GroupEvidence = GroupEvidence::CommitId(v0));
    call!(() -> Vec<GroupEvidence> = vec![GroupEvidence::Timestamp, GroupEvidence::Unknown]);
    has!(CommitRecord: Debug + Clone + Copy + PartialEq + Eq);
    call!((transaction: u64, time: u64, bytes: u64, evidence: GroupEvidence) -> CommitRecord = CommitRecord {
        transaction, time, bytes, evidence });
    has!(GroupResult: Debug + Clone + PartialEq);
    fields!(GroupResult; transactions: u64, unknown_transactions: u64, groups: u64, exact: bool, histogram:
        Vec<GroupSizeBin>, sizes: Trend, scenarios: Vec<SyncScenario>);
    has!(GroupSizeBin: Debug + Clone + Copy + PartialEq);
    fields!(GroupSizeBin; min: u64, max: u64, groups: u64, transaction: Option<u64>);
    has!(SyncScenario: Debug + Clone + Copy + PartialEq);
    fields!(SyncScenario; grouped: bool, engine_synced: bool, syncs_per_transaction: f64, commits_per_second:
        f64);
    has!(GroupCommit: Debug + Clone);
    call!((v: &GroupSettings, earlier: &CommitRecord, later: &CommitRecord) -> bool =
        GroupSettings::groups_together(v, earlier, later));
    call!((settings: &GroupSettings) -> GroupCommit = GroupCommit::new(settings));
    call!((v: &mut GroupCommit, commit: &CommitRecord) -> () = GroupCommit::push(v, commit));
    call!((v: GroupCommit) -> GroupResult = GroupCommit::finish(v));
    has!(GroupSettings: Default);
    has!(Dependency: Debug + Clone + Copy + PartialEq + Eq);
    call!((last_committed: u64, sequence_number: u64) -> Dependency = Dependency::LogicalClock {
        last_committed, sequence_number });
    call!((id: Option<u64>, ddl: bool) -> Dependency = Dependency::CommitId { id, ddl });
    call!(() -> Vec<Dependency> = vec![Dependency::Unknown]);
    has!(ParallelSettings: Debug + Clone + PartialEq);
    fields!(ParallelSettings; workers: u32, preserve_commit_order: bool, row_micros: f64, fsync_micros: f64);
    has!(ApplyRecord: Debug + Clone + Copy + PartialEq + Eq);
    call!((transaction: u64, time: u64, rows: u64, bytes: u64, statement_micros: u64, dependency: Dependency)
        -> ApplyRecord = ApplyRecord { transaction, time, rows, bytes, statement_micros, dependency });
    has!(ParallelResult: Debug + Clone + PartialEq);
    fields!(ParallelResult; transactions: u64, one_worker_micros: u64, apply_micros: u64, serial_micros: u64,
        serial_transactions: Vec<SerialTransaction>, curve: Vec<SpeedUp>, lag: Trend, one_worker_lag: Trend);
    has!(SpeedUp: Debug + Clone + Copy + PartialEq);
    fields!(SpeedUp; workers: u32, ordered: f64, unordered: Option<f64>);
    has!(ParallelApply: Debug + Clone);
    call!(() -> Vec<u32> = vec![ParallelSettings::MAX_WORKERS]);
    call!((settings: &ParallelSettings) -> ParallelApply = ParallelApply::new(settings));
    call!((v: &mut ParallelApply, record: &ApplyRecord) -> () = ParallelApply::push(v, record));
    call!((v: &mut ParallelApply, dependency: Dependency) -> () = ParallelApply::skip(v, dependency));
    call!((v: ParallelApply) -> ParallelResult = ParallelApply::finish(v));
    has!(ParallelSettings: Default);
    has!(SerialTransaction: Debug + Clone + Copy + PartialEq);
    fields!(SerialTransaction; transaction: u64, alone_micros: u64);
    has!(PayloadSettings: Debug + Clone + PartialEq);
    fields!(PayloadSettings; threshold_bytes: u64, window_bytes: u64);
    has!(PayloadRecord: Debug + Clone + Copy + PartialEq + Eq);
    call!((transaction: u64, time: u64, compressed_bytes: u64, inflated_bytes: u64, event_bytes: u64) ->
        PayloadRecord = PayloadRecord { transaction, time, compressed_bytes, inflated_bytes, event_bytes });
    has!(PayloadResult: Debug + Clone + PartialEq);
    fields!(PayloadResult; payloads: u64, streamed_payloads: u64, buffering: Trend, streaming: Trend, largest:
        Vec<LargePayload>, curve: Vec<ThresholdPeak>);
    has!(LargePayload: Debug + Clone + Copy + PartialEq);
    fields!(LargePayload; transaction: u64, inflated_bytes: u64, buffered_bytes: u64, streamed_bytes: u64);
    has!(ThresholdPeak: Debug + Clone + Copy + PartialEq);
    fields!(ThresholdPeak; threshold_bytes: u64, peak_bytes: u64);
    has!(PayloadMemory: Debug + Clone);
    call!((settings: &PayloadSettings) -> PayloadMemory = PayloadMemory::new(settings));
    call!((v: &mut PayloadMemory, payload: &PayloadRecord) -> () = PayloadMemory::push(v, payload));
    call!((v: PayloadMemory) -> PayloadResult = PayloadMemory::finish(v));
    has!(PayloadSettings: Default);
    has!(PipelineMemory: Debug + Clone + Copy + Default + PartialEq);
    fields!(PipelineMemory; ring: HeldBytes, transaction_buffer: HeldBytes, store: HeldBytes, total_bytes:
        u64);
    has!(HeldBytes: Debug + Clone + Copy + Default + PartialEq);
    fields!(HeldBytes; bytes: u64, transaction: Option<u64>);
    has!(PipelineSettings: Debug + Clone + PartialEq);
    fields!(PipelineSettings; threads: u32, ring_slots: u32, store_entries: u32, store_bytes: u64,
        receive_bytes_per_second: f64, event_micros: f64, inflate_bytes_per_second: f64,
        parse_bytes_per_second: f64, sink_bytes_per_second: f64);
    has!(SlotRecord: Debug + Clone + Copy + PartialEq + Eq);
    call!((transaction: u64, bytes: u64, inflated_bytes: u64) -> SlotRecord = SlotRecord { transaction, bytes,
        inflated_bytes });
    has!(EntryKind: Debug + Clone + Copy + PartialEq + Eq);
    call!((v0: u32) -> EntryKind = EntryKind::Rows(v0));
    call!(() -> Vec<EntryKind> = vec![EntryKind::Begin, EntryKind::Boundary]);
    has!(EntryRecord: Debug + Clone + Copy + PartialEq + Eq);
    call!((kind: EntryKind, bytes: u64) -> EntryRecord = EntryRecord { kind, bytes });
    has!(PipelineResult: Debug + Clone + PartialEq);
    fields!(PipelineResult; events: u64, bytes: u64, rows: u64, entries: u64, entry_bytes: u64, throughput:
        Throughput, curve: Vec<Throughput>, memory: PipelineMemory);
    has!(Throughput: Debug + Clone + Copy + PartialEq);
    fields!(Throughput; threads: u32, total_micros: f64, rows_per_second: f64, bytes_per_second: f64, load:
        StageLoad, limit: Option<PipelineStage>);
    has!(StagedPipeline: Debug + Clone);
    call!(() -> Vec<u32> = vec![PipelineSettings::MAX_THREADS, PipelineSettings::MAX_RING_SLOTS]);
    call!((settings: &PipelineSettings) -> StagedPipeline = StagedPipeline::new(settings));
    call!((v: &mut StagedPipeline, record: &SlotRecord) -> () = StagedPipeline::push_slot(v, record));
    call!((v: &mut StagedPipeline, entry: &EntryRecord) -> () = StagedPipeline::push_entry(v, entry));
    call!((v: StagedPipeline) -> PipelineResult = StagedPipeline::finish(v));
    has!(PipelineSettings: Default);
    has!(PipelineStage: Debug + Clone + Copy + PartialEq + Eq);
    call!(() -> Vec<PipelineStage> = vec![PipelineStage::Receive, PipelineStage::ShallowParse,
        PipelineStage::RowParse, PipelineStage::Sink]);
    has!(StageLoad: Debug + Clone + Copy + PartialEq);
    fields!(StageLoad; receive: f64, shallow_parse: f64, row_parse: f64, sink: f64);
    has!(Trend: Debug + Clone + Default + PartialEq);
    fields!(Trend; max: u64, max_transaction: Option<u64>, mean: f64, step_micros: u64, points:
        Vec<TrendPoint>);
    has!(TrendPoint: Debug + Clone + Copy + PartialEq);
    fields!(TrendPoint; time: u64, max: u64, mean: f64, transaction: u64);
    has!(TrendRecorder: Debug + Clone + Default);
    call!(() -> TrendRecorder = TrendRecorder::new());
    call!((v: &mut TrendRecorder, transaction: u64, time: u64, value: u64) -> () = TrendRecorder::record(v,
        transaction, time, value));
    call!((v: TrendRecorder) -> Trend = TrendRecorder::finish(v));
};
