//! What an ALTER TABLE does to a definition, in the order that the server does it.

use std::sync::Arc;

use binlogscope_decode::value::Charset;

use crate::collation::Collation;
use crate::column::{ColumnClause, Place};
use crate::definition::{
    ColumnDefinition, Definition, Key, MAX_COLUMNS, Reference, SqlType, TableName, same_name,
};

pub(crate) enum Action {
    Add(ColumnClause),
    Redefine(ColumnClause),
    Rename(String),
    SetInvisible(bool),
    Drop,
}

pub(crate) struct ColumnChange {
    /// The column as it was called before the statement, or the added one.
    pub name: String,
    pub action: Action,
    /// MariaDB's IF EXISTS and IF NOT EXISTS.
    pub optional: bool,
}

#[derive(Default)]
pub(crate) struct Alteration {
    pub new_name: Option<TableName>,
    /// The table that a partition is exchanged with, or made from or into.
    pub partner: Option<TableName>,
    /// Whether rows come or go with a partition or a tablespace.
    pub replaces_rows: bool,
    pub columns: Vec<ColumnChange>,
    pub dropped_keys: Vec<String>,
    /// Each may name a key, a foreign key or a check.
    pub dropped_constraints: Vec<String>,
    pub dropped_references: Vec<String>,
    pub renamed_keys: Vec<(String, String)>,
    pub added_keys: Vec<Key>,
    pub references: Vec<Reference>,
    pub charset: Option<Charset>,
    pub collation: Option<Collation>,
    pub converts: bool,
    pub versioned: Option<bool>,
}

impl Alteration {
    /// Whether it changes anything that a definition holds.
    pub(crate) fn changes_definition(&self) -> bool {
        let keys = self.dropped_keys.len()
            + self.dropped_constraints.len()
            + self.renamed_keys.len()
            + self.added_keys.len();
        self.columns.len() + keys + self.references.len() + self.dropped_references.len() > 0
            || self.charset.is_some()
            || self.collation.is_some()
            || self.versioned.is_some()
    }

    /// The columns that it adds or defines anew.
    pub(crate) fn clauses(&self) -> impl Iterator<Item = &ColumnClause> {
        self.columns.iter().filter_map(|change| match &change.action {
            Action::Add(clause) | Action::Redefine(clause) => Some(clause),
            _ => None,
        })
    }

    /// What it does to a column that the table has.
    pub(crate) fn action_on(&self, column: &str) -> Option<&Action> {
        let changes = self.columns.iter().filter(|change| same_name(&change.name, column));
        changes.map(|change| &change.action).find(|action| !matches!(action, Action::Add(_)))
    }

    /// The definition after the statement, or `None` if the server would have refused it on `old`.
    ///
    /// Clauses do not run one after another: old names are all looked up first, so that two columns can
    /// swap names, and then columns are added and placed, by their new names.
    pub(crate) fn apply(&self, old: &Definition) -> Option<Definition> {
        let mut new = old.clone();
        (new.charset, new.collation) = (self.charset.or(old.charset), self.collation.or(old.collation));
        new.versioned = self.versioned.unwrap_or(old.versioned);

        let mut kept: Vec<_> = old.columns.iter().cloned().map(Some).collect();
        let mut clauses = Vec::new();
        for change in &self.columns {
            if let Action::Add(clause) = &change.action {
                clauses.push((clause, Some(change.optional)));
                continue;
            }
            let Some(index) = old.position(&change.name) else {
                change.optional.then_some(())?;
                continue;
            };
            let column = old.columns[index].as_ref();
            kept[index] = match &change.action {
                Action::Redefine(clause) => {
                    clauses.push((clause, None));
                    Some(new.adopt(clause.column.clone()))
                }
                Action::Rename(name) => {
                    Some(Arc::new(ColumnDefinition { name: name.clone(), ..column.clone() }))
                }
                &Action::SetInvisible(invisible) => {
                    Some(Arc::new(ColumnDefinition { invisible, ..column.clone() }))
                }
                Action::Drop | Action::Add(_) => None,
            };
        }
        self.carry_keys(old, &kept, &mut new);
        let dropped = || self.dropped_references.iter().chain(&self.dropped_constraints);
        new.references.retain(|reference| !dropped().any(|name| same_name(name, &reference.name)));
        new.rename_referring_columns(|name| Some(kept[old.position(name)?].as_ref()?.name.clone()));
        for added in &self.references {
            if !new.references.contains(added) {
                new.references.push(added.clone());
            }
        }
        new.columns = kept.into_iter().flatten().collect();

        for (clause, added_optionally) in clauses {
            place(&mut new, clause, added_optionally)?;
        }
        for key in &self.added_keys {
            new.add_key(key.clone())?;
        }
        if self.converts {
            convert(&mut new);
        }
        (new.columns.len() <= MAX_COLUMNS && new.has_distinct_names()).then_some(new)
    }

    /// Drops and renames keys, and lets the others follow their columns.
    fn carry_keys(&self, old: &Definition, kept: &[Option<Arc<ColumnDefinition>>], new: &mut Definition) {
        for name in self.dropped_keys.iter().chain(&self.dropped_constraints) {
            new.drop_key(name);
        }
        for key in &mut new.keys {
            if let Some((_, name)) = self.renamed_keys.iter().find(|(from, _)| same_name(from, &key.name)) {
                key.name.clone_from(name);
            }
            let survivors = key.columns.iter().filter_map(|name| kept[old.position(name)?].as_ref());
            key.columns = survivors.map(|column| column.name.clone()).collect();
        }
        new.keys.retain(|key| !key.columns.is_empty() || key.expressions > 0);
    }
}

/// Adds or moves a column. `added_optionally` is `None` for one that the table has already.
fn place(table: &mut Definition, clause: &ColumnClause, added_optionally: Option<bool>) -> Option<()> {
    let current = table.position(&clause.column.name);
    let (column, stay) = match (added_optionally, current) {
        (Some(optional), Some(_)) => return optional.then_some(()),
        (Some(_), None) => (table.adopt(clause.column.clone()), table.columns.len()),
        (None, current) => (table.columns.remove(current?), current?),
    };
    let index = match &clause.place {
        None => stay,
        Some(Place::First) => 0,
        Some(Place::After(name)) => table.position(name)? + 1,
    };
    table.columns.insert(index, column);
    table.references.extend(clause.reference.clone());
    clause.key().map_or(Some(()), |key| table.add_key(key))
}

/// CONVERT TO CHARACTER SET, which leaves binary columns alone.
fn convert(table: &mut Definition) {
    for column in &mut table.columns {
        if column.kind.has_charset() && column.charset != Some(Charset::BINARY) {
            let column = Arc::make_mut(column);
            (column.charset, column.collation) = (table.charset, table.collation);
            if let SqlType::Text { length_bytes } = &mut column.kind {
                *length_bytes = None;
            }
        }
    }
}
