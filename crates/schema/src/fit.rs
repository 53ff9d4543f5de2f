//! Whether a definition is the one that a table map was written from.

use std::sync::Arc;

use binlogscope_decode::value::{Charset, ValueFormat};
use binlogscope_decode::{Column, ColumnType, TableMap, TypeCode};

use crate::definition::{ColumnDefinition, Definition, SqlType, same_name};

/// After this many steps of the search for an order, the order counts as open.
const MOST_STEPS: usize = 100_000;

pub(crate) enum Fit {
    /// With its columns in the map's order.
    Exact(Arc<Definition>),
    /// Its columns fit in more than one order.
    Open,
    /// Why it does not, as a clause.
    Misfit(String),
}

pub(crate) fn fit(definition: &Arc<Definition>, map: &TableMap) -> Fit {
    if definition.is_arranged() {
        return misfit(definition, map).map_or_else(|| Fit::Exact(definition.clone()), Fit::Misfit);
    }
    let (loose, ordered): (Vec<_>, Vec<_>) = definition.columns.iter().partition(|column| column.unplaced);
    let mut search = Search { definition, map, chosen: Vec::new(), orders: Vec::new(), steps: 0 };
    search.extend(&ordered, &loose);
    let arranged = |column: &&Arc<ColumnDefinition>| {
        Arc::new(ColumnDefinition { unplaced: false, uncertain: false, ..ColumnDefinition::clone(column) })
    };
    match &search.orders[..] {
        _ if search.steps > MOST_STEPS => Fit::Open,
        [] => Fit::Misfit("its columns fit those of the log in no order".into()),
        [order] => Fit::Exact(Arc::new(Definition {
            columns: order.iter().map(arranged).collect(),
            ..(**definition).clone()
        })),
        _ => Fit::Open,
    }
}

type Columns<'a> = [&'a Arc<ColumnDefinition>];

/// Looks for up to two orders in which the columns fit the map.
struct Search<'a> {
    definition: &'a Definition,
    map: &'a TableMap,
    chosen: Vec<&'a Arc<ColumnDefinition>>,
    orders: Vec<Vec<&'a Arc<ColumnDefinition>>>,
    steps: usize,
}

impl<'a> Search<'a> {
    /// Fills the next place with the first of `ordered` that the table has, or with any of `loose`.
    fn extend(&mut self, ordered: &Columns<'a>, loose: &Columns<'a>) {
        self.steps += 1 + loose.len();
        let rest = &self.map.columns[self.chosen.len()..];
        if ordered.iter().chain(loose).all(|column| column.uncertain)
            && are_hidden(rest, self.definition, self.map.mariadb)
        {
            self.orders.push(self.chosen.clone());
        }
        let skippable = ordered.iter().take_while(|column| column.uncertain).count();
        for (at, column) in ordered.iter().enumerate().take(skippable + 1) {
            self.choose(column, &ordered[at + 1..], loose);
        }
        for (at, column) in loose.iter().enumerate() {
            self.choose(column, ordered, &[&loose[..at], &loose[at + 1..]].concat());
        }
    }

    fn choose(&mut self, column: &'a Arc<ColumnDefinition>, ordered: &Columns<'a>, loose: &Columns<'a>) {
        let fits = |logged| difference(column, logged, self.map.mariadb).is_none();
        if self.orders.len() < 2
            && self.steps <= MOST_STEPS
            && self.map.columns.get(self.chosen.len()).is_some_and(fits)
        {
            self.chosen.push(column);
            self.extend(ordered, loose);
            self.chosen.pop();
        }
    }
}

fn misfit(definition: &Definition, map: &TableMap) -> Option<String> {
    let (defined, logged) = (definition.columns.len(), map.columns.len());
    if !map.columns.get(defined..).is_some_and(|extra| are_hidden(extra, definition, map.mariadb)) {
        return Some(format!("it has {defined} columns, and the log has {logged}"));
    }
    definition.columns.iter().zip(&map.columns).enumerate().find_map(|(index, (defined, logged))| {
        let difference = difference(defined, logged, map.mariadb)?;
        Some(format!("column {} ({}) has another {difference} in the log", index + 1, defined.name))
    })
}

/// Whether the columns past the definition's end can be ones that the server added for its own use:
/// MySQL one for each indexed expression, MariaDB two for system versioning and a hash for each long unique key.
fn are_hidden(extra: &[Column], definition: &Definition, mariadb: bool) -> bool {
    let named_otherwise = |column: &Column| column.name.as_deref().is_some_and(|name| !is_hidden_name(name));
    if !mariadb {
        return extra.len() <= definition.indexed_expressions() && !extra.iter().any(named_otherwise);
    }
    let times = extra.iter().take_while(|column| column.kind.code == TypeCode::TIMESTAMP2).count();
    let hashes = &extra[times..];
    (times == 0 || (times == 2 && definition.versioned))
        && hashes.len() <= definition.hashed_keys() + definition.lost_keys
        && hashes.iter().all(|column| column.kind.code == TypeCode::LONGLONG && !named_otherwise(column))
}

/// Whether full metadata gives this name to a column that SQL cannot mention.
pub(crate) fn is_hidden_name(name: &str) -> bool {
    name.starts_with("!hidden!") || name.starts_with("DB_ROW_HASH_")
}

fn difference(defined: &ColumnDefinition, logged: &Column, mariadb: bool) -> Option<&'static str> {
    let charset = logged.collation.and_then(Charset::from_collation);
    if logged.name.as_ref().is_some_and(|name| !same_name(name, &defined.name)) {
        return Some("name");
    }
    if charset.zip(defined.charset).is_some_and(|(logged, defined)| logged != defined) {
        return Some("character set");
    }
    if !same_type(defined, logged.kind, charset.or(defined.charset), mariadb) {
        return Some("type");
    }
    let is_integer = matches!(defined.kind, SqlType::Integer { .. });
    (is_integer && logged.unsigned.is_some_and(|unsigned| unsigned != defined.unsigned))
        .then_some("signedness")
}

pub(crate) fn same_type(
    defined: &ColumnDefinition,
    logged: ColumnType,
    charset: Option<Charset>,
    mariadb: bool,
) -> bool {
    use TypeCode as T;
    let meta = u32::from(logged.meta);
    let holds = |length: u32, bytes: u32| match charset {
        Some(charset) => length.checked_mul(charset.max_character_bytes().into()) == Some(bytes),
        None => (1..=4).any(|each| length.checked_mul(each) == Some(bytes)),
    };
    let labels = defined.labels.len() as u32;
    match (defined.kind, logged.code) {
        (SqlType::Unknown, _)
        | (SqlType::Integer { bytes: 1 }, T::TINY)
        | (SqlType::Integer { bytes: 2 }, T::SHORT)
        | (SqlType::Integer { bytes: 3 }, T::INT24)
        | (SqlType::Integer { bytes: 4 }, T::LONG)
        | (SqlType::Integer { bytes: 8 }, T::LONGLONG)
        | (SqlType::Float, T::FLOAT)
        | (SqlType::Double, T::DOUBLE)
        | (SqlType::Year, T::YEAR)
        | (SqlType::Date, T::DATE | T::NEWDATE)
        | (SqlType::Json, T::JSON)
        | (SqlType::Geometry, T::GEOMETRY)
        | (SqlType::Vector, T::VECTOR) => true,
        (SqlType::Json, T::BLOB | T::BLOB_COMPRESSED) | (SqlType::Vector, T::VARCHAR) => mariadb,
        (SqlType::Decimal { precision, scale }, T::DECIMAL) => (precision, scale) == (meta >> 8, meta & 0xFF),
        (SqlType::Bit { bits }, T::BIT) => bits == meta,
        (SqlType::Time { digits }, T::TIME2)
        | (SqlType::DateTime { digits }, T::DATETIME2)
        | (SqlType::Timestamp { digits }, T::TIMESTAMP2) => digits == meta,
        (SqlType::Time { digits }, T::TIME)
        | (SqlType::DateTime { digits }, T::DATETIME)
        | (SqlType::Timestamp { digits }, T::TIMESTAMP) => digits == 0 || mariadb,
        (SqlType::Char { length }, T::STRING) => holds(length, meta),
        (SqlType::VarChar { length }, T::VARCHAR | T::VAR_STRING) => holds(length, meta),
        // A compressed value has a header byte.
        (SqlType::VarChar { length }, T::VARCHAR_COMPRESSED) => holds(length, meta.saturating_sub(1)),
        (SqlType::Text { length_bytes }, T::BLOB | T::BLOB_COMPRESSED) => {
            length_bytes.is_none_or(|bytes| u32::from(bytes) == meta)
        }
        (SqlType::Enum, T::ENUM) => meta == if labels < 256 { 1 } else { 2 },
        (SqlType::Set, T::SET) => meta == if labels > 32 { 8 } else { labels.div_ceil(8) },
        (SqlType::Inet4, T::STRING) => meta == 4,
        (SqlType::Inet6 | SqlType::Uuid, T::STRING) => meta == 16,
        _ => false,
    }
}

/// Fills in what the table map left open, from a definition that fits.
pub(crate) fn refine(format: &mut ValueFormat, defined: &ColumnDefinition) {
    match (&mut *format, defined.kind) {
        (_, SqlType::Unknown) => {}
        (_, SqlType::Vector) => *format = ValueFormat::Vector,
        (_, SqlType::Inet4) => *format = ValueFormat::Inet4,
        (_, SqlType::Inet6) => *format = ValueFormat::Inet6,
        (_, SqlType::Uuid) => *format = ValueFormat::Uuid,
        (ValueFormat::Integer { unsigned, zerofill }, _) => {
            *unsigned = Some(defined.unsigned);
            *zerofill = defined.zerofill;
        }
        (ValueFormat::Decimal { zerofill, .. }, _) => *zerofill = defined.zerofill,
        (ValueFormat::String { charset, .. }, SqlType::Json) => *charset = Some(Charset::UTF8MB4),
        (ValueFormat::String { charset, .. }, _) => *charset = charset.or(defined.charset),
        (ValueFormat::Enum(labels @ None) | ValueFormat::Set(labels @ None), _) => {
            *labels = Some(defined.labels.clone())
        }
        _ => {}
    }
}
