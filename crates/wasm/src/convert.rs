//! Values on their way between Rust and JavaScript, and between workers.

use binlogscope_text::{Error, Result};
use js_sys::JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

pub fn to_js(value: &impl Serialize) -> JsValue {
    JSON::parse(&serde_json::to_string(value).unwrap_or_default()).unwrap_or_default()
}

pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> Option<T> {
    serde_json::from_str(&JSON::stringify(value).ok()?.as_string()?).ok()
}

/// An error as the plain object that `web/engine` makes a `BinlogError` of.
pub fn error_to_js(error: Error) -> JsValue {
    to_js(&error)
}

/// What the JavaScript side threw.
pub fn error_from_js(thrown: JsValue) -> Error {
    from_js(&thrown).unwrap_or_else(|| internal(&format_args!("{thrown:?}")))
}

/// Collects postcard's output. Its own collector copies each number, and in wasm any copy is a call to the browser.
struct Wire(Vec<u8>);

impl postcard::ser_flavors::Flavor for Wire {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        const LONGEST_NUMBER: usize = 10;
        if bytes.len() <= LONGEST_NUMBER {
            return bytes.iter().try_for_each(|&byte| self.try_push(byte));
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

pub fn to_wire(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::serialize_with_flavor(value, Wire(Vec::new())).map_err(|error| internal(&error))
}

pub fn from_wire<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| internal(&error))
}

pub fn internal(cause: &dyn std::fmt::Display) -> Error {
    Error::new("internal", format!("the engine failed: {cause}"), "Report this, with the message.")
}
