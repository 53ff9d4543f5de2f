//! Whether the schema dumps are about the log's tables.

use std::collections::{BTreeMap, BTreeSet};

use binlogscope_log::Log;
use binlogscope_text::{counted, format_count};
use serde::Serialize;
use ts_rs::TS;

const MOST_OFFERED: usize = 5;

/// A database of the dump that has tables of the same names as one of the log, which the dump lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct DatabaseMatch {
    pub from: String,
    pub to: String,
    pub tables: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct SchemaFit {
    /// How many tables have rows in the log.
    pub tables: usize,
    /// How many of those the dumps name. A definition may still be set aside if it does not fit the rows.
    pub dumped: usize,
    /// The best first.
    pub matches: Vec<DatabaseMatch>,
    pub answer: String,
}

pub fn schema_fit(log: &Log) -> SchemaFit {
    let mut databases_of = BTreeMap::<String, BTreeSet<&str>>::new();
    for table in log.dumped_tables() {
        databases_of.entry(table.name.to_lowercase()).or_default().insert(&table.schema);
    }
    let logged: BTreeSet<(&str, &str)> = log.maps.iter().map(|map| (&*map.schema, &*map.name)).collect();
    let (mut dumped, mut served, mut shared) = (0, BTreeSet::new(), BTreeMap::<_, usize>::new());
    for &(to, name) in &logged {
        let Some(databases) = databases_of.get(&name.to_lowercase()) else { continue };
        if databases.contains(to) || databases.iter().any(|it| it.is_empty() || it.eq_ignore_ascii_case(to)) {
            dumped += 1;
            served.insert(to);
        } else {
            databases.iter().take(MOST_OFFERED).for_each(|&from| *shared.entry((from, to)).or_default() += 1);
        }
    }
    shared.retain(|(from, to), _| !served.contains(from) && !served.contains(to));
    let ranked: BTreeSet<_> =
        shared.into_iter().map(|(names, tables)| (usize::MAX - tables, names)).collect();
    let matches = ranked.into_iter().take(MOST_OFFERED).map(|(rank, (from, to))| DatabaseMatch {
        from: from.into(),
        to: to.into(),
        tables: usize::MAX - rank,
    });
    let tables = counted(logged.len() as u64, "table");
    let answer = match dumped {
        _ if logged.is_empty() => "This log has no rows that need a table's definition.".into(),
        0 => "None of this log's tables is in the dump.".into(),
        _ => format!("The dump has {} of this log's {tables}.", format_count(dumped as u64)),
    };
    SchemaFit { tables: logged.len(), dumped, matches: matches.collect(), answer }
}
