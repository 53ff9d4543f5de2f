//! The text of values that keep their SQL type inside a JSON document.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::number::push_integer;
use super::{decimal, temporal};
use crate::column::TypeCode;
use crate::cursor::exactly;
use crate::error::{Error, Result};

#[cold]
pub(super) fn malformed() -> Error {
    Error::malformed("a JSON value does not follow the binary format")
}

pub(super) fn write(code: TypeCode, bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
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
