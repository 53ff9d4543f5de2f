//! The index against what the servers and their own tools said.

use binlogscope_log::{Filter, Log, MemoryHost};
use binlogscope_reports::events::{EventsRequest, events};
use binlogscope_reports::summary::summary;
use pollster::block_on;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{codes, fixture, host_of, open, server_answers, set, transactions};

const LOGS: &[&str] = &[
    "mariadb-boundaries",
    "mariadb-compressed-events",
    "mariadb-no-checksums",
    "mariadb-replica",
    "mariadb-statement",
    "mariadb-two-phase-alter",
    "mysql57-boundaries",
    "mysql57-statement",
    "mysql80-group-replication",
    "mysql84-anonymous",
    "mysql84-boundaries",
    "mysql84-large-payload",
    "mysql84-mixed",
    "mysql84-no-checksums",
    "mysql84-no-transactions",
    "mysql84-open",
    "mysql84-replica",
    "mysql84-tagged",
    "mysql84-values-zstd",
];
const SETS: &[&str] = &["mysql84-xa", "mariadb-relay", "mysql84-relay", "mysql84-relay-resent"];

fn assert_answers(log: &Log, name: &str) {
    let (answers, summary) = (server_answers(name), summary(log, &Filter::default()).unwrap());
    assert_eq!(codes(&log.problems), [""; 0], "{name}");
    let expected = answers["transactions"].as_array().unwrap();
    assert_eq!(log.len(), expected.len(), "{name}");
    for (ours, expected) in transactions(log).iter().zip(expected) {
        let ours = json!(ours);
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&ours[key], value, "{name} {key}"));
    }
    let tables = summary.tables.iter().map(|table| {
        let rows = json!({ "inserted": table.inserted, "updated": table.updated, "deleted": table.deleted });
        (format!("{}.{}", table.schema, table.name), rows)
    });
    assert_eq!(Value::Object(tables.collect()), answers["tables"], "{name}");
}

#[test]
fn transactions_and_tables_are_those_of_the_server() {
    for name in LOGS {
        assert_answers(&open(&MemoryHost::new(fixture(&format!("{name}.binlog")))), name);
    }
    for name in SETS {
        assert_answers(&open(&host_of(&set(name))), &format!("sets/{name}"));
    }
}

#[test]
fn tagged_gtid_sets_are_spelled_as_by_the_server() {
    let summary =
        summary(&open(&MemoryHost::new(fixture("mysql84-tagged.binlog"))), &Filter::default()).unwrap();
    let answers = server_answers("mysql84-tagged");
    assert_eq!(summary.files[0].previous_gtids, answers["previousGtids"]);
    assert_eq!(summary.gtid_set, answers["gtidSet"]);
}

#[test]
fn old_time_columns_need_a_schema_and_are_read_with_one() {
    let host = MemoryHost::new(fixture("unreadable/mariadb-old-temporal.binlog"));
    assert_eq!(codes(&open(&host).problems)[0], "schemaNeeded");
    let host = host.with_dump("schema.sql", fixture("unreadable/mariadb-old-temporal.schema.sql"));
    assert_answers(&open(&host), "unreadable/mariadb-old-temporal");
}

#[test]
fn a_two_phase_alter_counts_once_and_only_if_it_commits() {
    let log = open(&MemoryHost::new(fixture("mariadb-two-phase-alter.binlog")));
    let alters = log.ddl.iter().map(|ddl| ddl.text.as_str()).filter(|text| text.starts_with("ALTER"));
    assert_eq!(alters.collect::<Vec<_>>(), ["ALTER TABLE item ADD COLUMN stock INT"]);
}

#[test]
fn every_transaction_can_be_read_again() {
    let single = LOGS.iter().map(|name| MemoryHost::new(fixture(&format!("{name}.binlog"))));
    for host in single.chain(SETS.iter().map(|name| host_of(&set(name)))) {
        let host = host.with_chunk_bytes(700);
        let log = open(&host);
        for transaction in transactions(&log) {
            let request = EventsRequest { transaction: transaction.id, start: 0, count: Some(usize::MAX) };
            let events = block_on(events(&log, &host, &request)).unwrap().events;
            let outer = events.iter().filter(|event| event.inner_offset.is_none());
            assert_eq!(outer.map(|event| u64::from(event.bytes)).sum::<u64>(), transaction.bytes);
            assert_eq!(events.iter().filter_map(|event| event.rows).sum::<u64>(), transaction.rows);
            assert_eq!((events[0].offset, events.len() as u64), (transaction.offset, transaction.events));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn workers_and_chunk_size_change_no_byte_of_the_output(
        name in select(LOGS),
        workers in 2..9usize,
        chunk_bytes in prop_oneof![30..300usize, 300..20_000usize],
        flips in prop::collection::vec((300..1_000_000usize, 0..8u8), 0..3),
    ) {
        let mut bytes = fixture(&format!("{name}.binlog"));
        for (at, bit) in flips {
            let at = at % bytes.len();
            bytes[at] ^= 1 << bit;
        }
        let output = |host: MemoryHost| {
            let log = block_on(binlogscope_log::open(&host, None, &|_| ()));
            log.map(|log| json!([summary(&log, &Filter::default()).unwrap(), transactions(&log)]).to_string())
        };
        let pooled = MemoryHost::new(bytes.clone()).with_workers(workers).with_chunk_bytes(chunk_bytes);
        prop_assert_eq!(output(pooled), output(MemoryHost::new(bytes)));
    }
}
