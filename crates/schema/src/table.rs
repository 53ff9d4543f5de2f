//! A table map together with the definition that fits it.

use std::sync::Arc;

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{ColumnType, TableMap, TypeCode};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::collation::Collation;
use crate::definition::{Definition, SqlType, same_name};
use crate::fit::{is_hidden_name, refine};
use crate::sequence::SEQUENCE_COLUMNS;

/// Where a table's column names come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NameSource {
    /// The table map, under `binlog_row_metadata=FULL`.
    TableMap,
    /// CREATE TABLE earlier in the log.
    Ddl,
    Dump,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct DescribedColumn {
    /// `@1`, `@2` and so on where it is not known.
    pub name: String,
    pub format: ValueFormat,
    pub kind: ColumnType,
    pub collation: Collation,
    /// The D of FLOAT(M,D).
    pub float_scale: Option<u8>,
    /// The server computes the value, so SQL must not set it.
    pub generated: bool,
    pub invisible: bool,
    /// A later statement replaced its type, so `format` has only what the table map says.
    pub was_redefined: bool,
}

impl DescribedColumn {
    /// Whether it is a TIME, which can be negative and longer than a day.
    pub fn is_duration(&self) -> bool {
        matches!(self.kind.code, TypeCode::TIME | TypeCode::TIME2)
    }

    /// Whether it is of a type that can have ON UPDATE CURRENT_TIMESTAMP.
    pub fn has_date_and_time(&self) -> bool {
        use TypeCode as T;
        matches!(self.format, ValueFormat::Temporal(kind)
            if matches!(kind.code, T::TIMESTAMP | T::TIMESTAMP2 | T::DATETIME | T::DATETIME2))
    }
}

#[derive(Clone, Debug)]
pub struct DescribedTable {
    pub columns: Vec<DescribedColumn>,
    /// The columns that identify a row, if the table is known to have such.
    pub key: Option<Vec<usize>>,
    pub names: NameSource,
    /// The definition, if there is one and it fits.
    pub definition: Option<Arc<Definition>>,
    /// Why a definition that the table has, or had, is not used. A clause with no full stop.
    pub rejection: Option<String>,
    /// Whether more would be known if the user said when the dump was made.
    pub needs_dump_time: bool,
    /// Whether MariaDB wrote its map.
    pub mariadb: bool,
}

/// What the catalog has for a table map.
#[derive(Default)]
pub(crate) struct Finding {
    pub definition: Option<(Arc<Definition>, NameSource)>,
    pub rejection: Option<String>,
    pub needs_dump_time: bool,
}

impl DescribedTable {
    /// What the map itself says comes first.
    pub(crate) fn new(map: &TableMap, Finding { definition, rejection, needs_dump_time }: Finding) -> Self {
        let (definition, source) = definition.unzip();
        let columns = map.columns.iter().enumerate().map(|(index, logged)| {
            let defined = definition.as_ref().and_then(|definition| definition.columns.get(index));
            let hidden = match &definition {
                Some(_) => defined.is_none(),
                None => logged.name.as_deref().is_some_and(is_hidden_name),
            };
            let mut format = ValueFormat::of(logged);
            if let Some(defined) = defined {
                refine(&mut format, defined);
            }
            let name = logged.name.as_ref().or(defined.map(|defined| &defined.name));
            DescribedColumn {
                name: name.cloned().unwrap_or_else(|| format!("@{}", index + 1)),
                format,
                kind: logged.kind,
                collation: (logged.collation.map(Collation::from_id))
                    .or(defined.and_then(|it| {
                        if it.kind == SqlType::Json { Some(Collation::BIN) } else { it.collation }
                    }))
                    .unwrap_or(Collation::UNKNOWN),
                float_scale: defined.and_then(|it| it.float_scale),
                was_redefined: defined.is_some_and(|defined| defined.kind == SqlType::Unknown),
                generated: hidden || defined.is_some_and(|defined| defined.generated),
                invisible: hidden || logged.visible == Some(false) || defined.is_some_and(|it| it.invisible),
            }
        });
        let named = map.columns.iter().all(|column| column.name.is_some());
        let logged_key = map.primary_key.clone().filter(|key| !key.is_empty());
        let defined_key = || definition.as_ref()?.row_key(|index| map.columns[index].nullable);
        Self {
            columns: columns.collect(),
            key: if named { logged_key } else { defined_key() },
            names: if named { NameSource::TableMap } else { source.unwrap_or(NameSource::Unknown) },
            rejection,
            needs_dump_time,
            definition,
            mariadb: map.mariadb,
        }
    }

    /// The place of the column with this name, or at this position, such as `@2`.
    pub fn position(&self, name: &str) -> Option<usize> {
        let by_position = || name.strip_prefix('@')?.parse::<usize>().ok()?.checked_sub(1);
        let by_name = self.columns.iter().position(|column| same_name(&column.name, name));
        by_name.or_else(by_position).filter(|&place| place < self.columns.len())
    }

    /// The columns of each unique key that is known.
    pub fn unique_keys(&self) -> Vec<Vec<usize>> {
        let mut keys = Vec::from_iter(self.key.clone());
        for names in self.definition.iter().flat_map(|definition| definition.unique_keys()) {
            let key: Option<Vec<_>> = names.iter().map(|name| self.position(name)).collect();
            keys.extend(key.filter(|key| !keys.contains(key)));
        }
        keys
    }

    /// Whether a replica has no index to find a row by. Without a definition, only a primary key is known of.
    pub fn lacks_indexes(&self) -> bool {
        self.has_primary_key() == Some(false) && self.definition.as_ref().is_none_or(|it| it.keys.is_empty())
    }

    /// Whether it is one of MariaDB's sequences, whose one row is logged as an insert each time.
    pub fn is_sequence(&self) -> bool {
        self.columns.iter().map(|column| &column.name).eq(SEQUENCE_COLUMNS)
    }

    /// Whether history rows of MariaDB's system versioning are, or may be, logged among the current ones.
    /// With no definition, the sign is two columns for a row's start and end, the end being part of any key.
    pub fn may_be_versioned(&self, map: &TableMap) -> bool {
        let is_time = |&index: &usize| {
            let column = &map.columns[index];
            (column.kind.code, column.kind.meta, column.nullable) == (TypeCode::TIMESTAMP2, 6, false)
        };
        let looks_so = || {
            map.mariadb
                && (0..map.columns.len()).filter(is_time).count() >= 2
                && self.key.as_ref().is_none_or(|key| key.iter().any(is_time))
        };
        self.definition.as_ref().map_or_else(looks_so, |definition| definition.versioned)
    }

    /// Whether the table has a primary key, or a unique key of NOT NULL columns that stands in for one.
    pub fn has_primary_key(&self) -> Option<bool> {
        let keys_known = self.definition.as_ref().is_some_and(|it| it.lost_keys == 0)
            || self.names == NameSource::TableMap;
        (self.key.is_some() || keys_known).then_some(self.key.is_some())
    }
}
