//! JSON strings that are also safe to print in a terminal.

use std::io::{self, Write};

use binlogscope_analyze::typed::is_obeyed;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Also escapes what JSON allows and terminals obey.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        for part in fragment.split_inclusive(is_obeyed) {
            let text = part.trim_end_matches(is_obeyed);
            out.write_all(text.as_bytes())?;
            if let Some(control) = part[text.len()..].chars().next() {
                write!(out, "\\u{:04x}", u32::from(control))?;
            }
        }
        Ok(())
    }
}

pub(crate) fn write_json(value: &impl Serialize, out: &mut Vec<u8>) {
    // Writing to memory cannot fail, and our types have only strings as keys.
    _ = value.serialize(&mut Serializer::with_formatter(out, TerminalSafe));
}

/// Whether UTF-8 text may hold a character that a JSON string escapes. Ours start with 0xC2 or 0xE2.
#[inline]
pub(crate) fn may_need_escapes(text: &[u8]) -> bool {
    static SUSPECTS: [bool; 256] = {
        let mut suspects = [false; 256];
        let mut byte = 0;
        while byte < 256 {
            suspects[byte] = matches!(byte as u8, ..b' ' | b'"' | b'\\' | 0x7F | 0xC2 | 0xE2);
            byte += 1;
        }
        suspects
    };
    // Without an early exit there is no branch for each byte.
    text.iter().fold(false, |found, &byte| found | SUSPECTS[usize::from(byte)])
}
