//! A table whose rows are followed, as it is at the end of the log, and the forms that it has on the way.

use binlogscope_schema::{
    DescribedTable, LastColumn, LastTable, NameSource, Reference, ReferenceAction, TableName, same_name,
};

#[derive(Default)]
pub struct FollowedTable {
    pub name: TableName,
    pub columns: Vec<LastColumn>,
    /// The first is what rows are followed by: their key or, without one, all their columns.
    pub keys: Vec<Key>,
    /// Whether the first of `keys` tells rows apart.
    pub has_key: bool,
    /// The columns that identify a row at the end of the log.
    pub last_key: Option<Vec<usize>>,
    /// Its foreign keys, and those that refer to it.
    pub references: Vec<Reference>,
    pub referrers: Vec<Referrer>,
    pub is_defined: bool,
    /// How many of its row changes are chosen, at most. With none, it is here for its foreign keys.
    pub chosen_changes: u64,
}

impl FollowedTable {
    pub fn position(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|candidate| same_name(&candidate.name, column))
    }
}

pub struct Key {
    /// Places in the table's columns. A foreign key's are in the order of its parent's key.
    pub columns: Vec<usize>,
    /// A foreign key shares it with its parent's key, so that equal values have equal fingerprints.
    pub space: usize,
    pub kind: KeyKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyKind {
    /// All the columns of a table without a key.
    WholeRow,
    Unique,
    Foreign(Reactions),
}

/// What a foreign key does when a parent row is deleted, and when it gets a new key.
pub type Reactions = [ReferenceAction; 2];

/// A foreign key, seen from its parent.
pub struct Referrer {
    pub child: TableName,
    pub reference: Reference,
    /// The parent's columns, in the order of the reference's, and the unique key that they are.
    pub columns: Vec<usize>,
    pub key: Option<usize>,
}

/// A table between two DDL statements.
pub struct TableVersion {
    pub table: usize,
    /// A place in [`Log::maps`].
    pub map: usize,
    pub described: DescribedTable,
    pub first_transaction: usize,
    pub has_chosen_changes: bool,
    /// The table's columns at the end of the log, as seen from here.
    pub last: LastTable,
    /// For each column of the map: its places in the followed table's columns and in `last`, unless it is dropped.
    pub places: Vec<Option<(usize, usize)>>,
}

impl TableVersion {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.table == other.table
            && self.last.columns == other.last.columns
            && self.described.definition == other.described.definition
    }

    pub(super) fn place_columns(&mut self, table: &FollowedTable) {
        self.places = vec![None; self.described.columns.len()];
        // Without names, nothing says what a statement did to which column.
        if self.last.is_altered && self.described.names == NameSource::Unknown {
            return;
        }
        for (own, column) in self.last.columns.iter().enumerate() {
            if let Some(source) = column.source {
                self.places[source] = table.position(&column.name).map(|place| (place, own));
            }
        }
    }

    /// The place in the map of one of the followed table's columns.
    pub fn source_of(&self, column: usize) -> Option<usize> {
        self.places.iter().position(|place| place.is_some_and(|(place, _)| place == column))
    }
}
