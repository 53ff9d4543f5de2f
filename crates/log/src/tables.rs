//! What the chosen transactions do to each table.

use binlogscope_index::{Selection, TableChanges};
use binlogscope_text::Result;
use binlogscope_text::ranking::sort_by;
use serde::Serialize;
use ts_rs::TS;

use crate::filter::Filter;
use crate::log::Log;
use crate::select::RowScope;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct TableSummary {
    pub schema: String,
    pub name: String,
    pub inserted: u64,
    pub updated: u64,
    pub deleted: u64,
    /// Of the row images, inflated. A filter by operation leaves in those of a transaction's other operations.
    pub bytes: u64,
    pub transactions: usize,
}

/// The tables with rows that pass the filter. The largest first.
pub fn table_summaries(log: &Log, filter: &Filter) -> Result<Vec<TableSummary>> {
    // Names alone choose every transaction of the tables that they name.
    let sums = if (Filter { databases: None, tables: None, ..filter.clone() }) == Filter::default() {
        log.all_tables.get_or_init(|| sums(log, &Selection::of_range(0..log.len()), &Filter::default()))
    } else {
        &sums(log, &*log.select(filter)?, filter)
    };
    let mut tables = Vec::new();
    for (map, &(TableChanges { inserted, updated, deleted, bytes, .. }, transactions)) in
        log.maps.iter().zip(sums)
    {
        if transactions > 0 && filter.admits_table(&map.schema, &map.name) {
            let (schema, name) = (map.schema.clone(), map.name.clone());
            tables.push(TableSummary { schema, name, inserted, updated, deleted, bytes, transactions });
        }
    }
    sort_by(&mut tables, |a, b| (b.bytes, &a.schema, &a.name).cmp(&(a.bytes, &b.schema, &b.name)));
    Ok(tables)
}

/// Each table's changes and its number of transactions, at the place of its first map.
fn sums(log: &Log, selection: &Selection, filter: &Filter) -> Vec<(TableChanges, usize)> {
    let has_one_map_each = (0..).zip(&log.table_of_map).all(|(map, &table)| map == table);
    if has_one_map_each && filter.operations.is_none() {
        return log.index.table_changes.sums(selection, log.maps.len());
    }
    let scope = RowScope::new(&log.maps, filter);
    let mut sums = vec![(TableChanges::default(), 0); log.maps.len()];
    let mut last_counted = vec![usize::MAX; log.maps.len()];
    log.visit_table_changes(selection, |id, changes| {
        if let Some(changes) = if filter.operations.is_none() { Some(changes) } else { scope.narrow(changes) }
        {
            let table = log.table_of_map[changes.map as usize] as usize;
            sums[table].0.add(&changes);
            sums[table].1 += usize::from(std::mem::replace(&mut last_counted[table], id) != id);
        }
    });
    sums
}
