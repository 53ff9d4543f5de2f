//! Mass changes to tables that are known to have no primary key.

use rustc_hash::FxHashMap;

use super::{Finding, FindingCode, Offenders};
use crate::phrase::counted;
use crate::{Log, Selection, Touch};

/// Each of these rows may cost a replica a scan of the table.
const MASS_ROWS: u64 = 100;

/// Inserts need no search.
fn searched_rows(touch: &Touch) -> u64 {
    touch.updated + touch.deleted
}

pub(super) fn finding(log: &Log, selection: &Selection) -> Option<Finding> {
    let mut keyless_by_map_and_epoch = FxHashMap::default();
    let mut worst_touch = |id: usize| {
        let is_keyless = |touch: &Touch| {
            let key = (touch.map, log.catalog.epoch(id as u64));
            *keyless_by_map_and_epoch.entry(key).or_insert_with(|| {
                log.catalog.describe(&log.maps[touch.map as usize], id as u64).has_primary_key()
                    == Some(false)
            })
        };
        let mass_changes = log.touches(id).filter(|touch| searched_rows(touch) >= MASS_ROWS);
        mass_changes.filter(is_keyless).max_by_key(searched_rows)
    };

    let mut offenders = Offenders::default();
    for id in log.index.rows.at_least(selection, MASS_ROWS) {
        if let Some(touch) = worst_touch(id) {
            offenders.add(id, searched_rows(&touch));
        }
    }
    let touch = worst_touch(offenders.worst()?)?;
    let (table, rows) = (&log.maps[touch.map as usize], counted(searched_rows(&touch), "row"));
    Some(offenders.finding(
        FindingCode::NoPrimaryKey,
        format!("{} without a primary key", counted(offenders.count, "mass change")),
        format!("{} updates or deletes {rows} of {}.{}.", offenders.subject("The largest"), table.schema, table.name),
        "A replica has to search the table for these rows, at worst with a full scan for each. Add a primary key.",
    ))
}
