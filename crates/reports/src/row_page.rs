//! A page of one transaction's rows.

use binlogscope_decode::{Event, EventData};
use binlogscope_log::{Filter, Host, Log, Request, RowScope, page, visit_events};
use binlogscope_rows::{CELL_BYTES, GridBuilder, GridRow, GridTable, RowChooser, passing_changes};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::fields::shortened;

const STATEMENT_BYTES: usize = 16 << 10;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase")]
pub struct RowPageRequest {
    pub transaction: usize,
    /// Only its databases, tables and operations count.
    #[serde(default)]
    pub filter: Filter,
    #[serde(default)]
    pub start: usize,
    /// 100 unless given.
    pub count: Option<usize>,
    /// Where a cell's text is cut; 1,024 unless given.
    pub cell_bytes: Option<usize>,
}

impl Request for RowPageRequest {}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct RowPage {
    /// The transaction's rows that pass the filter.
    pub total: u64,
    pub rows: Vec<GridRow>,
    pub tables: Vec<GridTable>,
    /// The statements that changed the rows, where the server logs them. Cut after 16 KiB, with an ellipsis.
    pub statements: Vec<String>,
}

/// Reads the transaction up to the page's end. Rows before the page are only counted.
pub async fn row_page(log: &Log, host: &impl Host, request: &RowPageRequest) -> Result<RowPage> {
    let (id, scope) = (request.transaction, RowScope::new(&log.maps, &request.filter));
    let mut chooser = RowChooser::new(log, &log.select_one(id)?, &request.filter, None);
    let total: u64 = passing_changes(log, &scope, id).map(|changes| changes.rows()).sum();
    let wanted = page(request.start, request.count, usize::try_from(total).unwrap_or(usize::MAX));
    let (start, end) = (wanted.start as u64, wanted.end as u64);
    let mut builder = GridBuilder::new(request.cell_bytes.unwrap_or(CELL_BYTES));
    // A statement is listed once one of its rows is on the page.
    let (mut seen, mut statements, mut unlisted) = (0, Vec::new(), None);
    let mut visit = |event: &Event| {
        if let EventData::RowsQuery(text) = event.data()? {
            unlisted = Some(shortened(text, None, STATEMENT_BYTES));
        }
        let Some(chosen) = chooser.choose(event, GridTable::new)? else { return Ok(true) };
        let first = seen;
        seen += chosen.rows.total()?;
        if seen > start {
            statements.extend(unlisted.take());
            for (index, row) in (first..end).zip(chosen.rows.clone()).filter(|(index, _)| *index >= start) {
                builder.push(event, &chosen, &row?, (index, statements.len().checked_sub(1)))?;
            }
        }
        Ok(seen < end)
    };
    if start < end {
        visit_events(log, host, id, &mut visit).await?;
    }
    Ok(RowPage { total, rows: builder.rows, tables: builder.tables, statements })
}
