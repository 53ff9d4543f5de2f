use binlogscope_simulate::replication::EntryKind::{Begin, Boundary, Rows};
use binlogscope_simulate::replication::{
    EntryKind, EntryRecord, PipelineResult, PipelineSettings, PipelineStage, SlotRecord, StagedPipeline,
};

/// An event's size, its inflated size, and its entries.
type Event = (u64, u64, Vec<(EntryKind, u64)>);

/// For each byte, receiving and inflating take 1 microsecond, parsing 4 and sinking 0.5.
fn run(change: impl FnOnce(&mut PipelineSettings), events: &[Event]) -> PipelineResult {
    let mut settings = PipelineSettings::default();
    settings.receive_bytes_per_second = 1e6;
    settings.event_micros = 0.0;
    settings.inflate_bytes_per_second = 1e6;
    settings.parse_bytes_per_second = 0.25e6;
    settings.sink_bytes_per_second = 2e6;
    change(&mut settings);
    let mut model = StagedPipeline::new(&settings);
    for (transaction, (bytes, inflated_bytes, entries)) in (0..).zip(events) {
        model.push_slot(&SlotRecord { transaction, bytes: *bytes, inflated_bytes: *inflated_bytes });
        for &(kind, bytes) in entries {
            model.push_entry(&EntryRecord { kind, bytes });
        }
    }
    model.finish()
}

/// Takes 10 to receive, 40 to parse and 5 to sink.
fn rows_events(count: usize) -> Vec<Event> {
    vec![(10, 0, vec![(Rows(2), 10)]); count]
}

#[test]
fn threads_help_until_another_stage_limits() {
    let curve = run(|_| (), &rows_events(100)).curve;
    // One thread: the first receive, 100 parses and the last sink.
    assert_eq!((curve[0].total_micros, curve[0].limit), (4015.0, Some(PipelineStage::RowParse)));
    // Two: the second thread starts at 20 and parses 50.
    assert_eq!(curve[1].total_micros, 2025.0);
    // Eight: 100 receives, then the last parse and sink.
    assert_eq!((curve[5].total_micros, curve[5].limit), (1045.0, Some(PipelineStage::Receive)));
    assert_eq!(curve[5].rows_per_second, 200.0 * 1e6 / 1045.0);
}

#[test]
fn a_ring_of_one_slot_runs_the_stages_in_turn() {
    let throughput = run(|settings| settings.ring_slots = 1, &rows_events(100)).throughput;
    assert_eq!((throughput.total_micros, throughput.limit), (5500.0, None));
}

#[test]
fn the_sink_keeps_the_order() {
    // The first event is parsed 10-410 and sunk by 460. The second was ready at 60, and follows.
    let events = [(10, 0, vec![(Rows(1), 100)]), (10, 0, vec![(Rows(1), 10)])];
    assert_eq!(run(|_| (), &events).throughput.total_micros, 465.0);
}

#[test]
fn a_compressed_transaction_is_one_slot_for_one_thread() {
    let result = run(|_| (), &[(100, 1000, vec![(Rows(2), 10); 100])]);
    // 100 to receive, 1,000 to inflate, 4,000 to parse and 500 to sink, with any number of threads.
    assert!(result.curve.iter().all(|point| point.total_micros == 5600.0));
    assert_eq!(result.memory.ring.bytes, 100 + 1000 + 1000);
    assert_eq!((result.events, result.entries, result.entry_bytes, result.rows), (1, 100, 1000, 200));
}

#[test]
fn the_ring_peaks_at_its_heaviest_run_of_slots() {
    let events = [5, 50, 1, 30, 40, 2].map(|bytes| (bytes, 0, vec![]));
    let ring = run(|settings| settings.ring_slots = 2, &events).memory.ring;
    assert_eq!((ring.bytes, ring.transaction), (70, Some(1)));
}

#[test]
fn the_store_takes_a_whole_flush_while_it_is_below_its_size() {
    let transaction = |bytes| (0, 0, vec![(Begin, 1), (Rows(1), bytes), (Boundary, 1)]);
    let events = [transaction(58), transaction(37), transaction(498)];
    // 60 + 39 is below 100, so 500 more get in.
    assert_eq!(run(|settings| settings.store_bytes = 100, &events).memory.store.bytes, 599);
    // It is not below 99, so the first transaction has to go.
    assert_eq!(run(|settings| settings.store_bytes = 99, &events).memory.store.bytes, 539);
    // Five entries have room for one transaction of three.
    assert_eq!(run(|settings| settings.store_entries = 5, &events).memory.store.bytes, 500);
}

#[test]
fn a_long_transaction_is_flushed_each_1024_entries() {
    let memory = run(|settings| settings.store_bytes = 10_241, &rows_events(5000)).memory;
    assert_eq!((memory.transaction_buffer.bytes, memory.store.bytes), (10_240, 20_480));
    assert_eq!(memory.total_bytes, 256 * 20 + 10_240 + 20_480);
}

#[test]
fn no_events_take_no_time() {
    let throughput = run(|settings| (settings.threads, settings.ring_slots) = (0, 0), &[]).throughput;
    assert_eq!((throughput.threads, throughput.rows_per_second, throughput.limit), (1, 0.0, None));
}
