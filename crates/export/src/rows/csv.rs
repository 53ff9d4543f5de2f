//! A CSV record for each row image, under the columns of all chosen tables.

use std::collections::HashMap;

use binlogscope_decode::Event;
use binlogscope_rows::{CellReader, ChosenEvent, RowOperation, statement_time};
use binlogscope_schema::DescribedTable;
use binlogscope_text::{Error, Result, format_time};
use serde::{Deserialize, Serialize};

use crate::csv_cell::{BYTE_ORDER_MARK, NULL, write_inert, write_record, writer};

const HEADINGS: [&str; 9] =
    ["transaction", "offset", "gtid", "time (UTC)", "schema", "table", "op", "rolledBack", "image"];

/// Spreadsheets open no more.
const MAX_FIELDS: usize = 16_384;

/// For each column of a table, its place among the columns of all.
pub(super) type Places = Vec<Option<usize>>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CsvWriter {
    places: HashMap<String, usize>,
    /// The fields of the current record after the [`HEADINGS`].
    fields: Vec<String>,
    #[serde(skip)]
    reader: CellReader,
}

impl CsvWriter {
    pub(super) fn new(columns: Vec<String>) -> Result<Self> {
        if HEADINGS.len() + columns.len() > MAX_FIELDS {
            let message =
                format!("the tables have {} distinct columns, too many for a spreadsheet", columns.len());
            return Err(Error::new("limitExceeded", message, "Choose fewer tables, or export JSON Lines."));
        }
        let places = columns.iter().cloned().zip(0..).collect();
        Ok(Self { places, fields: columns, reader: CellReader::default() })
    }

    /// Only before any row is written: until then `fields` holds the columns' names.
    pub(super) fn headings(&self) -> Result<Vec<u8>> {
        let mut out = BYTE_ORDER_MARK.to_vec();
        write_record(
            HEADINGS.into_iter().chain(self.fields.iter().map(String::as_str)),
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
        let inert = |text| {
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
                    .chain(self.fields.iter().map(String::as_str));
                writer.write_record(record).map_err(Error::unwritable)?;
            }
        }
        Ok(())
    }
}
