use binlogscope_log::{Filter, Log, MemoryHost, XaState};
use binlogscope_reports::recovery::*;
use binlogscope_reports::summary::summary;
use binlogscope_text::format_time;
use serde_json::json;

use crate::{answers, fixture, log_bytes, open, open_files, open_on};

const XA_SET: [&str; 3] =
    ["sets/mysql84-xa/binlog.000001", "sets/mysql84-xa/binlog.000002", "sets/mysql84-xa/binlog.000003"];

/// Each transaction's start and end, by the server's tool.
fn bounds(name: &str) -> Vec<(u64, u64)> {
    let transactions = answers(name)["transactions"].as_array().unwrap().clone();
    let number = |value: &serde_json::Value| value.as_u64().unwrap();
    transactions.iter().map(|t| (number(&t["offset"]), number(&t["offset"]) + number(&t["bytes"]))).collect()
}

fn compare(log: &Log, executed: &str) -> EngineComparison {
    compare_engine(log, &EngineRequest { executed: executed.into() }).unwrap()
}

fn gaps(log: &Log) -> GtidGaps {
    gtid_gaps(log, &GtidGapsRequest::default()).unwrap()
}

#[test]
fn a_cut_file_is_valid_up_to_its_last_whole_transaction() {
    for name in ["mysql57-boundaries", "mysql84-values-zstd", "mariadb-boundaries"] {
        let bytes = log_bytes(name);
        for (start, end) in bounds(name).into_iter().take(12) {
            for (cut, valid) in [(start + 1, start), ((start + end) / 2, start), (end - 1, start), (end, end)]
            {
                let file = file_ends(&open_on(&MemoryHost::new(&bytes[..cut as usize]))).files.remove(0);
                assert_eq!(
                    (file.valid_position, file.tail_bytes, file.closed),
                    (valid, cut - valid, false),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_closed_file_and_an_open_one_are_valid_to_their_end() {
    for (name, ending) in [("mysql84-concurrent", FileEnding::Rotated), ("mysql84-open", FileEnding::InUse)] {
        let file = file_ends(&open(name)).files.remove(0);
        assert_eq!((file.ending, file.valid_position), (ending, log_bytes(name).len() as u64));
    }
}

#[test]
fn damage_in_mid_file_ends_the_valid_part_and_explains_its_gap() {
    let (mut bytes, (start, end)) = (log_bytes("mysql84-concurrent"), bounds("mysql84-concurrent")[100]);
    bytes[end as usize - 200] ^= 1;
    let log = open_on(&MemoryHost::new(bytes));
    let file = file_ends(&log).files.remove(0);
    assert_eq!((file.valid_position, file.tail_transactions), (start, 199));
    assert_eq!(
        gaps(&log).gaps.iter().map(|gap| (gap.count, gap.cause)).collect::<Vec<_>>(),
        [(1, GapCause::Damage)]
    );
}

#[test]
fn a_transaction_that_spans_relay_logs_is_a_tail_only_without_its_rest() {
    let paths: Vec<_> = (1..=8).map(|number| format!("sets/mariadb-relay/relay.00000{number}")).collect();
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    assert!(file_ends(&open_files(&paths)).files.iter().all(|file| file.tail_bytes == 0));
    assert!(file_ends(&open_files(&paths[..2])).files[1].tail_gtid.is_some());
}

#[test]
fn xa_is_paired_across_files_and_the_rest_equals_xa_recover() {
    for server in ["mysql84", "mariadb"] {
        let [first, second] = [1, 2].map(|number| format!("findings/{server}-xa-{number}.binlog"));
        let report = xa(&open_files(&[&first, &second]), &XaRequest::default()).unwrap();
        let in_doubt: Vec<_> = report.in_doubt.iter().map(|xa| &xa.xid).collect();
        assert_eq!(json!(in_doubt), answers(&format!("findings/{server}-xa-2"))["inDoubt"]);

        let mut settled: Vec<_> =
            report.settled.iter().map(|xa| (&*xa.name, xa.state, xa.prepare, xa.outcome)).collect();
        settled.sort_by_key(|xa| xa.2);
        let expected = [
            ("'paid'", XaState::Committed, Some(0), Some(4)),
            ("'late'", XaState::Committed, Some(1), Some(6)),
            ("'refused'", XaState::RolledBack, Some(2), Some(7)),
        ];
        assert_eq!(settled, expected);
        // The recording sleeps for two seconds between the files.
        assert!((2_000_000..5_000_000).contains(&report.settled[0].prepared_micros.unwrap()));

        let alone = xa(&open_files(&[&second]), &XaRequest::default()).unwrap();
        assert!(alone.settled.iter().all(|xa| xa.prepare.is_none() && xa.prepared_micros.is_none()));
        assert_eq!((alone.settled_count, alone.in_doubt.len()), (2, 1));
    }
}

#[test]
fn gaps_are_those_that_the_server_computes() {
    let report = gaps(&open("findings/mysql84-gtid-gap"));
    let missing = report.gaps.iter().map(|gap| &*gap.gtids).collect::<Vec<_>>().join(",");
    let missing: binlogscope_decode::GtidSet = missing.parse().unwrap();
    assert_eq!(json!(missing.to_string()), answers("findings/mysql84-gtid-gap")["missing"]);
}

#[test]
fn mariadb_is_checked_by_domain() {
    let report = gaps(&open("findings/mariadb-gtid-gap"));
    assert_eq!(report.gaps.iter().map(|gap| (&*gap.gtids, gap.count)).collect::<Vec<_>>(), [("5-*-4..6", 3)]);
    let repeats: Vec<_> = report.duplicates.iter().map(|it| (&*it.gtid, it.first, it.transaction)).collect();
    assert_eq!(repeats, [("5-1-7", Some(3), 4)]);
}

#[test]
fn a_file_that_is_not_open_is_named_as_the_cause_and_needed_for_replay() {
    let log = open_files(&[XA_SET[0], XA_SET[2]]);
    let report = gaps(&log);
    assert_eq!(report.gaps.iter().map(|gap| gap.cause).collect::<Vec<_>>(), [GapCause::OtherFile]);
    let comparison = compare(&log, "");
    assert_eq!(
        (comparison.replay.transactions, &comparison.not_in_these_files),
        (log.len(), &report.gaps[0].gtids)
    );
}

#[test]
fn a_mysql_engine_is_behind_level_ahead_or_diverged() {
    let log = open_files(&XA_SET);
    let whole = answers("sets/mysql84-xa")["gtidSet"].as_str().unwrap().to_owned();
    let uuid = whole.strip_suffix(":1-12").unwrap();
    let cases = [
        ("1-12", EngineState::Level, "", ""),
        ("1-7:9", EngineState::Behind, "8:10-12", ""),
        ("1-14", EngineState::Ahead, "", "13-14"),
        ("1-11:20", EngineState::Diverged, "12", "20"),
    ];
    for (executed, state, replay, extra) in cases {
        let spelled =
            |numbers: &str| if numbers.is_empty() { String::new() } else { format!("{uuid}:{numbers}") };
        let found = compare(&log, &format!("'{}'\n", spelled(executed).to_uppercase()));
        assert_eq!(
            (found.state, found.replay.gtids, found.only_in_engine),
            (state, spelled(replay), spelled(extra))
        );
    }
    assert_eq!(compare(&log, "0-1-12").state, EngineState::Unknown);
    assert_eq!(compare(&open("mysql84-anonymous"), &whole).state, EngineState::Unknown);
    assert_eq!(
        compare_engine(&log, &EngineRequest { executed: "twelve".into() }).unwrap_err().code,
        "badRequest"
    );
}

#[test]
fn the_servers_own_set_is_level_with_its_last_file() {
    let executed = answers("findings/mysql84-gtid-gap")["executed"].clone();
    assert_eq!(
        compare(&open("findings/mysql84-gtid-gap"), executed.as_str().unwrap()).state,
        EngineState::Level
    );
}

#[test]
fn a_mariadb_position_stands_for_all_before_it() {
    // The log has 0-1-96 to 0-1-395.
    let log = open("mariadb-concurrent");
    assert_eq!(compare(&log, "0-1-395").state, EngineState::Level);
    assert_eq!(compare(&log, "0-1-400").only_in_engine, "0-*-396..400");
    assert_eq!(compare(&log, "0-1-90").not_in_these_files, "0-*-91..95");
    assert_eq!(compare(&log, "0-2-390").state, EngineState::Diverged);

    let replay = compare(&log, "0-1-390").replay;
    let selected = log.select(&Filter { include_gtids: Some(replay.gtids), ..Filter::default() }).unwrap();
    assert_eq!((replay.transactions, selected.ids().collect::<Vec<_>>()), (5, (295..300).collect()));
}

#[test]
fn a_restore_point_is_the_state_just_before_its_transaction() {
    let known = answers("sets/mysql84-xa");
    let target = &known["transactions"][11];
    let gtid = target["gtid"].as_str().unwrap();
    let point = restore_point(&open_files(&XA_SET), &RestoreRequest { before: gtid.into() }).unwrap();
    assert_eq!(
        (json!(point.file), json!(point.position)),
        (target["file"].clone(), target["offset"].clone())
    );
    assert_eq!(point.gtid_set, gtid.replace(":12", ":1-11"));
    let files = "binlog.000001 binlog.000002 binlog.000003";
    assert_eq!(point.command, format!("mysqlbinlog --stop-position={} {files}", target["offset"]));
}

#[test]
fn a_mariadb_restore_point_has_the_last_gtid_of_each_domain() {
    let point =
        |name, before: &str| restore_point(&open(name), &RestoreRequest { before: before.into() }).unwrap();
    assert_eq!(point("mariadb-concurrent", "0-1-96").gtid_set, "0-1-95");
    assert_eq!(point("findings/mariadb-gtid-gap", "5-1-3").gtid_set.split_once(',').unwrap().1, "5-2-2");
    // After the prepares of 'paid' and 'late'.
    let third = open("findings/mariadb-xa-1").record(2).start.offset.to_string();
    assert_eq!(
        point("findings/mariadb-xa-1", &third).prepared_xids,
        ["X'70616964',X'',1", "X'6c617465',X'',1"]
    );
}

/// A log whose transaction of this id fails a checksum, and what the server said of that transaction.
fn damaged_in(id: usize) -> (Log, serde_json::Value) {
    let lost = answers("mysql84-boundaries")["transactions"][id].clone();
    let mut bytes = log_bytes("mysql84-boundaries");
    bytes[lost["offset"].as_u64().unwrap() as usize + 25] ^= 1;
    (open_on(&MemoryHost::new(bytes)), lost)
}

#[test]
fn an_engine_that_lacks_only_a_damaged_transaction_is_behind() {
    let ((log, lost), whole) = (damaged_in(5), open("mysql84-boundaries"));
    let executed = |log: &Log| {
        let summary = summary(log, &Filter::default()).unwrap();
        [&*summary.files[0].previous_gtids, &*summary.gtid_set].join(",")
    };
    let behind = compare(&log, &executed(&log));
    assert_eq!((behind.state, json!(behind.unreadable)), (EngineState::Behind, lost["gtid"].clone()));
    assert_eq!(compare(&log, &executed(&whole)).state, EngineState::Level);
}

#[test]
fn a_position_in_damage_does_not_stand_for_the_next_transaction() {
    let (log, lost) = damaged_in(5);
    let error = restore_point(&log, &RestoreRequest { before: lost["offset"].to_string() }).unwrap_err();
    assert!(error.message.contains("cannot be read"), "{error}");
}

fn point_before(log: &Log, before: &str) -> RestorePoint {
    restore_point(log, &RestoreRequest { before: before.into() }).unwrap()
}

/// `uuid:FIRST-LAST`, of the transactions at these places in the server's list.
fn xa_set_gtids(first: usize, last: usize) -> String {
    let gtid =
        |at: usize| answers("sets/mysql84-xa")["transactions"][at]["gtid"].as_str().unwrap().to_owned();
    format!("{}-{}", gtid(first), gtid(last).split_once(':').unwrap().1)
}

#[test]
fn a_restore_over_a_missing_file_names_it_and_cannot_be_run() {
    let log = open_files(&[XA_SET[0], XA_SET[2]]);
    let point = point_before(&log, "binlog.000003:378");
    assert!(
        point.warnings[0].contains("binlog.000002")
            && point.command.lines().all(|line| line.starts_with('#'))
    );
    assert_eq!(point.missing_gtids, xa_set_gtids(8, 9));
    assert!(xa(&log, &XaRequest::default()).unwrap().in_doubt.iter().all(|xa| xa.may_be_settled));
    assert_eq!(point_before(&log, "binlog.000001:2624").warnings, [""; 0]);
    assert!(!xa(&open_files(&XA_SET), &XaRequest::default()).unwrap().in_doubt[0].may_be_settled);
}

#[test]
fn a_file_that_was_cut_between_two_transactions_lacks_its_end() {
    let host = MemoryHost::default().with_file("binlog.000001", &fixture(XA_SET[0])[..1445]);
    let log = open_on(
        &host.with_file("binlog.000002", fixture(XA_SET[1])).with_file("binlog.000003", fixture(XA_SET[2])),
    );
    let lost = format!("binlog.000001 lacks its end, which has {}", xa_set_gtids(4, 7));
    assert!(file_ends(&log).answer.contains(&lost));
    assert_eq!(point_before(&log, "binlog.000003:378").missing_gtids, xa_set_gtids(4, 7));
}

#[test]
fn a_restore_steps_over_damage_and_says_what_that_loses() {
    let ((log, lost), bounds) = (damaged_in(5), bounds("mysql84-boundaries"));
    let point = point_before(&log, &bounds[8].0.to_string());
    assert_eq!(json!(point.missing_gtids), lost["gtid"]);
    let (before, after) =
        (format!("--stop-position={} ", bounds[5].0), format!("--start-position={} ", bounds[6].0));
    assert!(point.command.contains(&before) && point.command.contains(&after), "{}", point.command);
    assert_eq!(point_before(&log, &bounds[4].0.to_string()).warnings, [""; 0]);
}

#[test]
fn a_restore_stops_before_one_transaction_or_a_time() {
    let log = open_files(&XA_SET);
    assert!(
        restore_point(&log, &RestoreRequest { before: xa_set_gtids(0, 5) })
            .unwrap_err()
            .message
            .contains("6 GTIDs")
    );
    assert_eq!(point_before(&log, &format_time(log.record(7).time)).transaction, 7);
    let line = format!("SET @@SESSION.GTID_NEXT= '{}'/*!*/;", log.record(7).gtid.unwrap());
    assert_eq!(point_before(&log, &line).transaction, 7);
}

#[test]
fn a_transaction_that_spans_relay_logs_resumes_in_the_later_file() {
    let log = open_files(&["sets/mysql84-relay/relay.000002", "sets/mysql84-relay/relay.000003"]);
    let point = point_before(&log, "#6");
    assert_eq!((&*point.file, &*point.resume_file), ("relay.000002", "relay.000003"));
}

#[test]
fn a_filter_does_not_hide_that_the_log_has_doubts_and_gaps() {
    let filter = Filter { transaction: Some(0), ..Filter::default() };
    let answer = xa(&open_files(&XA_SET), &XaRequest { filter: filter.clone(), ..XaRequest::default() })
        .unwrap()
        .answer;
    assert_eq!(answer, "No XA transaction is in doubt under this filter, and 1 in the log.");
    let answer = gtid_gaps(&open_files(&[XA_SET[0], XA_SET[2]]), &GtidGapsRequest { filter }).unwrap().answer;
    assert!(answer.ends_with("in the log they have 1 gap and no duplicate."), "{answer}");
}
