//! JSON text, spaced and spelled as the server prints it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::json::{Json, JsonMembers, malformed};
use super::number::{float, push_integer};
use super::{decimal, exactly, temporal};
use crate::column::TypeCode;
use crate::error::{Error, Result};
use crate::limits::MAX_JSON_DEPTH;

impl Json<'_> {
    /// Appends the value as JSON text.
    pub fn write(&self, out: &mut Vec<u8>) -> Result<()> {
        self.write_at_depth(0, out)
    }

    fn write_at_depth(&self, depth: usize, out: &mut Vec<u8>) -> Result<()> {
        match *self {
            Self::Null => out.extend_from_slice(b"null"),
            Self::Boolean(true) => out.extend_from_slice(b"true"),
            Self::Boolean(false) => out.extend_from_slice(b"false"),
            Self::Integer(number) => push_integer(number, out),
            Self::Unsigned(number) => push_integer(number, out),
            Self::Double(number) if !number.is_finite() => return Err(malformed()),
            Self::Double(number) => {
                let start = out.len();
                float(number, out);
                if !out[start..].iter().any(|byte| matches!(byte, b'.' | b'e')) {
                    out.extend_from_slice(b".0");
                }
            }
            Self::String(text) => quoted(text, out)?,
            Self::Opaque(code, bytes) => opaque(code, bytes, out)?,
            Self::Array(ref members) => container(members.clone(), *b"[]", depth, out)?,
            Self::Object(ref members) => container(members.clone(), *b"{}", depth, out)?,
        }
        Ok(())
    }
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_JSON_DEPTH {
        return Err(Error::past_limit("the depth of a JSON value", depth as u64, MAX_JSON_DEPTH as u64));
    }
    Ok(())
}

fn quoted(text: &str, out: &mut Vec<u8>) -> Result<()> {
    serde_json::to_writer(out, text).map_err(|_| malformed())
}

fn container(members: JsonMembers, [open, close]: [u8; 2], depth: usize, out: &mut Vec<u8>) -> Result<()> {
    check_depth(depth + 1)?;
    out.push(open);
    for (index, member) in members.enumerate() {
        let (key, value) = member?;
        if index > 0 {
            out.extend_from_slice(b", ");
        }
        if open == b'{' {
            quoted(key, out)?;
            out.extend_from_slice(b": ");
        }
        value.write_at_depth(depth + 1, out)?;
    }
    out.push(close);
    Ok(())
}

fn opaque(code: TypeCode, bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
    /// The server breaks base64 into lines of 76 characters.
    const LINE_BYTES: usize = 57;
    if code == TypeCode::DECIMAL {
        let [precision, scale, digits @ ..] = bytes else { return Err(malformed()) };
        return decimal::write(digits, *precision, *scale, out);
    }
    out.push(b'"');
    if matches!(code, TypeCode::DATE | TypeCode::TIME | TypeCode::DATETIME | TypeCode::TIMESTAMP) {
        temporal::write_in_json(i64::from_le_bytes(exactly(bytes)?), code, out);
    } else {
        out.extend_from_slice(b"base64:type");
        push_integer(code.0, out);
        out.push(b':');
        let mut line = [0; 76];
        for (index, chunk) in bytes.chunks(LINE_BYTES).enumerate() {
            if index > 0 {
                out.extend_from_slice(b"\\n");
            }
            let length = STANDARD.encode_slice(chunk, &mut line).map_err(|_| malformed())?;
            out.extend_from_slice(&line[..length]);
        }
    }
    out.push(b'"');
    Ok(())
}
