//! Whether SQL for a table as it once was still means the same after the DDL that follows.

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{Column, TableMap, TypeCode};

use crate::alteration::{Action, Alteration};
use crate::definition::{ColumnDefinition, SqlType, TableName, same_name};
use crate::fit::same_type;
use crate::lineage::{Lineage, Origin, Step};
use crate::table::{DescribedColumn, DescribedTable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaterDdl {
    pub transaction: usize,
    /// The table still has its name and its rows, and each column its name and its values.
    pub is_harmless: bool,
}

pub(crate) fn later_ddl(
    lineage: &Lineage,
    table: usize,
    map: &TableMap,
    described: &DescribedTable,
    transaction: usize,
) -> Option<LaterDdl> {
    let steps = &lineage.tables[table].steps;
    let mut steps = &steps[steps.partition_point(|&(at, _)| at <= transaction)..];
    let (first, own_name) = (steps.first()?.0, TableName::of(map));
    let mut renamed_at = None;
    while let Some(((at, step), rest)) = steps.split_first() {
        steps = rest;
        match step {
            Step::Renamed(name) => renamed_at = renamed_at.or(Some(*at)).filter(|_| *name != own_name),
            Step::Succeeded(successor) => steps = &lineage.tables[*successor].steps,
            Step::Altered(shape) if matches!(&lineage.shapes[*shape].origin, Origin::Altered(_, it) if keeps_columns(it, map, described)) =>
                {}
            Step::Altered(_) | Step::RowsReplaced => {
                return Some(LaterDdl { transaction: *at, is_harmless: false });
            }
        }
    }
    Some(LaterDdl { transaction: renamed_at.unwrap_or(first), is_harmless: renamed_at.is_none() })
}

fn keeps_columns(alteration: &Alteration, map: &TableMap, described: &DescribedTable) -> bool {
    let keeps = |(column, logged): (&DescribedColumn, &Column)| {
        let is_converted = matches!(column.format, ValueFormat::String { charset, .. }
            if alteration.converts && charset != alteration.charset);
        !is_converted
            && match alteration.action_on(&column.name) {
                None | Some(Action::SetInvisible(_) | Action::Add(_)) => true,
                Some(Action::Redefine(clause)) => {
                    same_name(&clause.column.name, &column.name)
                        && holds_values(&clause.column, column, logged, map.mariadb, described)
                }
                Some(Action::Rename(_) | Action::Drop) => false,
            }
    };
    alteration.versioned.is_none() && described.columns.iter().zip(&map.columns).all(keeps)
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
