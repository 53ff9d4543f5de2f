//! The events that come before a statement, and hold what it read from its session.

use super::header::EventType;
use crate::cursor::Cursor;
use crate::error::{Error, Result};

/// A session value that the next statement depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variable<'a> {
    /// The result of `LAST_INSERT_ID()`.
    LastInsertId(u64),
    /// The next `AUTO_INCREMENT` value.
    InsertId(u64),
    /// The two seeds of `RAND()`.
    RandSeeds(u64, u64),
    /// A user variable's name and value.
    User(&'a [u8], UserValue<'a>),
}

/// A user variable's value. Numbers are stored as in a row image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are the server's own")]
pub enum UserValue<'a> {
    Null,
    String { collation: u16, bytes: &'a [u8] },
    Real(&'a [u8]),
    Integer { unsigned: bool, bytes: &'a [u8] },
    Decimal { precision: u8, scale: u8, bytes: &'a [u8] },
}

impl<'a> Variable<'a> {
    pub(super) fn parse(kind: EventType, mut input: Cursor<'a>) -> Result<Option<Self>> {
        const LAST_INSERT_ID: u8 = 1;
        const INSERT_ID: u8 = 2;
        Ok(Some(match kind {
            EventType::INTVAR => match input.u8()? {
                LAST_INSERT_ID => Self::LastInsertId(input.u64()?),
                INSERT_ID => Self::InsertId(input.u64()?),
                other => {
                    return Err(Error::malformed(format!("an Intvar event has the unknown type {other}")));
                }
            },
            EventType::RAND => Self::RandSeeds(input.u64()?, input.u64()?),
            EventType::USER_VAR => Self::User(input.prefixed(4)?, UserValue::parse(input)?),
            _ => return Ok(None),
        }))
    }
}

impl<'a> UserValue<'a> {
    fn parse(mut input: Cursor<'a>) -> Result<Self> {
        const STRING: u8 = 0;
        const REAL: u8 = 1;
        const INTEGER: u8 = 2;
        const DECIMAL: u8 = 4;
        const UNSIGNED: u8 = 1;
        let is_null = input.u8()? != 0;
        if is_null {
            return Ok(Self::Null);
        }
        let (kind, collation) = (input.u8()?, input.u32()? as u16);
        Ok(match (kind, input.prefixed(4)?) {
            (STRING, bytes) => Self::String { collation, bytes },
            (REAL, bytes) => Self::Real(bytes),
            (INTEGER, bytes) => Self::Integer { unsigned: input.u8() == Ok(UNSIGNED), bytes },
            (DECIMAL, &[precision, scale, ref bytes @ ..]) => Self::Decimal { precision, scale, bytes },
            _ => return Err(Error::malformed(format!("a user variable has the unknown type {kind}"))),
        })
    }
}
