//! Makes Parquet files of the engine's batches of row changes. It is apart from the engine, so that the page
//! loads it only when asked to.

mod chunk;
mod file;
mod pages;
mod path;
mod schema;

use std::collections::{BTreeMap, VecDeque};

use binlogscope_records::columns::Batch;
use binlogscope_text::{Error, Result};

use file::LongPages;
pub use file::ParquetFile;
use pages::page_of_values;

/// How much waits to be written, of all tables. Past it, the table with the most gets a file.
const WAITING_BYTES: usize = 64 << 20;

/// Its schema and name.
type Table = (String, String);

#[derive(Default)]
struct Waiting {
    batches: Vec<Batch>,
    long_pages: LongPages,
    bytes: usize,
}

/// A long column whose values are still coming.
struct Due {
    table: Table,
    page: (usize, usize),
    bytes: usize,
}

/// Gathers each table's batches into files.
#[derive(Default)]
pub struct ParquetWriter {
    waiting: BTreeMap<Table, Waiting>,
    due: VecDeque<Due>,
    bytes: usize,
    files: usize,
}

impl ParquetWriter {
    /// Takes a piece of the engine's output, and gives the files that are complete by it.
    pub fn push(&mut self, mut bytes: &[u8]) -> Result<Vec<ParquetFile>> {
        let mut files = Vec::new();
        while !bytes.is_empty() {
            bytes = match self.due.pop_front() {
                Some(due) => self.take_values(due, bytes)?,
                None => self.take_batch(bytes, &mut files)?,
            };
        }
        while self.bytes > WAITING_BYTES && self.due.is_empty() {
            files.extend(self.close_largest());
        }
        Ok(files)
    }

    fn take_batch<'a>(&mut self, bytes: &'a [u8], files: &mut Vec<ParquetFile>) -> Result<&'a [u8]> {
        let (batch, rest) = postcard::take_from_bytes::<Batch>(bytes).map_err(Error::unwritable)?;
        let table = (batch.shape.schema.clone(), batch.shape.name.clone());
        if self.waiting.get(&table).is_some_and(|earlier| earlier.batches[0].shape != batch.shape) {
            files.extend(self.close(&table));
        }
        let waiting = self.waiting.entry(table.clone()).or_default();
        // With what the vectors of a small batch take.
        let mut size = bytes.len() - rest.len() + 128 * batch.columns.len();
        for (place, column) in batch.columns.iter().enumerate().filter(|(_, it)| it.bytes_apart > 0) {
            let page = (waiting.batches.len(), place);
            waiting.long_pages.insert(page, page_of_values(column).map_err(Error::unwritable)?);
            self.due.push_back(Due { table: table.clone(), page, bytes: column.bytes_apart });
            size += column.bytes_apart;
        }
        waiting.batches.push(batch);
        (waiting.bytes, self.bytes) = (waiting.bytes + size, self.bytes + size);
        Ok(rest)
    }

    fn take_values<'a>(&mut self, due: Due, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let (own, rest) = bytes.split_at(due.bytes.min(bytes.len()));
        if let Some(page) = self.waiting.get_mut(&due.table).and_then(|it| it.long_pages.get_mut(&due.page)) {
            page.push(own).map_err(Error::unwritable)?;
        }
        if own.len() < due.bytes {
            self.due.push_front(Due { bytes: due.bytes - own.len(), ..due });
        }
        Ok(rest)
    }

    /// Once all batches are in, gives the other files one by one.
    pub fn close_largest(&mut self) -> Option<ParquetFile> {
        let table = self.waiting.iter().max_by_key(|(_, waiting)| waiting.bytes)?.0.clone();
        self.close(&table)
    }

    fn close(&mut self, table: &Table) -> Option<ParquetFile> {
        let Waiting { batches, long_pages, bytes } = self.waiting.remove(table)?;
        (self.bytes, self.files) = (self.bytes - bytes, self.files + 1);
        Some(ParquetFile::new(batches, long_pages, self.files))
    }
}
