use binlogscope_export::ExportFormat::{self, ReplaySql, UndoSql};
use binlogscope_export::{ExportRequest, check_export};
use binlogscope_log::{Filter, FilterOperation, MemoryHost};
use binlogscope_rows::RowSearch;
use pollster::block_on;

use crate::{Opened, fixture, of_table, of_transaction};

fn changes(script: &str) -> Vec<&str> {
    script
        .lines()
        .filter(|line| ["INSERT", "UPDATE", "DELETE"].iter().any(|verb| line.starts_with(verb)))
        .collect()
}

fn only_rows(filter: Filter) -> Filter {
    use FilterOperation::{Delete, Insert, Update};
    Filter { operations: Some(vec![Insert, Update, Delete]), ..filter }
}

fn refusal(opened: &Opened, format: ExportFormat, filter: Filter) -> String {
    let request = ExportRequest { format, filter, ..Default::default() };
    let error = opened.bytes(&request).unwrap_err();
    assert_eq!(error.code, "sqlRefused");
    assert_eq!(block_on(check_export(&opened.log, &opened.host, &request)), Err(error.clone()));
    error.to_string()
}

#[test]
fn undo_is_the_inverse_in_reverse_order() {
    let script = Opened::fixture("mysql84-large-payload").text(UndoSql, of_transaction(3)).unwrap();
    assert_eq!(
        changes(&script),
        [
            "INSERT INTO `shop`.`item` (`id`, `name`, `price`) VALUES (2, 'bowl', 8.5e0);",
            "UPDATE /*! `shop`.`item` SET `price` = 12e0 WHERE `id` = 3 */;",
            "UPDATE /*! `shop`.`item` SET `price` = 7.5e0 WHERE `id` = 2 */;",
            "UPDATE /*! `shop`.`item` SET `price` = 20e0 WHERE `id` = 1 */;",
        ]
    );
}

#[test]
fn a_transaction_that_spans_pieces_is_reversed_as_a_whole() {
    let opened = Opened::fixture("mysql84-large-payload");
    let script = opened.text(UndoSql, of_transaction(5)).unwrap();
    let rows = opened.json(ExportFormat::RowsJson, of_transaction(5));
    assert_eq!((changes(&script).len(), script.matches("\nCOMMIT;").count()), (6501, 1));
    for (statement, row) in changes(&script).into_iter().zip(rows.iter().rev()) {
        let id = row["after"]["id"].as_str().or(row["before"]["id"].as_str()).unwrap();
        assert!(
            statement.ends_with(&format!("`id` = {id} */;")) || statement.contains(&format!("VALUES ({id},"))
        );
    }
}

#[test]
fn a_search_undoes_one_row_and_passes_over_ddl() {
    let search = Some(RowSearch { value: "lamp".into(), ..RowSearch::default() });
    let request = ExportRequest { format: UndoSql, search, ..Default::default() };
    let script =
        String::from_utf8(Opened::fixture("mysql84-large-payload").bytes(&request).unwrap()).unwrap();
    assert!(changes(&script).iter().all(|statement| statement.ends_with("WHERE `id` = 1 */;")), "{script}");
    assert!(changes(&script).last().unwrap().starts_with("DELETE"));
}

#[test]
fn batches_join_rows_and_transactions_up_to_the_packet_size() {
    let host = MemoryHost::new(fixture("mysql84-large-payload.binlog").unwrap());
    let log = block_on(binlogscope_log::open(&host, None, &|_| ())).unwrap();
    let filter = only_rows(Filter::default());
    let request = ExportRequest {
        format: ReplaySql,
        filter,
        batch: Some(true),
        packet_bytes: Some(4096),
        ..Default::default()
    };
    let script = String::from_utf8(Opened { host, log }.bytes(&request).unwrap()).unwrap();
    let longest = script.split_inclusive(";\n").map(str::len).max().unwrap();
    assert!((4000..=4096).contains(&longest), "{longest}");
    assert!(script.matches("INSERT").count() < 100);
    assert_eq!((script.matches("DELETE").count(), script.matches("COMMIT").count()), (2, 2));
}

#[test]
fn what_was_rolled_back_is_marked_in_rows_and_left_out_of_sql() {
    for name in ["mysql84-boundaries", "mariadb-boundaries", "reorder-rollbacks"] {
        let host = MemoryHost::new(fixture(&format!("{name}.binlog")).unwrap());
        let opened = Opened::with(host, Some("CREATE TABLE n (id INT PRIMARY KEY, note VARCHAR(20))".into()));
        let rows = opened.rows();
        let undone: Vec<_> = rows.iter().filter(|row| row["rolledBack"] == true).collect();
        assert!(!undone.is_empty(), "{name}");
        for row in undone {
            let kept = rows
                .iter()
                .filter(|other| other["transaction"] == row["transaction"] && other["rolledBack"] != true);
            let filter = of_transaction(row["transaction"].as_u64().unwrap() as usize);
            assert_eq!(changes(&opened.text(ReplaySql, filter).unwrap()).len(), kept.count(), "{name}");
        }
    }
}

#[test]
fn an_xa_transaction_counts_from_its_commit() {
    // Three are prepared in the first file. One rolls back in the second, and one commits in the third.
    let files = |numbers: std::ops::RangeInclusive<u8>| {
        Opened::set("mysql84-xa", numbers.map(|n| format!("binlog.00000{n}")))
    };
    let count = |opened: &Opened, filter| changes(&opened.text(ReplaySql, filter).unwrap()).len();
    let all = files(1..=3);
    assert_eq!(count(&all, Filter::default()), 11);
    assert_eq!(count(&all, of_table("item")), 11);
    assert_eq!(count(&all, Filter { stop_position: Some(198), ..Filter::default() }), 9);
    assert_eq!(count(&all, Filter { start_time: Some(all.log.record(10).time), ..Filter::default() }), 2);
    assert!(refusal(&files(3..=3), ReplaySql, Filter::default()).contains("in an earlier file"));

    let request = ExportRequest { format: ReplaySql, ..Default::default() };
    let report = block_on(check_export(&all.log, &all.host, &request)).unwrap();
    assert!(report.warnings[0].starts_with("XA transactions that are prepared but do not commit"));
}

#[test]
fn sql_that_would_be_wrong_is_refused_with_its_transaction_and_reason() {
    let boundaries = Opened::fixture("mysql84-boundaries");
    let message = refusal(&boundaries, UndoSql, Filter::default());
    assert!(message.contains(
        "offset 198: transaction 29fc6f99-005c-11f2-a75a-02fc00000001:42 cannot be undone: it is DDL"
    ));
    assert!(refusal(&boundaries, UndoSql, of_transaction(16)).contains("statement format"));
    assert!(
        refusal(&boundaries, UndoSql, only_rows(of_table("gone")))
            .contains("DDL changed shop.gone afterwards")
    );

    let minimal = Opened::fixture("mysql80-values-minimal-image");
    assert!(refusal(&minimal, UndoSql, only_rows(Filter::default())).contains("binlog_row_image"));

    let nameless = || MemoryHost::new(fixture("mariadb-values-dump.binlog").unwrap());
    assert!(
        refusal(&Opened::with(nameless(), None), ReplaySql, Filter::default())
            .contains("column names of shop.t")
    );
    let dump = String::from_utf8(fixture("mariadb-values-dump.schema.sql").unwrap()).unwrap();
    let stale = Opened::with(nameless(), Some(dump.replace("`c3` time(3)", "`c3` time(6)").into()));
    assert!(refusal(&stale, ReplaySql, Filter::default()).contains("column 5 (c3) has another type"));
    assert!(stale.text(ReplaySql, of_table("t1")).is_ok());
}

#[test]
fn an_undo_that_no_filter_narrows_says_so_first() {
    let opened = Opened::fixture("mariadb-values-dump");
    let says_so = |filter: Filter| {
        let request = ExportRequest { format: UndoSql, filter, ..Default::default() };
        let report = block_on(check_export(&opened.log, &opened.host, &request)).unwrap();
        let script = String::from_utf8(opened.bytes(&request).unwrap()).unwrap();
        let first_lines = [report.warnings.first().map(String::as_str), script.lines().next()];
        first_lines.map(|line| line.is_some_and(|line| line.contains("takes back the whole log")))
    };
    assert_eq!(says_so(Filter::default()), [true; 2]);
    assert_eq!(
        says_so(Filter { tables: Some(vec![]), start_position: Some(4), ..Filter::default() }),
        [true; 2]
    );
    assert_eq!(says_so(of_transaction(1)), [false; 2]);
}
