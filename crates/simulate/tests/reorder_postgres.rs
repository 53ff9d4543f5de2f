//! The reorder buffer against `pg_stat_replication_slots` of real servers.

use binlogscope_simulate::reorder::{Buffer, Counters, Heap, Operation, Policy, Scan, many_subtransactions};
use serde_json::{Value, json};

const LIMIT: u64 = 64 * 1024;
const COMMIT: Operation = Operation::Commit { txn: 1 };

fn run(trace: &[Operation], limit: u64, policy: Box<dyn Policy>, streaming: bool) -> Counters {
    let mut buffer = if streaming { Buffer::streaming(limit, policy) } else { Buffer::new(limit, policy) };
    trace.iter().for_each(|&operation| buffer.apply(operation));
    *buffer.counters()
}

/// Inserts of one integer, as pairs of subtransaction and row count.
fn inserts(stretches: &[(u32, usize)]) -> Vec<Operation> {
    stretches
        .iter()
        .flat_map(|&(sub, rows)| vec![Operation::Change { txn: 1, sub, bytes: 132 }; rows])
        .collect()
}

fn committed(stretches: &[(u32, usize)]) -> Vec<Operation> {
    [inserts(stretches), vec![COMMIT]].concat()
}

#[track_caller]
fn assert_spills(trace: &[Operation], limit: u64, spill: [u64; 3], total_bytes: u64) {
    for policy in [Box::new(Scan::default()) as Box<dyn Policy>, Box::new(Heap::default())] {
        let counters = run(trace, limit, policy, false);
        assert_eq!([counters.spill_txns, counters.spill_count, counters.spill_bytes], spill);
        assert_eq!((counters.total_txns, counters.total_bytes), (1, total_bytes));
    }
}

#[track_caller]
fn assert_streams(trace: &[Operation], stream: [u64; 3]) {
    let counters = run(trace, LIMIT, Box::new(Heap::default()), true);
    assert_eq!([counters.stream_txns, counters.stream_count, counters.stream_bytes], stream);
    assert_eq!((counters.spill_bytes, counters.total_txns, counters.total_bytes), (0, 1, stream[2]));
}

#[test]
fn spills_from_the_row_that_reaches_the_limit() {
    assert_spills(&committed(&[(0, 496)]), LIMIT, [0, 0, 0], 65_472);
    assert_spills(&committed(&[(0, 497)]), LIMIT, [1, 1, 65_604], 65_604);
}

#[test]
fn spills_the_remainder_at_commit() {
    assert_spills(&committed(&[(0, 5000)]), LIMIT, [1, 11, 660_000], 660_000);
}

#[test]
fn a_spilled_top_takes_its_subtransactions_along() {
    assert_spills(&committed(&[(0, 300), (1, 100), (0, 300)]), LIMIT, [2, 3, 92_400], 92_400);
}

#[test]
fn a_spilled_subtransaction_leaves_its_top_in_memory() {
    assert_spills(&committed(&[(0, 100), (1, 600), (0, 50)]), LIMIT, [1, 2, 79_200], 99_000);
}

#[test]
fn one_row_subtransactions_spill_one_by_one() {
    assert_spills(&many_subtransactions(1000).collect::<Vec<_>>(), LIMIT, [504, 504, 66_528], 132_000);
    assert_spills(
        &many_subtransactions(40_000).collect::<Vec<_>>(),
        4 << 20,
        [8225, 8225, 1_085_700],
        5_280_000,
    );
}

#[test]
fn a_rollback_keeps_the_spill_counters_unless_it_is_known_ahead() {
    let mut trace =
        [inserts(&[(0, 10), (1, 5000)]), vec![Operation::Abort { txn: 1, sub: 1 }, COMMIT]].concat();
    assert_spills(&trace, LIMIT, [1, 10, 642_840], 1320);
    trace.insert(0, Operation::Doom { txn: 1, sub: 1 });
    assert_spills(&trace, LIMIT, [0, 0, 0], 1320);
}

#[test]
fn streams_whole_transactions() {
    assert_streams(&committed(&[(0, 5000)]), [1, 11, 660_000]);
    assert_streams(&many_subtransactions(1000).collect::<Vec<_>>(), [1, 3, 132_000]);
}

#[test]
fn an_empty_last_pass_is_published_with_the_next_transaction() {
    let trace = committed(&[(0, 994)]);
    assert_streams(&trace, [1, 2, 131_208]);
    let longer = [trace, committed(&[(0, 1)])].concat();
    assert_eq!(run(&longer, LIMIT, Box::new(Heap::default()), true).stream_count, 3);
}

fn operation(line: &str) -> Operation {
    let line: Value = serde_json::from_str(line).unwrap();
    let number = |key| line[key].as_u64().unwrap();
    match line["op"].as_str() {
        Some("commit") => Operation::Commit { txn: number("txn") },
        _ => {
            Operation::Change { txn: number("txn"), sub: number("sub") as u32, bytes: number("bytes") as u32 }
        }
    }
}

#[test]
fn interleaved_transactions_match_postgresql_16_and_18() {
    for name in ["reorder-few-subs", "reorder-many-subs"] {
        let path = format!("{}/../../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        let read = |extension| std::fs::read_to_string(format!("{path}.{extension}")).unwrap();
        let trace: Vec<_> = read("jsonl").lines().map(operation).collect();
        let runs: Vec<Value> = serde_json::from_str(&read("json")).unwrap();
        assert_eq!(runs.len(), 12);
        for real in runs {
            let policy: Box<dyn Policy> =
                if real["policy"] == "scan" { Box::new(Scan::default()) } else { Box::new(Heap::default()) };
            let ours = run(&trace, real["memory"].as_u64().unwrap(), policy, real["streaming"] == true);
            let ours = json!({
                "spillTxns": ours.spill_txns, "spillCount": ours.spill_count, "spillBytes": ours.spill_bytes,
                "streamTxns": ours.stream_txns, "streamCount": ours.stream_count, "streamBytes": ours.stream_bytes,
                "totalTxns": ours.total_txns, "totalBytes": ours.total_bytes,
            });
            assert_eq!(ours, real["counters"], "{name}: {real}");
        }
    }
}
