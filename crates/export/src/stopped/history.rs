//! What the open files say of the failing rows before the failing transaction.

use binlogscope_log::{Filter, Host, Log};
use binlogscope_rows::{
    GridCell, GridRow, GridTable, RowQuery, SearchResult, history_before, quoted_name, write_string,
};
use binlogscope_schema::NameSource;
use binlogscope_text::Result;

use super::failing::Failing;

/// Each takes a comparison of every column.
const MOST_KEYLESS_ROWS: usize = 8;

fn whole_text(cell: &Option<GridCell>) -> Option<String> {
    cell.as_ref().filter(|cell| !cell.cut)?.text.clone()
}

fn images(row: &GridRow) -> impl Iterator<Item = &Vec<Option<GridCell>>> {
    row.before.iter().chain(&row.after)
}

/// Chooses the changes that leave a row with these values, as far as they can be compared as text.
fn condition(table: &GridTable, image: &[Option<GridCell>]) -> String {
    let mut text = b"TRUE".to_vec();
    for (column, cell) in table.columns.iter().zip(image) {
        if let Some(value) = whole_text(cell).filter(|it| !column.binary && !it.starts_with(['{', '['])) {
            text.extend([b" AND ", &quoted_name(&column.name)[..], b" = "].concat());
            write_string(&value, &mut text);
        }
    }
    String::from_utf8_lossy(&text).into_owned()
}

pub(super) async fn of_rows(
    log: &Log,
    host: &impl Host,
    id: usize,
    failing: &Failing,
) -> Result<Option<SearchResult>> {
    let Some(first) = failing.rows.first() else { return Ok(None) };
    let table = &failing.tables[first.table];
    let rows = failing.rows.iter().filter(|row| row.table == first.table);
    // A search takes the first column for the key of a table of which nothing is known, and says so.
    let key = if table.names == NameSource::Unknown { &[0] } else { &table.key[..] };
    let query = if key.is_empty() {
        let each = rows.take(MOST_KEYLESS_ROWS).filter_map(|row| Some(condition(table, images(row).next()?)));
        RowQuery::new(&None, &None, &Some(each.collect::<Vec<_>>().join(" OR ")))
    } else {
        let key_of = |image: &Vec<_>| key.iter().map(|&column| whole_text(&image[column])).collect();
        let keys: Vec<_> = rows.flat_map(images).filter_map(key_of).collect();
        RowQuery::new(&None, &Some(keys).filter(|keys| !keys.is_empty()), &None)
    };
    let Some(query) = query else { return Ok(None) };
    let filter =
        Filter { tables: Some(vec![format!("{}.{}", table.schema, table.name)]), ..Filter::default() };
    match history_before(log, host, &filter, &query, id).await {
        // The script is of use without it.
        Err(error) if error.code != binlogscope_text::Error::CANCELLED => {
            let notices = vec![format!("The history cannot be shown: {}.", error.message)];
            Ok(Some(SearchResult { notices, ..SearchResult::default() }))
        }
        found => found.map(Some),
    }
}
