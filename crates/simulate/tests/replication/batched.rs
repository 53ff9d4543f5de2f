use binlogscope_simulate::replication::RowOperation::{Delete, Insert, Update};
use binlogscope_simulate::replication::StreamEvent::{Commit, Ddl, Rows, Statement};
use binlogscope_simulate::replication::{
    ApplyWork, BatchSettings, BatchedApply, BatchedResult, RowOperation, RowsRecord, StreamEvent,
};

/// Rows of 100 bytes, whose statements are 50 + 98 bytes long.
fn rows(operation: RowOperation, rows: u32) -> RowsRecord {
    RowsRecord {
        operation,
        rows,
        key_changes: 0,
        value_bytes: rows * 100,
        template_bytes: 50,
        literal_bytes: rows * 98,
        single_column_key: true,
        foreign_key_checks: true,
    }
}

fn apply(change: impl FnOnce(&mut BatchSettings), events: &[StreamEvent]) -> BatchedResult {
    let mut settings = BatchSettings::default();
    change(&mut settings);
    let mut model = BatchedApply::new(&settings);
    events.iter().for_each(|event| model.push(event));
    model.finish()
}

fn counts(work: ApplyWork) -> (u64, u64, u64) {
    (work.statements, work.round_trips, work.commits)
}

#[test]
fn only_inserts_and_deletes_by_one_column_merge() {
    // Each count includes the first SET foreign_key_checks.
    let cases = [
        (rows(Insert, 10), 11, 2),
        (rows(Delete, 10), 11, 2),
        (RowsRecord { single_column_key: false, ..rows(Delete, 10) }, 11, 11),
        (rows(Update, 10), 11, 11),
        (RowsRecord { key_changes: 3, ..rows(Update, 10) }, 14, 14),
    ];
    for (record, plain, batched) in cases {
        let result = apply(|_| (), &[Rows(record), Commit]).backlog;
        assert_eq!(counts(result.plain), (plain, plain + 3, 1), "{record:?}");
        assert_eq!(counts(result.batched), (batched, 1, 1), "{record:?}");
    }
}

#[test]
fn a_backlog_merges_transactions_with_or_without_batching() {
    let result = apply(|_| (), &[Rows(rows(Update, 1)), Commit].repeat(100));
    assert_eq!(counts(result.caught_up.plain), (101, 401, 100));
    assert_eq!(counts(result.caught_up.batched), (101, 100, 100));
    assert_eq!(counts(result.backlog.plain), (101, 104, 1));
    assert_eq!(counts(result.backlog.batched), (101, 1, 1));
}

#[test]
fn the_relay_log_fills_by_packets_or_one_packet_past_its_size() {
    let log = [Rows(rows(Update, 1)), Commit].repeat(12);
    assert_eq!(apply(|settings| settings.relay_packets = 4, &log).backlog.plain.commits, 3);
    // At 200 bytes it still takes a third packet.
    assert_eq!(apply(|settings| settings.relay_bytes = 200, &log).backlog.plain.commits, 4);
}

#[test]
fn a_transaction_spans_packets_and_fetches_but_commits_once() {
    // Two events of 1,000 bytes fill a packet, so five take three.
    let log = [vec![Rows(rows(Insert, 10)); 5], vec![Commit]].concat();
    let result = apply(|settings| (settings.packet_bytes, settings.relay_bytes) = (2000, 1), &log);
    assert_eq!(result.packets, 3);
    assert_eq!(counts(result.backlog.batched), (6, 1, 1));
}

#[test]
fn ddl_ends_a_merged_transaction_and_costs_two_trips() {
    let dml = Statement { bytes: 30 };
    let result = apply(|_| (), &[dml, Commit, dml, Commit, Ddl, dml, Commit]).backlog;
    // (2 + 3) + 2 + (1 + 3) trips, or 1 + 2 + 1.
    assert_eq!(counts(result.plain), (4, 11, 3));
    assert_eq!(counts(result.batched), (4, 4, 3));
}

#[test]
fn empty_transactions_cost_nothing() {
    assert_eq!(counts(apply(|_| (), &[Commit; 5]).caught_up.plain), (0, 0, 0));
}

#[test]
fn foreign_key_checks_are_set_whenever_they_flip() {
    let unchecked = Rows(RowsRecord { foreign_key_checks: false, ..rows(Insert, 1) });
    let log = [Rows(rows(Insert, 1)), unchecked, unchecked, Rows(rows(Insert, 1)), Commit];
    assert_eq!(apply(|_| (), &log).backlog.plain.statements, 4 + 3);
}

#[test]
fn a_full_batch_is_sent_early() {
    // Begin and SET take 6 + 35 bytes and an update 149. The batches hold 6, 6 and 6 updates, and the
    // position (201) does not fit beside the last six (894).
    let result = apply(|settings| settings.batch_bytes = 1000, &[Rows(rows(Update, 18)), Commit]);
    assert_eq!(counts(result.backlog.batched), (19, 4, 1));

    // An insert holds (1000 - 50) / 100 = 9 rows, so 20 rows are statements of 950, 950 and 250 bytes.
    let result = apply(|settings| settings.batch_bytes = 1000, &[Rows(rows(Insert, 20)), Commit]);
    assert_eq!(counts(result.backlog.batched), (4, 3, 1));
}

#[test]
fn time_is_the_sum_of_trips_work_and_commits() {
    let plain = apply(|_| (), &[Rows(rows(Insert, 10)), Commit]).backlog.plain;
    // 14 trips of 200; 11 statements of 30 and 10 rows of 20; one commit.
    assert_eq!((plain.network_micros, plain.execution_micros, plain.commit_micros), (2800.0, 530.0, 1000.0));
    assert_eq!(plain.total_micros, 4330.0);
}

#[test]
fn limits_of_zero_send_everything_alone() {
    let zero = |s: &mut BatchSettings| (s.batch_bytes, s.packet_bytes, s.relay_packets) = (0, 0, 0);
    let result = apply(zero, &[Rows(rows(Insert, 3)), Rows(rows(Insert, 0)), Commit]).backlog;
    // Begin, SET and three inserts each go alone. The commit goes with the position.
    assert_eq!(counts(result.batched), (4, 6, 1));
}
