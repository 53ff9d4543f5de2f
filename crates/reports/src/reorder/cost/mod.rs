//! What a row change would cost in PostgreSQL's reorder buffer.

mod datum;
mod jsonb;
mod numeric;
mod plain;
mod tuple;

use binlogscope_decode::{Cell, Image, Operation, Row, TableMap};
use binlogscope_schema::DescribedTable;
use binlogscope_text::ranking::sort_by;
use serde::{Deserialize, Serialize};

use datum::{Datum, Target};
use plain::PlainRows;
use tuple::{CHANGE_BYTES, needs_toast, tuple_cost};

const TOAST_CHUNK_BYTES: u64 = 1996;
/// What inserting a chunk costs beside its data.
const TOAST_CHUNK_COST: u64 = 140;
const TOAST_POINTER: Datum = Datum::Varlena(17);
/// Moving a value that is no longer than this gains nothing.
const TOO_SHORT_TO_TOAST: u64 = 24;

/// Where the estimate had to assume something.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Guesses {
    pub key: bool,
    pub missing_values: bool,
    pub toast: bool,
}

impl Guesses {
    pub fn add(&mut self, other: Self) {
        self.key |= other.key;
        self.missing_values |= other.missing_values;
        self.toast |= other.toast;
    }
}

/// Estimates the rows of one table.
#[derive(Clone, Debug)]
pub(super) struct Estimator {
    full_identity: bool,
    targets: Vec<Target>,
    /// The primary key's columns, if it is known. Empty for a table that is known to have no key.
    key: Option<Vec<usize>>,
    plain: PlainRows,
    pub guesses: Guesses,
}

fn cost_of(datums: &[Datum]) -> u64 {
    let data_bytes = datums.iter().fold(0, |offset, datum| datum.end(offset));
    tuple_cost(datums.len(), datums.contains(&Datum::Null), data_bytes)
}

/// Replaces the largest values by pointers until the tuple fits, and returns their columns and lengths.
fn toast(datums: &mut [Datum]) -> Vec<(usize, u64)> {
    let length = |(column, datum): (usize, &Datum)| match *datum {
        Datum::Varlena(bytes) if bytes > TOO_SHORT_TO_TOAST => Some((column, bytes)),
        _ => None,
    };
    let mut moved: Vec<_> = datums.iter().enumerate().filter_map(length).collect();
    sort_by(&mut moved, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
    let mut cost = cost_of(datums);
    moved.retain(|&(column, _)| {
        let moves = needs_toast(cost);
        if moves {
            cost -= std::mem::replace(&mut datums[column], TOAST_POINTER).end(0) - TOAST_POINTER.end(0);
        }
        moves
    });
    moved
}

fn push(costs: &mut Vec<u32>, cost: u64) {
    costs.push(cost.try_into().unwrap_or(u32::MAX));
}

impl Estimator {
    pub fn new(map: &TableMap, table: DescribedTable, full_identity: bool) -> Self {
        let columns = map.columns.iter().zip(&table.columns);
        let targets: Vec<_> =
            columns.map(|(logged, known)| Target::of(logged.kind.code, &known.format)).collect();
        let key = table.has_primary_key().map(|_| table.key.unwrap_or_default());
        let plain = PlainRows::new(map.widths(), &targets, key.as_deref().unwrap_or(&[0]));
        Self { full_identity, targets, key, plain, guesses: Guesses::default() }
    }

    /// Appends the costs of an event's `images`, which must hold every column whole, if all its rows are plain.
    /// Otherwise appends nothing and returns false.
    pub fn plain_rows(&mut self, operation: Operation, images: &[u8], costs: &mut Vec<u32>) -> bool {
        let before = costs.len();
        if self.plain.costs(operation, images, self.full_identity, costs).is_none() {
            costs.truncate(before);
            return false;
        }
        self.guesses.key |= self.key.is_none() && operation != Operation::Insert && !self.full_identity;
        true
    }

    /// The cost of the old key, which a delete carries, and an update that changes it.
    fn old_key(&mut self, before: &Image, after: Option<&Image>) -> u64 {
        self.guesses.key |= self.key.is_none();
        let key = self.key.as_deref();
        let length = key.map_or(1, <[usize]>::len);
        let old =
            || before.cells().filter(|(column, _)| key.is_none_or(|key| key.contains(column))).take(length);
        let changes =
            |after: &Image| old().any(|(column, cell)| after.cell(column).is_some_and(|new| new != cell));
        if length == 0 || !after.is_none_or(changes) {
            return 0;
        }
        let data_bytes = old().fold(0, |offset, (column, cell)| self.datum(column, Some(cell)).end(offset));
        tuple_cost(self.targets.len(), length < self.targets.len(), data_bytes)
    }

    fn datum(&self, column: usize, cell: Option<Cell>) -> Datum {
        match cell {
            Some(Cell::Null) => Datum::Null,
            Some(Cell::Value(value)) => self.targets[column].datum(value),
            Some(Cell::JsonDiff(_)) | None => self.targets[column].datum(&[]),
        }
    }

    /// Each column's value, where the image has it whole.
    fn values<'a>(&self, image: Option<&Image<'a>>) -> Vec<Option<Cell<'a>>> {
        let mut values = vec![None; self.targets.len()];
        for (column, cell) in image.into_iter().flat_map(Image::cells) {
            values[column] = Some(cell).filter(|cell| !matches!(cell, Cell::JsonDiff(_)));
        }
        values
    }

    fn datums(&mut self, values: &[Option<Cell>]) -> Vec<Datum> {
        self.guesses.missing_values |= values.contains(&None);
        values.iter().enumerate().map(|(column, &cell)| self.datum(column, cell)).collect()
    }

    /// Appends the cost of each change that any row makes: those of its TOAST table, then its own.
    pub fn row(&mut self, row: &Row, costs: &mut Vec<u32>) {
        let old = self.values(row.before.as_ref());
        let mut new = self.values(row.after.as_ref());
        let is_rewritten = |column: usize| {
            let is_set = row.after.is_none_or(|after| after.has(column));
            is_set && (new[column].is_none() || new[column] != old[column])
        };
        let rewritten: Vec<bool> = (0..new.len()).map(is_rewritten).collect();
        let mut cost = CHANGE_BYTES;

        if row.after.is_some() {
            new.iter_mut().zip(&old).for_each(|(new, old)| *new = new.or(*old));
            let mut datums = self.datums(&new);
            for (column, bytes) in toast(&mut datums) {
                self.guesses.toast = true;
                for start in (0..bytes).step_by(TOAST_CHUNK_BYTES as usize).filter(|_| rewritten[column]) {
                    push(costs, TOAST_CHUNK_COST + TOAST_CHUNK_BYTES.min(bytes - start));
                }
            }
            cost += cost_of(&datums);
        }
        if let Some(before) = &row.before {
            let mut datums = self.datums(&old);
            // A full old row is logged with its TOASTed values inline.
            cost +=
                if self.full_identity { cost_of(&datums) } else { self.old_key(before, row.after.as_ref()) };
            for (_, bytes) in toast(&mut datums).into_iter().filter(|&(column, _)| rewritten[column]) {
                self.guesses.toast = true;
                (0..bytes.div_ceil(TOAST_CHUNK_BYTES)).for_each(|_| push(costs, CHANGE_BYTES));
            }
        }
        push(costs, cost);
    }
}

#[test]
fn the_plain_walk_agrees_with_the_general_one() {
    use binlogscope_decode::{Decoder, EventData, EventType, Item};

    let logs: [&[u8]; 3] = [
        include_bytes!("../../../../../tests/fixtures/reorder-orders.binlog"),
        include_bytes!("../../../../../tests/fixtures/mysql84-values-zstd.binlog"),
        include_bytes!("../../../../../tests/fixtures/mariadb-values-dump.binlog"),
    ];
    for (log, full_identity) in logs.into_iter().flat_map(|log| [(log, false), (log, true)]) {
        let (mut decoder, mut compared) = (Decoder::new(), 0);
        let mut items = decoder.push(log);
        while let Some(item) = items.next() {
            let Item::Event(event) = item else { continue };
            let Ok(EventData::Rows(rows)) = event.data() else { continue };
            let table = binlogscope_schema::Catalog::default().describe(rows.table(), 0);
            let mut estimator = Estimator::new(rows.table(), table, full_identity);
            let (mut plain, mut general) = (Vec::new(), Vec::new());
            let is_whole = rows.has_all_columns() && event.header.kind != EventType::PARTIAL_UPDATE_ROWS;
            let images = &event.bytes[event.bytes.len() - rows.bytes()..];
            if is_whole && estimator.plain_rows(rows.operation(), images, &mut plain) {
                rows.for_each(|row| estimator.row(&row.unwrap(), &mut general));
                assert_eq!(plain, general);
                compared += plain.len();
            }
        }
        assert!(compared > 10);
    }
}
