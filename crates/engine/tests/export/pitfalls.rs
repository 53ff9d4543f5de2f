//! Logs on which SQL is easily wrong without any error. `tests/record/pitfalls.ts` has what the servers ran.

use binlogscope_export::ExportFormat::{ReplaySql, RowsJson, RowsText, UndoSql};
use binlogscope_export::{ExportRequest, export};
use binlogscope_log::FilterOperation::{Insert, Update};
use binlogscope_log::{Filter, MemoryHost, Metric, SizeRange};
use binlogscope_text::is_control_or_bidi;
use pollster::block_on;
use serde_json::{Value, json};

use crate::{Opened, fixture, of_table, of_transaction};

fn pitfall(name: &str) -> Opened {
    Opened::fixture(&format!("pitfalls/{name}"))
}

#[track_caller]
fn assert_has(script: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(script.contains(part), "{part} is not in:\n{script}"));
}

#[test]
fn year_has_no_sign_bit_on_old_mysql() {
    let answers: Value = serde_json::from_slice(&fixture("pitfalls/year.json").unwrap()).unwrap();
    let without_dump = Opened::with(MemoryHost::new(fixture("pitfalls/year.binlog").unwrap()), None);
    let row = &without_dump.rows()[0]["after"];
    assert_eq!(json!([[row["@1"], row["@2"], row["@3"]]]), answers["t"]);
}

#[test]
fn a_statement_brings_all_its_settings() {
    let script = pitfall("session").text(ReplaySql, Filter::default()).unwrap();
    let settings =
        ["time_zone = '+05:30'", "check_constraint_checks = 0", "explicit_defaults_for_timestamp = 0"];
    assert_has(&script, &settings);
    assert_has(&script, &["character_set_collations = (SELECT"]);
}

#[test]
fn dropping_a_database_drops_only_the_chosen_table() {
    let script = pitfall("drop-database").text(ReplaySql, of_table("shop.t")).unwrap();
    assert_has(&script, &["DROP TABLE IF EXISTS `shop`.`t`", "CREATE TABLE t "]);
    assert!(!script.contains("DROP DATABASE") && !script.contains("other"), "{script}");
}

#[test]
fn a_table_brings_the_rows_that_it_takes_over() {
    let script = pitfall("exchange").text(ReplaySql, of_table("shop.t")).unwrap();
    assert_has(&script, &["INSERT INTO `shop`.`staged`", "EXCHANGE PARTITION"]);
    let script = pitfall("shadow").text(ReplaySql, of_table("shop.t")).unwrap();
    assert_has(&script, &["CREATE TABLE _t_gho", "INSERT INTO `shop`.`_t_gho`", "RENAME TABLE"]);
}

#[test]
fn a_statement_belongs_to_the_database_that_it_changes() {
    let in_shop = Filter { databases: Some(vec!["shop".into()]), ..Filter::default() };
    assert_has(&pitfall("elsewhere").text(ReplaySql, in_shop).unwrap(), &["INSERT INTO shop.t"]);
}

#[test]
fn a_logged_cascade_is_left_to_the_server_only_if_its_rows_are_left_out() {
    let opened = pitfall("cascade");
    let (whole, part) =
        (opened.text(ReplaySql, Filter::default()), opened.text(ReplaySql, of_table("shop.t")));
    assert!(!whole.unwrap().contains("foreign_key_checks = 1"));
    assert_has(&part.unwrap(), &["foreign_key_checks = 1"]);
    assert_has(&opened.text(UndoSql, of_table("shop.t")).unwrap(), &["shop.child from shop.t"]);
}

#[test]
fn a_size_holds_for_an_xa_transactions_changes() {
    let opened = Opened::set("mysql84-xa", (1..=3).map(|n| format!("binlog.00000{n}")));
    let without_rows = Some(SizeRange { metric: Metric::Rows, min: None, max: Some(0) });
    let script = opened.text(ReplaySql, Filter { size: without_rows, ..Filter::default() }).unwrap();
    assert!(!script.contains("`item`"), "{script}");
}

#[test]
fn undo_leaves_a_time_that_did_not_change_as_it_finds_it() {
    assert_has(&pitfall("values").text(UndoSql, of_transaction(0)).unwrap(), &["`at` = `at` WHERE"]);
}

#[test]
fn no_text_changes_its_direction() {
    for format in [UndoSql, RowsText, RowsJson] {
        let text = pitfall("values").text(format, of_transaction(0)).unwrap();
        assert!(
            !text.contains(|c| is_control_or_bidi(c) && c != '\n') && !text.contains('\u{200f}'),
            "{text}"
        );
    }
}

#[test]
fn a_script_that_fails_midway_says_so() {
    let mut bytes = fixture("mysql84-large-payload.binlog").unwrap();
    let log = Opened::with(MemoryHost::new(bytes.clone()), None).log;
    bytes[log.record(5).start.offset as usize + 30] ^= 1;
    let host = MemoryHost::new(bytes).with_chunk_bytes(300);
    let filter = Filter { operations: Some(vec![Insert, Update]), ..Filter::default() };
    let request = ExportRequest { format: ReplaySql, filter, ..Default::default() };
    assert_eq!(block_on(export(&log, &host, &request)).unwrap_err().code, "fileChanged");
    assert!(host.take_written().ends_with(b"IS INCOMPLETE AND MUST NOT BE RUN;\n"));
}

#[test]
fn a_large_value_comes_in_parts_and_the_last_line_is_announced() {
    for format in [ReplaySql, UndoSql] {
        let script = pitfall("values").text(format, of_transaction(1)).unwrap();
        assert!(script.len() > 6_000_000 && script.lines().all(|line| line.len() < 1 << 20));
        assert_has(&script[..500], &["last line says: End of script."]);
        assert!(script.ends_with("\n-- End of script.\n"));
    }
}
