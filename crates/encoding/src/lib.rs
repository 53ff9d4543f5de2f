//! Turns bytes into text, by the WHATWG Encoding Standard.
//!
//! The tables of the East Asian encodings would be an eighth of the page, and every browser has them already. So
//! the same two things exist twice: on `encoding_rs`, and on JavaScript's `TextDecoder`.

#[cfg_attr(feature = "text-decoder", path = "text_decoder.rs")]
mod tables;

pub use tables::{TextFile, append_text};
