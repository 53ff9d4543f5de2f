//! Updates and deletes in tables that are known to have no primary key.

use binlogscope_log::{Log, Selection};
use binlogscope_schema::TableName;
use binlogscope_text::ranking::{sort_falling, sort_rising};
use binlogscope_text::{counted, counted_with_verb};
use rustc_hash::FxHashMap;

use super::finding::{Finding, FindingCode, Offenders, name_tables};

/// Each of these rows may cost a replica a scan of the table, whether they come in one transaction or in many.
const LEAST_ROWS: u64 = 100;

pub(super) fn finding(log: &Log, selection: &Selection) -> Option<Finding> {
    let is_keyless =
        |map: usize, id| log.catalog.describe(&log.maps[map], id).has_primary_key() == Some(false);
    let (first, last) = (selection.first_from(0)?, selection.last()?);
    if log.catalog.epoch(first) == log.catalog.epoch(last)
        && !(0..log.maps.len()).any(|map| is_keyless(map, first))
    {
        return None;
    }

    // For each map: the epoch in which it was last judged, and the verdict.
    let (mut verdicts, mut tables) =
        (vec![None; log.maps.len()], FxHashMap::<u32, (u64, Offenders)>::default());
    log.visit_table_changes(selection, |id, changes| {
        // Inserts need no search.
        let (map, rows) = (changes.map as usize, changes.updated + changes.deleted);
        if rows > 0 {
            let (verdict, epoch): (&mut Option<(usize, bool)>, _) =
                (&mut verdicts[map], log.catalog.epoch(id));
            verdict.take_if(|(judged, _)| *judged != epoch);
            if verdict.get_or_insert_with(|| (epoch, is_keyless(map, id))).1 {
                let (total, offenders) = tables.entry(log.table_of_map[map]).or_default();
                *total += rows;
                offenders.add(id, rows);
            }
        }
    });
    let mut tables: Vec<_> = tables.into_iter().filter(|(_, (rows, _))| *rows >= LEAST_ROWS).collect();
    sort_rising(&mut tables, |&(map, _)| map.into());
    sort_falling(&mut tables, |&(_, (rows, _))| rows);
    let name = |map: u32| TableName::of(&log.maps[map as usize]).to_string();
    let (map, (rows, offenders)) = tables.first()?;
    let subject =
        counted_with_verb(offenders.count, "transaction", ["updates or deletes", "update or delete"]);
    let finding = offenders.finding(
        FindingCode::NoPrimaryKey,
        format!("Changes to {} without a primary key", counted(tables.len() as u64, "table")),
        format!("{subject} {} of {}.", counted(*rows, "row"), name(*map)),
        "A replica has to search the table for these rows, at worst with a full scan for each. Add a primary key.",
    );
    Some(Finding { tables: name_tables(tables.iter().map(|&(map, _)| name(map))), ..finding })
}
