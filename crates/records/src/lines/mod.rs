//! Row changes as lines of JSON, CSV or plain text.

mod csv;
mod json;
mod json_string;
mod text;

use binlogscope_decode::{Event, Item};
use binlogscope_log::Task;
use binlogscope_rows::{ChosenEvent, RowChooser};
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::files::FileNames;
use crate::long_value::{LONG_BYTES, Speller};

pub use json::RowLines;
pub use text::write_name;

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
    /// Set if `out` may have long values. It is then taken in several pieces.
    #[serde(skip)]
    speller: Option<Speller>,
}

/// Calls `write` if the event is chosen, and says whether it may have long values.
fn write_chosen<T, E>(
    chosen: Option<ChosenEvent<T>>,
    write: impl FnOnce(ChosenEvent<T>) -> Result<(), E>,
) -> Result<bool, E> {
    let Some(chosen) = chosen else { return Ok(false) };
    let is_long = chosen.rows.bytes() >= LONG_BYTES;
    write(chosen).map(|()| is_long)
}

impl RowsTask {
    fn new(lines: Lines) -> Self {
        Self { lines, out: Vec::new(), speller: None }
    }

    #[cold]
    pub fn json(chooser: RowChooser<()>, files: FileNames) -> Self {
        Self::new(Lines::Json(chooser.for_task(), json::JsonWriter::new(files)))
    }

    /// `columns` are those of all chosen tables.
    #[cold]
    pub fn csv(chooser: RowChooser<()>, columns: Vec<String>, with_statements: bool) -> Result<Self> {
        Ok(Self::new(Lines::Csv(chooser.for_task(), csv::CsvWriter::new(columns, with_statements)?)))
    }

    #[cold]
    pub fn text(chooser: RowChooser<()>, files: FileNames, with_statements: bool) -> Self {
        Self::new(Lines::Text(chooser, text::TextWriter::new(files, with_statements)))
    }

    /// What comes before the first row.
    pub fn headings(&self) -> Result<Vec<u8>> {
        if let Lines::Csv(_, writer) = &self.lines { writer.headings() } else { Ok(Vec::new()) }
    }

    fn event(&mut self, event: &Event) -> Result<()> {
        let out = &mut self.out;
        let is_long = match &mut self.lines {
            Lines::Json(chooser, writer) => {
                write_chosen(chooser.choose(event, json::JsonTable::new)?, |it| writer.write(event, it, out))?
            }
            Lines::Csv(chooser, writer) => {
                write_chosen(chooser.choose(event, |_, table| writer.places(table))?, |it| {
                    writer.write(event, it, out)
                })?
            }
            Lines::Text(chooser, writer) => {
                write_chosen(chooser.choose(event, |_, _| ())?, |it| writer.write(event, it, out))?
            }
        };
        if is_long {
            self.speller.get_or_insert_default();
        }
        Ok(())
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

    /// A full task stays so until all of it is taken, and so gets no item in between.
    fn take(&mut self) -> ByteBuf {
        let bytes = if self.is_full() { PIECE_BYTES } else { usize::MAX };
        let Some(speller) = &mut self.speller else { return std::mem::take(&mut self.out).into() };
        let mut piece = Vec::with_capacity(self.out.len().min(PIECE_BYTES) / 2 * 3);
        if !speller.spell(&self.out, bytes, &mut piece) {
            (self.out, self.speller) = (Vec::new(), None);
        }
        piece.into()
    }

    fn reuse(&mut self, piece: ByteBuf) {
        if self.speller.is_none() {
            self.out = piece.into_vec();
            self.out.clear();
        }
    }
}
