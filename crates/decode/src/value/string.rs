//! Text, binary strings and MariaDB's compressed columns.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::{DeflateDecoder, ZlibDecoder};

use super::certainty::Certainty;
use super::charset::Charset;
use crate::cursor::Cursor;
use crate::error::{Error, ErrorKind, Result};

/// Appends two upper-case hex digits for each byte.
pub fn write_hex(bytes: &[u8], out: &mut Vec<u8>) {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    out.extend(
        bytes.iter().flat_map(|&byte| [DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]),
    );
}

pub(super) fn binary(value: &[u8], fixed_bytes: u16, out: &mut Vec<u8>) {
    out.extend_from_slice(b"0x");
    write_hex(value, out);
    let padding = usize::from(fixed_bytes).saturating_sub(value.len());
    out.resize(out.len() + 2 * padding, b'0');
}

#[inline]
pub(super) fn write(
    value: &[u8],
    charset: Option<Charset>,
    fixed_bytes: u16,
    out: &mut Vec<u8>,
) -> Certainty {
    match charset {
        Some(Charset::BINARY) => binary(value, fixed_bytes, out),
        Some(charset) if charset.append(value, out).is_some() => {}
        None if looks_like_text(value) && Charset::UTF8MB4.append(value, out).is_some() => {
            return if value.is_ascii() { Certainty::Exact } else { Certainty::Ambiguous };
        }
        _ => {
            binary(value, 0, out);
            return Certainty::Ambiguous;
        }
    }
    Certainty::Exact
}

/// Control characters other than white space suggest a binary column, or UTF-16.
#[doc(hidden)]
pub fn looks_like_text(value: &[u8]) -> bool {
    value.iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace())
}

/// The content of a value from one of MariaDB's COMPRESSED columns.
pub fn inflate_column(value: &[u8]) -> Result<Cow<'_, [u8]>> {
    /// `max_allowed_packet` cannot be set higher, and caps a value.
    const MAX_VALUE_BYTES: u64 = 1 << 30;
    let fault = |cause| Error::new(ErrorKind::BadCompression, 0, cause);
    let (header, rest) = match value {
        [] => return Ok(Cow::Borrowed(value)),
        [0, stored @ ..] => return Ok(Cow::Borrowed(stored)),
        [header @ 0x80..=0x8F, rest @ ..] => (header, rest),
        _ => return Err(fault("a compressed column uses an unknown method")),
    };
    let mut input = Cursor::new(rest);
    let length = input.uint_be(usize::from(header & 7))?;
    if length > MAX_VALUE_BYTES {
        return Err(Error::past_limit("the length of a compressed column's value", length, MAX_VALUE_BYTES));
    }
    let mut content = Vec::new();
    let read = if header & 8 == 0 {
        ZlibDecoder::new(input.rest()).take(length + 1).read_to_end(&mut content)
    } else {
        DeflateDecoder::new(input.rest()).take(length + 1).read_to_end(&mut content)
    };
    match read {
        Ok(bytes) if bytes as u64 == length => Ok(Cow::Owned(content)),
        _ => Err(fault("a compressed column does not inflate to its declared size")),
    }
}
