//! Finds the changes of the rows that hold a value.

use binlogscope_decode::{Error, Event, Item};
use binlogscope_log::{Filter, Host, Log, Pipeline, Request, Selection, Task};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::chooser::RowChooser;
use crate::grid::{CELL_BYTES, GridBuilder, GridRow, GridTable};
use crate::matching::RowSearch;

const DEFAULT_ROWS: usize = 200;
const MAX_ROWS: usize = 2000;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SearchRequest {
    pub search: RowSearch,
    #[serde(default)]
    pub filter: Filter,
    /// How many rows to return: 200 unless given, and 2,000 at most. All are counted.
    pub limit: Option<usize>,
}

impl Request for SearchRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn check(&self) -> Result<()> {
        self.search.check()
    }
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct SearchResult {
    /// How many row changes match.
    pub total: u64,
    /// The first of them, in log order. They name no statement.
    pub rows: Vec<GridRow>,
    pub tables: Vec<GridTable>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SearchPiece {
    total: u64,
    /// Their indexes count from the start of the piece, if their transaction began before it.
    rows: Vec<GridRow>,
    tables: Vec<GridTable>,
    transactions: Vec<usize>,
    /// The last transaction with rows, and how many of them this piece has passed.
    last: Option<(usize, u64)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SearchTask {
    chooser: RowChooser<GridTable>,
    /// A worker meets rows in log order, so none past its own first ones can be among the first of all.
    rows_left: usize,
    builder: GridBuilder,
    piece: SearchPiece,
}

impl SearchTask {
    fn new(log: &Log, selection: &Selection, filter: &Filter, search: &RowSearch, rows: usize) -> Self {
        let chooser = RowChooser::new(log, selection, filter, Some(search));
        Self {
            chooser,
            rows_left: rows,
            builder: GridBuilder::new(CELL_BYTES),
            piece: SearchPiece::default(),
        }
    }

    fn event(&mut self, event: &Event) -> Result<(), Error> {
        let Some(chosen) = self.chooser.choose(event, GridTable::new)? else { return Ok(()) };
        let (transaction, piece) = (chosen.transaction(), &mut self.piece);
        piece.last.take_if(|(last, _)| *last != transaction);
        let (_, passed) = piece.last.get_or_insert((transaction, 0));
        for row in chosen.rows.clone() {
            let row = row?;
            *passed += 1;
            if !chosen.table.wants(&row)? {
                continue;
            }
            piece.total += 1;
            if piece.transactions.last() != Some(&transaction) {
                piece.transactions.push(transaction);
            }
            if self.rows_left > 0 {
                self.rows_left -= 1;
                self.builder.push(event, &chosen, &row, (*passed - 1, None))?;
            }
        }
        Ok(())
    }
}

impl Task for SearchTask {
    type Piece = SearchPiece;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        Ok(self.event(event).map_err(|error| error.at(event.offset))?)
    }

    fn is_full(&self) -> bool {
        false
    }

    fn take(&mut self) -> SearchPiece {
        let (rows, tables) =
            (std::mem::take(&mut self.builder.rows), std::mem::take(&mut self.builder.tables));
        SearchPiece { rows, tables, ..std::mem::take(&mut self.piece) }
    }
}

pub async fn search(log: &Log, host: &impl Host, request: &SearchRequest) -> Result<SearchResult> {
    let selection = log.select(&request.filter)?;
    let limit = request.limit.unwrap_or(DEFAULT_ROWS).min(MAX_ROWS);
    let task = SearchTask::new(log, &selection, &request.filter, &request.search, limit);
    let mut pieces = Pipeline::new(log, host, &selection, task);
    let mut result = SearchResult::default();
    let mut last = None;
    while let Some(piece) = pieces.next().await? {
        let earlier =
            move |transaction| last.filter(|&(id, _)| id == transaction).map_or(0, |(_, rows)| rows);
        result.total += piece.total;
        for mut row in piece.rows.into_iter().take(limit - result.rows.len()) {
            row.index += earlier(row.transaction);
            row.table = piece.tables[row.table].place_in(&mut result.tables);
            result.rows.push(row);
        }
        last = piece.last.map(|(transaction, rows)| (transaction, rows + earlier(transaction))).or(last);
    }
    Ok(result)
}

/// Keeps the transactions that have a matching row.
pub async fn keep_matching(
    log: &Log,
    host: &impl Host,
    selection: &mut Selection,
    filter: &Filter,
    search: &RowSearch,
) -> Result<()> {
    let mut found = Vec::new();
    let mut pieces = Pipeline::new(log, host, selection, SearchTask::new(log, selection, filter, search, 0));
    while let Some(piece) = pieces.next().await? {
        found.extend(piece.transactions);
    }
    drop(pieces);
    selection.retain(|id| found.binary_search(&id).is_ok());
    Ok(())
}
