//! The tables and the changes that a filter lets pass, by the index alone.

use binlogscope_decode::TableMap;
use binlogscope_log::{Filter, Log, RowScope, Selection, TableChanges};
use binlogscope_schema::DescribedTable;

/// A transaction's changes that pass, by table map.
pub fn passing_changes(log: &Log, scope: &RowScope, id: usize) -> impl Iterator<Item = TableChanges> {
    log.table_changes(id).filter_map(|changes| scope.narrow(changes))
}

/// Calls `visit` for each table with chosen rows, once for each definition that it may have, in log order.
/// The last argument is the first chosen transaction with that definition.
pub fn visit_tables(
    log: &Log,
    selection: &Selection,
    filter: &Filter,
    mut visit: impl FnMut(&TableMap, DescribedTable, usize),
) {
    let scope = RowScope::new(&log.maps, filter);
    let mut epochs = vec![None; log.maps.len()];
    for id in selection.ids() {
        let epoch = Some(log.catalog.epoch(id));
        for changes in passing_changes(log, &scope, id) {
            if std::mem::replace(&mut epochs[changes.map as usize], epoch) != epoch {
                let map = &log.maps[changes.map as usize];
                visit(map, log.catalog.describe(map, id), id);
            }
        }
    }
}
