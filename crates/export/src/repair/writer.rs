//! Takes each followed row from its changes to its statement.

use binlogscope_log::Log;
use binlogscope_rows::follow::KeyKind;
use binlogscope_schema::ReferenceAction;
use binlogscope_text::{Error, Result};
use rustc_hash::FxHashMap;

use super::buckets::{Entry, entries};
use super::claims::{Claims, KeyEffects};
use super::merge::{Action, RowHistory};
use super::order::{Order, Turn, WaitingRow, WayOut};
use super::plan::RowNote;
use super::request::RepairRequest;
use super::script::Script;
use super::statement::{RowSql, Statement};
use super::tables::Tables;
use super::tally::Tally;
use crate::sql::Stop;

/// What the user has chosen for a row, and whether there is such a row.
struct RowChoice {
    overwrites: bool,
    is_found: bool,
}

pub(super) struct Writer<'a> {
    log: &'a Log,
    tables: &'a Tables<'a>,
    /// The transactions that earlier repairs ran.
    repairs: &'a [usize],
    choices: FxHashMap<&'a [u8], RowChoice>,
    lists_moved: bool,
    order: Order,
    effects: KeyEffects,
    statement: Statement,
    pub script: Script,
    pub tally: Tally<'a>,
}

impl<'a> Writer<'a> {
    pub fn new(
        log: &'a Log,
        tables: &'a Tables,
        request: &'a RepairRequest,
        (claims, repairs): (Claims, &'a [usize]),
        (script, tally): (Script, Tally<'a>),
    ) -> Result<Self> {
        let mut choices = FxHashMap::default();
        for (names, overwrites) in [(&request.overwrite_rows, true), (&request.leave_rows, false)] {
            for name in names.iter().flatten() {
                let earlier = choices.insert(name.as_bytes(), RowChoice { overwrites, is_found: false });
                if earlier.is_some_and(|earlier| earlier.overwrites != overwrites) {
                    return Err(Error::bad_request(
                        format!("the row {name} has two choices"),
                        "Give one of them.",
                    ));
                }
            }
        }
        let damaged = tables.all.iter().filter(|table| table.followed.chosen_changes > 0);
        let has_children = (damaged.flat_map(|table| &table.followed.keys))
            .any(|key| matches!(key.kind, KeyKind::Foreign([_, ReferenceAction::Cascade])));
        let (lists_moved, order) = (request.list_moved == Some(true), Order::new(claims, has_children));
        let (effects, statement) = Default::default();
        Ok(Self { log, tables, repairs, choices, lists_moved, order, effects, statement, script, tally })
    }

    fn merge<'b>(&mut self, changes: &[Entry<'b>], row: &mut RowHistory<'b>)
    where
        'a: 'b,
    {
        row.merge(changes, self.tables, self.repairs, false);
        let table = &self.tables.all[row.table];
        if !self.choices.is_empty() {
            let mut name = Vec::new();
            row.write_name(table, &mut name);
            if let Some(choice) = self.choices.get_mut(&name[..]) {
                choice.is_found = true;
                match choice.overwrites {
                    true => row.merge(changes, self.tables, self.repairs, true),
                    false => row.give_up(RowNote::Left),
                }
            }
        }
        if row.action() != Action::None {
            self.order.claims.allow_for_cascades(row, table.followed);
        }
    }

    /// `changes` are all of one row. `row` is only for its memory.
    pub fn add<'b>(&mut self, changes: &[Entry<'b>], row: &mut RowHistory<'b>) -> Result<()>
    where
        'a: 'b,
    {
        self.merge(changes, row);
        if row.action() == Action::None {
            return self.count(row);
        }
        let table = &self.tables.all[row.table];
        self.order.claims.find_effects(row, table.followed, &mut self.effects);
        if !self.order.admits(&self.effects, row.number) {
            let mut cells = row.cells.iter().zip(&table.columns);
            let is_whole =
                row.action() == Action::Insert || cells.all(|(cell, it)| it.generated || cell.now.is_known());
            return self.order.hold_back(changes, std::mem::take(&mut self.effects), is_whole);
        }
        self.write(row, row.action(), true)?;
        self.count(row)?;
        self.write_waiting()
    }

    fn count(&mut self, row: &RowHistory) -> Result<()> {
        self.tally.add(row).map_err(|error| failure(self.log, row, error.into()))
    }

    fn with_row(
        &mut self,
        waiting: &WaitingRow,
        work: impl FnOnce(&mut Self, &mut RowHistory) -> Result<()>,
    ) -> Result<()> {
        let mut row = RowHistory::default();
        self.merge(&entries(&waiting.entries).collect::<Vec<_>>(), &mut row);
        work(self, &mut row)
    }

    fn write_waiting(&mut self) -> Result<()> {
        while let Some(turn) = self.order.next() {
            let (Turn::Write(waiting) | Turn::GiveUp(waiting, _)) = &turn;
            self.with_row(waiting, |writer, row| {
                match turn {
                    Turn::Write(_) => writer.write(row, row.action(), true)?,
                    Turn::GiveUp(_, note) => row.give_up(note),
                }
                writer.count(row)
            })?;
        }
        Ok(())
    }

    /// `is_checked` says whether the server checks foreign keys.
    fn write(&mut self, row: &RowHistory, action: Action, is_checked: bool) -> Result<()> {
        let mut sql = RowSql { row, table: &self.tables.all[row.table], statement: &mut self.statement };
        let written = if self.lists_moved {
            sql.select_if_moved(action, self.order.claims.had_free_key(row, sql.table.followed))
        } else {
            sql.write(action).and_then(|()| if is_checked { sql.require_no_cascade(action) } else { Ok(()) })
        };
        written.map_err(|stop| failure(self.log, row, stop))?;
        if self.lists_moved {
            self.script.out.extend_from_slice(&self.statement.variables.statements);
            self.script.out.extend_from_slice(&self.statement.text);
        } else {
            self.script.add(&self.statement);
            self.script.deletes_from.extend((action == Action::Delete).then_some(row.table));
            self.script.unchecked.extend((!is_checked).then_some(row.table));
        }
        Ok(())
    }

    /// Writes the rows that still wait.
    pub fn finish(&mut self) -> Result<()> {
        if let Some((name, _)) = self.choices.iter().find(|(_, choice)| !choice.is_found) {
            let message = format!("the mistake did not change a row {}", String::from_utf8_lossy(name));
            return Err(Error::bad_request(message, "Name it as the plan does: SCHEMA.TABLE:KEY."));
        }
        self.order.close();
        self.write_waiting()?;
        let circles = self.order.circles();
        if !circles.is_empty() {
            self.write_circles(&circles)?;
        }
        if !self.lists_moved {
            self.script.finish();
        }
        Ok(())
    }

    /// Rows that trade unique values are deleted and inserted again. Foreign keys are off for that, and for rows
    /// that refer to each other, and are checked by the script afterwards.
    fn write_circles(&mut self, rows: &[(WaitingRow, WayOut)]) -> Result<()> {
        self.script.puts_off_commit = true;
        if !self.lists_moved {
            self.script.check_foreign_keys(false);
        }
        for phase in [Action::Delete, Action::Update, Action::Insert] {
            for (waiting, way) in rows.iter().filter(|(_, way)| *way != WayOut::Cascading) {
                self.with_row(waiting, |writer, row| {
                    let moves = row.action() == Action::Update
                        && *way == WayOut::InsertedAgain
                        && !writer.lists_moved;
                    let has_turn = if moves { phase != Action::Update } else { phase == row.action() };
                    if has_turn { writer.write(row, phase, false) } else { Ok(()) }
                })?;
            }
        }
        if !self.lists_moved {
            self.script.check_foreign_keys(true);
        }
        for (waiting, _) in rows.iter().filter(|(_, way)| *way == WayOut::Cascading) {
            self.with_row(waiting, |writer, row| writer.write(row, row.action(), true))?;
        }
        for (waiting, _) in rows {
            self.with_row(waiting, |writer, row| {
                writer.statement = Statement::default();
                let mut sql =
                    RowSql { row, table: &writer.tables.all[row.table], statement: &mut writer.statement };
                let checks =
                    sql.orphan_checks(row.action()).map_err(|stop| failure(writer.log, row, stop))?;
                writer.statement.variables.checks.extend(checks);
                if !writer.lists_moved {
                    writer.script.prepare(&writer.statement);
                }
                writer.count(row)
            })?;
        }
        Ok(())
    }
}

fn failure(log: &Log, row: &RowHistory, stop: Stop) -> Error {
    let start = log.record(row.first_transaction).start;
    match stop {
        Stop::Refusal(reason) => reason.into_error(log, row.first_transaction, true),
        Stop::Damage(error) => Error::from(error.at(start.offset)).in_file(&log.files[start.file].name),
    }
}
