//! What one table's rows add up to.

use binlogscope_decode::{Cell, Error, Image, Operation, Row, TableMap, TypeCode, Width};
use binlogscope_rows::{CellReader, ChosenEvent};
use binlogscope_schema::{DescribedTable, TableName};
use binlogscope_text::excerpt;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::report::{HotRow, UpdatePattern, WorkloadColumn, WorkloadTable};
use super::top::{Tally, TopList, key_of, key_with};

const SHOWN: usize = 10;
/// Past so many keys of a piece, a key is spelled out only once it comes again.
const FIRST_KEYS: usize = 16;
const KEYS_PER_PIECE: usize = 256;

/// Updates of one row, or of one set of columns.
#[derive(Clone, Serialize, Deserialize)]
struct Updates {
    cells: Vec<(String, Option<String>)>,
    count: u64,
    transaction: usize,
}

impl Tally for Updates {
    fn weight(&self) -> u64 {
        self.count
    }

    fn add(&mut self, other: &Self) {
        self.count += other.count;
    }
}

#[derive(Clone, Copy)]
struct ColumnLayout {
    prefix_bytes: u64,
    is_key: bool,
    is_blob: bool,
}

/// What is worked out once for a table map.
#[derive(Clone)]
pub(super) struct Layout {
    columns: Vec<ColumnLayout>,
    /// The number of the last piece that had the map, and the place of its tally there.
    pub tally: Option<(u64, usize)>,
}

impl Layout {
    /// The first column stands in for a key that is not known. Without a key, all columns identify a row.
    pub fn new(map: &TableMap, table: &DescribedTable) -> Self {
        let columns = map.columns.iter().enumerate().map(|(index, column)| ColumnLayout {
            prefix_bytes: match map.width(index) {
                Some(Width::Prefixed(bytes)) => bytes.into(),
                _ => 0,
            },
            is_key: match &table.key {
                Some(key) => key.contains(&index),
                None => index == 0 || table.has_primary_key() == Some(false),
            },
            is_blob: column.kind.code == TypeCode::BLOB,
        });
        Self { columns: columns.collect(), tally: None }
    }
}

/// The size of a row image that is being put together.
#[derive(Clone, Copy, Default)]
struct ImageSize {
    cells: u64,
    bytes: u64,
}

impl ImageSize {
    #[inline(always)]
    fn add_if(&mut self, is_logged: bool, bytes: u64) {
        self.cells += u64::from(is_logged);
        self.bytes += u64::from(is_logged) * bytes;
    }

    /// With its null bitmap.
    fn total(self) -> u64 {
        self.bytes + self.cells.div_ceil(8)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TableTally {
    pub name: TableName,
    pub has_unknown_key: bool,
    /// Inserts, updates and deletes: their rows, and the bytes of their events.
    pub operations: [(u64, u64); 3],
    /// Of its table maps and rows events.
    pub bytes: u64,
    /// What `binlog_row_image` would save as MINIMAL and as NOBLOB.
    pub savings: [u64; 2],
    /// The transaction of its largest update, and that update's unchanged bytes.
    pub widest_update: (u64, usize),
    columns: Vec<WorkloadColumn>,
    timestamp_updates: u64,
    patterns: TopList<Updates>,
    hot_rows: TopList<Updates>,
    /// The keys of this piece that have come once and are not in `hot_rows`.
    #[serde(skip)]
    seen_once: FxHashSet<u64>,
}

/// Buffers that last for one rows event.
#[derive(Default)]
struct Scratch<'a> {
    before: Vec<Option<Cell<'a>>>,
    changed: Vec<usize>,
    /// The columns that the last rows changed, and how many rows did so.
    run: (Vec<usize>, u64),
}

impl TableTally {
    pub fn new(map: &TableMap, table: &DescribedTable) -> Self {
        let columns =
            table.columns.iter().map(|it| WorkloadColumn { name: it.name.clone(), ..Default::default() });
        let has_unknown_key = table.has_primary_key().is_none();
        Self { name: TableName::of(map), has_unknown_key, columns: columns.collect(), ..Self::default() }
    }

    /// Returns the number of rows. `bytes` are the event's.
    pub fn add_rows(&mut self, chosen: &ChosenEvent<Layout>, bytes: u64) -> Result<u64, Error> {
        let (described, layout) = (&chosen.table.described, &chosen.table.prepared.columns[..]);
        let (mut scratch, mut count) = (Scratch::default(), 0);
        for row in chosen.rows.clone() {
            let row = row?;
            count += 1;
            let unchanged = self.add_row(&row, layout, &mut scratch);
            if let (Some(before), Some(_)) = (&row.before, &row.after) {
                if unchanged > self.widest_update.0 {
                    self.widest_update = (unchanged, chosen.transaction());
                }
                if scratch.changed != scratch.run.0 {
                    self.add_pattern(&scratch.run, described);
                    std::mem::swap(&mut scratch.changed, &mut scratch.run.0);
                    scratch.run.1 = 0;
                }
                scratch.run.1 += 1;
                self.add_key(before, &scratch.before, described, chosen.transaction())?;
            }
        }
        self.add_pattern(&scratch.run, described);
        let operation = &mut self.operations[match chosen.rows.operation() {
            Operation::Insert => 0,
            Operation::Update => 1,
            Operation::Delete => 2,
        }];
        (*operation, self.bytes) = ((operation.0 + count, operation.1 + bytes), self.bytes + bytes);
        Ok(count)
    }

    /// Returns the bytes of an update's unchanged values.
    #[inline]
    fn add_row<'a>(&mut self, row: &Row<'a>, layout: &[ColumnLayout], scratch: &mut Scratch<'a>) -> u64 {
        let size = |index: usize, cell| match cell {
            Cell::Null => 0,
            Cell::Value(value) => layout[index].prefix_bytes + value.len() as u64,
            Cell::JsonDiff(diff) => (size_of::<u32>() + diff.len()) as u64,
        };
        let Some(before) = &row.before else {
            let Some(after) = &row.after else { return 0 };
            for (index, cell) in after.cells() {
                self.columns[index].bytes += size(index, cell);
            }
            return 0;
        };
        let (is_update, mut unchanged) = (row.after.is_some(), 0);
        let [[mut minimal_before, mut minimal_after], [mut slim_before, mut slim_after]] =
            [[ImageSize::default(); 2]; 2];
        scratch.before.clear();
        scratch.before.resize(layout.len(), None);
        scratch.changed.clear();
        // An old value counts as unchanged until a new one differs from it.
        for (index, cell) in before.cells() {
            let (bytes, column) = (size(index, cell), &mut self.columns[index]);
            scratch.before[index] = Some(cell);
            column.bytes += bytes;
            column.unchanged_bytes += u64::from(is_update) * bytes;
            unchanged += bytes;
            minimal_before.add_if(layout[index].is_key, bytes);
            slim_before.add_if(layout[index].is_key || !layout[index].is_blob, bytes);
        }
        let mut after = row.after.as_ref().map(Image::cells);
        while let Some((index, cell)) = after.as_mut().and_then(Iterator::next) {
            let (bytes, column, old) = (size(index, cell), &mut self.columns[index], scratch.before[index]);
            let is_changed = old != Some(cell);
            column.bytes += bytes;
            if is_changed {
                let old_bytes = old.map_or(0, |old| size(index, old));
                column.changed += 1;
                column.unchanged_bytes -= old_bytes;
                unchanged -= old_bytes;
                scratch.changed.push(index);
            } else {
                column.unchanged_bytes += bytes;
                unchanged += bytes;
            }
            minimal_after.add_if(is_changed, bytes);
            slim_after.add_if(is_changed || !layout[index].is_blob, bytes);
        }
        let logged = (before.bytes() + row.after.map_or(0, |after| after.bytes())) as u64;
        self.savings[0] += logged.saturating_sub(minimal_before.total() + minimal_after.total());
        self.savings[1] += logged.saturating_sub(slim_before.total() + slim_after.total());
        unchanged
    }

    fn add_pattern(&mut self, (changed, count): &(Vec<usize>, u64), table: &DescribedTable) {
        if *count == 0 {
            return;
        }
        let columns = changed.iter().map(|&index| &table.columns[index]);
        if !changed.is_empty() && columns.clone().all(|column| column.has_date_and_time()) {
            self.timestamp_updates += count;
        }
        let key = columns.clone().fold(0, |key, column| key_of((key, &column.name)));
        match self.patterns.get(key) {
            Some(known) => known.count += count,
            None => {
                let cells = columns.map(|column| (column.name.clone(), None)).collect();
                self.patterns.add(key, Updates { cells, count: *count, transaction: 0 });
            }
        }
    }

    fn add_key(
        &mut self,
        image: &Image,
        cells: &[Option<Cell>],
        table: &DescribedTable,
        transaction: usize,
    ) -> Result<(), Error> {
        let Some(columns) = &table.key else { return Ok(()) };
        let mut key = 0;
        for &index in columns {
            let Some(Cell::Value(value)) = cells[index] else { return Ok(()) };
            key = key_with(key, value);
        }
        if let Some(known) = self.hot_rows.get(key) {
            known.count += 1;
            return Ok(());
        }
        let is_first = self.hot_rows.len() < FIRST_KEYS && self.seen_once.is_empty();
        if !is_first && self.seen_once.insert(key) {
            return Ok(());
        }
        let (mut reader, mut texts) = (CellReader::default(), Vec::new());
        for cell in image.cells().filter(|(index, _)| columns.contains(index)) {
            let text = reader.read(cell, None, &table.columns)?.map(|it| it.text.to_owned());
            texts.push((table.columns[cell.0].name.clone(), text));
        }
        let count = 1 + u64::from(self.seen_once.remove(&key));
        self.hot_rows.add(key, Updates { cells: texts, count, transaction });
        Ok(())
    }

    pub fn keys_held(&self) -> usize {
        self.seen_once.len() + self.hot_rows.len()
    }

    pub fn end_piece(&mut self) {
        self.hot_rows.note_dropped(u64::from(!std::mem::take(&mut self.seen_once).is_empty()));
        self.hot_rows.keep(KEYS_PER_PIECE);
    }

    /// Columns are matched by name, since DDL can move them.
    pub fn merge(&mut self, other: Self) {
        for (place, column) in other.columns.into_iter().enumerate() {
            let is_it = |own: &WorkloadColumn| own.name == column.name;
            let place = Some(place).filter(|&it| self.columns.get(it).is_some_and(is_it));
            match place.or_else(|| self.columns.iter().position(is_it)).map(|place| &mut self.columns[place])
            {
                Some(own) => {
                    own.bytes += column.bytes;
                    own.unchanged_bytes += column.unchanged_bytes;
                    own.changed += column.changed;
                }
                None => self.columns.push(column),
            }
        }
        for (own, (rows, bytes)) in self.operations.iter_mut().zip(other.operations) {
            *own = (own.0 + rows, own.1 + bytes);
        }
        self.savings.iter_mut().zip(other.savings).for_each(|(own, saved)| *own += saved);
        self.bytes += other.bytes;
        self.timestamp_updates += other.timestamp_updates;
        self.has_unknown_key |= other.has_unknown_key;
        if other.widest_update.0 > self.widest_update.0 {
            self.widest_update = other.widest_update;
        }
        self.patterns.merge(other.patterns);
        self.hot_rows.merge(other.hot_rows);
    }

    pub fn into_report(self) -> WorkloadTable {
        let sum = |of: fn(&WorkloadColumn) -> u64| self.columns.iter().map(of).sum::<u64>();
        let (values, unchanged_bytes) = (sum(|it| it.bytes), sum(|it| it.unchanged_bytes));
        let [inserted, updated, deleted] = self.operations.map(|(rows, _)| rows);
        let patterns = self.patterns.ranked().take(SHOWN).map(|(it, exact)| UpdatePattern {
            columns: it.cells.into_iter().map(|(name, _)| name).collect(),
            updates: it.count,
            exact,
        });
        let hot_rows =
            self.hot_rows.ranked().take(SHOWN).filter(|(it, _)| it.count > 1).map(|(it, exact)| HotRow {
                key: it.cells,
                changes: it.count,
                exact,
                transaction: it.transaction,
            });
        WorkloadTable {
            schema: self.name.schema,
            name: self.name.name,
            inserted,
            updated,
            deleted,
            bytes: self.bytes,
            changed_bytes: values - unchanged_bytes,
            unchanged_bytes,
            overhead_bytes: self.bytes.saturating_sub(values),
            columns: self.columns,
            patterns: patterns.collect(),
            timestamp_updates: self.timestamp_updates,
            hot_rows: hot_rows.collect(),
        }
    }
}

/// `id = 7, region = eu`
pub fn key_text(row: &HotRow) -> String {
    let cells = row
        .key
        .iter()
        .map(|(name, value)| format!("{name} = {}", excerpt(value.as_deref().unwrap_or("NULL"))));
    cells.collect::<Vec<_>>().join(", ")
}
