//! The versions of each table, by the transaction from which they hold.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::definition::{Definition, TableName};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum State {
    Defined {
        definition: Arc<Definition>,
        /// The number of the dump's table that it stems from. `None` if the log created it.
        dumped: Option<usize>,
    },
    /// A statement that could not be followed has touched the table.
    Unknown,
    Dropped,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Version {
    pub from: usize,
    pub state: State,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct History {
    table: TableName,
    versions: Vec<Version>,
}

impl History {
    fn at(&self, transaction: usize) -> Option<&Version> {
        self.versions[..self.versions.partition_point(|version| version.from <= transaction)].last()
    }
}

/// Keyed by database and table in lower case. With `lower_case_table_names`, which the log does not show,
/// statements may spell a table in any case; without it, tables may differ in case alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Histories(FxHashMap<String, FxHashMap<String, Vec<History>>>);

pub(crate) const LATEST: usize = usize::MAX;

impl Histories {
    fn find(&self, schema: &str, name: &str, transaction: usize) -> Option<(&TableName, &Version)> {
        let spellings = self.0.get(&schema.to_lowercase())?.get(&name.to_lowercase())?;
        let versions =
            spellings.iter().filter_map(|history| Some((&history.table, history.at(transaction)?)));
        versions.max_by_key(|(table, version)| {
            (version.state != State::Dropped, table.schema == schema && table.name == name)
        })
    }

    /// Tables of a dump that names no database are kept under the empty one, and stand in for any.
    pub(crate) fn at(&self, schema: &str, name: &str, transaction: usize) -> Option<&Version> {
        self.find(schema, name, transaction).or_else(|| self.find("", name, transaction)).map(|found| found.1)
    }

    pub(crate) fn latest(&self, table: &TableName) -> Option<&State> {
        self.at(&table.schema, &table.name, LATEST).map(|version| &version.state)
    }

    /// The spelling under which a statement's table exists.
    pub(crate) fn resolve(&self, table: TableName) -> TableName {
        let found = self.find(&table.schema, &table.name, LATEST);
        found.filter(|(_, version)| version.state != State::Dropped).map_or(table, |(known, _)| known.clone())
    }

    pub(crate) fn set(&mut self, table: TableName, from: usize, state: State) {
        let tables = self.0.entry(table.schema.to_lowercase()).or_default();
        let spellings = tables.entry(table.name.to_lowercase()).or_default();
        let version = Version { from, state };
        match spellings.iter_mut().find(|history| history.table == table) {
            Some(history) => history.versions.push(version),
            None => spellings.push(History { table, versions: vec![version] }),
        }
    }

    pub(crate) fn drop_database(&mut self, name: &str, from: usize) {
        let histories = self.0.get_mut(&name.to_lowercase()).into_iter().flat_map(FxHashMap::values_mut);
        for history in histories.flatten() {
            if history.at(LATEST).is_some_and(|version| version.state != State::Dropped) {
                history.versions.push(Version { from, state: State::Dropped });
            }
        }
    }

    /// Every table that is defined after the last statement.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&TableName, &Definition)> {
        self.0.values().flat_map(FxHashMap::values).flatten().filter_map(|history| {
            let State::Defined { definition, .. } = &history.at(LATEST)?.state else { return None };
            Some((&history.table, definition.as_ref()))
        })
    }

    /// A copy with only the tables that have one of these names, in any database.
    pub(crate) fn narrowed(&self, has_name: impl Fn(&str) -> bool) -> Self {
        let narrow = |tables: &FxHashMap<String, Vec<History>>| {
            let kept = tables.iter().filter(|(name, _)| has_name(name));
            kept.map(|(name, spellings)| (name.clone(), spellings.clone())).collect()
        };
        Self(self.0.iter().map(|(schema, tables)| (schema.clone(), narrow(tables))).collect())
    }
}
