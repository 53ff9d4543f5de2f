//! JSON values as SQL expressions.

use binlogscope_decode::limits::MAX_JSON_DEPTH;
use binlogscope_decode::value::{Json, JsonChange, JsonChanges, JsonMembers};
use binlogscope_decode::{Error, TypeCode};

use super::quote::{write_hex_literal, write_string};

/// Whether the server reads the value's text back as the same value. It does not for a DECIMAL, a date or
/// a binary string inside the document, and its parser may round the last digit of a long number.
pub(super) fn survives_as_text(value: &Json, depth: usize) -> bool {
    match value {
        Json::Opaque(..) => false,
        &Json::Double(number) => number.abs() < 1e9 && (number * 1e6).round() / 1e6 == number,
        Json::Array(members) | Json::Object(members) => {
            // Writing the text reports what is malformed or too deep.
            depth > MAX_JSON_DEPTH
                || members.clone().flatten().all(|(_, member)| survives_as_text(&member, depth + 1))
        }
        _ => true,
    }
}

pub(super) fn text_of(value: &Json) -> Result<String, Error> {
    let mut text = Vec::new();
    value.write(&mut text)?;
    Ok(String::from_utf8(text).unwrap_or_default())
}

/// Appends an expression of type JSON.
pub(super) fn write_document(value: &Json, out: &mut Vec<u8>) -> Result<(), Error> {
    let text = text_of(value)?;
    out.extend_from_slice(b"CAST(");
    if survives_as_text(value, 0) {
        write_string(&text, out);
    } else {
        write_typed(value, out)?;
    }
    out.extend_from_slice(b" AS JSON)");
    Ok(())
}

/// Appends the SQL value that becomes `value` inside a document. Its text has been written, so its depth
/// is within the limit.
fn write_typed(value: &Json, out: &mut Vec<u8>) -> Result<(), Error> {
    let expression = match *value {
        Json::Array(ref members) => return write_call(members.clone(), false, out),
        Json::Object(ref members) => return write_call(members.clone(), true, out),
        Json::String(text) => {
            write_string(text, out);
            return Ok(());
        }
        Json::Opaque(TypeCode::VARCHAR, bytes) => {
            write_hex_literal(bytes, out);
            return Ok(());
        }
        Json::Double(number) => format!("{number:e}"),
        Json::Opaque(TypeCode::DECIMAL, &[precision, scale, ..]) => {
            format!("CAST({} AS DECIMAL({},{scale}))", text_of(value)?, precision.min(65))
        }
        Json::Opaque(code, _) => {
            let text = text_of(value)?;
            match code {
                TypeCode::DATE => format!("CAST('{}' AS DATE)", text.trim_matches('"')),
                TypeCode::TIME => format!("CAST('{}' AS TIME(6))", text.trim_matches('"')),
                TypeCode::DATETIME | TypeCode::TIMESTAMP => {
                    format!("CAST('{}' AS DATETIME(6))", text.trim_matches('"'))
                }
                // SQL has no literal of the other types. This string prints as they do.
                _ => format!("CAST('{}' AS JSON)", text.replace('\\', "\\\\")),
            }
        }
        _ => text_of(value)?,
    };
    out.extend_from_slice(expression.as_bytes());
    Ok(())
}

fn write_call(members: JsonMembers, object: bool, out: &mut Vec<u8>) -> Result<(), Error> {
    out.extend_from_slice(if object { b"JSON_OBJECT(" } else { b"JSON_ARRAY(" });
    for (index, member) in members.enumerate() {
        let (key, value) = member?;
        if index > 0 {
            out.extend_from_slice(b", ");
        }
        if object {
            write_string(key, out);
            out.extend_from_slice(b", ");
        }
        write_typed(&value, out)?;
    }
    out.push(b')');
    Ok(())
}

/// Appends the calls that apply a partial update to a column, whose name is quoted.
pub fn write_json_changes(column: &[u8], diff: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
    let changes = JsonChanges::new(diff).collect::<Result<Vec<_>, _>>()?;
    for change in changes.iter().rev() {
        out.extend_from_slice(match change {
            JsonChange::Replace(..) => b"JSON_REPLACE(",
            JsonChange::Insert(path, _) if path.ends_with(']') => b"JSON_ARRAY_INSERT(",
            JsonChange::Insert(..) => b"JSON_INSERT(",
            JsonChange::Remove(_) => b"JSON_REMOVE(",
        });
    }
    out.extend_from_slice(column);
    for change in &changes {
        let (JsonChange::Replace(path, _) | JsonChange::Insert(path, _) | JsonChange::Remove(path)) = change;
        out.extend_from_slice(b", ");
        write_string(path, out);
        if let JsonChange::Replace(_, value) | JsonChange::Insert(_, value) = change {
            out.extend_from_slice(b", ");
            write_document(value, out)?;
        }
        out.push(b')');
    }
    Ok(())
}
