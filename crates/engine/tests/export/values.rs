use std::collections::BTreeMap;

use binlogscope_decode::{Decoder, Item};
use binlogscope_export::ExportFormat;
use binlogscope_log::{Filter, FilterOperation, MemoryHost};
use binlogscope_records::RowLines;
use binlogscope_schema::Catalog;
use serde_json::{Map, Value, json};

use crate::{Opened, fixture, of_table};

fn is_same(kind: Option<&str>, got: &Value, expected: &Value) -> bool {
    let (Some(got), Some(expected)) = (got.as_str(), expected.as_str()) else { return got == expected };
    let number = |text: &str| text.parse::<f64>().unwrap();
    match kind {
        Some("double") => number(got) == number(expected),
        Some("float") => number(got) as f32 == number(expected) as f32,
        // VECTOR_TO_STRING has six digits and an exponent. Documents are compared letter for letter.
        Some("json") if expected.contains("e+0") => {
            serde_json::from_str::<Vec<f32>>(got).unwrap()
                == serde_json::from_str::<Vec<f32>>(expected).unwrap()
        }
        _ => got == expected,
    }
}

/// Applies the log's rows in order, and compares the tables with what the server's SELECT returned.
fn check_against_select(name: &str) {
    let mut tables: BTreeMap<String, BTreeMap<String, Map<String, Value>>> = BTreeMap::new();
    for change in Opened::fixture(name).rows() {
        assert_eq!(change.get("ambiguous"), None, "{change}");
        let rows = tables.entry(format!("shop.{}", change["table"].as_str().unwrap())).or_default();
        let mut row = change["before"]["id"].as_str().map(|id| rows.remove(id).unwrap()).unwrap_or_default();
        if let Some(after) = change["after"].as_object() {
            row.extend(after.clone());
            rows.insert(row["id"].as_str().unwrap().into(), row);
        }
    }
    let answers: Value = serde_json::from_slice(&fixture(&format!("{name}.json")).unwrap()).unwrap();
    for (table, answer) in answers["final"].as_object().unwrap() {
        let expected_rows = answer["rows"].as_object().unwrap();
        assert_eq!(tables[table].len(), expected_rows.len(), "{table}");
        for (id, row) in expected_rows {
            for (column, expected) in row.as_object().unwrap() {
                let got = &tables[table][id][column];
                let kind = answer["compare"][column].as_str();
                assert!(is_same(kind, got, expected), "{table} {id} {column}: {got}, not {expected}");
            }
        }
    }
}

#[test]
fn values_with_names_from_table_maps() {
    check_against_select("mysql84-values-zstd");
}

#[test]
fn values_with_names_from_the_logs_ddl() {
    check_against_select("mysql84-values-ddl");
}

#[test]
fn values_with_names_from_a_dump() {
    check_against_select("mariadb-values-dump");
}

#[test]
fn partial_json_updates_and_vectors() {
    check_against_select("mysql96-values-partial-json");
}

#[test]
fn minimal_images_keep_absent_apart_from_null() {
    check_against_select("mysql80-values-minimal-image");
}

#[test]
fn opaque_json_zerofill_and_rare_charsets() {
    check_against_select("mysql84-values-rare");
}

#[test]
fn addresses_uuids_and_old_fractional_times() {
    check_against_select("mariadb-values-rare");
}

#[test]
fn without_a_definition_columns_are_numbered_and_doubts_are_marked() {
    let host = MemoryHost::new(fixture("mariadb-values-dump.binlog").unwrap());
    let (bare, named) = (Opened::with(host, None).rows(), Opened::fixture("mariadb-values-dump").rows());
    // t0.c1 is a BIGINT UNSIGNED.
    let at = named
        .iter()
        .position(|row| row["table"] == "t0" && row["after"]["c1"] == "18446744073709551615")
        .unwrap();
    assert_eq!(bare[at]["after"]["@3"], "-1");
    assert!(bare[at]["ambiguous"].as_array().unwrap().contains(&json!("@3")));
}

#[test]
fn the_filter_chooses_among_a_transactions_rows() {
    let opened = Opened::fixture("mysql84-values-zstd");
    let filter = Filter { operations: Some(vec![FilterOperation::Update]), ..of_table("t1") };
    let mut expected = opened.rows();
    expected.retain(|row| row["table"] == "t1" && row["op"] == "update");
    assert!(!expected.is_empty());
    assert_eq!(opened.json(ExportFormat::RowsJson, filter), expected);
}

#[test]
fn a_stream_of_events_gives_the_same_lines() {
    let (mut decoder, mut lines, mut out) = (Decoder::new(), RowLines::new("binlog.000001"), Vec::new());
    let file = fixture("mysql84-values-zstd.binlog").unwrap();
    let mut items = decoder.push(&file);
    while let Some(item) = items.next() {
        if let Item::Event(event) = item {
            lines.write(&event, &Catalog::default(), &mut out).unwrap();
        }
    }
    let indexed = Opened::fixture("mysql84-values-zstd").text(ExportFormat::RowsJson, Filter::default());
    assert!(out == indexed.unwrap().as_bytes());
}

#[test]
fn transactions_and_tables_are_listed_as_the_server_counted_them() {
    let opened = Opened::fixture("mysql84-large-payload");
    let answers: Value = serde_json::from_slice(&fixture("mysql84-large-payload.json").unwrap()).unwrap();
    let offsets = |list: &[Value]| list.iter().map(|entry| entry["offset"].clone()).collect::<Vec<_>>();
    let listed = opened.json(ExportFormat::TransactionsJson, Filter::default());
    assert_eq!(offsets(&listed), offsets(answers["transactions"].as_array().unwrap()));
    let tables = opened.text(ExportFormat::TablesCsv, Filter::default()).unwrap();
    assert!(tables.lines().nth(1).unwrap().starts_with("shop,item,4005,2004,501,"), "{tables}");
}
