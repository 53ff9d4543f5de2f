//! One row change as an INSERT, UPDATE or DELETE.

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{Cell, Error, Image, TableMap, TypeCode};
use binlogscope_rows::{quoted_name, write_exact_match, write_json_changes, write_literal};
use binlogscope_schema::DescribedTable;

/// A row's cells by column. `None` where the image lacks the column.
pub(super) type Cells<'a> = [Option<Cell<'a>>];

pub(super) fn spread<'a>(image: Option<&Image<'a>>, columns: usize, cells: &mut Vec<Option<Cell<'a>>>) {
    cells.clear();
    cells.resize(columns, None);
    for (index, cell) in image.into_iter().flat_map(Image::cells) {
        cells[index] = Some(cell);
    }
}

/// Writes the statements of one table.
#[derive(Clone)]
pub(super) struct TableSql {
    table: Vec<u8>,
    columns: Vec<SqlColumn>,
    key: Option<Vec<usize>>,
}

#[derive(Clone)]
struct SqlColumn {
    name: Vec<u8>,
    format: ValueFormat,
    generated: bool,
}

fn separate(first: &mut bool, separator: &[u8], out: &mut Vec<u8>) {
    if !std::mem::take(first) {
        out.extend_from_slice(separator);
    }
}

impl TableSql {
    pub(super) fn new(map: &TableMap, described: &DescribedTable) -> Self {
        let columns = described.columns.iter().map(|column| SqlColumn {
            name: quoted_name(&column.name),
            format: column.format.clone(),
            generated: column.generated,
        });
        let table = [quoted_name(&map.schema), quoted_name(&map.name)].join(&b'.');
        Self { table, columns: columns.collect(), key: described.key.clone() }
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

    pub(super) fn key_columns(&self, row: &Cells) -> Option<usize> {
        self.key_in(row).map(<[usize]>::len)
    }

    pub(super) fn is_whole(&self, row: &Cells) -> bool {
        self.settable(row).all(|(_, _, cell)| cell.is_some())
    }

    /// Whether `old` has every column that `new` sets.
    pub(super) fn covers(&self, old: &Cells, new: &Cells) -> bool {
        self.settable(new).all(|(index, _, cell)| cell.is_none() || old[index].is_some())
    }

    pub(super) fn identifies(&self, row: &Cells) -> bool {
        self.key_in(row).is_some() || self.is_whole(row)
    }

    fn write_cell(column: &SqlColumn, cell: Option<Cell>, out: &mut Vec<u8>) -> Result<(), Error> {
        match cell {
            Some(Cell::Value(value)) => write_literal(value, &column.format, out)?,
            Some(Cell::JsonDiff(diff)) => write_json_changes(&column.name, diff, out)?,
            Some(Cell::Null) => out.extend_from_slice(b"NULL"),
            None => out.extend_from_slice(&column.name),
        }
        Ok(())
    }

    /// `INSERT INTO table (columns) VALUES`
    pub(super) fn write_insert_head(&self, row: &Cells, out: &mut Vec<u8>) {
        out.extend_from_slice(b"INSERT INTO ");
        out.extend_from_slice(&self.table);
        out.extend_from_slice(b" (");
        let mut first = true;
        for (_, column, _) in self.settable(row).filter(|(_, _, cell)| cell.is_some()) {
            separate(&mut first, b", ", out);
            out.extend_from_slice(&column.name);
        }
        out.extend_from_slice(b") VALUES ");
    }

    pub(super) fn write_values(&self, row: &Cells, out: &mut Vec<u8>) -> Result<(), Error> {
        out.push(b'(');
        let mut first = true;
        for (_, column, cell) in self.settable(row).filter(|(_, _, cell)| cell.is_some()) {
            separate(&mut first, b", ", out);
            Self::write_cell(column, cell, out)?;
        }
        out.push(b')');
        Ok(())
    }

    /// Sets what differs between the rows, or everything if nothing does.
    pub(super) fn write_update(&self, old: &Cells, new: &Cells, out: &mut Vec<u8>) -> Result<(), Error> {
        out.extend_from_slice(b"UPDATE ");
        out.extend_from_slice(&self.table);
        out.extend_from_slice(b" SET ");
        let differs = |index: usize| new[index].is_some() && new[index] != old[index];
        let sets_all = !self.settable(new).any(|(index, ..)| differs(index));
        let mut first = true;
        for (index, column, cell) in self.settable(new) {
            // A column with ON UPDATE CURRENT_TIMESTAMP keeps its value only if the statement sets it.
            let may_tick =
                matches!(column.format, ValueFormat::Temporal(kind) if has_date_and_time(kind.code));
            if sets_all || may_tick || differs(index) {
                separate(&mut first, b", ", out);
                out.extend_from_slice(&column.name);
                out.extend_from_slice(b" = ");
                Self::write_cell(column, cell, out)?;
            }
        }
        self.write_where(old, out)
    }

    pub(super) fn write_delete(&self, row: &Cells, out: &mut Vec<u8>) -> Result<(), Error> {
        out.extend_from_slice(b"DELETE FROM ");
        out.extend_from_slice(&self.table);
        self.write_where(row, out)
    }

    /// `DELETE FROM table WHERE (key) IN (`
    pub(super) fn write_key_list_head(&self, out: &mut Vec<u8>) {
        let names: Vec<&[u8]> =
            self.key.iter().flatten().map(|&index| &self.columns[index].name[..]).collect();
        let (open, close): (&[u8], &[u8]) = if names.len() > 1 { (b"(", b")") } else { (b"", b"") };
        let names = names.join(&b", "[..]);
        out.extend([b"DELETE FROM ", &self.table[..], b" WHERE ", open, &names, close, b" IN ("].concat());
    }

    pub(super) fn write_key(&self, row: &Cells, out: &mut Vec<u8>) -> Result<(), Error> {
        let key = self.key.as_deref().unwrap_or_default();
        out.extend((key.len() > 1).then_some(b'('));
        let mut first = true;
        for &index in key {
            separate(&mut first, b", ", out);
            Self::write_cell(&self.columns[index], row[index], out)?;
        }
        out.extend((key.len() > 1).then_some(b')'));
        Ok(())
    }

    /// By key; else by every column, and then only one of any equal rows.
    fn write_where(&self, row: &Cells, out: &mut Vec<u8>) -> Result<(), Error> {
        let mut joint: &[u8] = b" WHERE ";
        if let Some(key) = self.key_in(row) {
            for &index in key {
                out.extend_from_slice(std::mem::replace(&mut joint, b" AND "));
                out.extend_from_slice(&self.columns[index].name);
                out.extend_from_slice(b" = ");
                Self::write_cell(&self.columns[index], row[index], out)?;
            }
            return Ok(());
        }
        for (_, column, cell) in self.settable(row).filter(|(_, _, cell)| cell.is_some()) {
            out.extend_from_slice(std::mem::replace(&mut joint, b" AND "));
            if let Some(Cell::Value(value)) = cell {
                write_exact_match(&column.name, value, &column.format, out)?;
            } else {
                out.extend_from_slice(&column.name);
                out.extend_from_slice(b" IS NULL");
            }
        }
        out.extend_from_slice(b" LIMIT 1");
        Ok(())
    }
}

fn has_date_and_time(code: TypeCode) -> bool {
    use TypeCode as T;
    matches!(code, T::TIMESTAMP | T::TIMESTAMP2 | T::DATETIME | T::DATETIME2)
}
