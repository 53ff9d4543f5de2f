//! Any binary JSON, before and after any partial update, gives JSON text or an error.
//! The input is a document's length in two bytes, the document, and the changes.
#![no_main]

use binlogscope_decode::value::{ValueFormat, apply_json_changes};

fn check(document: &[u8]) {
    let mut text = Vec::new();
    if ValueFormat::Json.write(document, &mut text).is_ok() {
        let text = str::from_utf8(&text).expect("a document's text is UTF-8");
        assert!(serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok(), "not JSON: {text}");
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((length, rest)) = input.split_first_chunk() else { return };
    let (before, changes) = rest.split_at(usize::from(u16::from_le_bytes(*length)).min(rest.len()));
    check(before);
    let mut after = Vec::new();
    if apply_json_changes(before, changes, &mut after).is_ok() {
        check(&after);
    }
});
