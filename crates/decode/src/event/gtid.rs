//! The events that carry GTIDs: one at the start of each group, and a set at the start of each file.

use super::header::{EventType, Header};
use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::gtid::{Gtid, GtidSource, Tag};
use crate::gtid_set::GtidSet;

/// The event that starts a group. Which fields it has depends on the server and its version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GtidEvent {
    /// The GTID; `None` if the transaction is anonymous.
    pub gtid: Option<Gtid>,
    /// The event's flags, as its server defines them.
    pub flags: u8,
    /// MySQL's logical clock: the last transaction that this one must wait for.
    pub last_committed: Option<u64>,
    /// MySQL's logical clock: this transaction's number in its file.
    pub sequence_number: Option<u64>,
    /// When the server that wrote this log committed, in microseconds since 1970.
    pub immediate_commit_time: Option<u64>,
    /// When the server where the transaction originated committed.
    pub original_commit_time: Option<u64>,
    /// The group's length in the file.
    pub transaction_length: Option<u64>,
    /// What MariaDB's transactions of one commit group share. A lone commit has none.
    pub commit_id: Option<u64>,
    /// The connection that ran it, which MariaDB logs here from 11.5 on.
    pub thread_id: Option<u32>,
}

impl GtidEvent {
    /// MariaDB's flag for a group of one statement, with no COMMIT.
    pub const MARIADB_STANDALONE: u8 = 1;
    /// MariaDB's flag for a group that can be rolled back.
    pub const MARIADB_TRANSACTIONAL: u8 = 4;
    /// MariaDB's flag for a group that a replica may apply speculatively.
    pub const MARIADB_ALLOW_PARALLEL: u8 = 8;
    /// MariaDB's flag for a group that waited for a lock.
    pub const MARIADB_WAITED: u8 = 16;
    /// MariaDB's flag for a group with DDL.
    pub const MARIADB_DDL: u8 = 32;

    const MARIADB_HAS_COMMIT_ID: u8 = 2;
    /// Where MariaDB's flags are in the body.
    pub(crate) const MARIADB_FLAGS_AT: usize = 12;

    pub(crate) fn parse(header: Header, body: &[u8]) -> Result<Self> {
        let input = Cursor::new(body);
        match header.kind {
            EventType::MARIADB_GTID => Self::mariadb(input, header.server_id),
            EventType::TAGGED_GTID => Self::tagged(input),
            kind => Self::mysql(input, kind == EventType::ANONYMOUS_GTID),
        }
    }

    fn mariadb(mut input: Cursor, server_id: u32) -> Result<Self> {
        let (number, domain, flags) = (input.u64()?, input.u32()?, input.u8()?);
        let commit_id = (flags & Self::MARIADB_HAS_COMMIT_ID != 0).then(|| input.u64()).transpose()?;
        let gtid = Some(Gtid { source: GtidSource::MariaDb { domain, server_id }, number });
        let thread_id = Self::mariadb_thread_id(input, flags).ok().flatten();
        Ok(Self { gtid, flags, commit_id, thread_id, ..Self::default() })
    }

    /// It comes last, and each field before it has a flag. Older servers end or pad the event with zeros instead.
    fn mariadb_thread_id(mut input: Cursor, flags: u8) -> Result<Option<u32>> {
        const HAS_XA_ID: u8 = 64 | 128;
        const HAS_ENGINE_COUNT: u8 = 1;
        const ENDS_ALTER: u8 = 4 | 8;
        const HAS_THREAD_ID: u8 = 16;

        if flags & HAS_XA_ID != 0 {
            let (_format, gtrid, bqual) = (input.u32()?, input.u8()?, input.u8()?);
            input.take(usize::from(gtrid) + usize::from(bqual))?;
        }
        let extra = if input.is_empty() { 0 } else { input.u8()? };
        input.take(usize::from(extra & HAS_ENGINE_COUNT != 0) + 8 * usize::from(extra & ENDS_ALTER != 0))?;
        (extra & HAS_THREAD_ID != 0).then(|| input.u32()).transpose()
    }

    fn mysql(mut input: Cursor, anonymous: bool) -> Result<Self> {
        const LOGICAL_CLOCK: u8 = 2;
        const ORIGINAL_FOLLOWS: u64 = 1 << 55;

        let (flags, uuid, number) = (input.u8()?, input.array()?, input.u64()?);
        let source = GtidSource::MySql { uuid, tag: Tag::default() };
        let mut event =
            Self { gtid: (!anonymous).then_some(Gtid { source, number }), flags, ..Self::default() };
        if input.rest().len() < 17 || input.u8()? != LOGICAL_CLOCK {
            return Ok(event);
        }
        event.last_committed = Some(input.u64()?);
        event.sequence_number = Some(input.u64()?);
        if input.rest().len() >= 7 {
            let immediate = input.uint(7)?;
            let original = if immediate & ORIGINAL_FOLLOWS != 0 { input.uint(7)? } else { immediate };
            event.set_times(immediate & !ORIGINAL_FOLLOWS, original);
            event.transaction_length = (!input.is_empty()).then(|| input.packed()).transpose()?;
        }
        Ok(event)
    }

    fn tagged(mut input: Cursor) -> Result<Self> {
        let whole = input.rest();
        let (_version, size, last_required) = (input.varint()?, input.varint()?, input.varint()?);
        let consumed = whole.len() - input.rest().len();
        let mut input = Cursor::new(Cursor::new(whole).take_stated(size)?);
        input.take(consumed)?;

        let mut event = Self::default();
        let (mut uuid, mut tag, mut number, mut immediate, mut original) =
            ([0; 16], Tag::default(), 0, 0, None);
        // Signed fields keep their sign in the lowest bit, and none of these is ever negative.
        while !input.is_empty() {
            match input.varint()? {
                0 => event.flags = input.varint()? as u8,
                1 => uuid.iter_mut().try_for_each(|byte| input.varint().map(|value| *byte = value as u8))?,
                2 => number = input.varint()? >> 1,
                3 => tag = read_tag(&mut input)?,
                4 => event.last_committed = Some(input.varint()? >> 1),
                5 => event.sequence_number = Some(input.varint()? >> 1),
                6 => immediate = input.varint()?,
                7 => original = Some(input.varint()?),
                8 => event.transaction_length = Some(input.varint()?),
                9..=11 => _ = input.varint()?,
                field if field > last_required => break,
                field => return Err(Error::malformed(format!("a GTID event has the unknown field {field}"))),
            }
        }
        event.gtid = Some(Gtid { source: GtidSource::MySql { uuid, tag }, number });
        event.set_times(immediate, original.unwrap_or(immediate));
        Ok(event)
    }

    fn set_times(&mut self, immediate: u64, original: u64) {
        self.immediate_commit_time = (immediate != 0).then_some(immediate);
        self.original_commit_time = (original != 0).then_some(original);
    }
}

fn read_tag(input: &mut Cursor) -> Result<Tag> {
    let length = input.varint()?;
    Tag::new(input.take_stated(length)?).ok_or_else(|| Error::malformed("a GTID has an invalid tag"))
}

pub(super) fn previous_gtids(body: &[u8]) -> Result<GtidSet> {
    let mut set = GtidSet::default();
    if body.is_empty() {
        return Ok(set);
    }
    let mut input = Cursor::new(body);
    let head = input.u64()?;
    let (entries, tagged) = match head >> 56 {
        0 => (head, false),
        1 => (head << 8 >> 16, true),
        other => {
            return Err(Error::malformed(format!("the previous GTIDs are in the unknown format {other}")));
        }
    };
    for _ in 0..entries {
        let uuid = input.array()?;
        let tag = if tagged { read_tag(&mut input)? } else { Tag::default() };
        for _ in 0..input.u64()? {
            let (first, past_last) = (input.u64()?, input.u64()?);
            set.insert(GtidSource::MySql { uuid, tag }, first..=past_last.saturating_sub(1));
        }
    }
    Ok(set)
}

pub(super) fn gtid_list(body: &[u8]) -> Result<GtidSet> {
    let mut set = GtidSet::default();
    let mut input = Cursor::new(body);
    for _ in 0..input.u32()? & 0x0FFF_FFFF {
        let (domain, server_id, number) = (input.u32()?, input.u32()?, input.u64()?);
        set.insert(GtidSource::MariaDb { domain, server_id }, number..=number);
    }
    Ok(set)
}
