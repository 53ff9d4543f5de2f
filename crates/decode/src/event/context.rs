// In wasm, `==` compares one byte at a time.
use memchr::arch::all::is_equal;
use rustc_hash::FxHashMap;

use super::annotation::Annotation;
use super::digits::FractionalDigits;
use super::format::Format;
use super::gtid::GtidEvent;
use super::header::{EventType, Header};
use super::table_map::TableMap;
use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::gtid::Gtid;
use crate::limits::MAX_TABLES;

/// An event group: a transaction, a DDL statement, or one of the two parts of an XA transaction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// Counts the groups that began, damaged ones too.
    pub number: u64,
    /// Where the group's first event starts.
    pub offset: u64,
    /// The GTID, from the moment its event has been read.
    pub gtid: Option<Gtid>,
    /// The connection that ran it, from the moment an event has said so.
    pub thread_id: Option<u32>,
}

/// Ids are forgotten once there are more, since a server hands out new ones for as long as it runs.
const MOST_IDS_KEPT: usize = 1 << 14;

#[derive(Clone, Copy, Debug)]
struct Mapping {
    slot: u32,
    /// The value of `groups_begun` when it was made. It holds for that group only.
    group: u64,
}

/// What earlier events said that later ones depend on.
#[derive(Debug, Default)]
pub(crate) struct Context {
    pub format: Format,
    pub group: Group,
    pub fractional_digits: FractionalDigits,
    pub annotation: Annotation,
    /// Every distinct table map. Each statement repeats its maps, so parsing them once saves all allocation.
    maps: Vec<TableMap>,
    slots_by_description: [[FxHashMap<Box<[u8]>, u32>; 2]; 2],
    /// What each table id last stood for. It usually stands for the same again, which one comparison shows.
    ids: FxHashMap<u64, Mapping>,
    groups_begun: u64,
    /// The id and the slot of the open group's latest table map, which rows nearly always belong to.
    latest: Option<(u64, u32)>,
}

impl Context {
    #[inline]
    pub fn begin(&mut self, number: u64, offset: u64) {
        (self.group.number, self.group.offset) = (number, offset);
        (self.group.gtid, self.group.thread_id) = (None, None);
        self.annotation.clear();
        (self.groups_begun, self.latest) = (self.groups_begun + 1, None);
        if self.ids.len() > MOST_IDS_KEPT {
            self.ids = FxHashMap::default();
        }
    }

    /// Notes what an event says about those after it.
    #[inline(always)]
    pub fn learn(&mut self, header: Header, body: &[u8]) -> Result<()> {
        if header.kind.annotates_rows() || !self.annotation.is_empty() {
            self.annotation.learn(header.kind, body, self.format);
        }
        if header.kind == EventType::TABLE_MAP {
            self.learn_table(body)?;
        } else if header.kind.is_gtid() {
            let event = GtidEvent::parse(header, body)?;
            (self.group.gtid, self.group.thread_id) = (event.gtid, event.thread_id);
        } else if header.kind.is_query() && self.group.thread_id.is_none() {
            self.group.thread_id = body.first_chunk().copied().map(u32::from_le_bytes);
        }
        Ok(())
    }

    fn learn_table(&mut self, body: &[u8]) -> Result<()> {
        let mut input = Cursor::new(body);
        let (id, _flags, description) = (self.table_id(&mut input)?, input.u16()?, input.rest());
        if let Some(known) = self.ids.get_mut(&id)
            && let map = &self.maps[known.slot as usize]
            && (map.mariadb, map.year_has_sign) == (self.format.mariadb, self.format.year_has_sign())
            && is_equal(&map.description, description)
        {
            known.group = self.groups_begun;
            self.latest = Some((id, known.slot));
        } else {
            let slot = self.slot(description)?;
            self.ids.insert(id, Mapping { slot, group: self.groups_begun });
            self.latest = Some((id, slot));
        }
        Ok(())
    }

    #[inline]
    pub fn table_id(&self, input: &mut Cursor) -> Result<u64> {
        let low = u64::from(input.u32()?);
        Ok(if self.format.table_id_bytes == 4 { low } else { low | u64::from(input.u16()?) << 32 })
    }

    /// Reads a table id and looks it up.
    #[inline(always)]
    pub fn table(&self, input: &mut Cursor) -> Result<&TableMap> {
        match (self.table_id(input)?, self.latest) {
            (id, Some((latest, slot))) if id == latest => Ok(&self.maps[slot as usize]),
            (id, _) => self.earlier_table(id),
        }
    }

    #[inline(never)]
    fn earlier_table(&self, id: u64) -> Result<&TableMap> {
        match self.ids.get(&id) {
            Some(known) if known.group == self.groups_begun => Ok(&self.maps[known.slot as usize]),
            _ => Err(Error::malformed(format!("no table map in its transaction has the table id {id}"))),
        }
    }

    #[inline(never)]
    fn slot(&mut self, description: &[u8]) -> Result<u32> {
        let (mariadb, year_has_sign) = (self.format.mariadb, self.format.year_has_sign());
        let slots = &mut self.slots_by_description[usize::from(mariadb)][usize::from(year_has_sign)];
        if let Some(&slot) = slots.get(description) {
            return Ok(slot);
        }
        if self.maps.len() == MAX_TABLES {
            return Err(Error::past_limit(
                "the number of distinct tables",
                MAX_TABLES as u64 + 1,
                MAX_TABLES as u64,
            ));
        }
        let mut map = TableMap::parse_for(description, mariadb, year_has_sign)?;
        self.fractional_digits.apply(&mut map)?;
        let slot = self.maps.len() as u32;
        map.slot = slot;
        slots.insert(description.into(), slot);
        self.maps.push(map);
        Ok(slot)
    }
}
