//! Whether SQL for a table as it once was means the same after the DDL that follows, and under which names.

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{Column, TableMap, TypeCode};
use serde::{Deserialize, Serialize};

use crate::alteration::{Action, Alteration};
use crate::definition::{ColumnDefinition, SqlType, TableName};
use crate::fit::same_type;
use crate::lineage::{Lineage, Origin, Step};
use crate::table::{DescribedColumn, DescribedTable};

pub enum LaterDdl {
    /// The table keeps its rows and each column its values, from the statement of this transaction on.
    Harmless(usize, LastNames),
    /// The statement of this transaction does not let them.
    Harmful(usize),
}

/// The names of a table, and of a table map's columns, at the end of the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastNames {
    pub table: TableName,
    pub columns: Vec<String>,
}

impl LastNames {
    /// If nothing is renamed.
    pub fn of(map: &TableMap, described: &DescribedTable) -> Self {
        Self {
            table: TableName::of(map),
            columns: described.columns.iter().map(|it| it.name.clone()).collect(),
        }
    }
}

pub(crate) fn later_ddl(
    lineage: &Lineage,
    table: usize,
    map: &TableMap,
    described: &DescribedTable,
    transaction: usize,
) -> Option<LaterDdl> {
    let mut steps = lineage.steps_after(table, transaction);
    let (first, mut names) = (steps.first()?.0, LastNames::of(map, described));
    if let Some(swap) = lineage.swap_of_shadow(table, transaction) {
        return Some(LaterDdl::Harmful(swap));
    }
    while let Some(((at, step), rest)) = steps.split_first() {
        steps = rest;
        match step {
            Step::Renamed(name) => names.table.clone_from(name),
            Step::Succeeded(successor) => steps = &lineage.tables[*successor].steps,
            Step::Altered(shape) => match &lineage.shapes[*shape].origin {
                Origin::Altered(_, it) if follow_columns(it, map, described, &mut names.columns) => {}
                _ => return Some(LaterDdl::Harmful(*at)),
            },
            Step::RowsReplaced => return Some(LaterDdl::Harmful(*at)),
        }
    }
    Some(LaterDdl::Harmless(first, names))
}

/// Gives the columns their new names, and tells whether each keeps its values.
fn follow_columns(
    alteration: &Alteration,
    map: &TableMap,
    described: &DescribedTable,
    names: &mut [String],
) -> bool {
    let keeps = |((column, logged), name): ((&DescribedColumn, &Column), &mut String)| {
        match alteration.action_on(name) {
            None | Some(Action::SetInvisible(_) | Action::Add(_)) => {}
            Some(Action::Rename(new)) => name.clone_from(new),
            Some(Action::Redefine(clause))
                if holds_values(&clause.column, column, logged, map.mariadb, described) =>
            {
                name.clone_from(&clause.column.name);
            }
            Some(Action::Redefine(_) | Action::Drop) => return false,
        }
        !matches!(column.format, ValueFormat::String { charset, .. } if alteration.converts && charset != alteration.charset)
    };
    alteration.versioned.is_none() && described.columns.iter().zip(&map.columns).zip(names).all(keeps)
}

/// Whether a column that is defined anew takes each old value as it was, and compares equal to it.
fn holds_values(
    new: &ColumnDefinition,
    old: &DescribedColumn,
    logged: &Column,
    mariadb: bool,
    table: &DescribedTable,
) -> bool {
    let charset = new.charset.or(table.definition.as_ref().and_then(|definition| definition.charset));
    let is_same = same_type(new, logged.kind, charset, mariadb);
    let fits = match (&old.format, new.kind) {
        (ValueFormat::Integer { unsigned, .. }, SqlType::Integer { bytes }) => {
            let is_wider = (1..bytes).any(|bytes| {
                same_type(
                    &ColumnDefinition { kind: SqlType::Integer { bytes }, ..new.clone() },
                    logged.kind,
                    None,
                    mariadb,
                )
            });
            (is_same || is_wider) && (*unsigned == Some(new.unsigned) || (is_wider && !new.unsigned))
        }
        (
            &ValueFormat::Decimal { precision, scale, .. },
            SqlType::Decimal { precision: digits, scale: places },
        ) => {
            places >= scale.into() && digits.saturating_sub(places) >= precision.saturating_sub(scale).into()
        }
        (ValueFormat::Enum(labels), SqlType::Enum) | (ValueFormat::Set(labels), SqlType::Set) => {
            labels.as_ref().is_some_and(|labels| labels.iter().all(|label| new.labels.contains(label)))
                && (new.kind == SqlType::Enum
                    || labels.as_ref().is_some_and(|labels| new.labels.starts_with(labels)))
        }
        (ValueFormat::String { charset: was, .. }, kind) if kind.has_charset() => {
            let bytes_each = charset.map_or(1, |charset| charset.max_character_bytes().into());
            let is_longer = logged.kind.code == TypeCode::VARCHAR
                && matches!(kind, SqlType::VarChar { length } if length.saturating_mul(bytes_each) >= logged.kind.meta.into());
            was.is_some() && *was == charset && (is_same || is_longer)
        }
        _ => is_same,
    };
    fits && new.generated == old.generated && !(new.not_null && logged.nullable)
}
