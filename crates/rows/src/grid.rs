//! Rows as a grid shows them.

use binlogscope_decode::value::Certainty;
use binlogscope_decode::{Error, Event, Operation, Row, TableMap};
use binlogscope_log::{Filter, Log};
use binlogscope_schema::{DescribedTable, NameSource};
use binlogscope_text::Result;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::cell::{CellReader, side_by_side, statement_time};
use crate::chooser::ChosenEvent;
use crate::compare::Kind;
use crate::tables::visit_tables;

pub const CELL_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridTable {
    pub schema: String,
    pub name: String,
    pub columns: Vec<GridColumn>,
    /// The places of the primary key's columns, in the key's order.
    pub key: Vec<usize>,
    pub names: NameSource,
    /// Why a definition of the table is not used. A clause with no full stop.
    pub rejection: Option<String>,
    /// Whether more would be known of it if the dump's time were given.
    pub needs_schema_time: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct GridColumn {
    pub name: String,
    /// Whether it is known to be part of the primary key.
    pub key: bool,
    pub generated: bool,
    pub invisible: bool,
    /// Whether its values are known to be bytes, which are shown in hex.
    pub binary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RowOperation {
    Insert,
    Update,
    Delete,
}

impl From<Operation> for RowOperation {
    fn from(operation: Operation) -> Self {
        match operation {
            Operation::Insert => Self::Insert,
            Operation::Update => Self::Update,
            Operation::Delete => Self::Delete,
        }
    }
}

impl RowOperation {
    pub fn name(self) -> &'static str {
        ["insert", "update", "delete"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct GridCell {
    /// Null for SQL NULL.
    pub text: Option<String>,
    /// Whether the text is only the value's start.
    pub cut: bool,
    /// The length of the whole text in UTF-8.
    #[ts(as = "Option<usize>", optional)]
    pub bytes: usize,
    /// Whether the value depends on a signedness, character set, label or document that is not known.
    pub ambiguous: bool,
}

impl GridCell {
    /// `None` is SQL NULL.
    pub fn new(value: Option<(&str, Certainty)>, most_bytes: usize) -> Self {
        Self {
            text: value.map(|(text, _)| start_of(text, most_bytes).to_owned()),
            cut: value.is_some_and(|(text, _)| text.len() > most_bytes),
            bytes: value.map_or(0, |(text, _)| text.len()),
            ambiguous: value.is_some_and(|(_, certainty)| certainty == Certainty::Ambiguous),
        }
    }
}

impl GridTable {
    pub fn new(map: &TableMap, table: &DescribedTable) -> Self {
        let columns = table.columns.iter().enumerate().map(|(index, column)| GridColumn {
            name: column.name.clone(),
            key: table.key.as_ref().is_some_and(|key| key.contains(&index)),
            generated: column.generated,
            invisible: column.invisible,
            binary: Kind::of(column) == Kind::Bytes,
        });
        let (schema, name) = (map.schema.clone(), map.name.clone());
        Self {
            schema,
            name,
            columns: columns.collect(),
            key: table.key.clone().unwrap_or_default(),
            names: table.names,
            rejection: table.rejection.clone(),
            needs_schema_time: table.needs_dump_time,
        }
    }

    /// Its place in `tables`, to which it is added if it is new.
    pub fn place_in(&self, tables: &mut Vec<Self>) -> usize {
        tables.iter().position(|known| known == self).unwrap_or_else(|| {
            tables.push(self.clone());
            tables.len() - 1
        })
    }
}

/// Each shape that a table with chosen rows has, in log order.
pub fn row_tables(log: &Log, filter: &Filter) -> Result<Vec<GridTable>> {
    let (mut tables, mut seen) = (Vec::new(), FxHashSet::default());
    visit_tables(log, &*log.select(filter)?, filter, |map, table, _| {
        let table = GridTable::new(map, &table);
        if seen.insert(table.clone()) {
            tables.push(table);
        }
    });
    Ok(tables)
}

fn start_of(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// Turns rows into those of a grid.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct GridBuilder {
    cell_bytes: usize,
    #[serde(skip)]
    pub tables: Vec<GridTable>,
    #[serde(skip)]
    pub rows: Vec<GridRow>,
    #[serde(skip)]
    reader: CellReader,
}

impl GridBuilder {
    pub fn new(cell_bytes: usize) -> Self {
        Self { cell_bytes, ..Self::default() }
    }

    pub fn push(
        &mut self,
        event: &Event,
        chosen: &ChosenEvent<GridTable>,
        row: &Row,
        (index, statement): (u64, Option<usize>),
    ) -> Result<(), Error> {
        let columns = &chosen.table.described.columns;
        let (mut before, mut after) = (vec![None; columns.len()], vec![None; columns.len()]);
        let mut changed = Vec::new();
        for (column, old, new) in side_by_side(row) {
            for (cell, side) in [(old, &mut before), (new, &mut after)] {
                let Some(cell) = cell else { continue };
                let shown = self.reader.read((column, cell), row.before.as_ref(), columns)?;
                side[column] = Some(GridCell::new(shown.map(|it| (it.text, it.certainty)), self.cell_bytes));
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
            op: chosen.rows.operation().into(),
            rolled_back: chosen.rolled_back,
            before: row.before.map(|_| before),
            after: row.after.map(|_| after),
            changed,
        });
        Ok(())
    }
}
