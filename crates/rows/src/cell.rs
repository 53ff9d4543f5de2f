//! A cell's text, for every output but SQL.

use binlogscope_decode::value::{Certainty, apply_json_changes};
use binlogscope_decode::{Cell, Error, Event, Image, Row};
use binlogscope_schema::DescribedColumn;

use crate::literal::{quoted_name, write_json_changes};

/// Turns a partial JSON update into the whole document, if the before image has the column.
#[inline(always)]
pub fn resolve<'a>(
    cell: Cell<'a>,
    column: usize,
    before: Option<&Image>,
    document: &'a mut Vec<u8>,
) -> Result<Cell<'a>, Error> {
    let Cell::JsonDiff(diff) = cell else { return Ok(cell) };
    resolve_changes(diff, column, before, document)
}

#[inline(never)]
fn resolve_changes<'a>(
    diff: &'a [u8],
    column: usize,
    before: Option<&Image>,
    document: &'a mut Vec<u8>,
) -> Result<Cell<'a>, Error> {
    let Some(Cell::Value(old)) = before.and_then(|image| image.cell(column)) else {
        return Ok(Cell::JsonDiff(diff));
    };
    document.clear();
    apply_json_changes(old, diff, document)?;
    Ok(Cell::Value(document))
}

/// Each column that either image has: its index, and its cells before and after.
#[inline(always)]
pub fn side_by_side<'a>(row: &Row<'a>) -> impl Iterator<Item = (usize, Option<Cell<'a>>, Option<Cell<'a>>)> {
    let (mut before, mut after) =
        (row.before.as_ref().map(Image::cells), row.after.as_ref().map(Image::cells));
    let (mut old, mut new) =
        (before.as_mut().and_then(Iterator::next), after.as_mut().and_then(Iterator::next));
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let place = |cell: Option<(usize, Cell)>| cell.map_or(usize::MAX, |(index, _)| index);
            let index = Some(place(old).min(place(new))).filter(|&index| index != usize::MAX)?;
            let (mut old_cell, mut new_cell) = (None, None);
            if place(old) == index {
                old_cell = std::mem::replace(&mut old, before.as_mut().and_then(Iterator::next));
            }
            if place(new) == index {
                new_cell = std::mem::replace(&mut new, after.as_mut().and_then(Iterator::next));
            }
            Some((index, old_cell.map(|cell| cell.1), new_cell.map(|cell| cell.1)))
        },
    )
}

/// Appends a resolved cell's text; `None` for NULL. A partial JSON update whose document is not in the log
/// is shown as the SQL expression that makes it.
#[inline(always)]
pub fn write_text(
    cell: Cell,
    column: &DescribedColumn,
    out: &mut Vec<u8>,
) -> Result<Option<Certainty>, Error> {
    match cell {
        Cell::Null => Ok(None),
        Cell::Value(value) => column.format.write(value, out).map(Some),
        Cell::JsonDiff(diff) => {
            write_json_changes(&quoted_name(&column.name), diff, out).map(|()| Some(Certainty::Ambiguous))
        }
    }
}

/// Reads whole images as text, for the outputs that look at a cell before they write it.
#[derive(Clone, Default)]
pub struct CellReader {
    text: Vec<u8>,
    document: Vec<u8>,
}

/// A cell that is not NULL.
#[derive(Clone, Copy)]
pub struct CellText<'a> {
    pub text: &'a str,
    pub certainty: Certainty,
}

impl CellReader {
    pub fn read(
        &mut self,
        (index, cell): (usize, Cell),
        before: Option<&Image>,
        columns: &[DescribedColumn],
    ) -> Result<Option<CellText<'_>>, Error> {
        self.text.clear();
        let cell = resolve(cell, index, before, &mut self.document)?;
        let certainty = write_text(cell, &columns[index], &mut self.text)?;
        let text = str::from_utf8(&self.text).unwrap_or_default();
        Ok(certainty.map(|certainty| CellText { text, certainty }))
    }
}

/// When the event's statement began, in microseconds since 1970.
pub fn statement_time(event: &Event) -> u64 {
    u64::from(event.header.seconds) * 1_000_000
}
