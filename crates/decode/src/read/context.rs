use rustc_hash::FxHashMap;

use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::event::{EventType, Format, Group, GtidEvent, Header, TableMap};
use crate::limits::MAX_TABLES;

/// The fractional digits of each column of a table, by its database and name.
pub(crate) type FractionalDigits = FxHashMap<(String, String), Vec<u8>>;

/// Ids are forgotten once there are more, since a server hands out new ones for as long as it runs.
const MOST_IDS_KEPT: usize = 1 << 14;

#[derive(Clone, Copy, Debug)]
struct Mapping {
    slot: u32,
    /// The value of `groups_begun` when it was made. It holds for that group only.
    group: u64,
}

/// A word at a time: wasm has no fast `memcmp`.
#[inline]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    let ((a_words, a_rest), (b_words, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    a.len() == b.len()
        && a_words.iter().zip(b_words).all(|(a, b)| a == b)
        && a_rest.iter().zip(b_rest).all(|(a, b)| a == b)
}

/// What earlier events said that later ones depend on.
#[derive(Debug, Default)]
pub(crate) struct Context {
    pub format: Format,
    pub group: Group,
    pub fractional_digits: FractionalDigits,
    /// Every distinct table map. Each statement repeats its maps, so parsing them once saves all allocation.
    maps: Vec<TableMap>,
    slots_by_description: [FxHashMap<Box<[u8]>, u32>; 2],
    /// What each table id last stood for. It usually stands for the same again, which one comparison shows.
    ids: FxHashMap<u64, Mapping>,
    groups_begun: u64,
}

impl Context {
    #[inline]
    pub fn begin(&mut self, number: u64, offset: u64) {
        (self.group.number, self.group.offset, self.group.gtid) = (number, offset, None);
        self.groups_begun += 1;
        if self.ids.len() > MOST_IDS_KEPT {
            self.ids = FxHashMap::default();
        }
    }

    /// Notes what an event says, if it is a GTID event or a table map.
    #[inline(always)]
    pub fn learn(&mut self, header: Header, body: &[u8]) -> Result<()> {
        if header.kind == EventType::TABLE_MAP {
            self.learn_table(body)?;
        } else if header.kind.is_gtid() {
            self.group.gtid = GtidEvent::parse(header, body)?.gtid;
        }
        Ok(())
    }

    fn learn_table(&mut self, body: &[u8]) -> Result<()> {
        let mut input = Cursor::new(body);
        let (id, _flags, description) = (self.table_id(&mut input)?, input.u16()?, input.rest());
        if let Some(known) = self.ids.get_mut(&id)
            && let map = &self.maps[known.slot as usize]
            && map.mariadb == self.format.mariadb
            && are_equal(&map.description, description)
        {
            known.group = self.groups_begun;
        } else {
            let slot = self.slot(description)?;
            self.ids.insert(id, Mapping { slot, group: self.groups_begun });
        }
        Ok(())
    }

    #[inline]
    pub fn table_id(&self, input: &mut Cursor) -> Result<u64> {
        let low = u64::from(input.u32()?);
        Ok(if self.format.table_id_bytes == 4 { low } else { low | u64::from(input.u16()?) << 32 })
    }

    /// Reads a table id and looks it up.
    #[inline]
    pub fn table(&self, input: &mut Cursor) -> Result<&TableMap> {
        let id = self.table_id(input)?;
        #[cold]
        fn unmapped(id: u64) -> Error {
            Error::malformed(format!("no table map in its transaction has the table id {id}"))
        }
        match self.ids.get(&id) {
            Some(known) if known.group == self.groups_begun => Ok(&self.maps[known.slot as usize]),
            _ => Err(unmapped(id)),
        }
    }

    #[inline(never)]
    fn slot(&mut self, description: &[u8]) -> Result<u32> {
        let slots = &mut self.slots_by_description[usize::from(self.format.mariadb)];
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
        let mut map = TableMap::parse(description, self.format.mariadb)?;
        let digits_in = |schema: &str| self.fractional_digits.get(&(schema.into(), map.name.clone()));
        if let Some(digits) = digits_in(&map.schema).or_else(|| digits_in("")) {
            map.set_fractional_digits(digits)?;
        }
        let slot = self.maps.len() as u32;
        map.slot = slot;
        slots.insert(description.into(), slot);
        self.maps.push(map);
        Ok(slot)
    }
}
