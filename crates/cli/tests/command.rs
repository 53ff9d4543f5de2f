//! The command as a script sees it: output, errors and exit status.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const LOG: &str = "mysql84-boundaries.binlog";
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_binlogscope"));
    command
        .current_dir(FIXTURES)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn run(args: &[&str], input: &[u8]) -> Output {
    let mut child = command(args).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

fn json_lines(output: &Output) -> Vec<Value> {
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

fn server_transactions() -> Vec<Value> {
    let answers: Value = serde_json::from_slice(&fixture("mysql84-boundaries.json")).unwrap();
    answers["transactions"].as_array().unwrap().clone()
}

fn column(lines: &[Value], key: &str) -> Vec<Value> {
    lines.iter().map(|line| line[key].clone()).collect()
}

#[test]
fn positions_choose_transactions_as_in_mysqlbinlog() {
    let expected = &server_transactions()[3..9];
    let (start, stop) =
        (expected[0]["offset"].to_string(), (expected[5]["offset"].as_u64().unwrap() + 1).to_string());
    let output =
        run(&["transactions", LOG, "--json", "--start-position", &start, "--stop-position", &stop], b"");
    for key in ["offset", "bytes", "gtid", "rows"] {
        assert_eq!(column(&json_lines(&output), key), column(expected, key));
    }
}

#[test]
fn the_largest_transaction_is_listed_first() {
    let largest = server_transactions().into_iter().max_by_key(|one| one["bytes"].as_u64()).unwrap();
    let output = run(&["transactions", LOG, "--sort", "bytes", "--limit", "1"], b"");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.lines().count() == 2 && text.contains(largest["gtid"].as_str().unwrap()), "{text}");
}

#[test]
fn standard_input_and_threads_give_what_a_file_does() {
    let sample = "../../web/app/sample.binlog";
    let rows = |file: &str, workers: &str, input: &[u8]| {
        let mut lines =
            json_lines(&run(&["rows", file, "--json", "--table", "orders", "--workers", workers], input));
        lines.iter_mut().for_each(|line| line["file"] = Value::Null);
        lines
    };
    let expected = rows(sample, "1", b"");
    assert!(!expected.is_empty() && rows("-", "3", &fixture(sample)) == expected);
    let piped = run(&["transactions", "-", "--json"], &fixture(LOG));
    assert_eq!(column(&json_lines(&piped), "offset"), column(&server_transactions(), "offset"));
}

#[test]
fn a_folder_is_one_timeline() {
    let answers: Value = serde_json::from_slice(&fixture("sets/mysql84-xa.json")).unwrap();
    let output = run(&["transactions", "sets/mysql84-xa", "--json"], b"");
    assert_eq!(
        column(&json_lines(&output), "file"),
        column(answers["transactions"].as_array().unwrap(), "file")
    );
    assert_eq!(output.status.code(), Some(0));
}

#[test]
fn a_damaged_log_is_shown_up_to_the_damage_and_exits_with_1() {
    let offset = server_transactions()[10]["offset"].as_u64().unwrap();
    let output = run(&["summary", "-", "--json"], &fixture(LOG)[..offset as usize + 30]);
    let summary = &json_lines(&output)[0];
    assert_eq!((&summary["transactions"], &summary["partial"]), (&10.into(), &true.into()));
    assert_eq!(
        (&summary["problems"][0]["code"], &summary["problems"][0]["offset"]),
        (&"truncated".into(), &offset.into())
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("offset {offset}")));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn exit_status_tells_sound_from_unreadable_from_wrong_usage() {
    for (args, status) in [
        (&["summary", "mysql84-open.binlog"][..], 0),
        (&["summary", "mysql84-no-transactions.binlog"], 0),
        (&["summary", "no-such-file"], 1),
        (&["transactions", "unreadable/mysqlbinlog-output.txt"], 1),
        (&["summary"], 2),
        (&["summary", LOG, "--start-datetime", "01/02/2024"], 2),
        (&["summary", LOG, "--include-gtids", "seven"], 2),
    ] {
        assert_eq!(run(args, b"").status.code(), Some(status), "{args:?}");
    }
    assert_eq!(json_lines(&run(&["summary", "-", "--json"], b""))[0]["problems"][0]["code"], "empty");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = command(&["transactions", "../../web/app/sample.binlog", "--json"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn no_escape_in_a_name_reaches_the_terminal() {
    const ESCAPE: u8 = 0x1B;
    let log = "mysql84-markup.binlog";
    assert!(fixture(log).contains(&ESCAPE));
    for args in [
        &["summary", log][..],
        &["summary", log, "--json"],
        &["transactions", log],
        &["summary", "\u{1b}[2J"],
    ] {
        let output = run(args, b"");
        let text = [output.stdout, output.stderr].concat();
        assert!(!text.is_empty() && !text.contains(&ESCAPE), "{args:?}");
    }
}

fn messages(args: &[&str]) -> String {
    String::from_utf8(run(args, b"").stderr).unwrap()
}

#[test]
fn a_filter_that_is_likely_a_mistake_gets_a_warning() {
    let offset = server_transactions()[5]["offset"].as_u64().unwrap();
    let (start, inside) = (offset.to_string(), (offset + 1).to_string());
    for (flags, warning) in [
        (["--table", "no_such"], "no table no_such"),
        (["--min-size", "1GB"], "No transaction matches"),
        (["--exclude-gtids", " "], "GTIDs to exclude is empty"),
        (["--stop-position", &inside], "lies inside the transaction"),
    ] {
        assert!(messages(&[&["transactions", LOG], &flags[..]].concat()).contains(warning), "{flags:?}");
    }
    assert_eq!(messages(&["transactions", LOG, "--stop-position", &start]), "");
    assert_eq!(messages(&["transactions", "sets/mysql84-xa"]), "");
}

#[test]
fn changes_in_statement_format_are_not_left_out_silently() {
    let log = "mysql57-statement.binlog";
    for args in [&["rows", log][..], &["sql", log, "--undo", "--operation", "insert,update,delete"]] {
        assert!(messages(args).contains("Changes in statement format"), "{args:?}");
    }
}

#[test]
fn a_position_that_rows_prints_chooses_its_transaction_among_several_files() {
    let text = |args: &[&str]| String::from_utf8(run(args, b"").stdout).unwrap();
    let all = text(&["rows", "sets/mysql84-xa"]);
    let last = all.lines().last().unwrap();
    let position = last.split_whitespace().nth(2).unwrap();
    assert_eq!(text(&["rows", "sets/mysql84-xa", "--at", position]).lines().last(), Some(last));
    assert!(
        text(&["recovery", "sets/mysql84-xa", "--before", position])
            .contains(" sets/mysql84-xa/binlog.000001 ")
    );
}

#[test]
fn a_closed_pipe_does_not_hide_damage() {
    let mut log = fixture("../../web/app/sample.binlog");
    log[100_000] ^= 1;
    let mut child = command(&["transactions", "-", "--json"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&log).unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.code() == Some(1) && !output.stderr.is_empty());
}

#[test]
fn an_output_file_appears_only_when_it_is_complete() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("script.sql");
    let write = |more: &[&str]| run(&[&["sql", LOG, "--output", path.to_str().unwrap()], more].concat(), b"");
    assert_eq!(write(&["--undo"]).status.code(), Some(1));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    assert!(write(&[]).status.success());
    assert_eq!(std::fs::read(&path).unwrap(), run(&["sql", LOG], b"").stdout);
    assert!(!write(&[]).status.success(), "an existing file is kept");
}

#[test]
fn fail_on_has_a_status_of_its_own() {
    let status = |command, trigger| {
        let (log, dump) = ("findings/mysql84-causes.binlog", "findings/mysql84-causes.schema.sql");
        run(&[command, log, "--schema", dump, "--fail-on", trigger], b"").status.code().unwrap()
    };
    let triggers = ["critical", "warning", "hot-row", "gtidGap,noPrimaryKey", "hotrows"];
    assert_eq!(triggers.map(|trigger| status("workload", trigger)), [0, 3, 3, 3, 2]);
    assert_eq!(triggers.map(|trigger| status("summary", trigger)), [0, 3, 2, 3, 2]);
}

#[test]
fn a_time_zone_holds_for_typed_and_for_printed_times() {
    let log = "findings/mysql84-causes.binlog";
    let first = json_lines(&run(&["transactions", log, "--json"], b""))[0]["time"].as_i64().unwrap();
    let offset = jiff::tz::Offset::from_seconds(-19_800).unwrap();
    let typed = offset.to_datetime(jiff::Timestamp::from_microsecond(first + 1).unwrap()).to_string();
    let listed = run(&["transactions", log, "--stop-datetime", &typed, "--time-zone", "-05:30"], b"").stdout;
    let listed = String::from_utf8(listed).unwrap();
    assert_eq!(listed.lines().count(), 2, "{listed}");
    assert!(listed.contains("(-05:30)") && listed.contains(&typed[..19].replace('T', " ")), "{listed}");
}

#[test]
fn parquet_runs_share_a_folder_and_double_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let entries = |path: PathBuf| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let files_after = |log: &str| {
        assert!(run(&["rows", log, "--parquet", folder.path().to_str().unwrap()], b"").status.success());
        entries(folder.path().into()).flat_map(entries).flat_map(entries).collect::<BTreeSet<_>>()
    };
    // Its names have slashes.
    let first = files_after("mysql84-markup.binlog");
    assert!(!first.is_empty() && first.iter().all(|file| std::fs::read(file).unwrap().ends_with(b"PAR1")));
    let both = files_after("pitfalls/search.binlog");
    assert!(both.is_superset(&first));
    assert_eq!(both.iter().filter(|file| file.parent().unwrap().ends_with("shop/account")).count(), 2);
    assert_eq!(files_after("pitfalls/../pitfalls/search.binlog"), both);
}
