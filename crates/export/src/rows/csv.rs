//! A CSV record for each row image, under the columns of all chosen tables.

use std::collections::HashMap;

use binlogscope_decode::Event;
use binlogscope_rows::{CellReader, ChosenEvent, RowOperation, statement_of_rows, statement_time};
use binlogscope_schema::DescribedTable;
use binlogscope_text::{Error, Result, format_time};
use serde::{Deserialize, Serialize};

use crate::csv_cell::{BYTE_ORDER_MARK, NULL, TIME_HEADING, heading, write_inert, write_record, writer};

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
        let statement = statement_of_rows(event).unwrap_or_default();
        let thread_id = group.thread_id.map(|id| id.to_string()).unwrap_or_default();
        let origin = [event.header.server_id.to_string(), thread_id, inert(&statement)];
        let mut writer = writer(out);
        for row in rows {
            let row = row?;
            if !table.wants(&row)? {
                continue;
            }
            for (side, image) in [("before", row.before), ("after", row.after)] {
                let Some(image) = image else { continue };
                self.fields.iter_mut().for_each(String::clear);
                for cell in image.cells() {
                    let Some(place) = table.prepared[cell.0] else { continue };
                    match self.reader.read(cell, row.before.as_ref(), &table.described.columns)? {
                        Some(shown) => write_inert(shown.text, &mut self.fields[place]),
                        None => self.fields[place].push_str(NULL),
                    }
                }
                let record = leading
                    .iter()
                    .map(String::as_str)
                    .chain([side])
                    .chain(origin[..self.statement_fields].iter().map(String::as_str))
                    .chain(self.fields.iter().map(String::as_str));
                writer.write_record(record).map_err(Error::unwritable)?;
            }
        }
        Ok(())
    }
}
