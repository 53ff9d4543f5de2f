//! Binds the streaming decoder to JavaScript. It is apart from the engine so that a program which only decodes
//! loads neither the queries nor the models. `web/engine/decoder.ts` is its only caller.

use binlogscope_decode::Item;
use binlogscope_decode::pipeline::{Batch, FractionalDigits, Reader, Splitter};
use binlogscope_log::{Effect, StreamIndexer};
use binlogscope_records::RowLines;
use binlogscope_reports::events::EventSummary;
use binlogscope_schema::DumpReader;
use binlogscope_text::{Error, Result};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// How much output is made before the caller has to ask again.
const PIECE_BYTES: usize = 256 << 10;

/// Turns chunks into JSON Lines. Each line is an object with one key, which names its kind.
#[wasm_bindgen]
pub struct StreamDecoder {
    splitter: Splitter,
    reader: Reader,
    batch: Batch,
    chunk: Vec<u8>,
    busy: bool,
    lines: Lines,
}

struct Lines {
    indexer: StreamIndexer,
    with_events: bool,
    rows: Option<RowLines>,
    events_in_group: usize,
    row_text: Vec<u8>,
    text: Vec<u8>,
}

/// An error as JSON text.
fn thrown(error: Error) -> String {
    serde_json::to_string(&error).unwrap_or_default()
}

/// Takes a dump piece by piece, and then an empty piece.
#[wasm_bindgen]
#[derive(Default)]
pub struct SchemaReader(DumpReader);

#[wasm_bindgen]
impl SchemaReader {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.0.push(bytes);
    }
}

#[wasm_bindgen]
impl StreamDecoder {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, dump: Option<SchemaReader>, events: bool, rows: bool) -> Result<Self, String> {
        let indexer = StreamIndexer::new(name, dump.map(|dump| dump.0.finish())).map_err(thrown)?;
        let mut digits = FractionalDigits::default();
        indexer.catalog().note_fractional_digits(&mut digits);
        let reader = Reader::with_fractional_digits(digits);
        let rows = rows.then(|| RowLines::new(name));
        let lines = Lines {
            indexer,
            with_events: events,
            rows,
            events_in_group: 0,
            row_text: Vec::new(),
            text: Vec::new(),
        };
        Ok(Self {
            splitter: Splitter::new(),
            reader,
            batch: Batch::default(),
            chunk: Vec::new(),
            busy: false,
            lines,
        })
    }

    /// Takes a chunk, or with none the end of the input. The last one must have been worked through.
    pub fn load(&mut self, chunk: Option<Vec<u8>>) {
        (self.batch, self.busy) = (Batch::default(), true);
        match &chunk {
            Some(chunk) => self.splitter.feed(chunk, 0..chunk.len(), &mut self.batch),
            None => self.splitter.end_file(false, &mut self.batch),
        }
        self.chunk = chunk.unwrap_or_default();
    }

    /// Whether the last chunk has more to give.
    #[wasm_bindgen(getter)]
    pub fn busy(&self) -> bool {
        self.busy
    }

    /// The chunk's next lines.
    pub fn work(&mut self) -> Result<Vec<u8>, String> {
        while self.busy && self.lines.text.len() < PIECE_BYTES {
            match self.reader.next(&self.batch, &self.chunk) {
                Some(item) => self.lines.item(&item).map_err(thrown)?,
                None => self.busy = false,
            }
        }
        Ok(std::mem::take(&mut self.lines.text))
    }
}

impl Lines {
    fn item(&mut self, item: &Item) -> Result<()> {
        match (self.indexer.item(item)?, item) {
            (Effect::Completed(transaction), _) => self.line("transaction", &transaction),
            (Effect::Damaged(error), _) => self.line("damage", &error),
            (Effect::Sound, Item::Begin(_)) => {
                self.events_in_group = 0;
                Ok(())
            }
            (Effect::Sound, Item::Event(event)) => {
                if self.with_events {
                    let index = event.group().map_or(0, |_| self.events_in_group);
                    self.line("event", &EventSummary::of(event, index)?)?;
                }
                self.events_in_group += usize::from(event.group().is_some());
                let Some(rows) = &mut self.rows else { return Ok(()) };
                self.row_text.clear();
                rows.write(event, self.indexer.catalog(), &mut self.row_text)?;
                for row in self.row_text.split(|&byte| byte == b'\n').filter(|row| !row.is_empty()) {
                    self.text.extend([b"{\"row\":", row, b"}\n"].into_iter().flatten());
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn line(&mut self, kind: &str, value: &impl Serialize) -> Result<()> {
        self.text.extend(format!("{{\"{kind}\":").bytes());
        serde_json::to_writer(&mut self.text, value).map_err(Error::unwritable)?;
        self.text.extend(b"}\n");
        Ok(())
    }
}
