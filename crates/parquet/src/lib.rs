//! Makes Parquet files of the engine's batches of row changes. It is apart from the engine, so that the page
//! loads it only when asked to.

mod file;
mod pages;
mod path;
mod schema;

use std::collections::BTreeMap;

use binlogscope_records::columns::Batch;
use binlogscope_text::{Error, Result};

pub use file::ParquetFile;

/// How much waits to be written, of all tables. Past it, the table with the most gets a file.
const WAITING_BYTES: usize = 64 << 20;

/// Gathers each table's batches into files.
#[derive(Default)]
pub struct ParquetWriter {
    /// By schema and name, each with its bytes.
    waiting: BTreeMap<(String, String), (Vec<Batch>, usize)>,
    bytes: usize,
    files: usize,
}

impl ParquetWriter {
    /// Takes some whole batches, and gives the files that are complete by them.
    pub fn push(&mut self, mut bytes: &[u8]) -> Result<Vec<ParquetFile>> {
        let mut files = Vec::new();
        while !bytes.is_empty() {
            let (batch, rest) = postcard::take_from_bytes::<Batch>(bytes).map_err(Error::unwritable)?;
            let (table, size) =
                ((batch.shape.schema.clone(), batch.shape.name.clone()), bytes.len() - rest.len());
            if self.waiting.get(&table).is_some_and(|(earlier, _)| earlier[0].shape != batch.shape) {
                files.extend(self.close(&table));
            }
            // With what the vectors of a small batch take.
            let size = size + 128 * batch.columns.len();
            let (batches, own_bytes) = self.waiting.entry(table).or_default();
            batches.push(batch);
            (*own_bytes, self.bytes, bytes) = (*own_bytes + size, self.bytes + size, rest);
        }
        while self.bytes > WAITING_BYTES {
            files.extend(self.close_largest());
        }
        Ok(files)
    }

    /// Once all batches are in, gives the other files one by one.
    pub fn close_largest(&mut self) -> Option<ParquetFile> {
        let table = self.waiting.iter().max_by_key(|(_, (_, bytes))| *bytes)?.0.clone();
        self.close(&table)
    }

    fn close(&mut self, table: &(String, String)) -> Option<ParquetFile> {
        let (batches, bytes) = self.waiting.remove(table)?;
        (self.bytes, self.files) = (self.bytes - bytes, self.files + 1);
        Some(ParquetFile::new(batches, self.files))
    }
}
