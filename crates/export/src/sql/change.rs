//! One row change as an INSERT, UPDATE or DELETE.
//!
//! The client runs what is left of a statement when its script ends, and `DELETE FROM t` is what is left of many.
//! So all after the verb stands in `/*! ... */`, which servers run as SQL, but only once it is closed.

use binlogscope_decode::{Cell, Image, TableMap};
use binlogscope_rows::{Variables, quoted_name};
use binlogscope_schema::{DescribedTable, LastNames};
use binlogscope_text::is_control_or_bidi;

use super::column::SqlColumn;
use super::refusal::Stop;

pub(super) const KEY_LIST_TAIL: &[u8] = b") */;\n";

/// A row's cells by column. `None` where the image lacks the column.
pub(crate) type Cells<'a> = [Option<Cell<'a>>];

pub(crate) fn spread<'a>(image: Option<&Image<'a>>, columns: usize, cells: &mut Vec<Option<Cell<'a>>>) {
    cells.clear();
    cells.resize(columns, None);
    for (index, cell) in image.into_iter().flat_map(Image::cells) {
        cells[index] = Some(cell);
    }
}

/// Writes the statements of one table.
#[derive(Clone)]
pub(crate) struct TableSql {
    table: Vec<u8>,
    columns: Vec<SqlColumn>,
    key: Option<Vec<usize>>,
    /// Whether a name has a character that could disguise the text around it.
    pub has_hidden_names: bool,
}

fn separate(first: &mut bool, separator: &[u8], out: &mut Vec<u8>) {
    if !std::mem::take(first) {
        out.extend_from_slice(separator);
    }
}

impl TableSql {
    pub(crate) fn new(map: &TableMap, described: &DescribedTable, names: &LastNames) -> Self {
        let columns = (names.columns.iter().enumerate()).map(|(index, name)| SqlColumn {
            name: quoted_name(name),
            ..SqlColumn::new(map, described, index)
        });
        let table = [quoted_name(&names.table.schema), quoted_name(&names.table.name)].join(&b'.');
        let mut all = names.columns.iter().chain([&names.table.schema, &names.table.name]);
        let has_hidden_names = all.any(|name| name.contains(is_control_or_bidi));
        Self { table, columns: columns.collect(), key: described.key.clone(), has_hidden_names }
    }

    pub(crate) fn name(&self) -> &[u8] {
        &self.table
    }

    /// The columns that SQL may set, each with its index and its cell if the row has one.
    fn settable<'a>(&self, row: &Cells<'a>) -> impl Iterator<Item = (usize, &SqlColumn, Option<Cell<'a>>)> {
        let columns = self.columns.iter().zip(row).enumerate();
        columns
            .filter(|(_, (column, _))| !column.generated)
            .map(|(index, (column, cell))| (index, column, *cell))
    }

    /// The key, if the row has all of it.
    fn key_in(&self, row: &Cells) -> Option<&[usize]> {
        self.key.as_deref().filter(|key| key.iter().all(|&index| matches!(row[index], Some(Cell::Value(_)))))
    }

    /// How many columns the row's key has, if it can stand in a list of keys.
    pub(super) fn key_columns(&self, row: &Cells) -> Option<usize> {
        self.key_in(row)
            .filter(|key| !key.iter().any(|&index| self.columns[index].may_pad()))
            .map(<[usize]>::len)
    }

    pub(crate) fn is_whole(&self, row: &Cells) -> bool {
        self.settable(row).all(|(_, _, cell)| cell.is_some())
    }

    /// Whether `old` has every column that `new` sets.
    pub(super) fn covers(&self, old: &Cells, new: &Cells) -> bool {
        self.settable(new).all(|(index, _, cell)| cell.is_none() || old[index].is_some())
    }

    pub(crate) fn identifies(&self, row: &Cells) -> bool {
        self.key_in(row).is_some() || self.is_whole(row)
    }

    /// `INSERT INTO table (columns) VALUES`
    pub(super) fn write_insert_head(&self, row: &Cells, out: &mut Vec<u8>) {
        out.extend_from_slice(b"INSERT INTO ");
        self.write_columns(row, out);
        out.extend_from_slice(b" VALUES ");
    }

    /// `INSERT /*! INTO table (columns) SELECT values`
    pub(crate) fn write_insert_select(
        &self,
        row: &Cells,
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        out.extend_from_slice(b"INSERT /*! INTO ");
        self.write_columns(row, out);
        out.extend_from_slice(b" SELECT ");
        self.write_cells(row, variables, out)
    }

    fn write_columns(&self, row: &Cells, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.table);
        out.extend_from_slice(b" (");
        let mut first = true;
        for (_, column, _) in self.settable(row).filter(|(_, _, cell)| cell.is_some()) {
            separate(&mut first, b", ", out);
            out.extend_from_slice(&column.name);
        }
        out.push(b')');
    }

    pub(super) fn write_values(
        &self,
        row: &Cells,
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        out.push(b'(');
        self.write_cells(row, variables, out)?;
        out.push(b')');
        Ok(())
    }

    fn write_cells(&self, row: &Cells, variables: &mut Variables, out: &mut Vec<u8>) -> Result<(), Stop> {
        let mut first = true;
        for (_, column, cell) in self.settable(row).filter(|(_, _, cell)| cell.is_some()) {
            separate(&mut first, b", ", out);
            column.write(cell, variables, out)?;
        }
        Ok(())
    }

    /// Sets what differs between the rows, and leaves all else as it finds it.
    pub(super) fn write_update(
        &self,
        old: &Cells,
        new: &Cells,
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        out.extend_from_slice(b"UPDATE /*! ");
        out.extend_from_slice(&self.table);
        out.extend_from_slice(b" SET ");
        let differs = |index: usize| new[index].is_some() && new[index] != old[index];
        let sets_nothing = !self.settable(new).any(|(index, ..)| differs(index));
        let mut first = true;
        for (index, column, cell) in self.settable(new) {
            // A column with ON UPDATE CURRENT_TIMESTAMP keeps its value only if the statement sets it.
            if (sets_nothing && first) || column.may_tick || differs(index) {
                separate(&mut first, b", ", out);
                out.extend_from_slice(&column.name);
                out.extend_from_slice(b" = ");
                column.write(cell.filter(|_| differs(index)), variables, out)?;
            }
        }
        self.write_where(old, variables, out)
    }

    pub(super) fn write_delete(
        &self,
        row: &Cells,
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        out.extend_from_slice(b"DELETE /*! FROM ");
        out.extend_from_slice(&self.table);
        self.write_where(row, variables, out)
    }

    /// `DELETE FROM table WHERE (key) IN (`
    pub(super) fn write_key_list_head(&self, out: &mut Vec<u8>) {
        let names: Vec<&[u8]> =
            self.key.iter().flatten().map(|&index| &self.columns[index].name[..]).collect();
        let (open, close): (&[u8], &[u8]) = if names.len() > 1 { (b"(", b")") } else { (b"", b"") };
        let names = names.join(&b", "[..]);
        out.extend(
            [b"DELETE /*! FROM ", &self.table[..], b" WHERE ", open, &names, close, b" IN ("].concat(),
        );
    }

    pub(super) fn write_key(
        &self,
        row: &Cells,
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        let key = self.key.as_deref().unwrap_or_default();
        out.extend((key.len() > 1).then_some(b'('));
        let mut first = true;
        for &index in key {
            separate(&mut first, b", ", out);
            self.columns[index].write(row[index], variables, out)?;
        }
        out.extend((key.len() > 1).then_some(b')'));
        Ok(())
    }

    /// By key; else by every column, and then only one of any equal rows.
    fn write_where(&self, row: &Cells, variables: &mut Variables, out: &mut Vec<u8>) -> Result<(), Stop> {
        let key = self.key_in(row);
        self.write_condition(key, row, variables, out)?;
        out.extend_from_slice(if key.is_some() { b" */" } else { b" LIMIT 1 */" });
        Ok(())
    }

    /// ` WHERE …`, by these columns or else by all.
    pub(crate) fn write_condition(
        &self,
        key: Option<&[usize]>,
        row: &Cells,
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        let mut joint: &[u8] = b" WHERE ";
        for &index in key.unwrap_or_default() {
            out.extend_from_slice(std::mem::replace(&mut joint, b" AND "));
            let column = &self.columns[index];
            if column.may_pad() {
                column.write_exact_match(row[index], variables, out)?;
            } else {
                out.extend_from_slice(&column.name);
                out.extend_from_slice(b" = ");
                column.write(row[index], variables, out)?;
            }
        }
        for (_, column, cell) in self.settable(row).filter(|(_, _, cell)| key.is_none() && cell.is_some()) {
            out.extend_from_slice(std::mem::replace(&mut joint, b" AND "));
            column.write_exact_match(cell, variables, out)?;
        }
        Ok(())
    }
}
