//! The statements for one rows event, forwards or backwards.

use binlogscope_decode::{Cell, Error, Rows};
use binlogscope_rows::{ChosenEvent, resolve};

use super::change::{Cells, TableSql, spread};
use super::piece::{Setting, Statements};
use super::refusal::{Reason, Stop};

/// A longer list can make the server give up on the index and scan the table.
const MAX_KEY_VALUES: usize = 999;

/// Writes the rows of one event, which all have the same columns.
pub(super) struct RowWriter<'a> {
    statements: &'a mut Statements,
    setting: Setting,
    transaction: u64,
    joins_deletes: bool,
    /// The list that the event's rows are elements of.
    list: Option<usize>,
}

impl<'a> RowWriter<'a> {
    pub(super) fn new<T>(statements: &'a mut Statements, chosen: &ChosenEvent<T>, batch: bool) -> Self {
        let foreign_key_checks =
            chosen.rows.flags() & (Rows::NO_FOREIGN_KEY_CHECKS | Rows::CASCADES_LOGGED) == 0;
        // A list deletes in the order of the key, which may take a parent before its child in the same table.
        let mut references = chosen.table.described.definition.iter().flat_map(|table| &table.references);
        let joins_deletes =
            batch && !references.any(|reference| reference.parent.name == chosen.rows.table().name);
        let setting = Setting::Rows { foreign_key_checks };
        Self { statements, setting, transaction: chosen.group.number, joins_deletes, list: None }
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
    fn inverse(&mut self, sql: &TableSql, old: Option<&Cells>, new: Option<&Cells>) -> Result<bool, Error> {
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

    fn change(&mut self, sql: &TableSql, old: Option<&Cells>, new: Option<&Cells>) -> Result<(), Error> {
        let statements = &mut *self.statements;
        let mut list = None;
        match (old, new) {
            (None, Some(new)) => {
                let open = || statements.open_list(b";\n", usize::MAX, |out| sql.write_insert_head(new, out));
                list = Some(*self.list.get_or_insert_with(open));
                sql.write_values(new, &mut statements.text)?;
            }
            (Some(old), None) => match sql.key_columns(old).filter(|_| self.joins_deletes) {
                Some(columns) => {
                    let open = || {
                        statements
                            .open_list(b");\n", MAX_KEY_VALUES / columns, |out| sql.write_key_list_head(out))
                    };
                    list = Some(*self.list.get_or_insert_with(open));
                    sql.write_key(old, &mut statements.text)?;
                }
                None => sql.write_delete(old, &mut statements.text)?,
            },
            (Some(old), Some(new)) => sql.write_update(old, new, &mut statements.text)?,
            (None, None) => return Ok(()),
        }
        if list.is_none() {
            statements.text.extend_from_slice(b";\n");
        }
        statements.end(list, self.setting, self.transaction);
        Ok(())
    }
}
