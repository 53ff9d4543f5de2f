//! Mass changes to tables that are known to have no primary key.

use binlogscope_log::{Log, Selection, TableChanges};
use binlogscope_text::counted;
use rustc_hash::FxHashMap;

use super::finding::{Finding, FindingCode, Offenders};

/// Each of these rows may cost a replica a scan of the table.
const MASS_ROWS: u64 = 100;

/// Inserts need no search.
fn searched_rows(changes: &TableChanges) -> u64 {
    changes.updated + changes.deleted
}

pub(super) fn finding(log: &Log, selection: &Selection) -> Option<Finding> {
    let mut keyless_by_map_and_epoch = FxHashMap::default();
    let mut worst_table = |id: usize| {
        let is_keyless = |changes: &TableChanges| {
            let key = (changes.map, log.catalog.epoch(id));
            *keyless_by_map_and_epoch.entry(key).or_insert_with(|| {
                log.catalog.describe(&log.maps[changes.map as usize], id).has_primary_key() == Some(false)
            })
        };
        let mass_changes = log.table_changes(id).filter(|changes| searched_rows(changes) >= MASS_ROWS);
        mass_changes.filter(is_keyless).max_by_key(searched_rows)
    };

    let mut offenders = Offenders::default();
    for id in log.index.rows.at_least(selection, MASS_ROWS) {
        if let Some(changes) = worst_table(id) {
            offenders.add(id, searched_rows(&changes));
        }
    }
    let changes = worst_table(offenders.worst()?)?;
    let (table, rows) = (&log.maps[changes.map as usize], counted(searched_rows(&changes), "row"));
    Some(offenders.finding(
        FindingCode::NoPrimaryKey,
        format!("{} without a primary key", counted(offenders.count, "mass change")),
        format!("{} updates or deletes {rows} of {}.{}.", offenders.subject("The largest"), table.schema, table.name),
        "A replica has to search the table for these rows, at worst with a full scan for each. Add a primary key.",
    ))
}
