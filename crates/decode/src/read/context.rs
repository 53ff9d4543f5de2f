use rustc_hash::FxHashMap;

use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::event::{EventType, Format, Group, GtidEvent, Header, TableMap};
use crate::limits::MAX_TABLES;

/// The fractional digits of each column of a table, by its database and name.
pub(crate) type FractionalDigits = FxHashMap<(String, String), Vec<u8>>;

/// What earlier events said that later ones depend on.
#[derive(Debug, Default)]
pub(crate) struct Context {
    pub format: Format,
    pub group: Group,
    pub fractional_digits: FractionalDigits,
    /// Every distinct table map. Each statement repeats its maps, so parsing them once saves all allocation.
    maps: Vec<TableMap>,
    slots_by_description: [FxHashMap<Box<[u8]>, u32>; 2],
    /// The open group's table ids.
    slots_by_id: FxHashMap<u64, u32>,
}

impl Context {
    #[inline]
    pub fn begin(&mut self, number: u64, offset: u64) {
        self.group = Group { number, offset, gtid: None };
        self.slots_by_id.clear();
        // Clearing costs the capacity, which one huge group must not impose on all later ones.
        self.slots_by_id.shrink_to(64);
    }

    /// Notes what an event says, if it is a GTID event or a table map.
    #[inline]
    pub fn learn(&mut self, header: Header, body: &[u8]) -> Result<()> {
        if header.kind == EventType::TABLE_MAP {
            let mut input = Cursor::new(body);
            let id = self.table_id(&mut input)?;
            let _flags = input.u16()?;
            let slot = self.slot(input.rest())?;
            self.slots_by_id.insert(id, slot);
        } else if header.kind.is_gtid() {
            self.group.gtid = GtidEvent::parse(header, body)?.gtid;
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
        match self.slots_by_id.get(&id) {
            Some(&slot) => Ok(&self.maps[slot as usize]),
            None => Err(Error::malformed(format!("no table map in its transaction has the table id {id}"))),
        }
    }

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
