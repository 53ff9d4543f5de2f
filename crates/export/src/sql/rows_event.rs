//! The statements for one rows event, forwards or backwards.

use binlogscope_decode::{Cell, Operation, Rows};
use binlogscope_records::long_value::write_hex_later;
use binlogscope_rows::{ChosenEvent, Variables, resolve};

use super::change::{Cells, KEY_LIST_TAIL, TableSql, spread};
use super::logged::write_prepared;
use super::piece::{Setting, Statements};
use super::refusal::{Reason, Stop};

/// A longer list can make the server give up on the index and scan the table.
const MAX_KEY_VALUES: usize = 999;

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub undo: bool,
    pub batch: bool,
    /// Whether the script may lack some of a transaction's rows.
    pub is_partial: bool,
}

/// Writes the rows of one event, which all have the same columns.
pub(super) struct RowWriter<'a> {
    statements: &'a mut Statements,
    setting: Setting,
    transaction: u64,
    joins_rows: bool,
    joins_deletes: bool,
    /// The list that the event's rows are elements of.
    list: Option<usize>,
}

impl<'a> RowWriter<'a> {
    pub(super) fn new<T>(statements: &'a mut Statements, chosen: &ChosenEvent<T>, mode: Mode) -> Self {
        let Mode { undo, batch, is_partial } = mode;
        let (flags, mariadb) = (chosen.rows.flags(), chosen.rows.table().mariadb);
        let has = |flag: u16| flags & flag != 0;
        // Logged cascades are among the rows and must not happen twice, unless they may have been left out.
        let foreign_key_checks = match has(Rows::CASCADES_LOGGED) {
            true if !is_partial => false,
            true if undo && chosen.rows.operation() != Operation::Insert => true,
            _ => !has(Rows::NO_FOREIGN_KEY_CHECKS),
        };
        // An old row may break a CHECK that the change which replaced it kept.
        let check_constraint_checks = mariadb.then(|| !undo && !has(Rows::NO_CHECK_CONSTRAINTS));
        // A list deletes in the order of the key, which may take a parent before its child in the same table.
        let mut references = chosen.table.described.definition.iter().flat_map(|table| &table.references);
        let joins_deletes =
            batch && !references.any(|reference| reference.parent.name == chosen.rows.table().name);
        let setting = Setting::Rows { foreign_key_checks, check_constraint_checks };
        let joins_rows = !chosen.table.described.is_sequence();
        Self { statements, setting, transaction: chosen.group.number, joins_rows, joins_deletes, list: None }
    }

    pub(super) fn rows(
        &mut self,
        chosen: ChosenEvent<Result<TableSql, Reason>>,
        undo: bool,
    ) -> Result<(), Stop> {
        let ChosenEvent { rows, table, .. } = chosen;
        let (map, columns) = (rows.table(), rows.table().columns.len());
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for row in rows {
            let row = row?;
            if !table.wants(&row)? {
                continue;
            }
            let sql = table.prepared.as_ref().map_err(Reason::clone)?;
            spread(row.before.as_ref(), columns, &mut before);
            spread(row.after.as_ref(), columns, &mut after);

            // Only partial JSON updates allocate here.
            let has_diffs = after.iter().any(|cell| matches!(cell, Some(Cell::JsonDiff(_))));
            let mut documents = vec![Vec::new(); if has_diffs { columns } else { 0 }];
            let mut resolved = Vec::new();
            for (index, (cell, document)) in after.iter().zip(&mut documents).enumerate() {
                resolved
                    .push(cell.map(|cell| resolve(cell, index, row.before.as_ref(), document)).transpose()?);
            }
            let old = row.before.map(|_| &before[..]);
            let new = row.after.map(|_| if has_diffs { &resolved[..] } else { &after[..] });
            if !undo {
                self.change(sql, old, new)?;
            } else if !self.inverse(sql, old, new)? {
                return Err(Reason::PartialImage { table: format!("{}.{}", map.schema, map.name) }.into());
            }
        }
        Ok(())
    }

    /// Returns false if the images lack what the inverse needs.
    fn inverse(&mut self, sql: &TableSql, old: Option<&Cells>, new: Option<&Cells>) -> Result<bool, Stop> {
        match (old, new) {
            (Some(old), Some(new)) if sql.covers(old, new) => {
                // What an after image leaves out is as it was.
                let current: Vec<_> = new.iter().zip(old).map(|(new, old)| new.or(*old)).collect();
                self.change(sql, Some(&current), Some(old))?;
            }
            (Some(old), None) if sql.is_whole(old) => self.change(sql, None, Some(old))?,
            (None, Some(new)) if sql.identifies(new) => self.change(sql, Some(new), None)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn change(&mut self, sql: &TableSql, old: Option<&Cells>, new: Option<&Cells>) -> Result<(), Stop> {
        let (statements, variables) = (&mut *self.statements, &mut Variables::default());
        variables.write_part = Some(write_hex_later);
        let (start, out) = (statements.text.len(), &mut statements.text);
        let key_columns =
            old.filter(|_| self.joins_deletes && new.is_none()).and_then(|old| sql.key_columns(old));
        match (old, new) {
            (None, Some(new)) => sql.write_values(new, variables, out)?,
            (Some(old), None) if key_columns.is_some() => sql.write_key(old, variables, out)?,
            (Some(old), None) => sql.write_delete(old, variables, out)?,
            (Some(old), Some(new)) => sql.write_update(old, new, variables, out)?,
            (None, None) => return Ok(()),
        }
        let write_head = |out: &mut Vec<u8>| match (old, new) {
            (None, Some(new)) => sql.write_insert_head(new, out),
            _ if key_columns.is_some() => sql.write_key_list_head(out),
            _ => {}
        };
        let (tail, most) = key_columns
            .map_or((&b";\n"[..], usize::MAX), |columns| (KEY_LIST_TAIL, MAX_KEY_VALUES / columns));
        let mut list = None;
        if !self.joins_rows || sql.has_hidden_names || !variables.statements.is_empty() {
            let mut whole = Vec::new();
            write_head(&mut whole);
            whole.extend(out.drain(start..).chain(tail.iter().copied()));
            if !variables.statements.is_empty() {
                // They can be long, so they keep their memory, and what came before moves in.
                variables.statements.splice(..0, out.drain(..));
                *out = std::mem::take(&mut variables.statements);
            }
            if sql.has_hidden_names {
                write_prepared(whole.trim_ascii_end().strip_suffix(b";").unwrap_or_default(), "utf8mb4", out);
            } else {
                out.append(&mut whole);
            }
        } else if old.is_none() || key_columns.is_some() {
            list = Some(*self.list.get_or_insert_with(|| statements.open_list(tail, most, write_head)));
        } else {
            out.extend_from_slice(tail);
        }
        statements.end(list, self.setting, self.transaction);
        Ok(())
    }
}
