//! Merges one row's changes: what would the row be if only the good ones had happened?

use binlogscope_decode::Operation;
use binlogscope_rows::follow::Logged;

use super::buckets::Entry;
use super::number::Number;
use super::plan::{CellOutcome, RowNote};
use super::tables::{Choice, Column, Table, Tables};
use super::value::Value;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    Sound,
    Damaged,
    /// Damaged, and then changed by good work, with the three choices of what that means.
    Kept,
    Overwritten,
    Merged,
}

#[derive(Clone, Copy, Default)]
pub(super) struct CellHistory<'a> {
    mark: Mark,
    /// Before the mistake's change, and after it. If good work came between two mistakes, of the second.
    pub before: Value<'a>,
    pub mistaken: Value<'a>,
    /// The last that the log saw, also in a row that has been deleted.
    pub now: Value<'a>,
    pub outcome: Option<CellOutcome>,
}

/// The statement that repairs a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    None,
    Insert,
    Update,
    Delete,
}

/// A good change of a damaged number. It tells whether the column may be additive.
pub(super) struct LaterWrite<'a> {
    pub column: usize,
    pub is_first: bool,
    /// Before the mistake, before this change, and after it.
    pub values: [Value<'a>; 3],
}

/// One row at a time.
#[derive(Default)]
pub(super) struct RowHistory<'a> {
    pub number: u32,
    pub table: usize,
    pub cells: Vec<CellHistory<'a>>,
    /// By column: what a merged cell would hold without the mistake.
    pub sums: Vec<Option<Number>>,
    pub exists: bool,
    /// Whether it would exist without the mistake.
    is_wanted: bool,
    pub note: Option<RowNote>,
    pub first_transaction: usize,
    pub cascades_before: u32,
    pub later_changes: u64,
    pub later_writes: Vec<LaterWrite<'a>>,
    /// When the last of the mistake's statements began.
    mistake_second: u32,
    overwrites: bool,
    text: Vec<u8>,
}

impl<'a> RowHistory<'a> {
    /// `repairs` are the transactions that earlier repairs ran.
    pub fn merge(&mut self, entries: &[Entry<'a>], tables: &'a Tables, repairs: &[usize], overwrites: bool) {
        let Some(first) = entries.first() else { return };
        self.table = tables.versions[first.change.version()].table;
        let table = &tables.all[self.table];
        self.cells.clear();
        self.cells.resize(table.columns.len(), CellHistory::default());
        self.sums.resize(table.columns.len(), None);
        self.later_writes.clear();
        self.exists = first.change.operation() != Operation::Insert;
        (self.number, self.first_transaction) = (first.row, first.change.transaction());
        (self.is_wanted, self.note, self.later_changes, self.overwrites) = (self.exists, None, 0, overwrites);
        for entry in entries {
            self.cascades_before = entry.cascades_before;
            self.apply(entry, tables, repairs.binary_search(&entry.change.transaction()).is_ok());
        }
        self.judge(table);
    }

    fn apply(&mut self, entry: &Entry<'a>, tables: &'a Tables, is_repair: bool) {
        let (change, table) = (&entry.change, &tables.all[self.table]);
        let operation = change.operation();
        let is_mistake = change.is_chosen() && (operation == Operation::Update || !table.only_updates);
        // Whether good work has changed the row, and whether some of this change would have happened anyway.
        let (mut is_later_work, mut stands) = (!is_mistake, !is_mistake);
        for ((old, new), form) in change.cells().zip(&tables.versions[change.version()].forms) {
            let Some(form) = form else { continue };
            let (place, column) = (form.place, &table.columns[form.place]);
            if old != Logged::Absent {
                let old = Value::new(old, form);
                if !column.generated && old.contradicts(self.cells[place].now) {
                    self.write_good(place, column, old, operation, false);
                    is_later_work = true;
                }
                self.cells[place].now = old;
            }
            if new == Logged::Absent && operation == Operation::Update {
                continue;
            }
            let is_left = column.choice == Choice::Leave && operation != Operation::Delete;
            let new = Value::new(new, form);
            if column.generated || (is_mistake && is_left) {
                stands |= !column.generated && !column.ticks;
                self.cells[place] = CellHistory { now: new, ..CellHistory::default() };
            } else if is_mistake {
                self.cells[place].damage(new, operation);
            } else if operation != Operation::Delete {
                self.write_good(place, column, new, operation, is_repair);
            }
        }
        self.later_changes += u64::from(!change.is_chosen());
        if is_mistake {
            self.mistake_second = change.second();
        }
        // Within one second, ON UPDATE sets the value that the mistake has set already.
        if stands && operation == Operation::Update && change.second() == self.mistake_second && !is_repair {
            let ticking = self.cells.iter_mut().zip(&table.columns).filter(|(_, column)| column.ticks);
            ticking.for_each(|(cell, _)| cell.mark = Mark::Sound);
        }
        self.exists = operation != Operation::Delete;
        if is_later_work {
            self.settle(operation, is_mistake);
        }
    }

    /// What good work means for the row as a whole.
    fn settle(&mut self, operation: Operation, is_mistake: bool) {
        match operation {
            Operation::Delete if is_mistake => {}
            Operation::Delete => {
                self.note = Some(RowNote::DeletedLater).filter(|_| self.is_wanted);
                self.is_wanted = false;
            }
            Operation::Insert if self.is_wanted => {
                let differs = self.cells.iter().any(|cell| cell.mark != Mark::Sound);
                self.note = Some(RowNote::KeyUsedAgain).filter(|_| differs);
            }
            Operation::Update if self.is_wanted || self.overwrites => {}
            _ => {
                self.cells.iter_mut().for_each(|cell| cell.mark = Mark::Sound);
                self.note = Some(RowNote::ChangedLater).filter(|_| operation == Operation::Update);
                self.is_wanted = true;
            }
        }
    }

    fn write_good(&mut self, place: usize, column: &Column, new: Value<'a>, by: Operation, is_repair: bool) {
        let cell = &mut self.cells[place];
        let (old, mark) = (std::mem::replace(&mut cell.now, new), cell.mark);
        if mark == Mark::Sound {
            return;
        }
        // A row that takes the key of a deleted one is another row, to which no choice for a column applies.
        let is_same_row = by != Operation::Insert && self.note != Some(RowNote::KeyUsedAgain);
        if is_same_row && new.form().is_some_and(|form| form.ends_as_number) {
            let is_first = mark == Mark::Damaged;
            self.later_writes.push(LaterWrite { column: place, is_first, values: [cell.before, old, new] });
        }
        let adds = column.choice == Choice::Add && mark != Mark::Kept && !self.overwrites;
        let text = &mut self.text;
        let wanted = match mark {
            Mark::Merged => self.sums[place],
            _ => adds.then(|| cell.before.number(text)).flatten(),
        };
        let is_restored = match mark {
            Mark::Merged => wanted == new.number(text),
            _ => cell.before.equals(new),
        };
        let sum = wanted.and_then(|wanted| wanted.shifted(old.number(text)?, new.number(text)?));
        let merges = sum.is_some() && by != Operation::Insert && !(is_repair && is_restored);
        cell.mark = match () {
            () if merges => Mark::Merged,
            () if column.ticks && !is_repair => Mark::Sound,
            () if is_restored => Mark::Sound,
            () if self.overwrites || (column.choice == Choice::Overwrite && is_same_row) => Mark::Overwritten,
            () if column.ticks => Mark::Sound,
            () => Mark::Kept,
        };
        self.sums[place] = sum;
    }

    fn judge(&mut self, table: &Table) {
        for ((cell, sum), column) in self.cells.iter_mut().zip(&mut self.sums).zip(&table.columns) {
            let restores =
                if cell.mark == Mark::Damaged { CellOutcome::Restored } else { CellOutcome::Overwritten };
            cell.outcome = match cell.mark {
                _ if column.generated => None,
                _ if !self.is_wanted => (self.exists && cell.now.is_known()).then_some(CellOutcome::Restored),
                Mark::Sound => (self.note == Some(RowNote::ChangedLater)).then_some(CellOutcome::Kept),
                Mark::Kept => Some(CellOutcome::Kept),
                Mark::Merged => {
                    *sum = match cell.now {
                        Value::Bytes(bytes, form) => {
                            sum.and_then(|it| it.stored(&form.sql.format, bytes.len()))
                        }
                        _ => None,
                    };
                    let differs = !self.exists || *sum != cell.now.number(&mut self.text);
                    if sum.is_some() {
                        differs.then_some(CellOutcome::Merged)
                    } else {
                        Some(CellOutcome::Lost)
                    }
                }
                _ if !cell.before.is_known() || !cell.now.is_known() => Some(CellOutcome::Lost),
                _ if self.exists && cell.before.equals(cell.now) => None,
                _ => Some(restores),
            };
        }
        if !self.exists && self.cells.iter().any(|cell| cell.outcome == Some(CellOutcome::Lost)) {
            self.give_up(RowNote::ValuesMissing);
        }
    }

    /// Leaves the row as it is.
    pub fn give_up(&mut self, note: RowNote) {
        let outcome = if note.is_loss() { CellOutcome::Lost } else { CellOutcome::Kept };
        for cell in self.cells.iter_mut().filter(|cell| cell.is_written()) {
            cell.outcome = Some(outcome);
        }
        (self.is_wanted, self.note) = (self.exists, Some(note));
    }

    pub fn action(&self) -> Action {
        match (self.exists, self.is_wanted) {
            (false, true) => Action::Insert,
            (true, false) => Action::Delete,
            (true, true) if self.cells.iter().any(CellHistory::is_written) => Action::Update,
            _ => Action::None,
        }
    }

    /// `schema.table:key`, or the row's number in place of a key that it lacks.
    pub fn write_name(&self, table: &Table, out: &mut Vec<u8>) {
        out.extend_from_slice(table.name.as_bytes());
        let Some(key) = self.known_key(table) else {
            out.extend_from_slice(b":#");
            return out.extend_from_slice(itoa::Buffer::new().format(self.number + 1).as_bytes());
        };
        for (index, &column) in key.iter().enumerate() {
            out.push(if index == 0 { b':' } else { b',' });
            // A value that cannot be read is reported where its statement is written.
            _ = self.cells[column].now.write_text(out);
        }
    }

    pub fn known_key<'t>(&self, table: &'t Table) -> Option<&'t [usize]> {
        let key = table.followed.last_key.as_deref();
        key.filter(|key| key.iter().all(|&column| self.cells[column].now.is_known()))
    }
}

impl<'a> CellHistory<'a> {
    fn damage(&mut self, new: Value<'a>, operation: Operation) {
        if matches!(self.mark, Mark::Sound | Mark::Kept) {
            (self.mark, self.before) = (Mark::Damaged, self.now);
        }
        self.mistaken = new;
        if operation != Operation::Delete {
            self.now = new;
        }
    }

    pub fn is_written(&self) -> bool {
        matches!(self.outcome, Some(CellOutcome::Restored | CellOutcome::Overwritten | CellOutcome::Merged))
    }

    /// After the repair, unless the cell is merged.
    pub fn repaired(&self) -> Value<'a> {
        if self.is_written() { self.before } else { self.now }
    }
}
