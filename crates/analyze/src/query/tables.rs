//! What the chosen transactions do to each table.

use serde::Serialize;

use super::filter::Scope;
use super::{Filter, Selection};
use crate::error::Result;
use crate::index::Touch;
use crate::log::Log;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TableSummary {
    pub schema: String,
    pub name: String,
    pub inserted: u64,
    pub updated: u64,
    pub deleted: u64,
    /// Of the row images, inflated.
    pub bytes: u64,
    pub transactions: usize,
}

/// A table's inserted, updated and deleted rows, their bytes, and its transactions.
pub(crate) type TableSums = [u64; 5];

impl Log {
    /// The tables that the filter names, or all, with their rows in the chosen transactions. The largest first.
    pub fn tables(&self, filter: &Filter) -> Result<Vec<TableSummary>> {
        let named = self.maps.iter().zip(self.chosen_sums(filter)?).zip(Scope::new(self, filter).maps);
        let shown = named.filter(|&((_, [.., transactions]), is_named)| is_named && transactions > 0);
        let mut tables: Vec<TableSummary> = shown
            .map(|((map, [inserted, updated, deleted, bytes, transactions]), _)| {
                let (schema, name, transactions) =
                    (map.schema.clone(), map.name.clone(), transactions as usize);
                TableSummary { schema, name, inserted, updated, deleted, bytes, transactions }
            })
            .collect();
        tables.sort_unstable_by(|a, b| (b.bytes, &a.schema, &a.name).cmp(&(a.bytes, &b.schema, &b.name)));
        Ok(tables)
    }

    /// Right for the tables that the filter names. It passes over at most half of the log, but for the first time.
    fn chosen_sums(&self, filter: &Filter) -> Result<Vec<TableSums>> {
        let whole = || self.all_tables.get_or_init(|| self.sums(&Selection::of_range(0..self.len()))).clone();
        // Names alone choose every transaction of the tables that they name.
        if (Filter { databases: None, tables: None, ..filter.clone() }) == Filter::default() {
            return Ok(whole());
        }
        let selection = self.select(filter)?;
        if selection.len() <= self.len() / 2 {
            return Ok(self.sums(&selection));
        }
        let less = |(whole, others): (TableSums, TableSums)| std::array::from_fn(|at| whole[at] - others[at]);
        Ok(whole().into_iter().zip(self.sums(&selection.complement(self.len()))).map(less).collect())
    }

    /// By the place of each table's first map.
    fn sums(&self, selection: &Selection) -> Vec<TableSums> {
        // Each with the id after that of the last transaction counted.
        let mut sums = vec![([0; 5], 0); self.maps.len()];
        let mut touches = self.index.touches.scan();
        for id in selection.ids() {
            for at in touches.places(id) {
                let Touch { map, inserted, updated, deleted, bytes } = touches.touch(at);
                let (sum, counted_until) = &mut sums[self.table_of_map[map as usize] as usize];
                let more = [inserted, updated, deleted, bytes, u64::from(*counted_until <= id)];
                (*sum, *counted_until) = (std::array::from_fn(|at| sum[at] + more[at]), id + 1);
            }
        }
        sums.into_iter().map(|(sum, _)| sum).collect()
    }
}
