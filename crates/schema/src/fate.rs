//! What becomes of a table and of each of its columns by the end of a log.

use binlogscope_decode::value::{Charset, ValueFormat};
use binlogscope_decode::{TableMap, TypeCode};

use crate::alteration::{Action, Alteration};
use crate::definition::{ColumnDefinition, SqlType, TableName, same_name};
use crate::lineage::{Lineage, Origin, Step};
use crate::table::DescribedTable;

pub enum Fate {
    Lives(LastTable),
    /// The statement of this transaction dropped the table, or made rows come or go that it did not log.
    RowsReplaced(usize),
    /// It is an online migration's shadow, whose rows are copies until it takes the other table's place.
    Copy,
}

pub struct LastTable {
    /// The same for all that end as one table.
    pub id: usize,
    pub name: TableName,
    /// Those that are left, and then those that were added.
    pub columns: Vec<LastColumn>,
    /// Whether a statement has changed any column.
    pub is_altered: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastColumn {
    pub name: String,
    /// Its place in the table map, unless it was added later.
    pub source: Option<usize>,
    pub generated: bool,
    /// `None` if it is a DATETIME or TIMESTAMP whose definition is not known.
    pub on_update: Option<bool>,
    pub is_number: bool,
    /// How many statements have defined it anew.
    pub redefinitions: usize,
    pub conversion: Conversion,
}

/// What later statements would have done to a logged value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conversion {
    None,
    /// They keep a string's bytes, whatever its character set.
    Bytes,
    /// The same as an assignment of the value does.
    Assignment,
    Unknown,
}

pub(crate) fn fate(
    lineage: &Lineage,
    mut id: usize,
    map: &TableMap,
    described: &DescribedTable,
    transaction: usize,
) -> Fate {
    if lineage.swap_of_shadow(id, transaction).is_some() {
        return Fate::Copy;
    }
    let (mut steps, mut name, mut is_altered) =
        (lineage.steps_after(id, transaction), TableName::of(map), false);
    let (mut columns, mut swapped_at) = (logged_columns(described), 0);
    while let Some(((at, step), rest)) = steps.split_first() {
        steps = rest;
        match step {
            Step::Renamed(new) => name = new.clone(),
            // The shadow's own statements lead from the model's columns to the new ones.
            Step::Succeeded(successor) => {
                (id, steps, swapped_at) = (*successor, &lineage.tables[*successor].steps, *at)
            }
            Step::RowsReplaced if *at < swapped_at => {}
            Step::RowsReplaced => return Fate::RowsReplaced(*at),
            Step::Altered(shape) => {
                let Origin::Altered(_, alteration) = &lineage.shapes[*shape].origin else { continue };
                if alteration.versioned.is_some() {
                    return Fate::RowsReplaced(*at);
                }
                is_altered |= !alteration.columns.is_empty();
                alter(&mut columns, alteration, map, described);
            }
        }
    }
    Fate::Lives(LastTable { id, name, columns, is_altered })
}

fn logged_columns(described: &DescribedTable) -> Vec<LastColumn> {
    use ValueFormat as F;
    let columns = described.columns.iter().enumerate().map(|(index, column)| {
        let defined = described.definition.as_ref().and_then(|definition| definition.columns.get(index));
        let has_date_and_time = column.has_date_and_time();
        let known = defined.filter(|_| !column.was_redefined).map(|defined| defined.on_update);
        LastColumn {
            name: column.name.clone(),
            source: Some(index),
            generated: column.generated,
            on_update: known.or((!has_date_and_time).then_some(false)),
            is_number: matches!(column.format, F::Integer { .. } | F::Decimal { .. } | F::Float | F::Double),
            redefinitions: 0,
            conversion: Conversion::None,
        }
    });
    columns.collect()
}

fn defined_column(column: &ColumnDefinition) -> LastColumn {
    use SqlType as T;
    LastColumn {
        name: column.name.clone(),
        source: None,
        generated: column.generated,
        on_update: Some(column.on_update),
        is_number: matches!(column.kind, T::Integer { .. } | T::Decimal { .. } | T::Float | T::Double),
        redefinitions: 0,
        conversion: Conversion::None,
    }
}

fn alter(columns: &mut Vec<LastColumn>, alteration: &Alteration, map: &TableMap, described: &DescribedTable) {
    columns.retain_mut(|column| {
        let format = column.source.map(|index| &described.columns[index].format);
        let mut converted = match format {
            Some(ValueFormat::String { charset, .. })
                if alteration.converts && *charset != Some(Charset::BINARY) =>
            {
                Conversion::Assignment
            }
            _ => Conversion::None,
        };
        match alteration.action_on(&column.name) {
            Some(Action::Drop) => return false,
            Some(Action::Rename(name)) => column.name.clone_from(name),
            Some(Action::Redefine(clause)) => {
                converted =
                    format.map_or(Conversion::None, |old| conversion(old, &clause.column, map.mariadb));
                let LastColumn { source, redefinitions, conversion, .. } = *column;
                *column = LastColumn { source, redefinitions, conversion, ..defined_column(&clause.column) };
            }
            _ => {}
        }
        column.redefinitions += usize::from(converted != Conversion::None);
        column.conversion = match (column.conversion, converted) {
            (old, Conversion::None) => old,
            (Conversion::None, new) => new,
            (old, new) if old == new => old,
            // As from latin1 to BLOB to utf8mb4, which gives the same bytes another meaning.
            _ => Conversion::Unknown,
        };
        true
    });
    for change in &alteration.columns {
        if let Action::Add(clause) = &change.action
            && !columns.iter().any(|column| same_name(&column.name, &change.name))
        {
            columns.push(defined_column(&clause.column));
        }
    }
}

/// Between other types, ALTER TABLE depends on the session or does not do what an assignment does.
fn conversion(old: &ValueFormat, new: &ColumnDefinition, mariadb: bool) -> Conversion {
    use {SqlType as T, ValueFormat as F};
    let is_string = matches!(new.kind, T::Char { .. } | T::VarChar { .. } | T::Text { .. });
    let is_assignment = match (old, new.kind) {
        (F::String { .. }, _) if is_string && new.charset == Some(Charset::BINARY) => {
            return Conversion::Bytes;
        }
        (F::String { .. }, T::Json) => mariadb,
        (F::Integer { zerofill, .. } | F::Decimal { zerofill, .. }, _) if is_string => *zerofill == 0,
        (F::String { .. } | F::Enum(_) | F::Set(_), _) if is_string => true,
        (F::Temporal(kind), T::Date) => matches!(kind.code, TypeCode::DATE | TypeCode::NEWDATE),
        (F::Temporal(kind), T::Time { .. }) => matches!(kind.code, TypeCode::TIME | TypeCode::TIME2),
        (F::Temporal(kind), T::Timestamp { .. }) => {
            matches!(kind.code, TypeCode::TIMESTAMP | TypeCode::TIMESTAMP2)
        }
        (F::Temporal(kind), T::DateTime { .. }) => {
            matches!(kind.code, TypeCode::DATE | TypeCode::NEWDATE | TypeCode::DATETIME | TypeCode::DATETIME2)
        }
        (F::Integer { .. } | F::Decimal { .. }, T::Integer { .. } | T::Decimal { .. } | T::Double)
        | (F::Float, T::Float | T::Double)
        | (F::Double, T::Double)
        | (F::Bit, T::Bit { .. })
        | (F::Year, T::Year)
        | (F::Enum(_), T::Enum)
        | (F::Set(_), T::Set)
        | (F::Json, T::Json)
        | (F::Geometry, T::Geometry)
        | (F::Vector, T::Vector)
        | (F::Inet4, T::Inet4)
        | (F::Inet6, T::Inet6)
        | (F::Uuid, T::Uuid) => true,
        _ => false,
    };
    if is_assignment { Conversion::Assignment } else { Conversion::Unknown }
}
