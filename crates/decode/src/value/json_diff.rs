//! Partial JSON updates: the changes that stand in an after image for the whole document.

use std::borrow::Cow;

use super::json::check_depth;
use super::json::{self, Json};
use super::json_path::{Step, steps};
use crate::cursor::Cursor;
use crate::error::{Error, Result};

/// One change to a document, at a JSON path.
#[derive(Clone, Debug)]
#[expect(clippy::exhaustive_enums, reason = "released closed")]
pub enum JsonChange<'a> {
    /// Replaces the value at the path.
    Replace(&'a str, Json<'a>),
    /// Adds a member to an object, or an element to an array before the path's index.
    Insert(&'a str, Json<'a>),
    /// Removes the value at the path.
    Remove(&'a str),
}

/// The changes in a [`Cell::JsonDiff`](crate::Cell::JsonDiff), in the order in which they apply.
#[derive(Clone, Debug)]
pub struct JsonChanges<'a>(Cursor<'a>);

#[cold]
fn misfit() -> Error {
    Error::malformed("a partial JSON update does not apply to the document before it")
}

impl<'a> JsonChanges<'a> {
    /// Reads the bytes of the cell.
    pub fn new(diff: &'a [u8]) -> Self {
        Self(Cursor::new(diff))
    }

    fn change(input: &mut Cursor<'a>) -> Result<JsonChange<'a>> {
        let operation = input.u8()?;
        let path = str::from_utf8(input.packed_bytes()?).map_err(|_| super::json_opaque::malformed())?;
        Ok(match operation {
            0 => JsonChange::Replace(path, Json::parse(input.packed_bytes()?)?),
            1 => JsonChange::Insert(path, Json::parse(input.packed_bytes()?)?),
            2 => JsonChange::Remove(path),
            _ => return Err(super::json_opaque::malformed()),
        })
    }
}

impl<'a> Iterator for JsonChanges<'a> {
    type Item = Result<JsonChange<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.0.is_empty() {
            return None;
        }
        let change = Self::change(&mut self.0);
        if change.is_err() {
            self.0 = Cursor::new(&[]);
        }
        Some(change)
    }
}

/// Appends to `out` the binary document that results from applying `diff` to the binary document `before`.
pub fn apply_json_changes(before: &[u8], diff: &[u8], out: &mut Vec<u8>) -> Result<()> {
    let mut root = Node::Stored(Json::parse(before)?);
    for change in JsonChanges::new(diff) {
        root.apply(change?)?;
    }
    let start = out.len();
    out.push(0);
    out[start] = root.store(out);
    Ok(())
}

/// A document under change. Only the containers on the changes' paths are opened.
enum Node<'a> {
    Stored(Json<'a>),
    Opened { object: bool, members: Vec<Member<'a>> },
}

type Member<'a> = (Cow<'a, str>, Node<'a>);

impl<'a> Node<'a> {
    /// Opens the container, and finds where the step's member is or would be.
    fn find(&mut self, step: &Step) -> Result<(&mut Vec<Member<'a>>, std::result::Result<usize, usize>)> {
        if let Self::Stored(container @ (Json::Array(stored) | Json::Object(stored))) = &*self {
            let object = matches!(container, Json::Object(_));
            let members =
                stored.clone().map(|member| member.map(|(key, value)| (key.into(), Self::Stored(value))));
            *self = Self::Opened { object, members: members.collect::<Result<_>>()? };
        }
        let Self::Opened { object, members } = self else { return Err(misfit()) };
        let place = match (step, *object) {
            // Keys are kept in order of length, then of bytes.
            (Step::Key(key), true) => {
                members.binary_search_by(|(other, _)| (other.len(), other).cmp(&(key.len(), key)))
            }
            (&Step::Index(index), false) if index < members.len() => Ok(index),
            (Step::Index(_), false) => Err(members.len()),
            (&Step::FromEnd(distance), false) => {
                members.len().checked_sub(distance.saturating_add(1)).ok_or(0)
            }
            _ => return Err(misfit()),
        };
        Ok((members, place))
    }

    fn apply(&mut self, change: JsonChange<'a>) -> Result<()> {
        let (JsonChange::Replace(path, _) | JsonChange::Insert(path, _) | JsonChange::Remove(path)) = change;
        let mut steps = steps(path).ok_or_else(misfit)?;
        check_depth(steps.len())?;
        let Some(last) = steps.pop() else {
            let JsonChange::Replace(_, value) = change else { return Err(misfit()) };
            *self = Self::Stored(value);
            return Ok(());
        };
        let mut parent = self;
        for step in &steps {
            let (members, place) = parent.find(step)?;
            parent = &mut members[place.map_err(|_| misfit())?].1;
        }
        let (members, place) = parent.find(&last)?;
        match (change, place, last) {
            (JsonChange::Replace(_, value), Ok(at), _)
            | (JsonChange::Insert(_, value), Ok(at), Step::Key(_)) => {
                members[at].1 = Self::Stored(value);
            }
            (JsonChange::Insert(_, value), Err(at), Step::Key(key)) if key.len() <= u16::MAX.into() => {
                members.insert(at, (key, Self::Stored(value)));
            }
            (JsonChange::Insert(_, value), Ok(at) | Err(at), Step::Index(_) | Step::FromEnd(_)) => {
                members.insert(at, (Cow::Borrowed(""), Self::Stored(value)));
            }
            (JsonChange::Remove(_), Ok(at), _) => _ = members.remove(at),
            _ => return Err(misfit()),
        }
        Ok(())
    }

    /// Appends the body, and returns the type byte.
    fn store(&self, out: &mut Vec<u8>) -> u8 {
        match self {
            Self::Opened { object, members } => store_container(*object, members, out),
            Self::Stored(value) => store_value(value, out),
        }
    }
}

fn store_counted(bytes: &[u8], out: &mut Vec<u8>) {
    let mut length = bytes.len();
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
    out.extend_from_slice(bytes);
}

fn store_value(value: &Json, out: &mut Vec<u8>) -> u8 {
    let (kind, body): (u8, &[u8]) = match *value {
        Json::Null => (json::LITERAL, &[0]),
        Json::Boolean(true) => (json::LITERAL, &[1]),
        Json::Boolean(false) => (json::LITERAL, &[2]),
        Json::Integer(number) => (json::INT64, &number.to_le_bytes()),
        Json::Unsigned(number) => (json::UINT64, &number.to_le_bytes()),
        Json::Double(number) => (json::DOUBLE, &number.to_le_bytes()),
        Json::Array(ref members) | Json::Object(ref members) => (members.kind, members.body),
        Json::String(text) => {
            store_counted(text.as_bytes(), out);
            return json::STRING;
        }
        Json::Opaque(code, bytes) => {
            out.push(code.0);
            store_counted(bytes, out);
            return json::OPAQUE;
        }
    };
    out.extend_from_slice(body);
    kind
}

/// Always in the large layout, whose four-byte offsets fit any document.
fn store_container(object: bool, members: &[Member], out: &mut Vec<u8>) -> u8 {
    let start = out.len();
    let put = |out: &mut [u8], at: usize, number: usize| {
        out[at..at + 4].copy_from_slice(&(number as u32).to_le_bytes());
    };
    let key_entries = start + 8;
    let value_entries = key_entries + if object { 6 * members.len() } else { 0 };
    out.resize(value_entries + 5 * members.len(), 0);
    for (index, (key, value)) in members.iter().enumerate() {
        if object {
            let (entry, offset) = (key_entries + 6 * index, out.len() - start);
            put(out, entry, offset);
            out[entry + 4..entry + 6].copy_from_slice(&(key.len() as u16).to_le_bytes());
            out.extend_from_slice(key.as_bytes());
        }
        let (entry, offset) = (value_entries + 5 * index, out.len() - start);
        out[entry] = value.store(out);
        let inline = if out[entry] == json::LITERAL { out.pop().map(usize::from) } else { None };
        put(out, entry + 1, inline.unwrap_or(offset));
    }
    let size = out.len() - start;
    put(out, start, members.len());
    put(out, start + 4, size);
    if object { json::LARGE_OBJECT } else { json::LARGE_ARRAY }
}
