//! The expected figures follow from the statements in `tests/record/causes.ts`.

use binlogscope_engine::registry::{list, summary, workload};
use binlogscope_log::{Filter, MemoryHost};
use binlogscope_reports::findings::FindingCode::*;
use binlogscope_reports::list::ListRequest;
use binlogscope_reports::workload::Workload;
use pollster::block_on;
use serde_json::{Value, json};

use crate::{Opened, fixture, of_table};

const LOGS: [&str; 2] = ["findings/mysql84-causes", "findings/mariadb118-causes"];

fn workload_of(Opened { host, log }: &Opened, filter: &Filter) -> Workload {
    block_on(workload(log, host, filter)).unwrap()
}

#[test]
fn each_cause_is_named_with_its_table_and_a_chunked_purge_is_none() {
    for name in LOGS {
        let found = workload_of(&Opened::fixture(name), &Filter::default());
        let causes: Vec<_> =
            found.findings.iter().map(|it| (it.code, it.tables.join(" "), it.detail.as_deref())).collect();
        let expected = [
            (MassChange, "shop.product", Some("UPDATE product SET price = 0")),
            (NoPrimaryKey, "shop.visit", None),
            (UnchangedColumns, "shop.page", None),
            (HotRow, "shop.counter", Some("id = 2")),
            (OnlineMigration, "shop.product", None),
        ];
        assert_eq!(causes, expected.map(|(code, table, detail)| (code, table.into(), detail)), "{name}");
        assert_eq!(found.unseen, [""; 0]);
    }
}

#[test]
fn columns_patterns_statements_and_tags_are_counted() {
    for name in LOGS {
        let found = workload_of(&Opened::fixture(name), &Filter::default());
        let page = &found.tables[0];
        let columns: Vec<_> = page.columns.iter().map(|it| (it.bytes, it.changed)).collect();
        assert_eq!(columns, [(30 * 2 * 4, 0), (30 * 2 * 4, 25), (30 * 2 * 5, 5), (30 * 2 * 1002, 0)]);
        assert_eq!((page.changed_bytes, page.timestamp_updates), (25 * 2 * 4 + 5 * 2 * 5, 5));
        assert_eq!(
            (&page.patterns[0].columns[..], page.patterns[0].updates),
            (&["views".to_owned()][..], 25)
        );

        let total =
            |text| found.statements.iter().find(|it| it.text == text).map(|it| (it.count, it.rows, it.exact));
        assert_eq!(total("UPDATE page SET views = views + ? WHERE id = ?"), Some((25, 25, true)));
        assert_eq!(total("DELETE FROM job LIMIT ?"), Some((3, 400, true)));
        let mut tags: Vec<_> = found.tags.iter().map(|it| (&it.text[..], it.count)).collect();
        tags.sort_unstable();
        assert_eq!(tags, [("action='view'", 25), ("app='web'", 25)]);
    }
}

#[test]
fn the_parts_add_up_to_the_file_and_under_a_filter_to_its_transactions() {
    let others =
        ["mysql84-large-payload", "mariadb-compressed-events", "mysql57-statement", "mysql84-boundaries"];
    for name in LOGS.into_iter().chain(others) {
        let opened = Opened::fixture(name);
        let sum =
            |filter| workload_of(&opened, filter).parts.iter().map(|part| part.bytes).sum::<i64>() as u64;
        assert_eq!(
            sum(&Filter::default()),
            fixture(&format!("{name}.binlog")).unwrap().len() as u64,
            "{name}"
        );
    }
    let (opened, filter) = (Opened::fixture(LOGS[0]), of_table("shop.visit"));
    let found = workload_of(&opened, &filter);
    assert_eq!(found.bytes, block_on(summary(&opened.log, &opened.host, &filter)).unwrap().totals.bytes);
    assert_eq!((found.tables.len(), found.statements.len(), found.unseen.len()), (1, 1, 1));
}

#[test]
fn without_a_dump_the_keys_are_said_to_be_unknown() {
    let opened = Opened::with(MemoryHost::new(fixture(&format!("{}.binlog", LOGS[0])).unwrap()), None);
    let found = workload_of(&opened, &Filter::default());
    assert!(found.unseen[0].contains("schema dump") && found.findings.iter().all(|it| it.code != HotRow));
}

/// The jobs are small, so most rows are read by a worker that has not seen their statement.
#[test]
fn every_row_has_its_connection_and_its_own_statement() {
    for name in LOGS {
        let answers: Value = serde_json::from_slice(&fixture(&format!("{name}.json")).unwrap()).unwrap();
        let rows = Opened::fixture(name).rows();
        assert!(
            rows.iter().all(|row| row["threadId"] == answers["threadId"] && row["file"] == "binlog.000001")
        );
        let visits: Vec<_> = rows.iter().filter(|row| row["table"] == "visit").collect();
        assert_eq!(visits.len(), 100);
        for row in visits {
            let [id, n] = ["id", "n"].map(|column| row["after"][column].as_str().unwrap());
            assert_eq!(row["statement"], json!(format!("UPDATE visit SET n = {n} WHERE id = {id}")));
        }
    }
}

#[test]
fn a_statement_is_found_however_it_is_typed_and_changes_are_told_from_rows() {
    let Opened { host, log } = Opened::fixture(LOGS[0]);
    let listed = |text: &str| {
        let filter = Filter { statement: Some(text.into()), ..Filter::default() };
        block_on(list(&log, &host, &ListRequest { filter, statements: Some(true), ..ListRequest::default() }))
    };
    let [found] = &listed(" update `product`\n  set PRICE = 0; ").unwrap().transactions[..] else { panic!() };
    assert_eq!(found.description.as_deref(), Some("shop.product: set price to 0.00 in 60 rows"));
    assert_eq!(listed("create").unwrap().transactions[1].user.as_deref(), Some("root@localhost"));
    assert_eq!(listed("action='view'").unwrap().total, 25);
    assert_eq!(listed(" ").unwrap_err().code, "badRequest");
}
