//! What a pass over rows events has worked out about each table.

use binlogscope_decode::TableMap;

use crate::catalog::Catalog;
use crate::table::DescribedTable;

#[derive(Clone, Debug)]
struct Entry<T> {
    description: Box<[u8]>,
    epoch: usize,
    value: T,
}

/// A value for each table map, made again when the table's definition may have changed.
#[derive(Clone, Debug)]
pub struct TableCache<T>(Vec<Option<Entry<T>>>);

impl<T> Default for TableCache<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> TableCache<T> {
    pub fn get(
        &mut self,
        catalog: &Catalog,
        map: &TableMap,
        transaction: usize,
        make: impl FnOnce(DescribedTable) -> T,
    ) -> &mut T {
        if self.0.len() <= map.slot() {
            self.0.resize_with(map.slot() + 1, || None);
        }
        let (slot, epoch) = (&mut self.0[map.slot()], catalog.epoch(transaction));
        // Each reader numbers maps in its own way, so the slot alone does not identify one.
        slot.take_if(|entry| entry.epoch != epoch || *entry.description != *map.description());
        let entry = slot.get_or_insert_with(|| Entry {
            description: map.description().into(),
            epoch,
            value: make(catalog.describe(map, transaction)),
        });
        &mut entry.value
    }
}
