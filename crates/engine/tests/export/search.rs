//! Conditions are held against real servers in tests/servers. These are the answers that were once quietly wrong.

use binlogscope_log::MemoryHost;
use serde_json::{Value, json};

use crate::{Opened, fixture};

fn opened() -> Opened {
    Opened::fixture("pitfalls/search")
}

fn answers() -> Value {
    serde_json::from_slice(&fixture("pitfalls/search.json").unwrap()).unwrap()
}

fn in_table(table: &str, mut request: Value) -> Value {
    request["filter"] = json!({ "tables": [table] });
    request
}

fn list(value: &Value) -> &Vec<Value> {
    value.as_array().unwrap()
}

fn texts(cells: &Value) -> Value {
    list(cells).iter().map(|cell| cell["text"].clone()).collect()
}

fn exported(opened: &Opened, request: Value) -> String {
    opened.ask("export", request).unwrap();
    String::from_utf8(opened.host.take_written()).unwrap()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_value_is_found_as_its_column_compares_it() {
    let (opened, answers) = (opened(), answers());
    let value = |column: &str, value: &str| json!({ "search": { "column": column, "value": value } });
    for (table, request, n) in [
        ("token", json!({ "search": { "key": true, "value": "aB3x" } }), "1"),
        ("pair", json!({ "keys": [["5", "7"]] }), "2"),
        ("pair", json!({ "keys": [["7"], ["8", "8"]] }), "1"),
        ("person", value("big", "4000000000"), "1"),
        ("person", value("name", "Ann "), "1"),
        ("person", value("name", "émile"), "2"),
        ("person", value("zip", "42"), "2"),
        ("person", value("rate", "0.10"), "2"),
        ("person", value("uuid", answers["uuid"].as_str().unwrap()), "2"),
    ] {
        let rows = lines(&exported(&opened, in_table(table, request.clone())));
        assert_eq!(rows.iter().map(|row| &row["after"]["n"]).collect::<Vec<_>>(), [n], "{request}");
    }
    let undo = json!({ "format": "undoSql", "search": { "key": true, "value": "aB3x" } });
    assert_eq!(exported(&opened, in_table("token", undo)).matches("DELETE").count(), 1);
}

#[test]
fn a_number_whose_sign_is_not_known_is_found_but_decides_no_sql() {
    let opened = Opened::with(MemoryHost::new(fixture("mariadb-values-dump.binlog").unwrap()), None);
    let request = json!({ "search": { "column": "@3", "value": "18446744073709551615" } });
    assert_ne!(opened.ask("search", in_table("t0", request)).unwrap()["total"], 0);
    let found = opened.ask("search", in_table("t0", json!({ "where": "@3 > 0" }))).unwrap();
    assert!(found["notices"].to_string().contains("Rows are left out"), "{}", found["notices"]);
    let refusal = opened.ask("export", in_table("t0", json!({ "format": "undoSql", "where": "@3 > 0" })));
    assert!(refusal.unwrap_err().message.contains("would settle the condition"));
}

#[test]
fn a_question_that_fits_no_table_is_refused() {
    let opened = opened();
    for (table, request, cause) in [
        ("visit", json!({ "search": { "key": true, "value": "1" } }), "shop.visit has no primary key"),
        ("person", json!({ "search": { "column": "nmae", "value": "Ann" } }), "has no column nmae"),
        ("person", json!({ "search": { "column": "big", "value": "-1" } }), "cannot hold"),
        ("person", json!({ "where": "nmae = 'Ann'" }), "has no column nmae"),
        ("person", json!({ "where": "big > 'many'" }), "cannot be compared"),
    ] {
        for name in ["search", "export", "plan_repair"] {
            let error = opened.ask(name, in_table(table, request.clone())).unwrap_err();
            assert!(error.code == "searchRefused" && error.message.contains(cause), "{name}: {error}");
        }
    }
    assert!(opened.ask("export", json!({ "columns": ["n", "nmae"] })).is_err());
    let notices = opened.ask("search", json!({ "keys": [["1"]] })).unwrap()["notices"].to_string();
    assert!(
        ["shop.visit has no primary key", "TRUNCATE", "statement format"]
            .iter()
            .all(|it| notices.contains(it))
    );
}

#[test]
fn pages_reach_the_last_match() {
    let (opened, mut counters) = (opened(), Vec::new());
    for start in (0..600).step_by(200) {
        let page =
            opened.ask("search", in_table("counter", json!({ "keys": [["1"]], "start": start }))).unwrap();
        assert_eq!(page["total"], 451);
        counters.extend(
            list(&page["rows"]).iter().map(|row| row["after"][1]["text"].as_str().unwrap().to_owned()),
        );
    }
    assert_eq!(counters, (0..451).map(|n| n.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_match_has_its_place_in_its_whole_transaction() {
    let opened = Opened::fixture("mysql84-large-payload");
    let request = json!({ "where": "id % 13 = 1", "filter": { "operations": ["delete"] } });
    let found = opened.ask("search", request).unwrap();
    assert!(
        list(&found["rows"]).iter().zip(list(&found["places"])).any(|(row, place)| row["index"] != *place)
    );
    for (row, place) in list(&found["rows"]).iter().zip(list(&found["places"])).step_by(5) {
        let page =
            opened.ask("row_page", json!({ "transaction": row["transaction"], "start": place, "count": 1 }));
        assert_eq!(page.unwrap()["rows"][0]["before"], row["before"]);
    }
}

#[test]
fn a_history_follows_its_row_and_shows_its_breaks() {
    let found =
        opened().ask("search", in_table("account", json!({ "keys": [["2"]], "history": true }))).unwrap();
    let after: Value = list(&found["rows"]).iter().map(|row| texts(&row["after"])).collect();
    assert_eq!(
        after,
        json!([["1", "first", "10"], [null, null, "20"], ["2", "first", "20"], ["2", "first", "40"]])
    );
    let breaks: Value = list(&found["breaks"])
        .iter()
        .map(|it| json!([it["position"], it["kind"], it["statement"]]))
        .collect();
    let expected = json!([
        [3, "statement", "UPDATE account SET balance = balance + 1"],
        [4, "emptied", "TRUNCATE account"],
        [4, "altered", "ALTER TABLE account MODIFY balance BIGINT"],
    ]);
    assert_eq!(breaks, expected);
}

#[test]
fn rows_as_of_a_time_are_the_servers_or_are_doubted() {
    let (opened, mut doubted) = (opened(), 0);
    for state in list(&answers()["states"]) {
        let id = (0..opened.log.len())
            .find(|&id| state["gtid"] == opened.log.record(id).gtid.unwrap().to_string());
        let request =
            json!({ "where": "TRUE", "history": true, "asOf": opened.log.record(id.unwrap()).time });
        let found = opened.ask("search", in_table("account", request)).unwrap();
        let rows = list(&found["asOf"]["rows"]);
        assert_eq!(rows.len(), list(&state["rows"]).len(), "{state}");
        for row in rows {
            doubted += usize::from(!row["doubt"].is_null());
            assert!(
                !row["doubt"].is_null() || list(&state["rows"]).contains(&texts(&row["cells"])),
                "{row} {state}"
            );
        }
    }
    // Two rows have no change between the statement and TRUNCATE, and two states lie there.
    assert_eq!(doubted, 4);
}

#[test]
fn counts_add_up_to_the_rows() {
    let opened = Opened::fixture("mysql84-large-payload");
    let groups = lines(&exported(&opened, json!({ "countBy": "before.id IS NULL, after.id IS NULL" })));
    let count_of = |op: &str| opened.rows().iter().filter(|row| row["op"] == op).count();
    let expected = [("1", "0", "insert"), ("0", "0", "update"), ("0", "1", "delete")].map(|(before, after, op)| {
        json!({ "values": { "before.id IS NULL": before, "after.id IS NULL": after }, "count": count_of(op) })
    });
    assert_eq!(groups, expected);
    let counts = opened.ask("count_rows", json!({ "by": "id", "count": 1 })).unwrap();
    assert_eq!((&counts["total"], list(&counts["groups"]).len()), (&json!(opened.rows().len()), 1));
}

/// The answers are those of MySQL 8.4 and MariaDB 11.8.
#[test]
fn a_quotient_is_rounded_where_its_server_rounds_it() {
    for (name, on_mariadb) in [("mysql84-large-payload", false), ("mariadb-concurrent", true)] {
        let opened = Opened::fixture(name);
        let value = |by: &str| lines(&exported(&opened, json!({ "countBy": by })))[0]["values"][by].clone();
        assert_eq!(value("-2 / 3"), "-0.6667");
        assert_eq!(value("1 / 3 * 3 = 1") == "1", on_mariadb);
        assert_eq!(value("1 / 3 IN (0.3333)") == "1", on_mariadb);
        assert_eq!(value("1 / 3 IN (0.3333, 5)"), "0");
    }
}

#[test]
fn columns_can_be_narrowed() {
    let opened = opened();
    let changed = lines(&exported(
        &opened,
        in_table("account", json!({ "changedOnly": true, "where": "balance = 40" })),
    ));
    assert_eq!(
        (&changed[0]["before"], &changed[0]["after"]),
        (&json!({ "id": "2", "balance": "21" }), &json!({ "id": "2", "balance": "40" }))
    );
    let csv = exported(&opened, in_table("pair", json!({ "format": "rowsCsv", "columns": ["N", "@1"] })));
    assert!(
        csv.lines().zip([",image,a,n", ",after,5,1", ",after,7,2"]).all(|(line, end)| line.ends_with(end)),
        "{csv}"
    );
}

#[test]
fn long_values_are_written_whole() {
    let (opened, answers) = (opened(), answers());
    let last = lines(&exported(&opened, in_table("note", json!({})))).pop().unwrap();
    let [body, scan] = ["body", "scan"].map(|name| last["after"][name].as_str().unwrap());
    assert_eq!(json!([body.len(), crc32fast::hash(body.as_bytes())]), json!(list(&answers["note"])[..2]));
    assert_eq!(scan, format!("0x{}", "00FF".repeat(40000)));

    let csv = exported(&opened, in_table("note", json!({ "format": "rowsCsv" })));
    let record = csv::Reader::from_reader(csv.as_bytes()).into_records().last().unwrap().unwrap();
    assert!(record[10] == format!("'{}", body.replace('\x1A', "\\u{1a}")) && record[11] == *scan);
    let text = exported(&opened, in_table("note", json!({ "format": "rowsText" })));
    assert!(text.ends_with(&format!(" -> {}  scan=\"{scan}\"\n", json!(body))));
}
