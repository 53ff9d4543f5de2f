//! CSV that a spreadsheet shows as it is.

use binlogscope_text::{Error, Result, time_zone_name};

/// Spreadsheets take a file without it for one in the system's code page.
pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// As `LOAD DATA` spells it.
pub const NULL: &str = "\\N";

/// Whether a spreadsheet would run the text as a formula, or it looks like our NULL.
pub fn needs_apostrophe(text: &str) -> bool {
    let is_number = || text.parse::<f64>().is_ok() && text.ends_with(|c: char| c.is_ascii_digit());
    let starts_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    text == NULL || (starts_formula && !(text.starts_with('-') && is_number()))
}

pub fn write_inert(text: &str, out: &mut String) {
    out.extend(needs_apostrophe(text).then_some('\''));
    write_visible(text, out);
}

/// Spells out control characters other than line breaks and tabs.
pub fn write_visible(text: &str, out: &mut String) {
    let is_spelled_out = |c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t');
    if !text.contains(is_spelled_out) {
        return out.push_str(text);
    }
    for character in text.chars() {
        if is_spelled_out(character) {
            out.extend(character.escape_unicode());
        } else {
            out.push(character);
        }
    }
}

pub const TIME_HEADING: &str = "time";

/// The heading of the time names its zone.
pub fn heading(name: &str) -> String {
    if name == TIME_HEADING { format!("{name} ({})", time_zone_name()) } else { name.into() }
}

/// Appends one record, each field made inert.
#[cold]
pub fn write_record<S: AsRef<str>>(
    fields: impl IntoIterator<Item = S>,
    writer: &mut csv::Writer<&mut Vec<u8>>,
) -> Result<()> {
    let mut inert = String::new();
    for field in fields {
        inert.clear();
        write_inert(field.as_ref(), &mut inert);
        writer.write_field(&inert).map_err(Error::unwritable)?;
    }
    writer.write_record(None::<&[u8]>).map_err(Error::unwritable)
}

/// What it is given reaches `out` when it is dropped.
pub fn writer(out: &mut Vec<u8>) -> csv::Writer<&mut Vec<u8>> {
    csv::WriterBuilder::new().buffer_capacity(1024).from_writer(out)
}
