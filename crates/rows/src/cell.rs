//! A cell's text, for every output but SQL.

use binlogscope_decode::value::{Certainty, apply_json_changes};
use binlogscope_decode::{Cell, Error, Event, Image, Row};
use binlogscope_schema::DescribedColumn;

use crate::literal::{quoted_name, write_json_changes};

/// Turns a partial JSON update into the whole document, if the before image has the column.
#[inline]
pub fn resolve<'a>(
    cell: Cell<'a>,
    column: usize,
    before: Option<&Image>,
    document: &'a mut Vec<u8>,
) -> Result<Cell<'a>, Error> {
    let Cell::JsonDiff(diff) = cell else { return Ok(cell) };
    let Some(Cell::Value(old)) = before.and_then(|image| cell_at(image, column)) else { return Ok(cell) };
    document.clear();
    apply_json_changes(old, diff, document)?;
    Ok(Cell::Value(document))
}

pub fn cell_at<'a>(image: &Image<'a>, column: usize) -> Option<Cell<'a>> {
    image.cells().find(|&(index, _)| index == column).map(|(_, cell)| cell)
}

/// Each column that either image has: its index, and its cells before and after.
pub fn side_by_side<'a>(row: &Row<'a>) -> impl Iterator<Item = (usize, Option<Cell<'a>>, Option<Cell<'a>>)> {
    let cells = |image: Option<Image<'a>>| image.into_iter().flat_map(|image| image.cells()).peekable();
    let (mut before, mut after) = (cells(row.before), cells(row.after));
    std::iter::from_fn(move || {
        let index = before.peek().into_iter().chain(after.peek()).map(|&(index, _)| index).min()?;
        let [old, new] =
            [&mut before, &mut after].map(|cells| cells.next_if(|cell| cell.0 == index).map(|cell| cell.1));
        Some((index, old, new))
    })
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
