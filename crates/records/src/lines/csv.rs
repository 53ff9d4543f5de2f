//! A CSV record for each row image, under the columns of all chosen tables.

use std::collections::HashMap;

use binlogscope_decode::{Cell, Event, Image};
use binlogscope_rows::{CellReader, ChosenEvent, RowOperation, statement_of_rows, statement_time};
use binlogscope_schema::{DescribedColumn, DescribedTable};
use binlogscope_text::ranking::sort_falling;
use binlogscope_text::{Error, Result, format_time};
use serde::{Deserialize, Serialize};

use crate::csv_cell::{
    BYTE_ORDER_MARK, NULL, TIME_HEADING, heading, needs_apostrophe, write_inert, write_record, writer,
};
use crate::long_value::{MARK, Spelling, is_long, write_long};

const HEADINGS: [&str; 9] =
    ["transaction", "offset", "gtid", TIME_HEADING, "schema", "table", "op", "rolledBack", "image"];

const STATEMENT_HEADINGS: [&str; 3] = ["serverId", "threadId", "statement"];

/// Spreadsheets open no more.
const MAX_FIELDS: usize = 16_384;

/// For each column of a table, its place among the columns of all.
pub(super) type Places = Vec<Option<usize>>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CsvWriter {
    places: HashMap<String, usize>,
    /// The fields of the current record after the [`HEADINGS`].
    fields: Vec<String>,
    /// How many of [`STATEMENT_HEADINGS`] stand between those: all or none.
    statement_fields: usize,
    #[serde(skip)]
    reader: CellReader,
}

impl CsvWriter {
    #[cold]
    pub(super) fn new(columns: Vec<String>, with_statements: bool) -> Result<Self> {
        let statement_fields = if with_statements { STATEMENT_HEADINGS.len() } else { 0 };
        if HEADINGS.len() + statement_fields + columns.len() > MAX_FIELDS {
            let message =
                format!("the tables have {} distinct columns, too many for a spreadsheet", columns.len());
            return Err(Error::new("limitExceeded", message, "Choose fewer tables, or export JSON Lines."));
        }
        let places = columns.iter().cloned().zip(0..).collect();
        Ok(Self { places, fields: columns, statement_fields, reader: CellReader::default() })
    }

    /// Only before any row is written: until then `fields` holds the columns' names.
    #[cold]
    pub(super) fn headings(&self) -> Result<Vec<u8>> {
        let mut out = BYTE_ORDER_MARK.to_vec();
        write_record(
            HEADINGS
                .into_iter()
                .chain(STATEMENT_HEADINGS.into_iter().take(self.statement_fields))
                .map(heading)
                .chain(self.fields.iter().cloned()),
            &mut writer(&mut out),
        )?;
        Ok(out)
    }

    #[cold]
    pub(super) fn places(&self, table: &DescribedTable) -> Places {
        table.columns.iter().map(|column| self.places.get(&column.name).copied()).collect()
    }

    pub(super) fn write(
        &mut self,
        event: &Event,
        chosen: ChosenEvent<Places>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let ChosenEvent { rows, table, group, rolled_back } = chosen;
        let inert = |text: &str| {
            let mut inert = String::new();
            write_inert(text, &mut inert);
            inert
        };
        let leading = [
            group.number.to_string(),
            group.offset.to_string(),
            group.gtid.map(|gtid| gtid.to_string()).unwrap_or_default(),
            format_time(statement_time(event)),
            inert(&rows.table().schema),
            inert(&rows.table().name),
            RowOperation::from(rows.operation()).name().to_owned(),
            rolled_back.to_string(),
        ];
        let origin = (self.statement_fields > 0).then(|| {
            let thread_id = group.thread_id.map(|id| id.to_string()).unwrap_or_default();
            [
                event.header.server_id.to_string(),
                thread_id,
                inert(&statement_of_rows(event).unwrap_or_default()),
            ]
        });
        let (mut records, mut long_cells) = (writer(out), Vec::new());
        for row in rows {
            let row = row?;
            if !table.wants(&row)? {
                continue;
            }
            for (side, image) in [("before", row.before), ("after", row.after)] {
                let Some(image) = image else { continue };
                self.fields.iter_mut().for_each(String::clear);
                let (before, columns) = (row.before.as_ref(), &table.described.columns);
                for cell in image.cells().filter(|cell| !table.hidden.contains(cell.0)) {
                    let Some(place) = table.prepared[cell.0] else { continue };
                    if is_long(cell.1) {
                        long_cells.push((place, cell));
                        continue;
                    }
                    match self.reader.read(cell, before, columns)? {
                        Some(shown) => write_inert(shown.text, &mut self.fields[place]),
                        None => self.fields[place].push_str(NULL),
                    }
                }
                let is_long = |place| long_cells.iter().any(|long: &(usize, _)| long.0 == place);
                let cells = self.fields.iter().enumerate();
                let record = (leading.iter().map(String::as_bytes))
                    .chain([side.as_bytes()])
                    .chain(origin.iter().flatten().map(String::as_bytes))
                    .chain(cells.map(|(place, text)| if is_long(place) { &[MARK] } else { text.as_bytes() }));
                if long_cells.is_empty() {
                    records.write_record(record).map_err(Error::unwritable)?;
                    continue;
                }
                let mut line = Vec::new();
                writer(&mut line).write_record(record).map_err(Error::unwritable)?;
                drop(records);
                fill_in(&line, &mut long_cells, before, columns, out)?;
                records = writer(out);
            }
        }
        Ok(())
    }
}

/// Appends a record with long cells in the place of its marks. Each cell comes with its place in the record.
#[cold]
fn fill_in(
    line: &[u8],
    cells: &mut Vec<(usize, (usize, Cell))>,
    before: Option<&Image>,
    columns: &[DescribedColumn],
    out: &mut Vec<u8>,
) -> Result<()> {
    sort_falling(cells, |&(place, _)| place as u64);
    for part in line.split(|&byte| byte == MARK) {
        out.extend_from_slice(part);
        let Some((_, cell)) = cells.pop() else { break };
        out.push(b'"');
        let start = out.len();
        let (_, text) = write_long(cell, before, (&columns[cell.0], Spelling::Csv), out)?;
        if text.is_some_and(|at| str::from_utf8(&out[at..]).is_ok_and(needs_apostrophe)) {
            out.insert(start, b'\'');
        }
        out.push(b'"');
    }
    Ok(())
}
