//! Values as SQL literals that the server stores as the very bytes that it logged.

mod json;
mod quote;
mod stored;
mod variables;

use binlogscope_decode::Error;
use binlogscope_decode::value::{Certainty, Charset, Json, ValueFormat, write_hex};

use json::write_document;
use quote::write_quoted;
use stored::stored;

pub use json::write_json_changes;
pub use quote::{quoted_name, write_hex_literal, write_string};
pub use variables::Variables;

pub fn write_literal(value: &[u8], format: &ValueFormat, out: &mut Vec<u8>) -> Result<(), Error> {
    match *format {
        ValueFormat::Integer { .. } | ValueFormat::Decimal { .. } | ValueFormat::Bit | ValueFormat::Year => {
            format.write(value, out)?;
        }
        ValueFormat::Float | ValueFormat::Double => write_float(value, out)?,
        ValueFormat::String { charset, fixed_bytes, compressed } => {
            write_stored(&stored(value, charset, fixed_bytes, compressed)?, charset, out);
        }
        ValueFormat::Enum(_) | ValueFormat::Set(_) => write_label(value, format, out)?,
        ValueFormat::Json => write_document(&Json::parse(value)?, out)?,
        ValueFormat::Geometry | ValueFormat::Vector => write_hex_literal(value, out),
        _ => {
            out.push(b'\'');
            format.write(value, out)?;
            out.push(b'\'');
        }
    }
    Ok(())
}

/// Appends a condition that holds for this value of the column and for no other. Plain `=` would let a
/// collation take `a` for `A`, which matters where no key keeps them apart.
pub fn write_exact_match(
    name: &[u8],
    value: &[u8],
    format: &ValueFormat,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    match *format {
        ValueFormat::String { charset, fixed_bytes, compressed } => {
            let bytes = stored(value, charset, fixed_bytes, compressed)?;
            // In a column that may be CHAR or BINARY, the value may have its padding or not.
            let padded = stored(value, charset.or(Some(Charset::BINARY)), fixed_bytes, compressed)?;
            let either = padded.len() > bytes.len();
            out.extend_from_slice(name);
            out.extend_from_slice(if either { b" IN (CAST(" } else { b" = CAST(" });
            write_bytes(&bytes, b"", out);
            if either {
                out.extend_from_slice(b" AS BINARY), CAST(");
                write_hex_literal(&padded, out);
            }
            out.extend_from_slice(if either { b" AS BINARY))" } else { b" AS BINARY)" });
        }
        ValueFormat::Geometry | ValueFormat::Vector => {
            out.extend_from_slice(b"HEX(");
            out.extend_from_slice(name);
            out.extend_from_slice(b") = '");
            write_hex(value, out);
            out.push(b'\'');
        }
        // By text, since a literal cannot give every type that a document may hold.
        ValueFormat::Json => {
            out.extend_from_slice(b"CAST(");
            out.extend_from_slice(name);
            out.extend_from_slice(b" AS BINARY) = CAST(");
            write_literal(value, format, out)?;
            out.extend_from_slice(b" AS BINARY)");
        }
        _ => {
            out.extend_from_slice(name);
            out.extend_from_slice(b" = ");
            write_literal(value, format, out)?;
        }
    }
    Ok(())
}

/// The server compares a FLOAT as a DOUBLE, and reads a number without an exponent as a DECIMAL.
fn write_float(value: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
    let widened = value.try_into().ok().map(|bytes| f64::from(f32::from_le_bytes(bytes)).to_le_bytes());
    let start = out.len();
    ValueFormat::Double.write(widened.as_ref().map_or(value, |bytes| bytes), out)?;
    if !out[start..].contains(&b'e') {
        out.extend_from_slice(b"e0");
    }
    Ok(())
}

/// In quotes after `introducer` if the bytes are readable, else in hex.
fn write_bytes(bytes: &[u8], introducer: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.extend_from_slice(introducer);
    if !str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0') && write_quoted(text, out)) {
        out.truncate(start);
        write_hex_literal(bytes, out);
    }
}

fn write_stored(bytes: &[u8], charset: Option<Charset>, out: &mut Vec<u8>) {
    let Some(charset) = charset.filter(|&charset| charset != Charset::BINARY) else {
        // A column of any character set takes a binary string's bytes as they are.
        return write_bytes(bytes, b"_binary", out);
    };
    // Other sets have several codes for one character, or codes for none, so their text may not convert back.
    let converts_back = charset.is_utf8()
        || (bytes.is_ascii() && charset.extends_ascii() && !bytes.contains(&b'\\'))
        || charset.name() == "latin1";
    if !(converts_back && charset.decode(bytes).is_some_and(|text| write_quoted(&text, out))) {
        out.push(b'_');
        // Every server takes `utf8` for utf8mb3, and old ones know no other name.
        out.extend_from_slice(charset.name().trim_end_matches("mb3").as_bytes());
        out.push(b' ');
        write_hex_literal(bytes, out);
    }
}

/// By label, for the reader's sake, unless that could name another value. Dumps turn the characters of a
/// label that utf8mb3 lacks into question marks.
fn write_label(value: &[u8], format: &ValueFormat, out: &mut Vec<u8>) -> Result<(), Error> {
    let mut text = Vec::new();
    let certainty = format.write(value, &mut text)?;
    let has_empty_label =
        matches!(format, ValueFormat::Set(Some(labels)) if labels.iter().any(String::is_empty));
    match str::from_utf8(&text) {
        Ok(label)
            if certainty == Certainty::Exact
                && !label.is_empty()
                && !has_empty_label
                && !label.contains(['?', '\u{FFFD}']) =>
        {
            write_string(label, out);
        }
        _ => _ = ValueFormat::Integer { unsigned: Some(true), zerofill: 0 }.write(value, out)?,
    }
    Ok(())
}
