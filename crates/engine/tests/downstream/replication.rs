use binlogscope_engine::registry::*;
use binlogscope_index::{CommitGroups, commit_groups};
use binlogscope_log::{MemoryHost, Selection};
use binlogscope_reports::replication::{LagRequest, ParallelRequest, ReplicationRequest, TableRows};
use pollster::block_on;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{answers, hosted, log_bytes, open, open_on};

fn request<R: DeserializeOwned>(fields: Value) -> R {
    serde_json::from_value(fields).unwrap()
}

fn row_total(name: &str) -> u64 {
    let tables = answers(name)["tables"].as_object().unwrap().clone();
    tables.values().flat_map(|table| table.as_object().unwrap().values()).filter_map(Value::as_u64).sum()
}

#[test]
fn commit_groups_are_exact_estimated_or_unknown() {
    let groups = |name| {
        let log = open(name);
        commit_groups(&log.index, &Selection::of_range(0..log.len()))
    };
    let counted = answers("mariadb-concurrent")["commitGroups"].as_u64();
    assert_eq!(groups("mariadb-concurrent"), CommitGroups { count: counted, exact: true });
    // Four statements of one client.
    assert_eq!(groups("findings/mysql84-no-key"), CommitGroups { count: Some(4), exact: false });
    assert_eq!(groups("mysql57-boundaries"), CommitGroups { count: None, exact: false });
}

#[test]
fn real_lag_is_the_difference_that_mysqlbinlog_prints() {
    let lags = |name| {
        let (log, host) = hosted(name);
        let lag = block_on(replica_lag(&log, &host, &LagRequest::default())).unwrap().result;
        json!(lag.points.iter().map(|point| point.max).collect::<Vec<_>>())
    };
    assert_eq!(lags("findings/mysql84-replica"), answers("findings/mysql84-replica")["lagMicros"]);
    assert_eq!(lags("mysql84-concurrent"), json!([]));
}

#[test]
fn mariadb_with_free_commits_applies_one_group_at_a_time() {
    // Nearly every transaction has four rows, so 64 workers take as many steps as the server counted groups.
    let (log, host) = hosted("mariadb-concurrent");
    let settings = json!({ "settings": { "workers": 64, "rowMicros": 250, "fsyncMicros": 0.001 } });
    let result = block_on(parallel_apply(&log, &host, &serde_json::from_value(settings).unwrap()))
        .unwrap()
        .result
        .logged;
    assert_eq!(json!(result.apply_micros / 1000), answers("mariadb-concurrent")["commitGroups"]);
    assert_eq!(result.one_worker_micros, row_total("mariadb-concurrent") * 250);
}

#[test]
fn a_filter_does_not_break_the_logical_clock() {
    let (log, host) = hosted("mysql84-concurrent");
    let filtered = json!({ "filter": { "tables": ["sbtest1"] } });
    let result = block_on(parallel_apply(&log, &host, &request(filtered))).unwrap().result.logged;
    assert!(result.transactions < 250);
    assert!(result.curve[3].ordered > 3.0, "{:?}", result.curve[3]);
}

#[test]
fn batching_counts_the_statements_of_a_real_log() {
    // Updates of 150, 3 and 150 rows, one event of 150 inserts, and the first SET foreign_key_checks.
    let (log, host) = hosted("findings/mysql84-no-key");
    let result = block_on(batched_apply(&log, &host, &ReplicationRequest::default())).unwrap().result;
    let (plain, batched) = (result.caught_up.plain, result.caught_up.batched);
    assert_eq!((plain.statements, plain.round_trips), (303 + 150 + 1, 454 + 4 * 3));
    assert_eq!((batched.statements, batched.round_trips), (303 + 1 + 1, 4));
}

#[test]
fn ddl_is_one_transaction_of_two_trips() {
    let (log, host) = hosted("findings/mysql84-drop");
    let result = block_on(batched_apply(&log, &host, &ReplicationRequest::default())).unwrap().result;
    assert_eq!((result.transactions, result.backlog.plain.round_trips), (8, 16));
}

#[test]
fn a_payload_is_held_compressed_and_inflated() {
    // 130 rows of 1 MiB, in a file of a few kilobytes.
    let (log, host) = hosted("findings/mysql84-huge");
    let result = block_on(payload_memory(&log, &host, &ReplicationRequest::default())).unwrap().result;
    assert_eq!((result.payloads, result.streamed_payloads, result.largest[0].transaction), (2, 1, 1));
    assert_eq!((result.buffering.max >> 20, result.streaming.max >> 20), (260, 15));
}

#[test]
fn an_entry_is_as_large_as_its_protobuf_fields() {
    // Each of the 150 updates of `keyed` has two images of `id int(11)` and `hits int(11)`. A column takes
    // 18 bytes, its name, its type and its digits; ids 1 to 150 have 342 digits and hits has one.
    let columns = 2 * (150 * ((18 + 2 + 7) + (18 + 4 + 7 + 1)) + 342);
    let (log, host) = hosted("findings/mysql84-no-key");
    let first = request(json!({ "filter": { "transaction": 0 } }));
    let result = block_on(staged_pipeline(&log, &host, &first)).unwrap().result;
    assert_eq!((result.rows, result.entries), (150, 3));
    assert!(result.entry_bytes.abs_diff(columns) < columns / 20, "{} against {columns}", result.entry_bytes);
}

#[test]
fn second_passes_see_every_row_however_the_log_is_cut() {
    for name in
        ["mysql84-concurrent", "mysql84-values-zstd", "mariadb-compressed-events", "mysql57-boundaries"]
    {
        let reports = |host: MemoryHost| {
            let log = open_on(&host);
            let batched = block_on(batched_apply(&log, &host, &ReplicationRequest::default())).unwrap();
            let pipeline = block_on(staged_pipeline(&log, &host, &ReplicationRequest::default())).unwrap();
            (batched.result, pipeline.result)
        };
        let whole = reports(MemoryHost::new(log_bytes(name)));
        assert_eq!([whole.0.rows, whole.1.rows], [row_total(name); 2], "{name}");
        assert_eq!(
            reports(MemoryHost::new(log_bytes(name)).with_workers(3).with_chunk_bytes(700)),
            whole,
            "{name}"
        );
    }
}

#[test]
fn an_empty_log_gives_reports_without_figures() {
    let (log, host) = hosted("mysql84-no-transactions");
    let answers = [
        block_on(group_commit(&log, &host, &ReplicationRequest::default())).unwrap().answer,
        block_on(parallel_apply(&log, &host, &ParallelRequest::default())).unwrap().answer,
        block_on(batched_apply(&log, &host, &ReplicationRequest::default())).unwrap().answer,
        block_on(payload_memory(&log, &host, &ReplicationRequest::default())).unwrap().answer,
        block_on(staged_pipeline(&log, &host, &ReplicationRequest::default())).unwrap().answer,
    ];
    assert_eq!(answers, ["There are no transactions to look at."; 5]);
}

#[test]
fn settings_out_of_range_are_refused() {
    let (log, host) = hosted("mysql84-open");
    for settings in [json!({ "workers": 0 }), json!({ "rowMicros": -1 }), json!({ "fsyncMicros": 0 })] {
        let error =
            block_on(parallel_apply(&log, &host, &request(json!({ "settings": settings })))).unwrap_err();
        assert_eq!(error.code, "badRequest");
    }
    let error =
        block_on(staged_pipeline(&log, &host, &request(json!({ "settings": { "ringSlots": 1 << 30 } }))));
    assert_eq!(error.unwrap_err().code, "badRequest");
}

#[test]
fn the_verdict_on_workers_follows_the_lag() {
    let (log, host) = hosted("mysql84-concurrent");
    let report = |workers: u32, fsync_micros: u32| {
        let settings = json!({ "settings": { "workers": workers, "fsyncMicros": fsync_micros } });
        block_on(parallel_apply(&log, &host, &request(settings))).unwrap()
    };
    let quick = report(1, 10).answer;
    assert!(quick.contains("keeps up with the source") && !quick.contains("more would"), "{quick}");

    let (slow, most) = (report(1, 1_000_000), report(1024, 1_000_000));
    assert!(slow.answer.contains("more would lower that"), "{}", slow.answer);
    assert_eq!(slow.result.logged.least_lag_micros, most.result.logged.lag.max);
    assert!(most.answer.contains("more would not help"), "{}", most.answer);
}

#[test]
fn no_replica_is_said_to_keep_up_with_changes_that_need_scans() {
    let (log, host) = hosted("findings/mysql84-no-key");
    let answer = block_on(parallel_apply(&log, &host, &ParallelRequest::default())).unwrap().answer;
    assert!(answer.ends_with("so give its size."), "{answer}");
}

#[test]
fn keys_alone_give_the_dependencies_that_mysql_8_4_logs() {
    let (log, host) = hosted("../../web/app/sample");
    let request = ParallelRequest { write_sets: Some(true), ..ParallelRequest::default() };
    let result = block_on(parallel_apply(&log, &host, &request)).unwrap().result;
    // Where commits overlap, the server logs the lower of two numbers.
    assert!(result.write_sets.unwrap().matching * 100 >= 99 * log.len() as u64);
}

#[test]
fn a_table_without_a_key_costs_a_scan_for_each_event() {
    let (log, host) = hosted("../../web/app/sample");
    let work = |rows| {
        let table_rows = Some(vec![TableRows { table: "product_views".into(), rows }]);
        let request = ParallelRequest { table_rows, ..ParallelRequest::default() };
        block_on(parallel_apply(&log, &host, &request)).unwrap().result.logged.one_worker_micros
    };
    let updates = answers("sample")["tables"]["shop.product_views"]["updated"].as_u64().unwrap();
    assert_eq!(work(2_000_000) - work(0), updates * 1_000_000);
}

/// The server tests hold the outcomes against the readers. This holds what is found in a log.
#[test]
fn a_reader_is_told_of_each_hazard_in_the_log() {
    use binlogscope_reports::replication::{CdcReader, CdcRequest, Hazard, cdc};
    for (name, reader, hazard) in [
        ("findings/mysql84-partial-json", CdcReader::Debezium, Hazard::PartialJson),
        ("findings/mysql84-minimal", CdcReader::Vitess, Hazard::MinimalImage),
        ("findings/mysql84-xa-1", CdcReader::Debezium, Hazard::XaNotCommitted),
        ("findings/mysql84-no-key", CdcReader::Vitess, Hazard::NoPrimaryKey),
        ("reorder-rollbacks", CdcReader::Debezium, Hazard::UndoneRows),
    ] {
        let host = binlogscope_log::MemoryHost::new(crate::log_bytes(name));
        let request = CdcRequest { reader, ..CdcRequest::default() };
        let lines = block_on(cdc(&crate::open_on(&host), &host, &request)).unwrap().result.lines;
        let line = lines.iter().find(|line| line.code == hazard).unwrap();
        // The last log is MariaDB's, on which no reader was run.
        assert_eq!(line.checked_with.is_some(), name.starts_with("findings"), "{name}");
    }
}
