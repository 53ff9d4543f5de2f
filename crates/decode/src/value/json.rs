//! MySQL's binary JSON, read in place.
//!
//! A value is a type byte and a body. The body of an array or object has a count, its own size, an entry for
//! each key and each value, and then the keys and values, which entries find by offsets from the body's start.

use super::json_opaque::{self, malformed};
use super::number::{float, push_integer};
use crate::column::TypeCode;
use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::limits::MAX_JSON_DEPTH;

const SMALL_OBJECT: u8 = 0;
pub(super) const LARGE_OBJECT: u8 = 1;
const SMALL_ARRAY: u8 = 2;
pub(super) const LARGE_ARRAY: u8 = 3;
pub(super) const LITERAL: u8 = 4;
const INT16: u8 = 5;
const UINT16: u8 = 6;
const INT32: u8 = 7;
const UINT32: u8 = 8;
pub(super) const INT64: u8 = 9;
pub(super) const UINT64: u8 = 10;
pub(super) const DOUBLE: u8 = 11;
pub(super) const STRING: u8 = 12;
pub(super) const OPAQUE: u8 = 15;

/// A JSON value. Arrays and objects are read as they are iterated over.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Json<'a> {
    /// `null`
    Null,
    /// `true` or `false`
    Boolean(bool),
    /// A signed integer.
    Integer(i64),
    /// An unsigned integer.
    Unsigned(u64),
    /// A floating-point number.
    Double(f64),
    /// A string.
    String(&'a str),
    /// A value that keeps its SQL type inside the document, such as a DECIMAL or a DATETIME.
    Opaque(TypeCode, &'a [u8]),
    /// An array.
    Array(JsonMembers<'a>),
    /// An object.
    Object(JsonMembers<'a>),
}

/// The members of an array or object, each with its key, which is empty in an array.
#[derive(Clone, Debug)]
pub struct JsonMembers<'a> {
    pub(super) kind: u8,
    pub(super) body: &'a [u8],
    keys: Cursor<'a>,
    values: Cursor<'a>,
    /// The bytes that no entry or member has claimed yet. Members that overlap run out of them, so that a
    /// small document cannot unfold into a huge one.
    unclaimed: usize,
}

/// Bytes behind a length of seven bits a byte, lowest first.
fn counted<'a>(input: &mut Cursor<'a>) -> Result<&'a [u8]> {
    let mut length = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = input.u8()?;
        length |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return input.take_stated(length);
        }
    }
    Err(malformed())
}

fn text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| malformed())
}

impl<'a> Json<'a> {
    /// Reads a document. No bytes at all are `null`, which is what a new NOT NULL column is filled with.
    pub fn parse(document: &'a [u8]) -> Result<Self> {
        match document {
            [] => Ok(Self::Null),
            [kind, body @ ..] => Self::read(*kind, &mut Cursor::new(body)),
        }
    }

    fn read(kind: u8, input: &mut Cursor<'a>) -> Result<Self> {
        Ok(match kind {
            SMALL_OBJECT | LARGE_OBJECT => Self::Object(JsonMembers::read(kind, input)?),
            SMALL_ARRAY | LARGE_ARRAY => Self::Array(JsonMembers::read(kind, input)?),
            LITERAL => match input.u8()? {
                0 => Self::Null,
                1 => Self::Boolean(true),
                2 => Self::Boolean(false),
                _ => return Err(malformed()),
            },
            INT16 => Self::Integer(i16::from_le_bytes(input.array()?).into()),
            INT32 => Self::Integer(i32::from_le_bytes(input.array()?).into()),
            INT64 => Self::Integer(i64::from_le_bytes(input.array()?)),
            UINT16 => Self::Unsigned(input.u16()?.into()),
            UINT32 => Self::Unsigned(input.u32()?.into()),
            UINT64 => Self::Unsigned(input.u64()?),
            DOUBLE => Self::Double(f64::from_le_bytes(input.array()?)),
            STRING => Self::String(text(counted(input)?)?),
            OPAQUE => Self::Opaque(TypeCode(input.u8()?), counted(input)?),
            _ => return Err(malformed()),
        })
    }
}

/// The bytes of a count, size or offset in a container of this kind.
fn offset_bytes(kind: u8) -> usize {
    if matches!(kind, LARGE_OBJECT | LARGE_ARRAY) { 4 } else { 2 }
}

impl<'a> JsonMembers<'a> {
    fn read(kind: u8, input: &mut Cursor<'a>) -> Result<Self> {
        let width = offset_bytes(kind);
        let mut head = *input;
        let count = head.uint(width)?;
        let body = input.take_stated(head.uint(width)?)?;

        let mut entries = Cursor::new(body);
        entries.take(2 * width)?;
        let key_entry = if matches!(kind, SMALL_OBJECT | LARGE_OBJECT) { width as u64 + 2 } else { 0 };
        let keys = Cursor::new(entries.take_stated(count * key_entry)?);
        let values = Cursor::new(entries.take_stated(count * (width as u64 + 1))?);
        Ok(Self { kind, body, keys, values, unclaimed: entries.rest().len() })
    }

    fn at(&self, offset: u64) -> Result<Cursor<'a>> {
        let mut input = Cursor::new(self.body);
        input.take_stated(offset)?;
        Ok(input)
    }

    fn member(&mut self) -> Result<(&'a str, Json<'a>)> {
        let width = offset_bytes(self.kind);
        let mut key = "";
        if !self.keys.is_empty() {
            let offset = self.keys.uint(width)?;
            key = text(self.at(offset)?.take(self.keys.u16()?.into())?)?;
        }
        let kind = self.values.u8()?;
        let mut entry = Cursor::new(self.values.take(width)?);
        let inline =
            matches!(kind, LITERAL | INT16 | UINT16) || (width == 4 && matches!(kind, INT32 | UINT32));
        let mut input = if inline { entry } else { self.at(entry.uint(width)?)? };
        let available = input.rest().len();
        let value = Json::read(kind, &mut input)?;
        let claimed = key.len() + if inline { 0 } else { available - input.rest().len() };
        self.unclaimed = self.unclaimed.checked_sub(claimed).ok_or_else(malformed)?;
        Ok((key, value))
    }
}

impl<'a> Iterator for JsonMembers<'a> {
    type Item = Result<(&'a str, Json<'a>)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.values.is_empty() {
            return None;
        }
        let member = self.member();
        if member.is_err() {
            self.values = Cursor::new(&[]);
        }
        Some(member)
    }
}

impl Json<'_> {
    /// Appends the value as JSON text, spaced and spelled as the server prints it.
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
            Self::Opaque(code, bytes) => json_opaque::write(code, bytes, out)?,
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
