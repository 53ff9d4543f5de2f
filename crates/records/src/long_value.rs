//! Long values, which stand in a piece of output as they are, and are spelled out only as they are written.
//!
//! In hex or with escapes a value is up to six times as long. So a piece has a mark, the spelling, the length and
//! the plain bytes in its place. All else in such a piece is UTF-8, which never has the mark.

use binlogscope_decode::value::{Certainty, Charset, ValueFormat, looks_like_text, write_hex};
use binlogscope_decode::{Cell, Error, Image};
use binlogscope_rows::{resolve, write_text};
use binlogscope_schema::DescribedColumn;
use binlogscope_text::write_json;

use crate::csv_cell::write_visible;

pub const MARK: u8 = 0xFF;
pub const LONG_BYTES: usize = 64 << 10;
const HEAD_BYTES: usize = 2 + size_of::<u64>();
/// How much is spelled out at a time.
const PART_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Hex,
    /// The inside of a string.
    Json,
    /// The inside of a quoted field.
    Csv,
}

const SPELLINGS: [Spelling; 3] = [Spelling::Hex, Spelling::Json, Spelling::Csv];

/// Appends a mark, and then what `write` appends.
fn marked<T>(spelling: Spelling, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    out.extend([MARK, spelling as u8, 0, 0, 0, 0, 0, 0, 0, 0]);
    let (start, result) = (out.len(), write(out));
    let length = ((out.len() - start) as u64).to_le_bytes();
    out[start - length.len()..start].copy_from_slice(&length);
    result
}

pub fn write_hex_later(bytes: &[u8], out: &mut Vec<u8>) {
    marked(Spelling::Hex, out, |out| out.extend_from_slice(bytes));
}

#[inline(always)]
pub fn is_long(cell: Cell) -> bool {
    matches!(cell, Cell::Value(bytes) | Cell::JsonDiff(bytes) if bytes.len() >= LONG_BYTES)
}

/// How certain the value's hex is, if that is how it is shown.
fn shown_as_hex(value: &[u8], format: &ValueFormat) -> Option<Certainty> {
    let is_utf8 = || str::from_utf8(value).is_ok();
    match *format {
        ValueFormat::Geometry
        | ValueFormat::String { charset: Some(Charset::BINARY), compressed: false, .. } => {
            Some(Certainty::Exact)
        }
        ValueFormat::String { charset: None, compressed: false, .. }
            if !(looks_like_text(value) && is_utf8()) =>
        {
            Some(Certainty::Ambiguous)
        }
        _ => None,
    }
}

/// Appends a long cell without its quotes, and gives where its text starts unless that is hex.
#[inline(never)]
pub fn write_long(
    (index, cell): (usize, Cell),
    before: Option<&Image>,
    (column, spelling): (&DescribedColumn, Spelling),
    out: &mut Vec<u8>,
) -> Result<(Certainty, Option<usize>), Error> {
    let mut document = Vec::new();
    let cell = resolve(cell, index, before, &mut document)?;
    if let Cell::Value(value) = cell {
        // Exactly, since doubling a buffer of this size wastes as much again.
        out.reserve_exact(if out.capacity() - out.len() < value.len() { value.len() + (1 << 20) } else { 0 });
        if let Some(certainty) = shown_as_hex(value, &column.format) {
            out.extend_from_slice(b"0x");
            write_hex_later(value, out);
            return Ok((certainty, None));
        }
    }
    let start = out.len() + HEAD_BYTES;
    let certainty = marked(spelling, out, |out| write_text(cell, column, out))?;
    Ok((certainty.unwrap_or(Certainty::Exact), Some(start)))
}

fn spell(spelling: Spelling, part: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    match spelling {
        Spelling::Hex => write_hex(part, out),
        Spelling::Json => {
            write_json(&String::from_utf8_lossy(part), out);
            out.pop();
            out.remove(start);
        }
        Spelling::Csv => {
            let mut visible = String::new();
            write_visible(&String::from_utf8_lossy(part), &mut visible);
            out.extend_from_slice(visible.replace('"', "\"\"").as_bytes());
        }
    }
}

/// A place in a piece with long values.
#[derive(Clone, Default)]
pub struct Speller {
    at: usize,
    /// The value that `at` is in, and its end.
    value: Option<(Spelling, usize)>,
}

impl Speller {
    /// Appends more of the piece, until `out` has `bytes` or a little more. Says whether any is left.
    pub fn spell(&mut self, piece: &[u8], bytes: usize, out: &mut Vec<u8>) -> bool {
        while self.at < piece.len() && out.len() < bytes {
            let (rest, limit) = (&piece[self.at..], piece.len().min(self.at + PART_BYTES));
            self.value.take_if(|(_, end)| *end == self.at);
            if let Some((spelling, end)) = self.value {
                let is_border = |&at: &usize| spelling == Spelling::Hex || (piece[at] as i8) >= -0x40;
                let stop = (limit..end).find(is_border).unwrap_or(end);
                spell(spelling, &piece[self.at..stop], out);
                self.at = stop;
            } else if let Some(&[MARK, spelling, length @ ..]) = rest.first_chunk::<HEAD_BYTES>() {
                self.at += HEAD_BYTES;
                self.value =
                    Some((SPELLINGS[usize::from(spelling)], self.at + u64::from_le_bytes(length) as usize));
            } else {
                let plain = memchr::memchr(MARK, &rest[1..]).map_or(rest.len(), |at| at + 1);
                out.extend_from_slice(&rest[..plain]);
                self.at += plain;
            }
        }
        self.at < piece.len()
    }
}

#[test]
fn values_are_spelled_in_parts_as_they_would_be_whole() {
    let text = "é\"\u{1}😀".repeat(100_000);
    let (mut piece, mut whole) = (b"a".to_vec(), b"a".to_vec());
    for spelling in SPELLINGS {
        for bytes in [text.as_bytes(), b""] {
            marked(spelling, &mut piece, |out| out.extend_from_slice(bytes));
            spell(spelling, bytes, &mut whole);
        }
    }
    write_hex_later(&[MARK; 20], &mut piece);
    whole.extend([b'F'; 40]);
    let (mut speller, mut parts) = (Speller::default(), vec![Vec::new()]);
    while speller.spell(&piece, 1000, parts.last_mut().unwrap()) {
        parts.push(Vec::new());
    }
    assert!(parts.len() > 10 && parts.concat() == whole);
}
