//! Counts cells by their outcome, puts rows that are treated alike into groups, and lists the conflicts.

use std::ops::Range;

use binlogscope_decode::Error;
use binlogscope_decode::value::Certainty;
use binlogscope_rows::{CELL_BYTES, GridCell};
use binlogscope_text::ranking::{sort_falling, sort_rising};
use binlogscope_text::{Labelled, is_control_or_bidi};
use rustc_hash::FxHashMap;

use super::additive::AdditionSigns;
use super::merge::{Action, RowHistory};
use super::plan::{
    CellCounts, CellOutcome, RepairCell, RepairColumn, RepairGroup, RepairRow, RepairTable, RowNote,
};
use super::tables::{Choice, Table, Tables};
use super::value::Value;

/// Beyond these, updated rows are grouped by their worst outcome alone.
const MAX_DETAILED_GROUPS: usize = 200;
/// Of a value in the list of conflicts.
const LISTED_BYTES: usize = 60;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Treatment {
    table: usize,
    note: Option<RowNote>,
    /// By column, for a row that has no note.
    outcomes: Vec<Option<CellOutcome>>,
    worst: Option<CellOutcome>,
}

impl Treatment {
    fn is_conflict(&self) -> bool {
        self.worst.is_some_and(|worst| worst != CellOutcome::Restored)
    }

    fn describe(&self, table: &Table) -> String {
        if let Some(note) = self.note {
            return note.label().into();
        }
        let parts = CellOutcome::LABELS.iter().filter_map(|&(outcome, label)| {
            let columns =
                self.outcomes.iter().zip(&table.followed.columns).filter(|it| *it.0 == Some(outcome));
            let names: Vec<&str> = columns.map(|(_, column)| column.name.as_str()).collect();
            (!names.is_empty()).then(|| format!("{} {label}", names.join(", ")))
        });
        match self.worst.filter(|_| self.outcomes.is_empty()) {
            Some(worst) => format!("other rows with cells that are {}", worst.label()),
            None => parts.collect::<Vec<_>>().join("; "),
        }
    }
}

pub(super) struct Tally<'a> {
    tables: &'a Tables<'a>,
    page: Range<u64>,
    /// By table and column.
    columns: Vec<Vec<(CellCounts, AdditionSigns)>>,
    groups: Vec<(Treatment, u64, Vec<RepairRow>)>,
    places: FxHashMap<Treatment, usize>,
    last: usize,
    treatment: Treatment,
    pub later_changes: u64,
    pub repaired_rows: u64,
    /// A comment for each row with a cell that is not simply restored.
    pub conflicts: Vec<u8>,
    text: Vec<u8>,
}

impl<'a> Tally<'a> {
    pub fn new(tables: &'a Tables, page: Range<u64>) -> Self {
        let columns = tables.all.iter().map(|table| vec![Default::default(); table.columns.len()]).collect();
        let (groups, places, treatment, conflicts, text) = Default::default();
        Self {
            tables,
            page,
            columns,
            groups,
            places,
            last: 0,
            treatment,
            later_changes: 0,
            repaired_rows: 0,
            conflicts,
            text,
        }
    }

    pub fn add(&mut self, row: &RowHistory) -> Result<(), Error> {
        let (action, columns) = (row.action(), &mut self.columns[row.table]);
        self.later_changes += row.later_changes;
        self.repaired_rows += u64::from(action != Action::None);
        row.later_writes.iter().for_each(|write| columns[write.column].1.add(write, &mut self.text));
        let mut worst = None;
        for (outcome, (counts, _)) in
            row.cells.iter().zip(columns).filter_map(|(cell, it)| Some((cell.outcome?, it)))
        {
            counts.add(outcome);
            worst = worst.filter(|&worst| (worst as u8) < outcome as u8).or(Some(outcome));
        }
        let note = match action {
            Action::Insert => Some(RowNote::Inserted),
            Action::Delete => Some(RowNote::Deleted),
            Action::Update => None,
            Action::None => row.note.or(worst.is_none().then_some(RowNote::AlreadyRight)),
        };
        let treatment = &mut self.treatment;
        (treatment.table, treatment.note, treatment.worst) = (row.table, note, worst);
        treatment.outcomes.clear();
        treatment.outcomes.extend(row.cells.iter().map(|cell| cell.outcome).filter(|_| note.is_none()));
        if worst.is_some_and(|worst| (worst as u8) < CellOutcome::Merged as u8) {
            self.list(row, note)?;
        }

        self.find_group();
        let (_, count, rows) = &mut self.groups[self.last];
        if self.page.contains(count) {
            rows.push(shown(row, &self.tables.all[row.table])?);
        }
        *count += 1;
        Ok(())
    }

    fn find_group(&mut self) {
        if self.groups.get(self.last).is_some_and(|group| group.0 == self.treatment) {
            return;
        }
        if self.groups.len() >= MAX_DETAILED_GROUPS && !self.places.contains_key(&self.treatment) {
            self.treatment.outcomes.clear();
        }
        self.last = self.places.get(&self.treatment).copied().unwrap_or_else(|| {
            self.places.insert(self.treatment.clone(), self.groups.len());
            self.groups.push((self.treatment.clone(), 0, Vec::new()));
            self.groups.len() - 1
        });
    }

    /// `-- shop.account:17; tier kept (was gold, is silver)`
    fn list(&mut self, row: &RowHistory, note: Option<RowNote>) -> Result<(), Error> {
        let (table, line) = (&self.tables.all[row.table], &mut self.text);
        line.clear();
        row.write_name(table, line);
        note.iter().for_each(|note| line.extend([b": ", note.label().as_bytes()].concat()));
        let write_start = |lead: &[u8], value: Value, line: &mut Vec<u8>| {
            line.extend_from_slice(lead);
            let end = line.len() + LISTED_BYTES;
            value.write_text(line)?;
            if line.len() > end {
                line.truncate((0..=end).rfind(|&at| line[at] & 0xC0 != 0x80).unwrap_or(0));
                line.extend_from_slice(b"...");
            }
            Ok::<_, Error>(())
        };
        for (cell, column) in row.cells.iter().zip(&table.followed.columns) {
            let Some(outcome) =
                cell.outcome.filter(|&it| it != CellOutcome::Restored && it != CellOutcome::Merged)
            else {
                continue;
            };
            if note == Some(RowNote::ChangedLater) {
                break;
            }
            for part in ["; ", &column.name, " ", outcome.label()] {
                line.extend_from_slice(part.as_bytes());
            }
            write_start(b" (was ", cell.before, line)?;
            if row.exists {
                write_start(b", is ", cell.now, line)?;
            }
            line.push(b')');
        }
        self.conflicts.extend_from_slice(b"-- ");
        if line.iter().all(|byte| (b' '..=b'~').contains(byte)) {
            self.conflicts.extend_from_slice(line);
        } else {
            self.conflicts
                .extend(String::from_utf8_lossy(line).replace(is_control_or_bidi, "\u{FFFD}").bytes());
        }
        self.conflicts.push(b'\n');
        Ok(())
    }

    pub fn finish(mut self) -> (Vec<RepairTable>, Vec<RepairGroup>) {
        sort_falling(&mut self.groups, |(_, count, _)| *count);
        sort_rising(&mut self.groups, |(it, ..)| it.worst.map_or(u64::MAX, |it| it as u64));
        let damaged = self.tables.all.iter().zip(self.columns).enumerate();
        let tables = damaged.filter(|(_, (table, _))| table.followed.chosen_changes > 0);
        let tables = tables.map(|(place, (table, counts))| {
            let columns = counts.iter().enumerate().map(|(column, &(cells, signs))| {
                let can_be_additive = table.can_add_to(column) && !table.columns[column].generated;
                let is_open = table.columns[column].choice == Choice::Restore && cells.kept > 0;
                let name = table.followed.columns[column].name.clone();
                RepairColumn {
                    name,
                    cells,
                    can_be_additive,
                    looks_additive: can_be_additive && is_open && signs.are_clear(),
                }
            });
            let sum = |part: fn(&CellCounts) -> u64| counts.iter().map(|(cells, _)| part(cells)).sum();
            RepairTable {
                schema: table.followed.name.schema.clone(),
                name: table.followed.name.name.clone(),
                rows: self.groups.iter().filter(|group| group.0.table == place).map(|group| group.1).sum(),
                cells: CellCounts {
                    restored: sum(|it| it.restored),
                    kept: sum(|it| it.kept),
                    merged: sum(|it| it.merged),
                    lost: sum(|it| it.lost),
                },
                columns: columns.collect(),
            }
        });
        let tables = tables.collect();
        let groups = self.groups.into_iter().map(|(treatment, row_count, rows)| RepairGroup {
            table: treatment.table,
            note: treatment.note,
            description: treatment.describe(&self.tables.all[treatment.table]),
            conflict: treatment.is_conflict(),
            row_count,
            rows,
        });
        (tables, groups.collect())
    }
}

fn shown(row: &RowHistory, table: &Table) -> Result<RepairRow, Error> {
    let (mut name, mut cells, action) = (Vec::new(), Vec::new(), row.action());
    row.write_name(table, &mut name);
    let stays = action != Action::Delete && (row.exists || action == Action::Insert);
    for (column, cell) in row.cells.iter().enumerate() {
        let Some(outcome) = cell.outcome else { continue };
        let repaired = match row.sums[column].filter(|_| outcome == CellOutcome::Merged) {
            Some(sum) => {
                let mut text = Vec::new();
                sum.write(&mut text);
                Some(GridCell::new(Some((&String::from_utf8_lossy(&text), Certainty::Exact)), CELL_BYTES))
            }
            None => cell.repaired().to_grid()?,
        };
        cells.push(RepairCell {
            column,
            outcome,
            before: cell.before.to_grid()?,
            mistaken: cell.mistaken.to_grid()?,
            now: cell.now.to_grid()?.filter(|_| row.exists),
            repaired: repaired.filter(|_| stays),
        });
    }
    Ok(RepairRow { name: String::from_utf8_lossy(&name).into(), cells })
}
