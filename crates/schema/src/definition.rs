//! What SQL says about a table, beyond what its table maps say.

use std::sync::Arc;

use binlogscope_decode::value::Charset;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TableName {
    pub schema: String,
    pub name: String,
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
    /// `None` for types without one, and where it comes from a default that is not known.
    pub charset: Option<Charset>,
    /// The members of an ENUM or SET.
    pub labels: Vec<String>,
    pub generated: bool,
    pub invisible: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum KeyKind {
    Primary,
    Unique,
    Plain,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Key {
    pub name: String,
    pub kind: KeyKind,
    pub columns: Vec<String>,
    /// Parts that are expressions. MySQL gives each a hidden column.
    pub expressions: usize,
    pub hashed: bool,
}

/// A foreign key, seen from the table that has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    pub parent: TableName,
    /// Deleting a parent row deletes or changes rows here.
    pub acts_on_delete: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    /// Shared between the versions of a table, as an ALTER TABLE leaves most columns alone.
    pub columns: Vec<Arc<ColumnDefinition>>,
    pub references: Vec<Reference>,
    /// MariaDB's system versioning, which logs history rows among the current ones.
    pub versioned: bool,
    pub(crate) keys: Vec<Key>,
    pub(crate) charset: Option<Charset>,
}

/// The servers allow 64 keys of 32 parts at most, and 4,096 columns.
const MAX_KEYS: usize = 256;
pub(crate) const MAX_KEY_PARTS: usize = 64;
pub(crate) const MAX_COLUMNS: usize = 4096;

/// Column and key names never depend on letter case.
pub(crate) fn same_name(left: &str, right: &str) -> bool {
    left.chars().flat_map(char::to_lowercase).eq(right.chars().flat_map(char::to_lowercase))
}

impl Definition {
    pub(crate) fn position(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|candidate| same_name(&candidate.name, column))
    }

    /// The columns that identify a row: the primary key or, as InnoDB does, the first unique key
    /// whose columns cannot be NULL.
    pub(crate) fn row_key(&self, nullable: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        let of_kind = |kind| self.keys.iter().filter(move |key| key.kind == kind && key.expressions == 0);
        of_kind(KeyKind::Primary).chain(of_kind(KeyKind::Unique)).find_map(|key| {
            key.columns.iter().map(|name| self.position(name).filter(|&index| !nullable(index))).collect()
        })
    }

    pub(crate) fn indexed_expressions(&self) -> usize {
        self.keys.iter().map(|key| key.expressions).sum()
    }

    /// The unique keys that MariaDB may keep as a hash: those that ask for it, and those too long for a B-tree.
    pub(crate) fn hashed_keys(&self) -> usize {
        let is_long = |name: &String| match self.position(name).map(|index| self.columns[index].kind) {
            Some(SqlType::VarChar { length }) => length > 768,
            kind => matches!(kind, Some(SqlType::Text { .. } | SqlType::Json)),
        };
        let unique = self.keys.iter().filter(|key| key.kind == KeyKind::Unique);
        unique.filter(|key| key.hashed || key.columns.iter().any(is_long)).count()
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
            key.name = names.find(|name| !self.keys.iter().any(|other| same_name(&other.name, name)))?;
        }
        self.drop_key(&key.name);
        self.keys.push(key);
        (self.keys.len() <= MAX_KEYS).then_some(())
    }

    /// Gives a column without a character set of its own the table's.
    pub(crate) fn adopt(&self, mut column: ColumnDefinition) -> Arc<ColumnDefinition> {
        if column.kind.has_charset() {
            column.charset = column.charset.or(self.charset);
        }
        Arc::new(column)
    }
}
