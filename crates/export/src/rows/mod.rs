//! Row changes as lines of JSON, CSV or plain text.

mod csv;
mod files;
mod json;
mod text;

use binlogscope_decode::{Event, Item};
use binlogscope_log::{Host, Log, Pipeline, Selection, Task};
use binlogscope_rows::{RowChooser, visit_tables};
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::naming::{Distinct, name_statements};
use crate::request::{ExportFormat, ExportRequest};

pub use json::RowLines;

/// Holds most jobs whole. In a browser each piece passes through three threads, at a cost that hardly depends on
/// its size.
const PIECE_BYTES: usize = 5 << 20;

#[derive(Clone, Serialize, Deserialize)]
enum Lines {
    Json(RowChooser<json::JsonTable>, json::JsonWriter),
    Csv(RowChooser<csv::Places>, csv::CsvWriter),
    Text(RowChooser<()>, text::TextWriter),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RowsTask {
    lines: Lines,
    #[serde(skip)]
    out: Vec<u8>,
}

impl RowsTask {
    fn event(&mut self, event: &Event) -> Result<()> {
        let out = &mut self.out;
        match &mut self.lines {
            Lines::Json(chooser, writer) => match chooser.choose(event, json::JsonTable::new)? {
                Some(chosen) => Ok(writer.write(event, chosen, out)?),
                None => Ok(()),
            },
            Lines::Csv(chooser, writer) => match chooser.choose(event, |_, table| writer.places(table))? {
                Some(chosen) => writer.write(event, chosen, out),
                None => Ok(()),
            },
            Lines::Text(chooser, writer) => match chooser.choose(event, |_, _| ())? {
                Some(chosen) => Ok(writer.write(event, chosen, out)?),
                None => Ok(()),
            },
        }
    }
}

impl Task for RowsTask {
    type Piece = ByteBuf;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        if self.out.capacity() == 0 {
            // With room for the event that fills the piece, which would else move it.
            self.out.reserve(PIECE_BYTES + PIECE_BYTES / 8);
        }
        self.event(event).map_err(|error: Error| error.at(event.offset))
    }

    fn is_full(&self) -> bool {
        self.out.len() >= PIECE_BYTES
    }

    fn take(&mut self) -> ByteBuf {
        ByteBuf::from(std::mem::take(&mut self.out))
    }

    fn reuse(&mut self, piece: ByteBuf) {
        self.out = piece.into_vec();
        self.out.clear();
    }
}

/// The task, and warnings.
pub(crate) fn prepare(
    log: &Log,
    request: &ExportRequest,
    selection: &Selection,
) -> Result<(RowsTask, Vec<String>)> {
    let (filter, search) = (&request.filter, request.search.as_ref());
    let (mut warnings, mut columns) = (Distinct::default(), Distinct::default());
    visit_tables(log, selection, filter, |map, table, _| {
        if let Some(reason) = table.rejection {
            warnings.add(format!("No definition of {}.{} is used: {reason}.", map.schema, map.name));
        }
        table.columns.into_iter().for_each(|column| columns.add(column.name));
    });
    if let Some(names) = name_statements(log, filter)? {
        warnings.add(format!("Changes in statement format have no rows, and are left out: {names}."));
    }
    let (files, statements) = (files::FileNames::of(log), request.statements == Some(true));
    let lines = match request.format {
        ExportFormat::RowsCsv => Lines::Csv(
            RowChooser::new(log, selection, filter, search),
            csv::CsvWriter::new(columns.texts, statements)?,
        ),
        ExportFormat::RowsText => Lines::Text(
            RowChooser::new(log, selection, filter, search),
            text::TextWriter::new(files, statements),
        ),
        _ => Lines::Json(RowChooser::new(log, selection, filter, search), json::JsonWriter::new(files)),
    };
    Ok((RowsTask { lines, out: Vec::new() }, warnings.texts))
}

pub(crate) async fn write(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<Vec<String>> {
    let selection = log.select(&request.filter)?;
    let (task, warnings) = prepare(log, request, &selection)?;
    if let Lines::Csv(_, writer) = &task.lines {
        host.write(&writer.headings()?).await?;
    }
    Pipeline::new(log, host, &selection, task).write_all().await?;
    Ok(warnings)
}
