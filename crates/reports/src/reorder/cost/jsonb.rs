//! The size of a MySQL JSON document as PostgreSQL's `jsonb`.

use binlogscope_decode::value::Json;

use super::numeric::{digits, integer_bytes, numeric_bytes};

/// MySQL's own limit on nesting.
const MAX_DEPTH: u32 = 100;
/// A container's count, each entry in its table, and the length before a number take this.
const WORD: u64 = 4;

/// The bytes of `document` as `jsonb`. One that cannot be read counts as it is.
pub(super) fn bytes(document: &[u8]) -> u64 {
    let size = Json::parse(document).ok().and_then(|json| {
        // A lone scalar is kept as an array of one.
        let start = if matches!(json, Json::Array(_) | Json::Object(_)) { 0 } else { 2 * WORD };
        end(json, start, 0)
    });
    size.unwrap_or(document.len() as u64)
}

/// Where a value ends if it is put at `offset`. Only numbers and containers are aligned.
fn end(json: Json, offset: u64, depth: u32) -> Option<u64> {
    let after_header = offset.next_multiple_of(WORD) + WORD;
    let entry_bytes = if matches!(json, Json::Object(_)) { 2 * WORD } else { WORD };
    Some(match json {
        Json::Integer(number) => after_header + integer_bytes(number.unsigned_abs()),
        Json::Unsigned(number) => after_header + integer_bytes(number),
        Json::Double(number) => after_header + numeric_bytes(digits(number.abs() as u64), places(number)),
        Json::String(text) => offset + text.len() as u64,
        Json::Opaque(_, bytes) => offset + bytes.len() as u64,
        Json::Array(_) | Json::Object(_) if depth > MAX_DEPTH => return None,
        Json::Array(mut members) | Json::Object(mut members) => {
            // The entries and all keys come before the first value.
            let mut keys = members.clone().map(|member| member.ok().map(|(key, _)| key.len() as u64));
            let values = keys.try_fold(after_header, |offset, key| Some(offset + entry_bytes + key?))?;
            members.try_fold(values, |offset, member| end(member.ok()?.1, offset, depth + 1))?
        }
        _ => offset,
    })
}

/// The decimal places of a number, to the next multiple of four.
fn places(number: f64) -> u32 {
    let suffice = |&places: &u32| {
        let scale = 10u64.pow(places) as f64;
        (number * scale).round() / scale == number
    };
    [0, 4, 8, 12].into_iter().find(suffice).unwrap_or(16)
}

#[test]
fn a_document_takes_what_pg_column_size_says() {
    // {"a": 1, "c": [1, 2, 3], "bb": "hello"}: 86 bytes with its length.
    let document = b"\0\x03\0\x30\0\x19\0\x01\0\x1a\0\x01\0\x1b\0\x02\0\x05\x01\0\x02\x1d\0\x0c\x2a\0acbb\
        \x03\0\x0d\0\x05\x01\0\x05\x02\0\x05\x03\0\x05hello";
    assert_eq!(bytes(document), 85);
}

#[test]
fn a_document_that_contains_itself_counts_as_it_is() {
    assert_eq!(bytes(b"\x02\x02\0\x0a\0\x02\0\0\x02\0\0"), 11);
}
