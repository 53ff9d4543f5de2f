use binlogscope_simulate::replication::{
    ApplyRecord, Dependency, ParallelApply, ParallelResult, ParallelSettings,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A row takes 1 microsecond and a commit none, so a transaction's rows are its time.
fn settings(workers: u32, preserve_commit_order: bool) -> ParallelSettings {
    let mut settings = ParallelSettings::default();
    settings.workers = workers;
    settings.preserve_commit_order = preserve_commit_order;
    settings.row_micros = 1.0;
    settings.fsync_micros = 0.0;
    settings
}

fn record(rows: u64, dependency: Dependency) -> ApplyRecord {
    ApplyRecord { transaction: 0, time: 0, rows, bytes: 100, statement_micros: 0, dependency }
}

fn clock(last_committed: u64, sequence_number: u64, rows: u64) -> ApplyRecord {
    record(rows, Dependency::LogicalClock { last_committed, sequence_number })
}

fn commit_id(id: Option<u64>, rows: u64) -> ApplyRecord {
    record(rows, Dependency::CommitId { id, ddl: false })
}

fn apply(settings: &ParallelSettings, records: &[ApplyRecord]) -> ParallelResult {
    let mut model = ParallelApply::new(settings);
    for (transaction, record) in (0..).zip(records) {
        model.push(&ApplyRecord { transaction, ..*record });
    }
    model.finish()
}

fn micros(workers: u32, in_order: bool, records: &[ApplyRecord]) -> u64 {
    apply(&settings(workers, in_order), records).apply_micros
}

#[test]
fn a_transaction_waits_for_every_one_up_to_its_last_committed() {
    // 2 runs 0-50 and 3 runs 0-10. 4 names 3, and so waits for 2 as well: 50-60.
    assert_eq!(micros(4, false, &[clock(1, 2, 50), clock(1, 3, 10), clock(3, 4, 10)]), 60);
}

#[test]
fn a_blocked_transaction_blocks_those_behind_it() {
    // 3 waits for 2 until 50. 4 could have run from 0, but is handed out after 3: 50-80.
    assert_eq!(micros(4, false, &[clock(1, 2, 50), clock(2, 3, 10), clock(1, 4, 30)]), 80);
}

#[test]
fn preserved_order_keeps_workers_waiting_for_a_long_transaction() {
    let log = [clock(1, 2, 100), clock(1, 3, 10), clock(1, 4, 10), clock(1, 5, 10)];
    // The second worker runs all three short ones in the shadow of the long one.
    assert_eq!(micros(2, false, &log), 100);
    // It holds 3 until 100, and then the two workers run 4 and 5 side by side.
    assert_eq!(micros(2, true, &log), 110);

    let point = apply(&settings(2, true), &log).curve[1];
    assert_eq!((point.workers, point.ordered, point.unordered), (2, 130.0 / 110.0, Some(1.3)));
}

#[test]
fn a_break_in_the_clock_waits_for_all() {
    for after_break in [clock(0, 6, 10), clock(1, 7, 10), clock(1, 2, 10), clock(0, 0, 10)] {
        assert_eq!(micros(4, false, &[clock(1, 5, 50), after_break]), 60, "{after_break:?}");
    }
    assert_eq!(micros(4, false, &[clock(1, 5, 50), clock(1, 6, 10)]), 50);
}

#[test]
fn a_transaction_without_a_clock_runs_alone() {
    assert_eq!(micros(4, false, &[clock(1, 2, 50), record(7, Dependency::Unknown), clock(1, 3, 10)]), 67);
}

#[test]
fn a_skipped_transaction_is_no_break() {
    let mut model = ParallelApply::new(&settings(4, true));
    model.push(&clock(1, 2, 50));
    model.skip(clock(1, 3, 0).dependency);
    model.push(&clock(1, 4, 10));
    let result = model.finish();
    assert_eq!((result.transactions, result.apply_micros), (2, 50));
}

#[test]
fn nothing_starts_a_checkpoint_ahead_of_an_unfinished_transaction() {
    let log = |short: u64| -> Vec<_> {
        std::iter::once(clock(1, 2, 10_000)).chain((0..short).map(|n| clock(1, 3 + n, 1))).collect()
    };
    assert_eq!(micros(2, false, &log(511)), 10_000);
    assert_eq!(micros(2, false, &log(512)), 10_001);
}

#[test]
fn a_transaction_larger_than_the_queues_keeps_the_coordinator() {
    // Of 512 MiB, the last quarter fits in the queue. The next transaction runs 75-125.
    let large = ApplyRecord { bytes: 512 << 20, ..clock(1, 2, 100) };
    assert_eq!(micros(2, false, &[large, clock(1, 3, 50)]), 125);
}

#[test]
fn the_next_commit_id_starts_when_the_last_has_begun_to_commit() {
    let mut settings = settings(4, false);
    settings.fsync_micros = 5.0;
    // Group 8 begins its commits at 10 and 30. The lone one runs 30-40 and commits until 45.
    let result = apply(&settings, &[commit_id(Some(8), 10), commit_id(Some(8), 30), commit_id(None, 10)]);
    assert_eq!((result.one_worker_micros, result.apply_micros), (65, 45));
    assert!(result.curve.iter().all(|point| point.unordered.is_none()));

    // DDL overlaps with neither neighbour, even in their group: three times 10 + 5.
    let ddl = record(10, Dependency::CommitId { id: Some(8), ddl: true });
    assert_eq!(apply(&settings, &[commit_id(Some(8), 10), ddl, commit_id(Some(8), 10)]).apply_micros, 45);
}

#[test]
fn time_alone_is_charged_to_the_transaction_that_ran() {
    // 0 runs 0-100 with company until 30. 2 follows alone, 100-105, and then 3 and 4 run together.
    let log = [clock(1, 2, 100), clock(1, 3, 30), clock(3, 4, 5), clock(4, 5, 20), clock(4, 6, 20)];
    let result = apply(&settings(4, true), &log);
    let alone: Vec<_> = result.serial_transactions.iter().map(|t| (t.transaction, t.alone_micros)).collect();
    assert_eq!(alone, [(0, 70), (2, 5)]);
    assert_eq!((result.serial_micros, result.apply_micros), (75, 125));
}

#[test]
fn lag_builds_while_work_arrives_faster_than_it_is_done() {
    // One arrives each 10 and takes 30. One worker commits at 30, 60, 90 and 120; three keep pace.
    let log: Vec<_> = (0..4).map(|n| ApplyRecord { time: n * 10, ..clock(1, n + 2, 30) }).collect();
    let result = apply(&settings(3, true), &log);
    let lags: Vec<_> = result.one_worker_lag.points.iter().map(|point| point.max).collect();
    assert_eq!(lags, [30, 50, 70, 90]);
    assert_eq!((result.lag.max, result.lag.mean), (30, 30.0));
}

#[test]
fn extreme_records_saturate() {
    let huge =
        ApplyRecord { time: u64::MAX, statement_micros: u64::MAX, ..clock(u64::MAX, u64::MAX, u64::MAX) };
    assert_eq!(micros(0, true, &[huge, huge]), u64::MAX / 1000);
}

/// The rules as MySQL states them, with no state but each transaction's start and commit.
fn by_the_rules(workers: usize, in_order: bool, log: &[(u64, u64)]) -> u64 {
    let mut commits: Vec<u64> = Vec::new();
    let mut now = 0;
    for &(last_committed, rows) in log {
        let awaited = if last_committed == 0 { commits.len() } else { last_committed as usize };
        while commits[..awaited].iter().any(|&commit| commit > now)
            || commits.iter().filter(|&&commit| commit > now).count() == workers
        {
            now += 1;
        }
        let previous = commits.last().copied().filter(|_| in_order).unwrap_or(0);
        commits.push(previous.max(now + rows));
    }
    commits.into_iter().max().unwrap_or(0)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_schedule_equals_one_made_tick_by_tick(
        workers in 1..7u32,
        in_order: bool,
        steps in prop::collection::vec((1..9u64, 1..40u64), 0..60),
    ) {
        let log: Vec<_> = (1u64..).zip(steps).map(|(number, (back, rows))| (number.saturating_sub(back), rows)).collect();
        let records: Vec<_> = (1..).zip(&log).map(|(number, &(last, rows))| clock(last, number, rows)).collect();
        prop_assert_eq!(micros(workers, in_order, &records), by_the_rules(workers as usize, in_order, &log));
    }
}
