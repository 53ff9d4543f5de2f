//! Paths into JSON text, and MySQL's order of JSON values.

use std::cmp::Ordering;
use std::collections::HashMap;

use binlogscope_decode::value::json_path::{Step, steps};
use serde_json::value::RawValue;

use super::decimal::Decimal;

/// Whether a path names one value, with no wildcard or range.
pub(crate) fn is_plain_path(path: &str) -> bool {
    let outside_quotes = || path.split('"').step_by(2);
    steps(path).is_some() && !outside_quotes().any(|part| part.contains('*') || part.contains(".."))
}

/// The text of the value at a path. `None` also for a document that is not JSON.
pub(crate) fn extract<'a>(document: &'a str, path: &str) -> Option<&'a str> {
    let whole = serde_json::from_str::<&RawValue>(document).ok()?.get();
    steps(path)?.into_iter().try_fold(whole, |value, step| {
        // What is no array counts as an array of itself.
        let elements = || match serde_json::from_str::<Vec<&RawValue>>(value) {
            Ok(elements) => elements.into_iter().map(RawValue::get).collect(),
            Err(_) => vec![value],
        };
        match step {
            Step::Key(key) => {
                Some(serde_json::from_str::<HashMap<String, &RawValue>>(value).ok()?.get(&*key)?.get())
            }
            Step::Index(index) => elements().get(index).copied(),
            Step::FromEnd(distance) => elements().into_iter().nth_back(distance),
            _ => None,
        }
    })
}

pub(crate) fn unquote(json: &str) -> String {
    json.starts_with('"').then(|| serde_json::from_str(json).ok()).flatten().unwrap_or_else(|| json.into())
}

/// Values of different types are in this order: null, numbers, strings, objects, arrays, booleans.
fn rank(json: &str) -> u8 {
    match json.as_bytes().first() {
        Some(b'n') => 0,
        Some(b'"') => 2,
        Some(b'{') => 3,
        Some(b'[') => 4,
        Some(b'f') => 5,
        Some(b't') => 6,
        _ => 1,
    }
}

/// Two objects or two arrays are only known to be equal or not, by their text.
pub(super) fn compare(left: &str, right: &str, needs_order: bool) -> Option<Ordering> {
    match (rank(left), rank(right)) {
        (1, 1) => match Decimal::parse(left.as_bytes()).zip(Decimal::parse(right.as_bytes())) {
            Some((left, right)) => Some(left.compare(right)),
            None => left.parse::<f64>().ok()?.partial_cmp(&right.parse().ok()?),
        },
        (2, 2) => Some(unquote(left).cmp(&unquote(right))),
        (3, 3) | (4, 4) => Some(left.cmp(right)).filter(|order| order.is_eq() || !needs_order),
        (left, right) => Some(left.cmp(&right)),
    }
}

/// Appends bytes that are the same for equal values.
pub(super) fn write_key(json: &str, out: &mut Vec<u8>) {
    match Decimal::parse(json.as_bytes()) {
        Some(number) => number.write_key(out),
        None => out.extend_from_slice(json.as_bytes()),
    }
}
