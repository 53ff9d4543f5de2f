//! As `tables.rs`, through `web/engine/text.ts`.

use encoding_rs::{Encoding, UTF_8};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../text.ts")]
extern "C" {
    #[wasm_bindgen(js_name = decodeExactly)]
    fn decode_exactly(encoding: &str, bytes: &[u8]) -> Option<String>;

    type TextStream;
    #[wasm_bindgen(constructor)]
    fn new(encoding: &str) -> TextStream;
    #[wasm_bindgen(method)]
    fn push(this: &TextStream, bytes: &[u8]) -> String;
}

pub fn append_text(encoding: &'static Encoding, bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
    decode_exactly(encoding.name(), bytes).map(|text| out.extend_from_slice(text.as_bytes()))
}

#[derive(Default)]
pub struct TextFile(Option<TextStream>);

impl TextFile {
    pub fn push(&mut self, bytes: &[u8], text: &mut String) {
        let start = || TextStream::new(Encoding::for_bom(bytes).map_or(UTF_8, |(marked, _)| marked).name());
        text.push_str(&self.0.get_or_insert_with(start).push(bytes));
    }
}
