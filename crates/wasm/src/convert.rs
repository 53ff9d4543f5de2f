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

pub fn to_wire(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(|error| internal(&error))
}

pub fn from_wire<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| internal(&error))
}

pub fn internal(cause: &dyn std::fmt::Display) -> Error {
    Error::new("internal", format!("the engine failed: {cause}"), "Report this, with the message.")
}
