//! Updates and deletes that are far larger than what their table otherwise sees.

use binlogscope_log::{Log, Selection, TableChanges};
use binlogscope_schema::TableName;
use binlogscope_text::counted;
use rustc_hash::FxHashMap;

use super::finding::{Finding, FindingCode, Offenders};

const LEAST_ROWS: u64 = 100;
/// A change is like another if that is at most this many times as large.
const LIKENESS: u64 = 10;
/// With so many that are alike, as in a chunked purge, none stands out.
const HABIT: usize = 4;

fn changed_rows(changes: &TableChanges) -> u64 {
    changes.updated + changes.deleted
}

pub(super) fn finding(log: &Log, selection: &Selection) -> Option<Finding> {
    // An import that has a statement for each row has a table map and a rows event for each.
    let is_set_based = |&id: &usize| log.index.events.get(id) < 2 * log.index.rows.get(id);
    let is_large = |&id: &usize| log.table_changes(id).any(|changes| changed_rows(&changes) >= LEAST_ROWS);
    let candidates: Vec<_> =
        log.index.rows.at_least(selection, LEAST_ROWS).filter(is_set_based).filter(is_large).collect();
    candidates.first()?;

    let table = |changes: &TableChanges| log.table_of_map[changes.map as usize];
    let mut largest = FxHashMap::<u32, Offenders>::default();
    for id in log.index.rows.at_least(&Selection::of_range(0..log.len()), LEAST_ROWS / LIKENESS) {
        log.table_changes(id)
            .for_each(|it| largest.entry(table(&it)).or_default().add(id, changed_rows(&it)));
    }
    let stands_out = |changes: &TableChanges| {
        let usual = largest[&table(changes)].worst.get(HABIT - 1).map_or(0, |&(rows, _)| rows);
        changed_rows(changes) >= LEAST_ROWS.max(usual * LIKENESS + 1)
    };
    let worst_table = |id: usize| log.table_changes(id).filter(stands_out).max_by_key(changed_rows);

    let mut offenders = Offenders::default();
    for (id, changes) in candidates.into_iter().filter_map(|id| Some((id, worst_table(id)?))) {
        offenders.add(id, changed_rows(&changes));
    }
    let changes = worst_table(offenders.worst()?)?;
    let verb = match (changes.updated, changes.deleted) {
        (_, 0) => "updates",
        (0, _) => "deletes",
        _ => "updates or deletes",
    };
    let (name, rows) =
        (TableName::of(&log.maps[changes.map as usize]), counted(changed_rows(&changes), "row"));
    Some(offenders.finding(
        FindingCode::MassChange,
        counted(offenders.count, "mass change"),
        format!("{} {verb} {rows} of {name}, which is not usual for that table in this log.", offenders.subject("The largest")),
        "Look at its rows. If it was a mistake, such as a lost WHERE, repair takes it out and keeps later work.",
    ))
}
