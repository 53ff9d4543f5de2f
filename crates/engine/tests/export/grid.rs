use binlogscope_engine::registry::{row_page, search};
use binlogscope_export::ExportFormat;
use binlogscope_reports::row_page::{RowPage, RowPageRequest};
use binlogscope_rows::{GridCell, GridRow, GridTable, RowOperation, RowSearch, SearchRequest, SearchResult};
use binlogscope_schema::NameSource;
use pollster::block_on;
use serde_json::{Value, json};

use crate::{Opened, of_transaction};

/// The transaction of 6,501 rows in one payload.
const LARGE: usize = 5;

fn page(opened: &Opened, transaction: usize, start: u64, count: usize) -> RowPage {
    let request =
        RowPageRequest { transaction, start: start as usize, count: Some(count), ..Default::default() };
    block_on(row_page(&opened.log, &opened.host, &request)).unwrap()
}

fn find(opened: &Opened, wanted: RowSearch) -> SearchResult {
    let request = SearchRequest { search: Some(wanted), limit: Some(50), ..Default::default() };
    block_on(search(&opened.log, &opened.host, &request)).unwrap()
}

fn value(value: &str) -> RowSearch {
    RowSearch { value: value.into(), ..RowSearch::default() }
}

/// The images as `rows` prints them.
fn images(row: &GridRow, tables: &[GridTable]) -> Value {
    let image = |cells: &Vec<Option<GridCell>>| -> Value {
        let named = tables[row.table].columns.iter().zip(cells);
        named.filter_map(|(column, cell)| Some((column.name.clone(), json!(cell.as_ref()?.text)))).collect()
    };
    json!([row.before.as_ref().map(image), row.after.as_ref().map(image)])
}

#[test]
fn any_page_of_a_compressed_transaction_has_its_rows() {
    let opened = Opened::fixture("mysql84-large-payload");
    let all = opened.json(ExportFormat::RowsJson, of_transaction(LARGE));
    for (start, length) in [(0, 100), (3950, 100), (6450, 51), (6501, 0), (9999, 0)] {
        let page = page(&opened, LARGE, start, 100);
        assert_eq!((page.total, page.rows.len()), (6501, length));
        for (index, row) in (start..).zip(&page.rows) {
            let line = &all[index as usize];
            assert_eq!(
                (row.index, images(row, &page.tables)),
                (index, json!([line["before"], line["after"]]))
            );
        }
    }
}

#[test]
fn a_page_says_what_changed_and_where_the_names_are_from() {
    let page = page(&Opened::fixture("mysql84-large-payload"), 3, 0, 10);
    let table = &page.tables[0];
    assert_eq!((table.names, table.columns[0].key, table.columns[1].key), (NameSource::Ddl, true, false));
    assert_eq!((page.rows[0].op, &page.rows[0].changed[..]), (RowOperation::Update, &[2][..]));
    assert_eq!((page.rows[3].op, &page.rows[3].changed[..]), (RowOperation::Delete, &[][..]));
}

#[test]
fn rows_have_the_statement_that_changed_them() {
    let opened = Opened::fixture("mariadb-boundaries");
    let mut rows = 0;
    for id in 0..opened.log.len() {
        let page = page(&opened, id, 0, 100);
        for row in &page.rows {
            let statement = page.statements[row.statement.unwrap()].to_lowercase();
            assert!(statement.contains(&page.tables[row.table].name), "{statement}");
            assert!(row.op != RowOperation::Update || statement.contains("update"), "{statement}");
            rows += 1;
        }
    }
    assert!(rows > 20);
}

#[test]
fn a_search_gives_one_rows_history() {
    use RowOperation::{Delete, Insert, Update};
    let opened = Opened::fixture("mysql84-large-payload");
    for wanted in [
        RowSearch { key: Some(true), ..value("2") },
        RowSearch { column: Some("ID".into()), ..value("2") },
        RowSearch { column: Some("@2".into()), ..value("bowl") },
        RowSearch { contains: Some(true), ..value("OWL") },
        value("Bowl"),
    ] {
        let found = find(&opened, wanted);
        assert_eq!(found.rows.iter().map(|row| row.op).collect::<Vec<_>>(), [Insert, Update, Delete]);
    }
    assert_eq!(find(&opened, value("owl")).total, 0);
}

#[test]
fn a_match_leads_to_its_place_in_the_grid() {
    for (name, text) in [("mysql84-large-payload", "abc"), ("mariadb-values-dump", "привет")] {
        let opened = Opened::fixture(name);
        let found = find(&opened, RowSearch { contains: Some(true), ..value(text) });
        let holds = |row: &&Value| format!("{}{}", row["before"], row["after"]).contains(text);
        assert_eq!(found.total, opened.rows().iter().filter(holds).count() as u64);
        assert_eq!(found.rows.len() as u64, found.total.min(50));
        for row in found.rows.iter().rev().step_by(7) {
            let page = page(&opened, row.transaction, row.index, 1);
            assert_eq!(images(&page.rows[0], &page.tables), images(row, &found.tables));
        }
    }
}
