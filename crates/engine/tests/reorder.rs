//! From real logs to traces and counters.

use binlogscope_engine::registry::{export_trace, reorder};
use binlogscope_log::{Filter, Log, MemoryHost};
use binlogscope_reports::reorder::{ReorderInput, ReorderReport, ReorderRequest, WorkloadInput};
use pollster::block_on;
use serde_json::{Value, json};

const SAMPLE: &str = "../../web/app/sample.binlog";

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn answers(name: &str) -> Value {
    serde_json::from_slice(&fixture(name)).unwrap()
}

fn request(settings: Value) -> ReorderRequest {
    serde_json::from_value(settings).unwrap()
}

fn input(workload: WorkloadInput, subtransactions: u32, request: &ReorderRequest) -> ReorderInput {
    ReorderInput { workload, subtransactions, request: request.clone() }
}

fn without_log(host: &MemoryHost, input: ReorderInput) -> binlogscope_text::Result<ReorderReport> {
    block_on(reorder(&Log::default(), host, &input))
}

struct Opened(MemoryHost, Log);

impl Opened {
    fn new(name: &str) -> Self {
        Self::on(MemoryHost::new(fixture(name)))
    }

    fn on(host: MemoryHost) -> Self {
        let log = block_on(binlogscope_log::open(&host, None, &|_| ())).unwrap();
        Self(host, log)
    }

    fn simulate(&self, request: &ReorderRequest) -> ReorderReport {
        block_on(reorder(&self.1, &self.0, &input(WorkloadInput::Log, 0, request))).unwrap()
    }

    fn export(&self, request: &ReorderRequest) -> String {
        block_on(export_trace(&self.1, &self.0, &input(WorkloadInput::Log, 0, request))).unwrap();
        String::from_utf8(self.0.take_written()).unwrap()
    }

    fn trace(&self, settings: Value) -> Vec<Value> {
        self.export(&request(settings)).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Changes as their subtransaction, aborts as the same after a minus, and commits as a full stop.
    fn spell(&self, settings: Value) -> String {
        let word = |line: &Value| match line["op"].as_str() {
            Some("change") => line["sub"].to_string(),
            Some("abort") => format!("-{}", line["sub"]),
            _ => ".".into(),
        };
        self.trace(settings).iter().map(word).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn each_transaction_spills_what_it_did_in_postgresql() {
    let (opened, real) = (Opened::new("reorder-orders.binlog"), &answers("reorder-orders.json")["postgres"]);
    for (identity, cost) in [("default", "postgres"), ("full", "postgres-full")] {
        for id in 0..6 {
            let settings = json!({ "memory": 65_536, "cost": cost, "filter": { "transaction": id } });
            let (ours, real) = (opened.simulate(&request(settings)).run.counters, &real[identity][id]);
            let ratio = ours.spill_bytes as f64 / real["spillBytes"].as_f64().unwrap();
            assert!((ratio - 1.0).abs() < 0.002, "{identity} {id}: {ours:?} for {real}");
            assert_eq!((ours.spill_txns, ours.spill_count), (1, real["spillCount"].as_u64().unwrap()));
        }
    }
}

#[test]
fn binlog_costs_add_up_to_the_row_images() {
    let opened = Opened::new("reorder-orders.binlog");
    let counters = opened.simulate(&request(json!({ "cost": "binlog" }))).run.counters;
    let bytes = (0..6).flat_map(|id| opened.1.table_changes(id)).map(|changes| changes.bytes).sum();
    assert_eq!((counters.changes, counters.total_bytes, counters.total_txns), (1250 + 986 + 837, bytes, 6));
}

#[test]
fn a_rollback_to_aborts_the_subtransactions_since_its_savepoint() {
    // Two rows, a savepoint, two rows, one row, a savepoint, one row, a rollback to the first, one row.
    let opened = Opened::new("reorder-rollbacks.binlog");
    for (mode, expected) in [
        ("none", "0 0 1 1 1 2 -2 -1 3 ."),
        ("savepoints", "0 0 1 1 1 2 -2 -1 3 ."),
        ("statement", "1 1 3 3 4 6 -6 -4 -3 8 ."),
        ("row", "1 2 4 5 6 8 -8 -6 -5 -4 10 ."),
    ] {
        assert_eq!(
            opened.spell(json!({ "subtransactions": mode, "filter": { "transaction": 1 } })),
            expected
        );
    }
}

#[test]
fn the_toast_chunks_of_a_row_share_its_subtransaction() {
    let settings = json!({ "subtransactions": "row", "filter": { "transaction": 0 } });
    let counters = Opened::new("reorder-orders.binlog").simulate(&request(settings)).run.counters;
    assert!(counters.changes > 800);
    assert_eq!(counters.peak_entries, 1 + 800);
}

#[test]
fn an_xa_transaction_stays_in_the_buffer_until_it_is_resolved() {
    let opened = Opened::new("mysql84-boundaries.binlog");
    let step = |name: &[u8]| opened.1.xa_steps.iter().find(|step| step.id.gtrid == name).unwrap().transaction;
    let of = |name| opened.spell(json!({ "filter": { "transaction": step(name) } }));
    assert_eq!([of(b"yes"), of(b"no"), of(b"one"), of(b"left")], ["0 .", "0 -0", "0 .", "0"]);
}

#[test]
fn what_the_log_does_not_tell_is_named() {
    let assumes = |name, words| {
        let assumptions = Opened::new(name).simulate(&ReorderRequest::default()).assumptions;
        assumptions.iter().any(|assumption| assumption.contains(words))
    };
    assert!(assumes("reorder-orders.binlog", "first column") && assumes("reorder-orders.binlog", "TOAST"));
    assert!(
        assumes("reorder-rollbacks.binlog", "lack columns")
            && assumes("reorder-rollbacks.binlog", "rolled back")
    );
    assert!(assumes("mysql57-statement.binlog", "logged as statements"));
    assert!(!assumes("mysql84-anonymous.binlog", "first column"), "its CREATE TABLE names the key");
}

#[test]
fn recorded_times_let_a_long_transaction_overlap_others() {
    // The sample's bookkeeping books 26 rows, five seconds apart, amid steady traffic.
    let opened = Opened::new(SAMPLE);
    let ledger =
        opened.1.select(&Filter { tables: Some(vec!["ledger".into()]), ..Filter::default() }).unwrap();
    let ledger = ledger.last().unwrap();
    let stretches = |interleaving| {
        let trace = opened.trace(
            json!({ "interleaving": interleaving, "filter": { "size": { "metric": "rows", "max": 100 } } }),
        );
        let commits = trace.iter().filter(|line| line["op"] == "commit").map(|line| line["txn"].as_u64());
        let changes = trace.chunk_by(|a, b| a["txn"] == b["txn"]).filter(|lines| lines[0]["op"] == "change");
        (changes.filter(|lines| lines[0]["txn"] == ledger).count(), commits.collect::<Vec<_>>())
    };
    let (logged, recorded) = (stretches("logged"), stretches("recorded"));
    assert_eq!((logged.0, recorded.0), (1, 26));
    assert_eq!(logged.1, recorded.1, "commit order is kept");
}

#[test]
fn an_exported_trace_gives_the_same_result_whatever_the_workers() {
    for name in ["reorder-orders.binlog", "mariadb-boundaries.binlog"] {
        let whole = Opened::new(name);
        let cut = Opened::on(MemoryHost::new(fixture(name)).with_workers(3).with_chunk_bytes(700));
        for (interleaving, subtransactions) in
            [("logged", "row"), ("recorded", "statement"), ("clients", "savepoints")]
        {
            let request = request(json!({
                "interleaving": interleaving, "subtransactions": subtransactions, "memory": 2000, "curve": 3,
                "policies": ["three-lists", "heap", "good-enough", "batch"],
            }));
            let trace = whole.export(&request);
            assert!(trace == cut.export(&request), "{name} {interleaving}");
            let loaded =
                without_log(&MemoryHost::new(trace), input(WorkloadInput::Trace, 0, &request)).unwrap();
            let direct = whole.simulate(&request);
            assert_eq!((loaded.policies, loaded.curve), (direct.policies, direct.curve));
        }
    }
}

#[test]
fn the_curve_ends_where_spilling_does() {
    let opened = Opened::new("reorder-orders.binlog");
    let report = opened.simulate(&request(json!({ "curve": 5, "record": true, "memory": 65_536 })));
    let spilled: Vec<_> = report.curve.iter().map(|run| run.counters.spill_bytes).collect();
    assert!(matches!(spilled[..], [first, _, _, (1..), 0] if first == report.run.counters.spill_bytes));

    let limits = [report.no_spill_limit - 1, report.no_spill_limit];
    let around = opened.simulate(&request(json!({ "limits": limits }))).curve;
    assert_eq!([around[0].counters.evictions, around[1].counters.evictions], [1, 0]);
    assert_eq!((report.transactions.len(), report.transactions[0].id), (6, 0));
}

#[test]
fn the_scenario_matches_postgresql() {
    let scenario = input(WorkloadInput::Scenario, 40_000, &request(json!({ "memory": 4 << 20 })));
    let report = without_log(&MemoryHost::default(), scenario).unwrap();
    assert_eq!((report.run.counters.spill_count, report.run.counters.total_bytes), (8225, 5_280_000));
}

#[test]
fn impossible_requests_and_traces_are_refused() {
    let host = MemoryHost::new("\n{\"op\":\"change\"}");
    let fault = |(workload, count), settings| {
        without_log(&host, input(workload, count, &request(settings))).unwrap_err()
    };
    let small = (WorkloadInput::Scenario, 1);
    for settings in [
        json!({ "memory": 0 }),
        json!({ "policies": [] }),
        json!({ "batchShare": 50 }),
        json!({ "curve": 65 }),
    ] {
        assert_eq!(fault(small, settings).code, "badRequest");
    }
    assert_eq!(fault((WorkloadInput::Scenario, u32::MAX), json!({})).code, "tooManySubtransactions");
    assert!(fault((WorkloadInput::Trace, 0), json!({})).message.starts_with("line 2 "));
}

#[test]
fn a_verdict_says_what_was_left_out() {
    let verdict = |opened: Opened| opened.simulate(&request(json!({}))).answer;
    assert!(
        verdict(Opened::new("mysql57-statement.binlog")).contains("only binlog_format=ROW logs their rows")
    );

    let whole = Opened::new(SAMPLE);
    let largest = (0..whole.1.len()).max_by_key(|&id| whole.1.record(id).rows).unwrap();
    let mut bytes = fixture(SAMPLE);
    bytes.truncate(whole.1.end(largest).offset as usize - 1);
    assert!(!verdict(whole).contains("left out"));
    let cut = verdict(Opened::on(MemoryHost::new(bytes)));
    assert!(cut.contains("A file ends inside a transaction"), "{cut}");
}

#[test]
fn what_is_streamed_at_commit_is_not_said_to_be_streamed_before_it() {
    let report = Opened::new("../release/sample.binlog")
        .simulate(&request(json!({ "memory": 44 << 20, "streaming": true })));
    assert!(report.answer.contains(": 44 MiB before commit and "), "{}", report.answer);
}
