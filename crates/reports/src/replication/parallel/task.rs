//! The second pass: the searches that a replica makes, and the keys that a source would track.

use std::hash::BuildHasher;

use binlogscope_decode::{Event, EventData, Item, Operation, Rows, TableMap};
use binlogscope_log::{Host, Log, Pipeline, Selection, Task};
use binlogscope_rows::follow::Fingerprinter;
use binlogscope_rows::side_by_side;
use binlogscope_schema::{Catalog, DescribedTable, TableCache, TableName};
use binlogscope_text::Result;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

const STEPS_PER_PIECE: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Step {
    /// An event of updates or deletes, in the table with this [`table_number`].
    Search(u32),
    /// The fingerprint of a unique or foreign key's values.
    Key(u64),
    /// Rows of a table that has no primary key.
    Keyless,
    /// Rows of a table whose keys are not known.
    UnknownKeys,
    /// Rows of a table that a foreign key refers to.
    Parent,
    /// The transaction with this id ends.
    End(usize),
}

pub(super) fn table_number(name: &TableName) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

#[derive(Clone)]
struct TrackedKey {
    /// Equal values conflict only within one space.
    space: usize,
    columns: Vec<usize>,
    is_foreign: bool,
}

#[derive(Clone)]
struct Table {
    number: u32,
    described: DescribedTable,
    keys: Vec<TrackedKey>,
    marks: Vec<Step>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ApplyTask {
    catalog: Catalog,
    /// The tables that foreign keys refer to. Given if keys are wanted, and not searches.
    parents: Option<Vec<TableName>>,
    #[serde(skip)]
    tables: TableCache<Table>,
    #[serde(skip)]
    fingerprinter: Fingerprinter,
    #[serde(skip)]
    steps: Vec<Step>,
}

fn full_name(name: &TableName, schema: &str) -> TableName {
    let schema = if name.schema.is_empty() { schema } else { &name.schema };
    TableName { schema: schema.into(), name: name.name.clone() }
}

impl Table {
    fn new(map: &TableMap, described: DescribedTable, parents: &[TableName]) -> Self {
        let name = TableName::of(map);
        let number = table_number(&name);
        let mut keys = Vec::new();
        for (place, columns) in described.unique_keys().into_iter().enumerate() {
            keys.push(TrackedKey {
                space: (number as usize).wrapping_add(place),
                columns,
                is_foreign: false,
            });
        }
        for reference in described.definition.iter().flat_map(|definition| &definition.references) {
            let space = !table_number(&full_name(&reference.parent, &map.schema)) as usize;
            let columns: Option<_> = reference.columns.iter().map(|name| described.position(name)).collect();
            keys.extend(columns.map(|columns| TrackedKey { space, columns, is_foreign: true }));
        }
        let mut marks = match described.has_primary_key() {
            Some(true) => vec![],
            Some(false) => vec![Step::Keyless],
            None => vec![Step::UnknownKeys],
        };
        if !marks.is_empty() {
            keys.clear();
        }
        marks.extend(parents.contains(&name).then_some(Step::Parent));
        Self { number, described, keys, marks }
    }
}

impl ApplyTask {
    fn event(&mut self, event: &Event) -> Result<()> {
        let (Some(operation), Some(group)) = (event.header.kind.operation(), event.group()) else {
            return Ok(());
        };
        let EventData::Rows(rows) = event.data()? else { return Ok(()) };
        let (map, parents) = (rows.table(), self.parents.as_deref().unwrap_or_default());
        let table =
            self.tables.get(&self.catalog, map, group.number as usize, |it| Table::new(map, it, parents));
        if self.parents.is_none() {
            self.steps.extend((operation != Operation::Insert).then_some(Step::Search(table.number)));
            return Ok(());
        }
        self.steps.extend(&table.marks);
        let checks_parents = rows.flags() & Rows::NO_FOREIGN_KEY_CHECKS == 0;
        let (mut before, mut after) = (vec![None; map.columns.len()], vec![None; map.columns.len()]);
        for row in rows {
            let row = row?;
            side_by_side(&row)
                .for_each(|(column, old, new)| (before[column], after[column]) = (old, new.or(old)));
            for cells in [row.before.map(|_| &before), row.after.map(|_| &after)].into_iter().flatten() {
                for key in table.keys.iter().filter(|key| checks_parents || !key.is_foreign) {
                    let cell =
                        |&column: &usize| (cells[column].into(), &table.described.columns[column].format);
                    let fingerprint = self.fingerprinter.of(key.space, false, key.columns.iter().map(cell));
                    self.steps.extend(fingerprint.map(|it| Step::Key(it.get())));
                }
            }
        }
        Ok(())
    }
}

impl Task for ApplyTask {
    type Piece = Vec<Step>;

    fn item(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Event(event) => self.event(event)?,
            Item::End(group) => self.steps.push(Step::End(group.number as usize)),
            _ => {}
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.steps.len() >= STEPS_PER_PIECE
    }

    fn take(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.steps)
    }
}

/// Reads the selected transactions again, and gives their keys or else their searches in log order.
pub(super) async fn read(
    log: &Log,
    host: &impl Host,
    selection: &Selection,
    wants_keys: bool,
    each: &mut dyn FnMut(Step),
) -> Result<()> {
    let parents = wants_keys.then(|| {
        let mut parents = Vec::new();
        for (child, definition) in log.catalog.last_definitions() {
            parents.extend(definition.references.iter().map(|it| full_name(&it.parent, &child.schema)));
        }
        parents
    });
    let (catalog, tables, fingerprinter) =
        (log.catalog.narrowed(&log.maps), TableCache::default(), Default::default());
    let task = ApplyTask { catalog, parents, tables, fingerprinter, steps: Vec::new() };
    let mut pieces = Pipeline::new(log, host, selection, task);
    while let Some(piece) = pieces.next().await? {
        piece.into_iter().for_each(&mut *each);
    }
    Ok(())
}
