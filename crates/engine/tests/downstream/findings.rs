use binlogscope_log::{Log, MemoryHost, Selection};
use binlogscope_reports::findings::FindingCode::{self, *};
use binlogscope_reports::findings::{Finding, findings};

use crate::{answers, log_bytes, open, open_files};

fn all_of(log: &Log) -> Vec<Finding> {
    findings(log, &Selection::of_range(0..log.len()))
}

/// Each finding's code and transactions.
fn raised(log: &Log) -> Vec<(FindingCode, Vec<usize>)> {
    all_of(log).into_iter().map(|finding| (finding.code, finding.transactions)).collect()
}

#[test]
fn healthy_logs_raise_nothing() {
    for name in
        ["mysql84-concurrent", "mariadb-concurrent", "mysql84-no-transactions", "findings/mysql84-replica"]
    {
        assert_eq!(raised(&open(name)), [], "{name}");
    }
}

/// The ids follow from the statements in tests/record/findings.ts.
#[test]
fn each_log_raises_its_findings_and_no_others() {
    type Expected = &'static [(FindingCode, &'static [usize])];
    let cases: [(&str, Expected); 14] = [
        ("mysql84-incident", &[(Incident, &[0])]),
        ("mysql84-xa-1", &[(XaInDoubt, &[1, 2, 3])]),
        ("mariadb-xa-1", &[(XaInDoubt, &[1, 2, 3])]),
        ("mariadb-gtid-gap", &[(GtidDuplicate, &[4]), (GtidGap, &[3])]),
        ("mysql84-gtid-gap", &[(GtidGap, &[2, 3])]),
        ("mysql84-drop", &[(DropOrTruncate, &[2, 3, 4, 5, 7])]),
        ("mysql84-huge", &[(HugeTransaction, &[1]), (CompressedPayload, &[1, 0]), (PastBinlogCache, &[1])]),
        ("mysql84-mass-change", &[(MassChange, &[0])]),
        ("mysql84-no-key", &[(MassChange, &[0, 2]), (NoPrimaryKey, &[2, 1])]),
        ("mysql84-long", &[(LongTransaction, &[1])]),
        ("mariadb-long", &[(LongTransaction, &[1])]),
        ("mysql84-statement", &[(StatementFormat, &[1])]),
        ("mysql84-partial-json", &[(PartialJson, &[0])]),
        ("mysql84-minimal", &[(MinimalImage, &[0])]),
    ];
    for (name, expected) in cases {
        let expected: Vec<_> = expected.iter().map(|&(code, ids)| (code, ids.to_vec())).collect();
        assert_eq!(raised(&open(&format!("findings/{name}"))), expected, "{name}");
    }
}

#[test]
fn the_cache_finding_counts_as_the_server_did() {
    let found = all_of(&open("findings/mysql84-cache"));
    let spills = answers("findings/mysql84-cache")["cacheDiskUse"].as_u64().unwrap();
    assert_eq!(
        found.iter().map(|finding| (finding.code, finding.count)).collect::<Vec<_>>(),
        [(PastBinlogCache, spills)]
    );
}

#[test]
fn a_missing_key_is_a_finding_only_once_it_is_known() {
    let host = || MemoryHost::new(log_bytes("findings/mysql84-unknown-key"));
    let with_dump = |dump: &str| raised(&crate::open_on(&host().with_dump("schema.sql", dump)));
    assert_eq!(raised(&open("findings/mysql84-unknown-key")), [(MassChange, vec![0])]);
    assert_eq!(
        with_dump("CREATE TABLE shop.keyless (id INT, hits INT);"),
        [(MassChange, vec![0]), (NoPrimaryKey, vec![0])]
    );
}

#[test]
fn an_outcome_in_a_later_file_or_outside_the_filter_settles_a_prepare() {
    let log = open_files(&["findings/mysql84-xa-1.binlog", "findings/mysql84-xa-2.binlog"]);
    assert_eq!(raised(&log), [(XaInDoubt, vec![3, 8])]);
    assert!(findings(&log, &Selection::of_range(0..3)).is_empty());
}

#[test]
fn damage_is_not_also_a_gtid_gap() {
    let mut bytes = log_bytes("mysql84-concurrent");
    bytes[200_000] ^= 0xFF;
    let log = crate::open_on(&MemoryHost::new(bytes));
    assert_eq!((log.len(), raised(&log)), (299, vec![]));
}

#[test]
fn a_file_past_4_gib_is_told_by_its_true_positions() {
    let log = open_files(&["findings/mysql84-past-4-gib.binlog.zst"]);
    let codes: Vec<_> = all_of(&log).iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [HugeTransaction, PositionsPast4GiB]);
}
