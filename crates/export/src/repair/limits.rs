//! What a repair cannot know or cannot bring back.

use binlogscope_log::{Flag, Log, Problem, RowScope, Selection, XaState, mysqlbinlog, xa_pairs};
use binlogscope_rows::follow::{Chosen, FollowedTables};
use binlogscope_rows::passing_changes;
use binlogscope_schema::{Reference, ReferenceAction, TableName};
use binlogscope_text::{counted, format_zoned_time};

use super::plan::SeenLog;
use crate::naming::{Distinct, name_all, name_some, name_transaction, name_transactions};

pub(super) fn seen(log: &Log) -> SeenLog {
    let last = log.record(log.len() - 1);
    SeenLog {
        time: last.time,
        gtid: last.gtid.map(|gtid| gtid.to_string()),
        sentence: format!(
            "The log ends at {}, with {}. If a row that is to be repaired has changed since, the script stops.",
            format_zoned_time(last.time),
            name_transaction(log, log.len() - 1)
        ),
        fetch_command: mysqlbinlog::fetch_command(&log.files),
    }
}

/// What the mistake did to a table while foreign keys were free to act, without logging it.
#[derive(Clone, Copy, Default)]
pub(super) struct Cascading {
    pub deletes: bool,
    pub changes_keys: bool,
}

/// Each table that may have lost rows or references along with the mistake's.
fn cascades(log: &Log, tables: &FollowedTables, cascading: &[Cascading]) -> Vec<String> {
    let (mut found, shown) =
        (Distinct::default(), |name: &TableName| name.to_string().trim_start_matches('.').to_owned());
    for version in tables.versions.iter().filter(|version| version.has_chosen_changes) {
        let (table, Cascading { deletes, changes_keys }) =
            (&tables.tables[version.table], cascading[version.table]);
        for child in log.history.children(&log.maps[version.map], version.first_transaction) {
            let mut known = table
                .referrers
                .iter()
                .filter(|it| it.child.name == child.name)
                .map(|it| &it.reference)
                .peekable();
            // A new key that has cascaded does so again when the old one is restored.
            let is_lossy = |it: &Reference| {
                (deletes && it.on_delete != ReferenceAction::Restrict)
                    || (changes_keys && it.on_update == ReferenceAction::Clear)
            };
            if (known.peek().is_none() && (deletes || changes_keys)) || known.any(is_lossy) {
                found.add(format!("{} from {}", shown(&child), table.name));
                let further = log.history.descendants(&child).into_iter().filter(|_| deletes);
                further.for_each(|it| found.add(format!("perhaps {} from {}", shown(&it), shown(&child))));
            }
        }
    }
    found.texts
}

/// What the mistake's own changes tell of their tables.
#[derive(Default)]
struct MistakeTables {
    with_triggers: Distinct,
    non_transactional: Distinct,
    sequences: Distinct,
}

fn mistake_tables(log: &Log, chosen: &Chosen) -> MistakeTables {
    let (scope, mut found) = (RowScope::new(&log.maps, chosen.filter), MistakeTables::default());
    let mut seen = vec![None; log.maps.len()];
    for id in chosen.transactions.ids() {
        for changes in passing_changes(log, &scope, id) {
            let is_transactional = !log.flags(id).has(Flag::NonTransactional);
            let traits = (log.catalog.epoch(id), is_transactional);
            if seen[changes.map as usize].replace(traits) == Some(traits) {
                continue;
            }
            let map = &log.maps[changes.map as usize];
            let name = TableName::of(map).to_string();
            if log.catalog.describe(map, id).is_sequence() {
                found.sequences.add(name);
                continue;
            }
            if log.history.has_triggers(map, id) {
                found.with_triggers.add(name.clone());
            }
            if !is_transactional {
                found.non_transactional.add(name);
            }
        }
    }
    found
}

/// `cascading` is by table.
pub(super) fn warnings(
    log: &Log,
    chosen: &Chosen,
    tables: &FollowedTables,
    cascading: &[Cascading],
) -> Vec<String> {
    let first = chosen.transactions.first_from(0).unwrap_or(0);
    let start = log.record(first).start;
    let own = mistake_tables(log, chosen);
    let damaged = || tables.tables.iter().enumerate().filter(|(_, table)| table.chosen_changes > 0);
    let named = |has: &dyn Fn(usize) -> bool| {
        name_all(damaged().filter(|it| has(it.0)).map(|it| it.1.name.to_string()))
    };
    let later = |among: &Selection, flag| {
        name_transactions(log, among.ids_from(first).filter(|&id| log.flags(id).has(flag)))
    };
    let is_later = |problem: &&Problem| {
        let file = log.files.iter().position(|file| Some(&file.name) == problem.file.as_ref());
        file.is_none_or(|file| (file, problem.offset) > (start.file, start.offset))
    };
    let missing = log.notices.iter().filter(|notice| notice.is_gap()).filter(is_later);
    let damage = log.problems.iter().filter(is_later);
    let unsettled = xa_pairs(&log.xa_steps).into_iter().filter(|pair| pair.state == XaState::InDoubt);
    let replaced = tables.replaced.iter().map(|it| {
        format!(
            "{} of {}, by {}",
            counted(it.chosen_changes, "change"),
            it.name,
            name_transaction(log, it.ddl)
        )
    });
    let (mut added, mut dropped) = (Distinct::default(), Distinct::default());
    for version in tables.versions.iter().filter(|it| it.has_chosen_changes) {
        let table = &tables.tables[version.table];
        let lacking = (0..table.columns.len())
            .filter(|&it| version.source_of(it).is_none() && !table.columns[it].generated);
        lacking.for_each(|column| added.add(format!("{}.{}", table.name, table.columns[column].name)));
        let gone = version.places.iter().zip(&version.described.columns).filter(|(place, _)| place.is_none());
        gone.for_each(|(_, column)| dropped.add(format!("{}.{}", table.name, column.name)));
    }

    let lists = [
        (
            "Rows that a foreign key deleted or cleared along with the mistake's rows are not in the log, and do not \
            come back",
            name_all(cascades(log, tables, cascading)),
        ),
        (
            "Later statements dropped or emptied tables, so changes to these are not repaired",
            name_all(replaced),
        ),
        (
            "Changes in files that are not open are not seen, and may have built on the mistake",
            name_some(missing.map(|notice| notice.message.clone())),
        ),
        (
            "The log is damaged after the mistake, and the changes there are not seen",
            name_some(damage.map(|it| format!("{}:{}", it.file.as_deref().unwrap_or("?"), it.offset))),
        ),
        ("The server logged that later changes are missing", later(chosen.among, Flag::Incident)),
        (
            "Changes in statement format do not say which rows they changed. The script stops at such a row, unless \
            a later image shows it",
            later(chosen.among, Flag::Statements),
        ),
        (
            "Row images leave columns out, so old values may be missing, and the script checks only the cells that \
            the log has",
            later(&tables.transactions, Flag::MinimalImage),
        ),
        (
            "XA transactions are prepared and may yet commit. The script waits for their locks",
            name_transactions(log, unsettled.filter_map(|pair| pair.prepare)),
        ),
        (
            "Tables are not transactional, so a script that stops leaves them partly repaired. Stop their writers, \
            list the moved rows first, and repair them apart from other tables",
            name_all(own.non_transactional.texts),
        ),
        (
            "Triggers will fire on the repair's statements, and may change these rows or others; drop them first",
            name_all(own.with_triggers.texts),
        ),
        (
            "Tables have no key all through the log, so rows are followed by their values and equal rows cannot be \
            told apart. The script records its run in binlogscope.repaired",
            named(&|table| !tables.tables[table].has_key),
        ),
        (
            "Without a schema dump, cascades, triggers, unique keys, and generated and ON UPDATE columns are not known",
            named(&|table| !tables.tables[table].is_defined),
        ),
        (
            "Columns were added after the mistake. Rows that are inserted again get their defaults, and values that \
            were copied into them are not repaired",
            name_some(added.texts),
        ),
        (
            "Columns were dropped after the mistake, and values that were copied from them are not repaired",
            name_some(dropped.texts),
        ),
        ("Sequences are not turned back", name_some(own.sequences.texts)),
    ];
    let mut warnings: Vec<_> =
        lists.into_iter().filter_map(|(warning, names)| Some(format!("{warning}: {}.", names?))).collect();
    let good = chosen.among.ids_from(first).filter(|&id| !chosen.transactions.contains(id)).count() as u64;
    if good > 0 {
        warnings.push(format!(
            "The application may have computed values from damaged ones in the {} since, in any table. Those values \
            stay. A later write of the very value that the mistake wrote is not logged, and is undone.",
            counted(good, "transaction")
        ));
    }
    warnings
}
