//! Names and strings in SQL. The script sets a `sql_mode` with backslash escapes before it uses them.

use binlogscope_decode::value::write_hex;
use binlogscope_text::is_control_or_bidi;

pub fn quoted_name(name: &str) -> Vec<u8> {
    format!("`{}`", name.replace('`', "``")).into_bytes()
}

pub fn write_hex_literal(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(b"X'");
    write_hex(bytes, out);
    out.push(b'\'');
}

/// Appends a string literal. One with a control or bidi character that SQL has no escape for is written in
/// hex, so that the script is safe to show in a terminal and to open in an editor.
pub fn write_string(text: &str, out: &mut Vec<u8>) {
    if !write_quoted(text, out) {
        out.extend_from_slice(b"_utf8mb4 ");
        write_hex_literal(text.as_bytes(), out);
    }
}

/// Appends `text` in quotes and returns true, unless it has such a character.
pub fn write_quoted(text: &str, out: &mut Vec<u8>) -> bool {
    let start = out.len();
    out.push(b'\'');
    let mut copied = 0;
    for (at, character) in text.char_indices() {
        let escape = match character {
            '\'' => b"''",
            '\\' => b"\\\\",
            '\0' => b"\\0",
            '\n' => b"\\n",
            '\r' => b"\\r",
            '\t' => b"\\t",
            _ if is_control_or_bidi(character) => {
                out.truncate(start);
                return false;
            }
            _ => continue,
        };
        out.extend_from_slice(&text.as_bytes()[copied..at]);
        out.extend_from_slice(escape);
        copied = at + 1;
    }
    out.extend_from_slice(&text.as_bytes()[copied..]);
    out.push(b'\'');
    true
}
