//! Two accounts of one table: what they know together, and what they have in common.

use std::sync::Arc;

use crate::definition::{ColumnDefinition, Definition, SqlType, same_name};

/// Both are true. The first leads unless the second knows the order of the columns better.
pub(crate) fn completed(
    first: Option<Arc<Definition>>,
    second: Option<Arc<Definition>>,
) -> Option<Arc<Definition>> {
    let (Some(a), Some(b)) = (&first, &second) else { return first.or(second) };
    let (lead, other) = if a.is_arranged() || !b.is_arranged() { (a, b) } else { (b, a) };
    let complete = |(index, column): (usize, &Arc<ColumnDefinition>)| {
        let is_whole =
            column.kind != SqlType::Unknown && (column.charset.is_some() || !column.kind.has_charset());
        let in_place = other.columns.get(index).filter(|twin| twin.name == column.name);
        let twin =
            (!is_whole).then(|| in_place.or_else(|| Some(&other.columns[other.position(&column.name)?])));
        match twin.flatten() {
            Some(twin) if column.kind == SqlType::Unknown => Arc::new(ColumnDefinition {
                unplaced: column.unplaced,
                uncertain: column.uncertain,
                ..(**twin).clone()
            }),
            Some(twin) => Arc::new(ColumnDefinition {
                charset: twin.charset,
                collation: twin.collation,
                ..(**column).clone()
            }),
            None => column.clone(),
        }
    };
    let with_keys = if lead.lost_keys > other.lost_keys { other } else { lead };
    Some(Arc::new(Definition {
        columns: lead.columns.iter().enumerate().map(complete).collect(),
        charset: lead.charset.or(other.charset),
        collation: lead.collation.or(other.collation),
        ..(**with_keys).clone()
    }))
}

/// One of them is true. `None` if they name the columns differently.
pub(crate) fn in_common(a: &Definition, b: &Definition) -> Option<Definition> {
    let column = |(a, b): (&Arc<ColumnDefinition>, &Arc<ColumnDefinition>)| {
        let is_text = |column: &ColumnDefinition| matches!(column.kind, SqlType::Text { .. });
        let same_type = (a.kind == b.kind || (is_text(a) && is_text(b)))
            && (a.unsigned, &a.labels) == (b.unsigned, &b.labels);
        let shared = if same_type {
            ColumnDefinition {
                charset: a.charset.filter(|_| a.charset == b.charset),
                collation: a.collation.filter(|_| a.collation == b.collation),
                ..(**a).clone()
            }
        } else {
            ColumnDefinition::named(a.name.clone())
        };
        same_name(&a.name, &b.name)
            .then(|| Arc::new(ColumnDefinition { generated: a.generated && b.generated, ..shared }))
    };
    let columns: Vec<_> = a.columns.iter().zip(&b.columns).map(column).collect::<Option<_>>()?;
    let keys: Vec<_> = a.keys.iter().filter(|key| b.keys.contains(key)).cloned().collect();
    (a.columns.len() == b.columns.len()).then(|| Definition {
        columns,
        lost_keys: a.lost_keys.max(b.lost_keys) + a.keys.len().max(b.keys.len()) - keys.len(),
        keys,
        versioned: a.versioned || b.versioned,
        references: [&a.references[..], &b.references].concat(),
        charset: None,
        collation: None,
    })
}
