//! The keys by which rows are followed, and those that tie rows to each other.

use std::sync::Arc;

use binlogscope_log::Log;
use binlogscope_schema::{Definition, Reference, TableName};
use rustc_hash::FxHashMap;

use super::table::{FollowedTable, Key, KeyKind, Referrer, TableVersion};

/// The servers allow 64 indexes, and each key has one.
const MAX_KEYS: usize = 200;

type Definitions = FxHashMap<TableName, Arc<Definition>>;

fn is_same_set(a: &[usize], b: &[usize]) -> bool {
    a.len() == b.len() && a.iter().all(|column| b.contains(column))
}

/// The definitions at the end of the log, with each foreign key's parent by its full name then.
pub(super) fn last_definitions(log: &Log) -> Definitions {
    let mut definitions = log.catalog.last_definitions();
    for (child, definition) in definitions.iter_mut().filter(|(_, it)| !it.references.is_empty()) {
        for Reference { parent, .. } in &mut Arc::make_mut(definition).references {
            if parent.schema.is_empty() {
                parent.schema.clone_from(&child.schema);
            }
            *parent = log.history.new_name(parent).unwrap_or(parent).clone();
        }
    }
    definitions
}

pub(super) fn is_related(name: &TableName, tables: &[FollowedTable], definitions: &Definitions) -> bool {
    let refers = |child: &TableName, parent: &TableName| {
        definitions.get(child).is_some_and(|it| it.references.iter().any(|it| it.parent == *parent))
    };
    tables.iter().any(|table| refers(name, &table.name) || refers(&table.name, name))
}

/// Rows are followed by the key that all versions have, or else by the columns that they all have.
pub(super) fn add_identity<'a>(
    table: &mut FollowedTable,
    place: usize,
    versions: impl Iterator<Item = &'a TableVersion> + Clone,
) {
    let key_of = |version: &TableVersion| -> Option<Vec<usize>> {
        version.described.key.as_ref()?.iter().map(|&source| Some(version.places[source]?.0)).collect()
    };
    table.last_key = versions.clone().last().and_then(key_of);
    let is_everywhere = |key: &Vec<usize>| {
        versions.clone().all(|version| key_of(version).is_some_and(|other| is_same_set(key, &other)))
    };
    let key = table.last_key.clone().filter(is_everywhere);
    table.has_key = key.is_some();
    let shared = (0..table.columns.len()).filter(|&column| {
        !table.columns[column].generated
            && versions.clone().all(|version| version.source_of(column).is_some())
    });
    let kind = if table.has_key { KeyKind::Unique } else { KeyKind::WholeRow };
    table.keys.push(Key { columns: key.unwrap_or_else(|| shared.collect()), space: place * MAX_KEYS, kind });
}

fn positions(table: &FollowedTable, names: &[String]) -> Option<Vec<usize>> {
    names.iter().map(|name| table.position(name)).collect()
}

fn unique_key(table: &FollowedTable, columns: &[usize]) -> Option<usize> {
    table.keys.iter().position(|key| key.kind == KeyKind::Unique && is_same_set(&key.columns, columns))
}

/// Adds the other unique keys and the foreign keys that the tables have at the end of the log.
pub(super) fn add_relations(tables: &mut [FollowedTable], definitions: &Definitions) {
    for (place, table) in tables.iter_mut().enumerate() {
        let Some(definition) = definitions.get(&table.name) else { continue };
        table.is_defined = true;
        table.references.clone_from(&definition.references);
        let unique: Vec<_> = definition.unique_keys().filter_map(|names| positions(table, names)).collect();
        table.last_key.take_if(|key| !unique.iter().any(|other| is_same_set(key, other)));
        for columns in unique {
            if unique_key(table, &columns).is_none() && table.keys.len() < MAX_KEYS {
                table.keys.push(Key {
                    columns,
                    space: place * MAX_KEYS + table.keys.len(),
                    kind: KeyKind::Unique,
                });
            }
        }
    }
    for (child, definition) in definitions {
        for reference in &definition.references {
            if let Some(parent) = tables.iter().position(|table| reference.parent == table.name) {
                add_reference(tables, parent, child, reference);
            }
        }
    }
}

fn add_reference(
    tables: &mut [FollowedTable],
    parent: usize,
    child: &TableName,
    reference: &Reference,
) -> Option<()> {
    let parent = &mut tables[parent];
    let columns =
        positions(parent, &reference.parent_columns).filter(|it| it.len() == reference.columns.len())?;
    if parent
        .referrers
        .iter()
        .any(|known| known.child == *child && known.reference.columns == reference.columns)
    {
        return None;
    }
    let key = unique_key(parent, &columns);
    parent.referrers.push(Referrer {
        child: child.clone(),
        reference: reference.clone(),
        columns: columns.clone(),
        key,
    });

    let key = &parent.keys[key?];
    let order = key.columns.iter().filter_map(|column| columns.iter().position(|other| other == column));
    let (names, space): (Vec<_>, _) = (order.map(|at| reference.columns[at].clone()).collect(), key.space);
    let child = tables.iter_mut().find(|table| table.name == *child && table.keys.len() < MAX_KEYS)?;
    let kind = KeyKind::Foreign([reference.on_delete, reference.on_update]);
    child.keys.push(Key { columns: positions(child, &names)?, space, kind });
    Some(())
}
