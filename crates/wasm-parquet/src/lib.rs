//! The Parquet writer for JavaScript. `web/engine/worker/parquet.ts` loads it when it is first needed.

use std::collections::VecDeque;
use std::io::{self, Write};

use binlogscope_parquet::{ParquetFile, ParquetWriter};
use wasm_bindgen::prelude::*;

/// Small parts fit where those of a long value have just been freed, and one growing buffer would not.
#[derive(Default)]
struct Parts(VecDeque<Vec<u8>>);

impl Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push_back(bytes.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Encoder {
    writer: ParquetWriter,
    complete: VecDeque<ParquetFile>,
    file: Parts,
}

fn thrown(error: binlogscope_text::Error) -> JsError {
    JsError::new(&error.message)
}

#[wasm_bindgen]
impl Encoder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn push(&mut self, batches: &[u8]) -> Result<(), JsError> {
        self.complete.extend(self.writer.push(batches).map_err(thrown)?);
        Ok(())
    }

    /// No more batches come.
    pub fn finish(&mut self) {
        self.complete.extend(std::iter::from_fn(|| self.writer.close_largest()));
    }

    /// Makes the next complete file, and gives its length: that of its path, a line feed, and its content.
    #[wasm_bindgen(js_name = nextFile)]
    pub fn next_file(&mut self) -> Result<Option<usize>, JsError> {
        let Some(file) = self.complete.pop_front() else { return Ok(None) };
        self.file.0.push_back(format!("{}/{}\n", file.folder, file.name).into_bytes());
        file.write(&mut self.file).map_err(thrown)?;
        Ok(Some(self.file.0.iter().map(Vec::len).sum()))
    }

    /// Of the file that was made last.
    #[wasm_bindgen(js_name = nextPart)]
    pub fn next_part(&mut self) -> Option<Vec<u8>> {
        self.file.0.pop_front()
    }
}
