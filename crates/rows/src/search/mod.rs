//! Finds the row changes that a query asks for, a page at a time, or the whole history of their rows.

mod as_of;
mod history;
mod page;
mod passes;
mod sighting;
mod task;

use binlogscope_log::{Filter, Host, Log, Request, Selection};
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::grid::{GridRow, GridTable};
use crate::query::{RowQuery, RowSearch};
use crate::scope::{fit_query, query_notices, undecided_clause, unseen};
use as_of::RowsAsOf;
use page::{HistoryBreak, Page};
use passes::Searcher;
use task::Goal;

pub use task::SearchTask;

const DEFAULT_ROWS: usize = 200;
const MAX_ROWS: usize = 2000;

/// A row change must meet all that is given, which is one of `search`, `keys` and `where` at least.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase", default)]
pub struct SearchRequest {
    pub search: Option<RowSearch>,
    /// Primary keys, each with a value for the key's columns in their order, or for the first ones.
    pub keys: Option<Vec<Vec<String>>>,
    /// An SQL condition. `before.price` and `after.price` name an image.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    pub filter: Filter,
    /// How many matches to pass over.
    pub start: Option<u64>,
    /// How many rows to return: 200 unless given, and 2,000 at most. All are counted.
    pub limit: Option<usize>,
    /// Give all changes of each row that ever matches, also under other keys, and the breaks between them.
    pub history: Option<bool>,
    /// With `history`: also give those rows as they were at this time, in microseconds since 1970.
    pub as_of: Option<u64>,
}

impl SearchRequest {
    fn query(&self) -> Result<RowQuery> {
        RowQuery::new(&self.search, &self.keys, &self.condition)
            .ok_or_else(|| Error::bad_request("search is missing", "Give it, or keys, or where."))
    }
}

impl Request for SearchRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn check(&self) -> Result<()> {
        if self.as_of.is_some() && self.history != Some(true) {
            return Err(Error::bad_request("asOf needs the rows' history", "Give history: true."));
        }
        self.query()?.check()
    }
}

#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchResult {
    /// How many row changes match.
    pub total: u64,
    /// A page of them, in log order. They name no statement.
    pub rows: Vec<GridRow>,
    /// For each of `rows`, its place among all rows of its transaction, whatever the filter.
    pub places: Vec<u64>,
    pub tables: Vec<GridTable>,
    /// With `history`: what may have changed these rows without logging them.
    pub breaks: Vec<HistoryBreak>,
    pub as_of: Option<RowsAsOf>,
    /// Sentences on what was not looked at, and on what may be wrong.
    pub notices: Vec<String>,
}

pub async fn search(log: &Log, host: &impl Host, request: &SearchRequest) -> Result<SearchResult> {
    let (filter, query) = (&request.filter, &request.query()?);
    let (selection, searcher) = (log.select(filter)?, Searcher { log, host, filter, query: Some(query) });
    let mut notices = query_notices(log, &selection, filter, query)?;
    let (start, limit) = (request.start.unwrap_or(0), request.limit.unwrap_or(DEFAULT_ROWS).min(MAX_ROWS));
    let (mut page, mut as_of) = (Page::new(start..start + limit as u64), None);
    let undecided = if request.history == Some(true) {
        let history = history::history(&searcher, &selection).await?;
        history.shown().for_each(|sighting| page.add(sighting));
        if let Some(time) = request.as_of {
            as_of = Some(as_of::as_of(&searcher, &history, time).await?);
        }
        history.undecided
    } else {
        let mut add = |sightings: Vec<_>| {
            sightings.iter().for_each(|sighting| page.add(sighting));
            Ok(())
        };
        searcher.sight(&selection, Goal::Matches, &mut add).await?
    };
    notices.extend(left_out(undecided).into_iter().chain(unseen(log, filter, &selection)?));
    Ok(SearchResult { as_of, notices, ..read_page(&searcher, page).await? })
}

/// The last changes that the matching rows have had before a transaction.
pub async fn history_before(
    log: &Log,
    host: &impl Host,
    filter: &Filter,
    query: &RowQuery,
    transaction: usize,
) -> Result<SearchResult> {
    let (mut selection, searcher) =
        (log.select(filter)?.as_ref().clone(), Searcher { log, host, filter, query: Some(query) });
    selection.retain(|id| id <= transaction);
    let mut notices = fit_query(log, &selection, filter, Some(query), &mut |_, _| Ok(()))?;
    let history = history::history(&searcher, &selection).await?;
    let earlier = || history.shown().filter(|sighting| sighting.place.transaction < transaction);
    let total = earlier().filter(|sighting| sighting.change().is_some()).count() as u64;
    let mut page = Page::new(total.saturating_sub(DEFAULT_ROWS as u64)..total);
    earlier().for_each(|sighting| page.add(sighting));
    notices.extend(left_out(history.undecided).into_iter().chain(unseen(
        log,
        &Filter::default(),
        &selection,
    )?));
    Ok(SearchResult { notices, ..read_page(&searcher, page).await? })
}

fn left_out(undecided: Option<(u64, usize)>) -> Option<String> {
    undecided.map(|(count, _)| format!("Rows are left out: {}.", undecided_clause(count)))
}

async fn read_page<H: Host>(searcher: &Searcher<'_, H>, page: Page) -> Result<SearchResult> {
    let contents = searcher.read(page.places.clone()).await?;
    let found = page.places.iter().filter_map(|&place| contents.row(place));
    let (rows, places) = found.map(|(row, place)| (row.clone(), place)).unzip();
    let (total, breaks) = (page.total, page.into_breaks(searcher.log, &contents));
    Ok(SearchResult { total, rows, places, tables: contents.tables, breaks, ..SearchResult::default() })
}

/// Keeps the transactions that have a matching row, and says what may be wrong with that. It is for SQL, so it
/// refuses to guess whether a row matches.
pub async fn keep_matching(
    log: &Log,
    host: &impl Host,
    selection: &mut Selection,
    filter: &Filter,
    query: &RowQuery,
) -> Result<Vec<String>> {
    let notices = fit_query(log, selection, filter, Some(query), &mut |_, _| Ok(()))?;
    let (searcher, mut found) = (Searcher { log, host, filter, query: Some(query) }, Vec::new());
    let mut add = |sightings: Vec<sighting::Sighting>| {
        found.extend(sightings.iter().map(|sighting| sighting.place.transaction));
        Ok(())
    };
    if let Some((count, first)) = searcher.sight(selection, Goal::Transactions, &mut add).await? {
        let start = log.record(first).start;
        let remedy =
            "Add a schema dump if the columns' types are not known, or choose the rows by their keys.";
        let error = Error::new("sqlRefused", undecided_clause(count), remedy);
        return Err(error.at(start.offset).in_file(&log.files[start.file].name));
    }
    selection.retain(|id| found.binary_search(&id).is_ok());
    Ok(notices)
}
