//! Values that would make a statement longer than the server's `max_allowed_packet`.

use std::borrow::Cow;
use std::io::Write;

use binlogscope_decode::Error;
use binlogscope_decode::value::{Json, ValueFormat, write_hex};

use super::json::{survives_as_text, text_of};
use super::stored::stored;

/// Half of the smallest default of `max_allowed_packet`.
const STATEMENT_BYTES: usize = 512 << 10;
/// A shorter value always stands in its statement.
const SHORT_BYTES: usize = 256;
/// A value fitted in a packet when it was written, so an eighth of it does in hex.
const MOST_PARTS: usize = 8;

type PartWriter = fn(&[u8], &mut Vec<u8>);

/// Statements that put one statement's large values into user variables, a part at a time.
#[derive(Default)]
pub struct Variables {
    pub statements: Vec<u8>,
    /// For each variable, a condition that holds if its statements have worked.
    pub checks: Vec<String>,
    /// Takes the place of writing a part in hex.
    pub write_part: Option<PartWriter>,
    /// An upper bound for the literals that have stayed in the statement.
    literal_bytes: usize,
}

impl Variables {
    /// An expression for the value, if it is too large to be a literal.
    #[inline]
    pub fn take(&mut self, value: &[u8], format: &ValueFormat) -> Result<Option<String>, Error> {
        let is_short =
            value.len() < SHORT_BYTES && !matches!(format, ValueFormat::String { compressed: true, .. });
        if is_short { Ok(None) } else { self.take_long(value, format) }
    }

    fn take_long(&mut self, value: &[u8], format: &ValueFormat) -> Result<Option<String>, Error> {
        let has_room = |bytes: usize| self.literal_bytes + 2 * bytes <= STATEMENT_BYTES;
        let bytes = match *format {
            ValueFormat::String { charset, fixed_bytes, compressed } => {
                stored(value, charset, fixed_bytes, compressed)?
            }
            ValueFormat::Json if !has_room(value.len()) => match Json::parse(value)? {
                document if survives_as_text(&document, 0) => Cow::Owned(text_of(&document)?.into_bytes()),
                _ => return Ok(None),
            },
            _ => Cow::Borrowed(value),
        };
        if has_room(if *format == ValueFormat::Json { value.len() } else { bytes.len() })
            || bytes.len() < SHORT_BYTES
        {
            self.literal_bytes += 2 * bytes.len();
            return Ok(None);
        }
        let (name, out) = (format!("@value{}", self.checks.len() + 1), &mut self.statements);
        // Exactly, since doubling a buffer of this size wastes as much again.
        out.reserve_exact(bytes.len() + 8 * STATEMENT_BYTES);
        _ = writeln!(out, "SET {name} = X'';");
        for part in bytes.chunks(bytes.len().div_ceil(MOST_PARTS).max(STATEMENT_BYTES / 2)) {
            _ = write!(out, "SET {name} = CONCAT({name}, X'");
            self.write_part.unwrap_or(write_hex)(part, out);
            out.extend_from_slice(b"');\n");
        }
        // Past the limit CONCAT gives NULL and no error. Setting a mode that does not exist gives one.
        let complaint = "a value is longer than max_allowed_packet";
        let check = format!("LENGTH({name}) = {}", bytes.len());
        _ = writeln!(out, "SET sql_mode = IF({check}, @@sql_mode, '{complaint}');");
        self.checks.push(check);
        Ok(Some(if *format == ValueFormat::Json {
            format!("CAST(CONVERT({name} USING utf8mb4) AS JSON)")
        } else {
            name
        }))
    }
}
