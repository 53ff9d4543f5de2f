//! The Parquet writer for JavaScript. `web/engine/worker/parquet.ts` loads it when it is first needed.

use std::collections::VecDeque;

use binlogscope_parquet::{ParquetFile, ParquetWriter};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Encoder {
    writer: ParquetWriter,
    complete: VecDeque<ParquetFile>,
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

    /// The next complete file: its path, a line feed, and its content.
    #[wasm_bindgen(js_name = nextFile)]
    pub fn next_file(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        let Some(file) = self.complete.pop_front() else { return Ok(None) };
        let mut out = format!("{}/{}\n", file.folder, file.name).into_bytes();
        file.write(&mut out).map_err(thrown)?;
        Ok(Some(out))
    }
}
