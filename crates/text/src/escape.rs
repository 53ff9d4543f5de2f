//! Keeps text from a log from acting on a terminal.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Whether this is a control character, or one that changes the direction of the text after it.
pub fn is_control_or_bidi(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Also escapes the control and bidi characters that JSON allows.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        for part in fragment.split_inclusive(is_control_or_bidi) {
            let text = part.trim_end_matches(is_control_or_bidi);
            out.write_all(text.as_bytes())?;
            if let Some(control) = part[text.len()..].chars().next() {
                write!(out, "\\u{:04x}", u32::from(control))?;
            }
        }
        Ok(())
    }
}

/// Appends JSON that is safe to print in a terminal.
pub fn write_json(value: &impl Serialize, out: &mut Vec<u8>) {
    // Writing to memory cannot fail, and our types have only strings as keys.
    _ = value.serialize(&mut Serializer::with_formatter(out, TerminalSafe));
}
