//! A page of one transaction's rows.

use std::ops::Range;

use binlogscope_analyze::schema::{DescribedTable, NameSource};
use binlogscope_analyze::{Filter, Host, Log, Pipeline, Result, Task, page};
use binlogscope_decode::value::{Certainty, statement_text};
use binlogscope_decode::{Error, Event, EventData, EventType, Item, Operation, Row, TableMap};
use serde::{Deserialize, Serialize};

use crate::cell::{CellReader, side_by_side};
use crate::chosen::{ChosenEvent, RowChooser, RowCounter};
use crate::rows::statement_time;

pub(crate) const CELL_BYTES: usize = 1024;
const STATEMENT_BYTES: usize = 16 << 10;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", default)]
pub struct RowPageRequest {
    pub transaction: usize,
    /// Only its databases, tables and operations count.
    pub filter: Filter,
    pub start: usize,
    /// 100 unless given.
    pub count: Option<usize>,
    /// Where a cell's text is cut; 1,024 unless given.
    pub cell_bytes: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RowPage {
    /// The transaction's rows that pass the filter.
    pub total: u64,
    pub rows: Vec<GridRow>,
    pub tables: Vec<GridTable>,
    /// The statements that changed the rows, where the server logs them. Cut after 16 KiB, with an ellipsis.
    pub statements: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GridTable {
    pub schema: String,
    pub name: String,
    pub columns: Vec<GridColumn>,
    pub names: NameSource,
    /// Why a definition of the table is not used. A clause with no full stop.
    pub rejection: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GridColumn {
    pub name: String,
    /// Whether it is known to be part of the primary key.
    pub key: bool,
    pub generated: bool,
    pub invisible: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum RowOperation {
    Insert,
    Update,
    Delete,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GridRow {
    pub transaction: usize,
    /// Its place among the transaction's rows that pass the filter.
    pub index: u64,
    /// When its statement began, in microseconds since 1970. The log has whole seconds.
    pub time: u64,
    /// A place in `tables`.
    pub table: usize,
    /// A place in `statements`.
    pub statement: Option<usize>,
    pub op: RowOperation,
    pub rolled_back: bool,
    /// By column. A column that the image lacks is null, and so is the image that the operation lacks.
    pub before: Option<Vec<Option<GridCell>>>,
    pub after: Option<Vec<Option<GridCell>>>,
    /// The columns that an update changes, or sets without the log saying what they were.
    pub changed: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GridCell {
    /// Null for SQL NULL.
    pub text: Option<String>,
    /// Whether the text is only the value's start.
    pub cut: bool,
    /// Whether the value depends on a signedness, character set, label or document that is not known.
    pub ambiguous: bool,
}

impl GridTable {
    pub(crate) fn new(map: &TableMap, table: &DescribedTable) -> Self {
        let columns = table.columns.iter().enumerate().map(|(index, column)| GridColumn {
            name: column.name.clone(),
            key: table.key.as_ref().is_some_and(|key| key.contains(&index)),
            generated: column.generated,
            invisible: column.invisible,
        });
        let (schema, name) = (map.schema.clone(), map.name.clone());
        Self {
            schema,
            name,
            columns: columns.collect(),
            names: table.names,
            rejection: table.rejection.clone(),
        }
    }

    /// Its place in `tables`, to which it is added if it is new.
    pub(crate) fn place_in(&self, tables: &mut Vec<Self>) -> usize {
        tables.iter().position(|known| known == self).unwrap_or_else(|| {
            tables.push(self.clone());
            tables.len() - 1
        })
    }
}

fn start_of(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// Turns rows into those of a grid.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct GridBuilder {
    cell_bytes: usize,
    #[serde(skip)]
    pub tables: Vec<GridTable>,
    #[serde(skip)]
    pub rows: Vec<GridRow>,
    #[serde(skip)]
    reader: CellReader,
}

impl GridBuilder {
    pub(crate) fn new(cell_bytes: usize) -> Self {
        Self { cell_bytes, ..Self::default() }
    }

    pub(crate) fn push(
        &mut self,
        event: &Event,
        chosen: &ChosenEvent<GridTable>,
        row: &Row,
        (index, statement): (u64, Option<usize>),
    ) -> std::result::Result<(), Error> {
        let columns = &chosen.table.described.columns;
        let (mut before, mut after) = (vec![None; columns.len()], vec![None; columns.len()]);
        let mut changed = Vec::new();
        for (column, old, new) in side_by_side(row) {
            for (cell, side) in [(old, &mut before), (new, &mut after)] {
                let Some(cell) = cell else { continue };
                let shown = self.reader.read((column, cell), row.before.as_ref(), columns)?;
                side[column] = Some(GridCell {
                    text: shown.map(|shown| start_of(shown.text, self.cell_bytes).to_owned()),
                    cut: shown.is_some_and(|shown| shown.text.len() > self.cell_bytes),
                    ambiguous: shown.is_some_and(|shown| shown.certainty == Certainty::Ambiguous),
                });
            }
            // One document has several binary forms, so whole texts decide where they can.
            let looks_the_same =
                before[column] == after[column] && before[column].as_ref().is_some_and(|it| !it.cut);
            if row.before.is_some() && new.is_some() && old != new && !looks_the_same {
                changed.push(column);
            }
        }
        self.rows.push(GridRow {
            transaction: chosen.transaction(),
            index,
            time: statement_time(event),
            table: chosen.table.prepared.place_in(&mut self.tables),
            statement,
            op: match chosen.rows.operation() {
                Operation::Insert => RowOperation::Insert,
                Operation::Update => RowOperation::Update,
                Operation::Delete => RowOperation::Delete,
            },
            rolled_back: chosen.rolled_back,
            before: row.before.map(|_| before),
            after: row.after.map(|_| after),
            changed,
        });
        Ok(())
    }
}

/// Sees the whole transaction, on the request's own thread. Rows before the page are only counted.
#[derive(Clone, Serialize, Deserialize)]
struct PageTask {
    chooser: RowChooser<GridTable>,
    wanted: Range<u64>,
    seen: u64,
    builder: GridBuilder,
    statements: Vec<String>,
    /// The start of the statement whose rows come next, until one of them is on the page.
    unlisted_statement: Option<Vec<u8>>,
}

impl PageTask {
    fn event(&mut self, event: &Event) -> std::result::Result<(), Error> {
        if matches!(event.header.kind, EventType::ROWS_QUERY | EventType::ANNOTATE_ROWS)
            && let EventData::RowsQuery(text) = event.data()?
        {
            self.unlisted_statement = Some(text[..text.len().min(STATEMENT_BYTES + 1)].to_vec());
        }
        let Some(chosen) = self.chooser.choose(event, GridTable::new)? else { return Ok(()) };
        let first = self.seen;
        self.seen += chosen.rows.total()?;
        if self.seen <= self.wanted.start {
            return Ok(());
        }
        self.statements.extend(self.unlisted_statement.take().map(|bytes| {
            let ellipsis = if bytes.len() > STATEMENT_BYTES { "…" } else { "" };
            statement_text(&bytes, None).into_owned() + ellipsis
        }));
        for (index, row) in (first..self.wanted.end).zip(chosen.rows.clone()) {
            if index >= self.wanted.start {
                self.builder.push(event, &chosen, &row?, (index, self.statements.len().checked_sub(1)))?;
            }
        }
        Ok(())
    }
}

impl Task for PageTask {
    /// The page, once it is whole.
    type Piece = Option<RowPage>;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        Ok(self.event(event).map_err(|error| error.at(event.offset))?)
    }

    fn is_full(&self) -> bool {
        self.seen >= self.wanted.end
    }

    fn take(&mut self) -> Option<RowPage> {
        self.is_full().then(|| RowPage {
            total: 0,
            rows: std::mem::take(&mut self.builder.rows),
            tables: std::mem::take(&mut self.builder.tables),
            statements: std::mem::take(&mut self.statements),
        })
    }
}

/// Reads the transaction up to the page's end.
pub async fn row_page(log: &Log, host: &impl Host, request: &RowPageRequest) -> Result<RowPage> {
    let selection = log.select_one(request.transaction)?;
    let counter = RowCounter::new(log, &request.filter);
    let total: u64 = counter.touches(log, request.transaction).map(|touch| touch.rows()).sum();
    let wanted = page(request.start, request.count, usize::try_from(total).unwrap_or(usize::MAX));
    if !wanted.is_empty() {
        let task = PageTask {
            chooser: RowChooser::new(log, &selection, &request.filter, None),
            wanted: wanted.start as u64..wanted.end as u64,
            seen: 0,
            builder: GridBuilder::new(request.cell_bytes.unwrap_or(CELL_BYTES)),
            statements: Vec::new(),
            unlisted_statement: None,
        };
        let mut pieces = Pipeline::new(log, host, &selection, task).in_one_task();
        while let Some(piece) = pieces.next().await? {
            if let Some(page) = piece {
                return Ok(RowPage { total, ..page });
            }
        }
    }
    Ok(RowPage { total, ..RowPage::default() })
}
