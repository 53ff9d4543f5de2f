//! What SQL says about a table, beyond what its table maps say.

use std::fmt;
use std::sync::Arc;

use binlogscope_decode::TableMap;
use binlogscope_decode::pipeline::FractionalDigits;
use binlogscope_decode::value::Charset;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::collation::Collation;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableName {
    pub schema: String,
    pub name: String,
}

impl TableName {
    pub fn of(map: &TableMap) -> Self {
        Self { schema: map.schema.clone(), name: map.name.clone() }
    }

    pub(crate) fn to_lowercase(&self) -> Self {
        Self { schema: self.schema.to_lowercase(), name: self.name.to_lowercase() }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.schema, self.name)
    }
}

/// A column's type, with its synonyms resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SqlType {
    Integer {
        bytes: u8,
    },
    Float,
    Double,
    Decimal {
        precision: u32,
        scale: u32,
    },
    Bit {
        bits: u32,
    },
    Year,
    Date,
    Time {
        digits: u32,
    },
    DateTime {
        digits: u32,
    },
    Timestamp {
        digits: u32,
    },
    /// CHAR and BINARY.
    Char {
        length: u32,
    },
    /// VARCHAR and VARBINARY.
    VarChar {
        length: u32,
    },
    /// The TEXT and BLOB types. The server chooses the size of `TEXT(n)`, and widens converted columns.
    Text {
        length_bytes: Option<u8>,
    },
    Enum,
    Set,
    Json,
    Geometry,
    Vector,
    Inet4,
    Inet6,
    Uuid,
    /// A later statement replaced it, with the labels, sign and character set.
    Unknown,
}

impl SqlType {
    pub(crate) fn has_charset(self) -> bool {
        matches!(self, Self::Char { .. } | Self::VarChar { .. } | Self::Text { .. } | Self::Enum | Self::Set)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnDefinition {
    pub name: String,
    pub kind: SqlType,
    pub unsigned: bool,
    /// The width that ZEROFILL pads to, or 0.
    pub zerofill: u8,
    /// The D of FLOAT(M,D).
    pub float_scale: Option<u8>,
    /// `None` for types without one, and where it comes from a default that is not known.
    pub charset: Option<Charset>,
    pub collation: Option<Collation>,
    /// The members of an ENUM or SET.
    pub labels: Vec<String>,
    pub generated: bool,
    pub invisible: bool,
    /// ON UPDATE CURRENT_TIMESTAMP.
    pub on_update: bool,
    /// Whether the text says NOT NULL.
    pub(crate) not_null: bool,
    /// A later statement moved or dropped it, so it may have stood anywhere.
    pub(crate) unplaced: bool,
    /// A later statement added or dropped it under IF [NOT] EXISTS, so the table may have lacked it.
    pub(crate) uncertain: bool,
}

impl ColumnDefinition {
    /// A column of which only the name is known.
    pub(crate) fn named(name: String) -> Self {
        Self {
            name,
            kind: SqlType::Unknown,
            unsigned: false,
            zerofill: 0,
            float_scale: None,
            charset: None,
            collation: None,
            labels: Vec::new(),
            generated: false,
            invisible: false,
            on_update: false,
            not_null: false,
            unplaced: false,
            uncertain: false,
        }
    }

    /// Whether both can describe one column. A dump spells some types otherwise than the statement that made them.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        use SqlType as T;
        let same_kind = match (self.kind, other.kind) {
            (T::Unknown, _) | (_, T::Unknown) => return true,
            (T::Text { length_bytes: Some(a) }, T::Text { length_bytes: Some(b) }) => a == b,
            (T::Text { .. } | T::Json, T::Text { .. } | T::Json) => true,
            (T::Text { .. }, T::VarChar { length }) | (T::VarChar { length }, T::Text { .. }) => {
                length > 16_383
            }
            (a, b) => a == b,
        };
        // Labels beyond ASCII come out of a dump in its own character set, or as question marks.
        let same_label = |(a, b): (&String, &String)| a == b || !a.is_ascii() || !b.is_ascii();
        same_kind
            && (self.unsigned == other.unsigned || !matches!(self.kind, T::Integer { .. }))
            && self.charset.zip(other.charset).is_none_or(|(a, b)| a == b)
            && self.labels.len() == other.labels.len()
            && self.labels.iter().zip(&other.labels).all(same_label)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum KeyKind {
    Primary,
    Unique,
    #[default]
    Plain,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Key {
    pub name: String,
    pub kind: KeyKind,
    pub columns: Vec<String>,
    /// Parts that are expressions. MySQL gives each a hidden column.
    pub expressions: usize,
    pub hashed: bool,
    /// It ends in a period WITHOUT OVERLAPS, so its other parts do not identify a row.
    pub has_period: bool,
    /// It was added under IF NOT EXISTS.
    pub optional: bool,
}

/// A foreign key, seen from the table that has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    /// Empty if the server chose it.
    pub name: String,
    pub columns: Vec<String>,
    pub parent: TableName,
    pub parent_columns: Vec<String>,
    pub on_delete: ReferenceAction,
    pub on_update: ReferenceAction,
}

/// What happens to child rows when their parent is deleted or gets a new key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReferenceAction {
    Restrict,
    Cascade,
    /// SET NULL or SET DEFAULT.
    Clear,
}

impl Reference {
    /// Whether a change of a parent row can delete or change rows here.
    pub fn cascades(&self) -> bool {
        [self.on_delete, self.on_update] != [ReferenceAction::Restrict; 2]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    /// Shared between the versions of a table, as an ALTER TABLE leaves most columns alone.
    pub columns: Vec<Arc<ColumnDefinition>>,
    pub references: Vec<Reference>,
    /// MariaDB's system versioning, which logs history rows among the current ones.
    pub versioned: bool,
    pub(crate) keys: Vec<Key>,
    /// How many more keys it may have had, which later statements dropped or changed.
    pub(crate) lost_keys: usize,
    pub(crate) charset: Option<Charset>,
    pub(crate) collation: Option<Collation>,
}

/// The servers allow 64 keys of 32 parts at most, and 4,096 columns.
const MAX_KEYS: usize = 256;
pub(crate) const MAX_KEY_PARTS: usize = 64;
pub(crate) const MAX_COLUMNS: usize = 4096;

/// Column and key names never depend on letter case.
pub fn same_name(left: &str, right: &str) -> bool {
    left.chars().flat_map(char::to_lowercase).eq(right.chars().flat_map(char::to_lowercase))
}

impl Definition {
    pub(crate) fn position(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|candidate| same_name(&candidate.name, column))
    }

    /// The columns that identify a row: the primary key or, as InnoDB does, the first unique key
    /// whose columns cannot be NULL.
    pub(crate) fn row_key(&self, nullable: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        let of_kind = |kind| {
            self.keys.iter().filter(move |key| key.kind == kind && key.expressions == 0 && !key.has_period)
        };
        of_kind(KeyKind::Primary).chain(of_kind(KeyKind::Unique)).find_map(|key| {
            key.columns.iter().map(|name| self.position(name).filter(|&index| !nullable(index))).collect()
        })
    }

    /// The columns of each key in which no two rows are equal, the primary key first.
    pub fn unique_keys(&self) -> impl Iterator<Item = &[String]> {
        let of_kind = |kind| self.keys.iter().filter(move |key| key.kind == kind);
        let unique = of_kind(KeyKind::Primary).chain(of_kind(KeyKind::Unique));
        unique.filter(|key| key.expressions == 0 && !key.has_period).map(|key| &key.columns[..])
    }

    /// Lets the foreign keys follow their columns' names.
    pub(crate) fn rename_referring_columns(&mut self, new_name: impl Fn(&str) -> Option<String>) {
        for column in self.references.iter_mut().flat_map(|reference| &mut reference.columns) {
            *column = new_name(column).unwrap_or_else(|| column.clone());
        }
    }

    pub(crate) fn indexed_expressions(&self) -> usize {
        self.keys.iter().map(|key| key.expressions).sum()
    }

    /// The unique keys that MariaDB may keep as a hash: those that ask for it, and those too long for a B-tree.
    pub(crate) fn hashed_keys(&self) -> usize {
        // Aria and MyISAM allow the least, 1,000 bytes, and a character may take four.
        const LONGEST: u32 = 250;
        let length = |name: &String| match self.position(name).map(|index| self.columns[index].kind) {
            Some(SqlType::VarChar { length } | SqlType::Char { length }) => length.min(LONGEST + 1),
            Some(SqlType::Text { .. } | SqlType::Json | SqlType::Unknown) => LONGEST + 1,
            _ => 2,
        };
        let unique = self.keys.iter().filter(|key| key.kind == KeyKind::Unique);
        unique.filter(|key| key.hashed || key.columns.iter().map(length).sum::<u32>() > LONGEST).count()
    }

    /// Whether it is known which columns the table has, and in which order.
    pub(crate) fn is_arranged(&self) -> bool {
        self.columns.iter().all(|column| !column.unplaced && !column.uncertain)
    }

    pub(crate) fn has_distinct_names(&self) -> bool {
        let names: FxHashSet<String> = self.columns.iter().map(|column| column.name.to_lowercase()).collect();
        names.len() == self.columns.len()
    }

    /// Adds the digits of its columns, if it has a time column.
    pub(crate) fn note_fractional_digits(&self, table: &TableName, known: &mut FractionalDigits) {
        let digits = self.columns.iter().map(|column| match column.kind {
            SqlType::Time { digits } | SqlType::DateTime { digits } | SqlType::Timestamp { digits } => {
                Some(digits.min(6) as u8)
            }
            _ => None,
        });
        if digits.clone().any(|digits| digits.is_some()) {
            known.insert(
                &table.schema,
                &table.name,
                &digits.map(Option::unwrap_or_default).collect::<Vec<_>>(),
            );
        }
    }

    pub(crate) fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| same_name(&key.name, name))
    }

    /// Whether both can describe one table at one time.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let mut pairs = self.columns.iter().zip(&other.columns);
        self.columns.len() == other.columns.len()
            && self.key("PRIMARY").is_some() == other.key("PRIMARY").is_some()
            && pairs.all(|(a, b)| same_name(&a.name, &b.name) && a.agrees_with(b))
    }

    pub(crate) fn drop_key(&mut self, name: &str) {
        self.keys.retain(|key| !same_name(&key.name, name));
    }

    /// Adds a key, naming it as the server does if it has no name.
    pub(crate) fn add_key(&mut self, mut key: Key) -> Option<()> {
        if key.kind == KeyKind::Primary {
            key.name = "PRIMARY".to_owned();
        } else if key.name.is_empty() {
            let stem = key.columns.first().map_or("functional_index", String::as_str);
            let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|n| format!("{stem}_{n}")));
            key.name = names.find(|name| self.key(name).is_none())?;
        }
        if self.key(&key.name).is_some() && (key.optional || key.kind == KeyKind::Primary) {
            return key.optional.then_some(());
        }
        self.drop_key(&key.name);
        self.keys.push(Key { optional: false, ..key });
        (self.keys.len() <= MAX_KEYS).then_some(())
    }

    /// Gives a column without a character set of its own the table's.
    pub(crate) fn adopt(&self, mut column: ColumnDefinition) -> Arc<ColumnDefinition> {
        if column.kind.has_charset() && column.charset.is_none() {
            (column.charset, column.collation) = (self.charset, column.collation.or(self.collation));
        }
        Arc::new(column)
    }
}
