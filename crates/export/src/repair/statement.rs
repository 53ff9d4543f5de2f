//! The statement that repairs one row. It matches only if the row is as the log left it.

use std::io::Write;

use binlogscope_decode::value::ValueFormat;
use binlogscope_rows::{Variables, quoted_name, write_string};
use binlogscope_schema::{Conversion, ReferenceAction, TableName};

use super::merge::{Action, CellHistory, RowHistory};
use super::plan::CellOutcome;
use super::tables::{Table, quoted_table};
use super::value::Value;
use crate::sql::Stop;

/// A statement up to the last condition of its WHERE, which the script adds. As in undo, all after the verb stands
/// in `/*! ... */`, so that no part of it can run.
#[derive(Default)]
pub(super) struct Statement {
    /// What must run before it. Its checks must hold too.
    pub variables: Variables,
    pub text: Vec<u8>,
    /// Whether equal rows may match, of which it is to change one.
    pub needs_limit: bool,
}

/// Writes the statements of one row.
pub(super) struct RowSql<'a, 'b> {
    pub row: &'a RowHistory<'b>,
    pub table: &'a Table<'a>,
    pub statement: &'a mut Statement,
}

impl<'b> RowSql<'_, 'b> {
    fn push(&mut self, text: &[u8]) {
        self.statement.text.extend_from_slice(text);
    }

    fn start(&mut self, verb: &[u8], is_lenient: bool) {
        self.statement.variables = Variables::default();
        self.statement.needs_limit = false;
        self.statement.text.clear();
        self.push(verb);
        self.push(if is_lenient { b"IGNORE " } else { b"" });
    }

    pub fn write(&mut self, action: Action) -> Result<(), Stop> {
        match action {
            Action::Insert => self.insert(),
            Action::Update => self.update(),
            Action::Delete => self.delete(),
            Action::None => Ok(()),
        }
    }

    /// Whether to have the server accept what strict mode would not, where that can hide no lost digit or letter.
    fn is_lenient(&self, mut values: impl Iterator<Item = Value<'b>> + Clone) -> bool {
        values.clone().any(|value| !value.is_known() || value.is_enum_error())
            && values.all(|value| value.form().is_none_or(|form| form.conversion == Conversion::None))
    }

    fn write_repaired(&mut self, column: usize) -> Result<(), Stop> {
        let (cell, Statement { variables, text, .. }) = (&self.row.cells[column], &mut *self.statement);
        match self.row.sums[column].filter(|_| cell.outcome == Some(CellOutcome::Merged)) {
            Some(sum) => sum.write(text),
            None => cell.repaired().write(variables, text)?,
        }
        Ok(())
    }

    fn insert(&mut self) -> Result<(), Stop> {
        let (row, table) = (self.row, self.table);
        let settable = (0..table.columns.len()).filter(|&column| !table.columns[column].generated);
        // A column that was added later may have no default. ALTER TABLE gave it the zero of its type.
        self.start(b"INSERT /*! ", self.is_lenient(settable.clone().map(|it| row.cells[it].repaired())));
        self.push(b"INTO ");
        self.push(&table.quoted_name);
        let known = settable.filter(|&column| row.cells[column].repaired().is_known());
        for (index, column) in known.clone().enumerate() {
            self.push(if index == 0 { b" (" } else { b", " });
            self.push(&table.columns[column].quoted_name);
        }
        for (index, column) in known.enumerate() {
            self.push(if index == 0 { b") SELECT " } else { b", " });
            self.write_repaired(column)?;
        }
        self.push(b" FROM DUAL WHERE ");
        Ok(())
    }

    fn update(&mut self) -> Result<(), Stop> {
        let (row, table) = (self.row, self.table);
        let written = row.cells.iter().filter(|cell| cell.is_written());
        self.start(b"UPDATE /*! ", self.is_lenient(written.map(CellHistory::repaired)));
        self.push(&table.quoted_name);
        let mut joint: &[u8] = b" SET ";
        for (place, (cell, column)) in row.cells.iter().zip(&table.columns).enumerate() {
            // A column with ON UPDATE CURRENT_TIMESTAMP keeps its value only if the statement sets it.
            if cell.is_written() || (column.may_tick && !column.generated) {
                self.push(std::mem::replace(&mut joint, b", "));
                self.push(&column.quoted_name);
                self.push(b" = ");
                if cell.is_written() { self.write_repaired(place)? } else { self.push(&column.quoted_name) }
            }
        }
        self.write_guard()
    }

    pub fn delete(&mut self) -> Result<(), Stop> {
        self.start(b"DELETE /*! FROM ", false);
        self.push(&self.table.quoted_name);
        self.write_guard()
    }

    /// `WHERE a AND b AND `, for every cell that the log knows.
    fn write_guard(&mut self) -> Result<(), Stop> {
        let (row, table) = (self.row, self.table);
        let key = row.known_key(table);
        self.push(b" WHERE ");
        let Statement { variables, text, needs_limit } = &mut *self.statement;
        *needs_limit = key.is_none();
        for (place, (cell, column)) in row.cells.iter().zip(&table.columns).enumerate() {
            let is_key = key.is_some_and(|key| key.contains(&place));
            let Some(form) = cell.now.form().filter(|_| !column.generated || is_key) else { continue };
            let start = text.len();
            // An index does not serve the comparison of a string's bytes.
            if is_key && matches!(form.sql.format, ValueFormat::String { .. }) && !form.sql.may_pad() {
                text.extend([&column.quoted_name[..], b" = "].concat());
                cell.now.write(variables, text)?;
                text.extend_from_slice(b" AND ");
            }
            match cell.now.write_match(variables, text) {
                // What a cell holds that is neither written nor needed to find the row may stay open.
                Err(Stop::Refusal(_)) if key.is_some() && !is_key && !cell.is_written() => {
                    text.truncate(start)
                }
                result => {
                    result?;
                    text.extend_from_slice(b" AND ");
                }
            }
        }
        Ok(())
    }

    /// `SELECT 1 FROM table WHERE ...` for the rows whose columns have this row's values. `None` for NULL.
    fn select(
        &mut self,
        table: &TableName,
        names: &[String],
        values: &[Value],
    ) -> Result<Option<String>, Stop> {
        let mut text = [b"SELECT 1 FROM ", &quoted_table(table)[..]].concat();
        for (index, (name, value)) in names.iter().zip(values).enumerate() {
            if !matches!(value, Value::Bytes(..)) {
                return Ok(None);
            }
            text.extend(
                [if index == 0 { &b" WHERE "[..] } else { b" AND " }, &quoted_name(name), b" = "].concat(),
            );
            value.write(&mut self.statement.variables, &mut text)?;
        }
        Ok(String::from_utf8(text).ok())
    }

    fn names(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.table.followed.columns[column].name.clone()).collect()
    }

    /// Has the statement require that no rows refer to this one, where they would go or lose their reference with it.
    pub fn require_no_cascade(&mut self, action: Action) -> Result<(), Stop> {
        let (row, table) = (self.row, self.table.followed);
        for referrer in &table.referrers {
            let cascades = match action {
                Action::Delete => referrer.reference.on_delete != ReferenceAction::Restrict,
                Action::Update if referrer.reference.on_update == ReferenceAction::Clear => {
                    referrer.columns.iter().any(|&column| row.cells[column].is_written())
                }
                _ => false,
            };
            if !cascades {
                continue;
            }
            let values: Vec<_> = referrer.columns.iter().map(|&column| row.cells[column].now).collect();
            let Some(children) = self.select(&referrer.child, &referrer.reference.columns, &values)? else {
                continue;
            };
            // The row may refer to itself.
            let own = self.select(&table.name, &self.names(&referrer.columns), &values)?;
            let own = own
                .as_deref()
                .filter(|_| referrer.child == table.name)
                .and_then(|it| it.split_once(" WHERE "));
            let others = own.map_or(String::new(), |(_, own)| format!(" AND ({own}) IS NOT TRUE"));
            self.statement
                .variables
                .checks
                .push(format!("NOT EXISTS ({children}{others} LOCK IN SHARE MODE)"));
        }
        Ok(())
    }

    /// Conditions that hold if the row's statement, run with foreign key checks off, has left no orphan.
    pub fn orphan_checks(&mut self, action: Action) -> Result<Vec<String>, Stop> {
        let (row, table, mut checks) = (self.row, self.table.followed, Vec::new());
        for referrer in table.referrers.iter().filter(|_| action != Action::Insert) {
            let values: Vec<_> = referrer.columns.iter().map(|&column| row.cells[column].now).collect();
            let children = self.select(&referrer.child, &referrer.reference.columns, &values)?;
            let parent = self.select(&table.name, &self.names(&referrer.columns), &values)?;
            checks.extend(children.zip(parent).map(|(children, parent)| {
                format!("(NOT EXISTS ({children} LOCK IN SHARE MODE) OR EXISTS ({parent}))")
            }));
        }
        for reference in table.references.iter().filter(|_| action != Action::Delete) {
            let value =
                |name: &String| table.position(name).map_or(Value::Unknown, |it| row.cells[it].repaired());
            let values: Vec<_> = reference.columns.iter().map(value).collect();
            let parent = self.select(&reference.parent, &reference.parent_columns, &values)?;
            checks.extend(parent.map(|parent| format!("EXISTS ({parent} LOCK IN SHARE MODE)")));
        }
        Ok(checks)
    }

    /// A whole statement that prints the row's name if its repair would not match. `has_free_key` says that no row
    /// had the key at the end of the log.
    pub fn select_if_moved(&mut self, action: Action, has_free_key: bool) -> Result<(), Stop> {
        let (row, table, mut name) = (self.row, self.table, Vec::new());
        row.write_name(table, &mut name);
        self.start(b"SELECT ", false);
        write_string(&String::from_utf8_lossy(&name), &mut self.statement.text);
        if action != Action::Insert {
            self.push(b" AS moved FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM ");
            self.push(&table.quoted_name);
            self.write_guard()?;
            self.push(b"TRUE);\n");
            return Ok(());
        }
        let key = row.known_key(table).filter(|_| has_free_key).unwrap_or_default();
        let values: Vec<_> = key.iter().map(|&column| row.cells[column].repaired()).collect();
        match self.select(&table.followed.name, &self.names(key), &values)?.filter(|_| !key.is_empty()) {
            Some(rows) => _ = writeln!(self.statement.text, " AS moved FROM DUAL WHERE EXISTS ({rows});"),
            None => self.statement.text.clear(),
        }
        Ok(())
    }
}
