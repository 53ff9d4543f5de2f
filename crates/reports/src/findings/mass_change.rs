//! Updates and deletes that are far larger than what their table otherwise sees, or that wipe a column.

use binlogscope_log::{Host, Log, Selection, TableChanges};
use binlogscope_rows::{Digest, UpdatedTable, digests, tell_updates};
use binlogscope_schema::TableName;
use binlogscope_text::ranking::{sort_falling, sort_rising};
use binlogscope_text::{Result, counted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Finding, FindingCode, Offenders, name_tables};
use super::migration::migrated_table;

const LEAST_ROWS: u64 = 100;
/// To give different values one and the same is rarely meant, so fewer rows will do.
const LEAST_WIPED_ROWS: u64 = 50;
/// A change is like another if that is at most this many times as large.
const LIKENESS: u64 = 10;
/// With so many that are alike, as in a chunked purge, none stands out.
const HABIT: usize = 4;
/// The values of so many of the largest updates are read, unless that takes too long.
const MOST_READ: usize = 2000;
const MOST_READ_BYTES: u64 = 64 << 20;

/// A transaction, and what it did to one table.
type Change = (usize, TableChanges);

fn changed_rows(changes: &TableChanges) -> u64 {
    changes.updated + changes.deleted
}

fn table_name(log: &Log, changes: &TableChanges) -> TableName {
    TableName::of(&log.maps[changes.map as usize])
}

/// Those of at least so many rows, but for imports and an online migration's own tables. The largest first.
fn candidates(log: &Log, selection: &Selection, least: u64) -> Vec<Change> {
    // An import has a statement for each row, or inserts about as many rows as it replaces.
    let is_set_based = |&id: &usize| log.index.events.get(id) < 2 * log.index.rows.get(id);
    let ids = log.index.rows.at_least(selection, least).filter(is_set_based);
    let mut all: Vec<_> =
        ids.flat_map(|id| log.table_changes(id).map(move |changes| (id, changes))).collect();
    all.retain(|(_, it)| {
        changed_rows(it) >= least.max(2 * it.inserted + 1) && migrated_table(&table_name(log, it)).is_none()
    });
    sort_falling(&mut all, |(_, changes)| changed_rows(changes));
    all
}

fn outliers(log: &Log, selection: &Selection) -> Vec<Change> {
    let mut found = candidates(log, selection, LEAST_ROWS);
    if found.is_empty() {
        return found;
    }
    let table = |changes: &TableChanges| log.table_of_map[changes.map as usize];
    let mut largest = FxHashMap::<u32, [Offenders; 2]>::default();
    for id in log.index.rows.at_least(&Selection::of_range(0..log.len()), LEAST_ROWS / LIKENESS) {
        for changes in log.table_changes(id) {
            let [all, deletes] = largest.entry(table(&changes)).or_default();
            all.add(id, changed_rows(&changes));
            deletes.add(id, changes.deleted);
        }
    }
    found.retain(|(_, changes)| {
        let [all, deletes] = &largest[&table(changes)];
        let usual = all.worst.get(HABIT - 1).map_or(0, |&(rows, _)| rows);
        // Two deletes of the very same size had a LIMIT.
        let chunk = deletes.worst.windows(2).find(|pair| pair[0].0 == pair[1].0).map_or(0, |pair| pair[0].0);
        changed_rows(changes) > usual * LIKENESS && (changes.updated > 0 || changes.deleted > chunk)
    });
    found
}

fn finding_of(log: &Log, found: &[Change], what: &str) -> Option<Finding> {
    let &(id, changes) = found.first()?;
    let (mut offenders, mut seen) = (Offenders::default(), FxHashSet::default());
    found
        .iter()
        .filter(|(id, _)| seen.insert(*id))
        .for_each(|(id, changes)| offenders.add(*id, changed_rows(changes)));
    let verb = match (changes.updated, changes.deleted) {
        (_, 0) => "updates",
        (0, _) => "deletes",
        _ => "updates or deletes",
    };
    let (name, rows) = (table_name(log, &changes), counted(changed_rows(&changes), "row"));
    let who =
        log.record(id).thread_id.map(|thread| format!(" Connection {thread} ran it.")).unwrap_or_default();
    let finding = offenders.finding(
        FindingCode::MassChange,
        counted(offenders.count, "mass change"),
        format!("{} {verb} {rows} of {name}{what}.{who}", offenders.subject("The largest")),
        "Look at its rows. If it was a mistake, such as a lost WHERE, repair takes it out and keeps later work.",
    );
    Some(Finding {
        tables: name_tables(found.iter().map(|(_, it)| table_name(log, it).to_string())),
        ..finding
    })
}

const UNUSUAL: &str = ", which is not usual for that table in this log";

/// From the index alone.
pub(super) fn finding(log: &Log, selection: &Selection) -> Option<Finding> {
    finding_of(log, &outliers(log, selection), UNUSUAL)
}

/// The columns that had several values and got one. A time is set so in every batch.
fn wiped_columns(table: &UpdatedTable) -> Vec<&str> {
    let wiped =
        table.changed_columns().filter(|it| !it.is_time && it.set_to().is_some() && it.had_several_values());
    wiped.map(|column| column.name.as_str()).collect()
}

fn digest_of(digests: &[Digest], id: usize) -> Option<&Digest> {
    digests.binary_search_by_key(&id, |digest| digest.transaction).ok().map(|place| &digests[place])
}

/// With the updates that wipe a column, and with the statement or the values of the largest.
pub(crate) async fn with_values(
    log: &Log,
    host: &impl Host,
    selection: &Selection,
) -> Result<Option<Finding>> {
    let unusual = outliers(log, selection);
    // Habits show in the whole log, whatever the filter.
    let (mut updates, mut bytes) = (candidates(log, &Selection::of_range(0..log.len()), LEAST_WIPED_ROWS), 0);
    updates.retain(|&(id, changes)| {
        let is_read = changes.updated >= LEAST_WIPED_ROWS && bytes <= MOST_READ_BYTES;
        bytes += if is_read { log.index.uncompressed_bytes.get(id).min(MOST_READ_BYTES / 16) } else { 0 };
        is_read
    });
    updates.truncate(MOST_READ);
    let ids = updates.iter().chain(unusual.first()).map(|&(id, _)| id);
    let digests = digests(log, host, &Selection::of_ids(ids.collect())).await?;
    let updated = |(id, changes): &Change| {
        let name = table_name(log, changes);
        digest_of(&digests, *id)?.updates.iter().find(|table| table.name == name)
    };

    let mut alike = FxHashMap::<_, Vec<Change>>::default();
    for (change, table) in updates.iter().filter_map(|change| Some((change, updated(change)?))) {
        alike.entry((&table.name, wiped_columns(table))).or_default().push(*change);
    }
    alike.retain(|(_, columns), changes| !columns.is_empty() && changes.len() < HABIT);
    let mut found: Vec<_> =
        alike.into_values().flatten().filter(|&(id, _)| selection.contains(id)).chain(unusual).collect();
    sort_rising(&mut found, |&(id, _)| id as u64);
    sort_falling(&mut found, |(_, changes)| changed_rows(changes));

    let Some(largest) = found.first() else { return Ok(None) };
    let wiped = updated(largest).map(wiped_columns).unwrap_or_default();
    let what = if wiped.is_empty() {
        UNUSUAL.into()
    } else {
        format!(", and gives them all the same {}", wiped.join(", "))
    };
    let name = table_name(log, &largest.1);
    let statements = digest_of(&digests, largest.0).into_iter().flat_map(|digest| &digest.main_statements);
    let statement = statements.filter(|(table, ..)| *table == name).map(|(_, text, _)| text.clone()).next();
    let detail = statement.or(updated(largest).map(tell_updates));
    Ok(finding_of(log, &found, &what).map(|finding| Finding { detail, ..finding }))
}
