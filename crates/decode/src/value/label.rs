//! ENUM and SET.

use super::certainty::Certainty;
use super::charset::Charset;
use super::number::{little_endian, push_integer};
use crate::column::Column;
use crate::error::Result;

pub(super) fn decode(column: &Column, charset: Option<Charset>) -> Option<Vec<String>> {
    let charset = charset.filter(|&charset| charset != Charset::BINARY).unwrap_or(Charset::UTF8MB4);
    column.labels.as_ref()?.iter().map(|label| charset.decode(label).map(String::from)).collect()
}

pub(super) fn write_enum(value: &[u8], labels: Option<&[String]>, out: &mut Vec<u8>) -> Result<Certainty> {
    let number = little_endian(value)?;
    // 0 is the empty string that stands for an invalid value.
    let Some(index) = number.checked_sub(1) else { return Ok(Certainty::Exact) };
    let Some(label) = labels.and_then(|labels| labels.get(usize::try_from(index).ok()?)) else {
        push_integer(number, out);
        return Ok(Certainty::Ambiguous);
    };
    out.extend_from_slice(label.as_bytes());
    Ok(Certainty::Exact)
}

pub(super) fn write_set(value: &[u8], labels: Option<&[String]>, out: &mut Vec<u8>) -> Result<Certainty> {
    let bits = little_endian(value)?;
    let used = (u64::BITS - bits.leading_zeros()) as usize;
    let Some(labels) = labels.unwrap_or_default().get(..used) else {
        push_integer(bits, out);
        return Ok(Certainty::Ambiguous);
    };
    let start = out.len();
    for (_, label) in labels.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1) {
        if out.len() > start {
            out.push(b',');
        }
        out.extend_from_slice(label.as_bytes());
    }
    Ok(Certainty::Exact)
}
