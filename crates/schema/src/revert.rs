//! Runs an ALTER TABLE backwards. What it destroyed stays unknown.

use std::sync::Arc;

use binlogscope_decode::value::Charset;

use crate::alteration::{Action, Alteration};
use crate::column::Place;
use crate::definition::{ColumnDefinition, Definition, Key, KeyKind, SqlType, same_name};

/// The statement cannot have led to this definition.
pub(crate) struct Impossible;

fn require(holds: bool) -> Result<(), Impossible> {
    if holds { Ok(()) } else { Err(Impossible) }
}

/// The definition before the statement; `None` if too little can be said of it.
pub(crate) fn revert(alteration: &Alteration, new: &Definition) -> Result<Option<Definition>, Impossible> {
    check_last_place(alteration, new)?;
    let mut former: Vec<_> = new.columns.iter().cloned().map(Some).collect();
    let (mut dropped, mut changed) = (Vec::new(), vec![false; former.len()]);
    for change in &alteration.columns {
        let unknown = ColumnDefinition::named(change.name.clone());
        let result = match &change.action {
            Action::Drop => {
                dropped.push(Arc::new(ColumnDefinition {
                    unplaced: true,
                    uncertain: change.optional,
                    ..unknown
                }));
                continue;
            }
            Action::Add(clause) | Action::Redefine(clause) => &clause.column.name,
            Action::Rename(name) => name,
            Action::SetInvisible(_) => &change.name,
        };
        let Some(index) = new.position(result) else {
            require(change.optional && !matches!(change.action, Action::Add(_)))?;
            continue;
        };
        // If a rename did nothing, its new name was another column's.
        if std::mem::replace(&mut changed[index], true)
            || (change.optional && !same_name(result, &change.name))
        {
            return Ok(None);
        }
        let now = &*new.columns[index];
        let uncertain = now.uncertain && change.optional;
        former[index] = match &change.action {
            Action::Add(_) if change.optional => Some(ColumnDefinition { uncertain: true, ..now.clone() }),
            Action::Add(clause) => require(is_result(now, &clause.column, alteration)).map(|()| None)?,
            Action::Redefine(clause) => {
                require(is_result(now, &clause.column, alteration))?;
                let (unplaced, generated) = (now.unplaced || clause.place.is_some(), clause.column.generated);
                Some(ColumnDefinition { unplaced, uncertain, generated, ..unknown })
            }
            _ => Some(ColumnDefinition { name: unknown.name, uncertain, ..now.clone() }),
        }
        .map(Arc::new);
    }

    let mut old = Definition { keys: Vec::new(), ..new.clone() };
    revert_keys(alteration, new, &former, &mut old)?;
    old.rename_referring_columns(|name| Some(former[new.position(name)?].as_ref()?.name.clone()));
    old.columns = former.into_iter().flatten().collect();
    if !dropped.is_empty() {
        // A key may have been unique only together with the dropped column.
        old.lost_keys += 1 + std::mem::take(&mut old.keys).len();
    }
    // A dropped column may share its name with one that is there only perhaps.
    old.columns
        .retain(|column| !column.uncertain || !dropped.iter().any(|it| same_name(&it.name, &column.name)));
    old.columns.extend(dropped);
    if !old.has_distinct_names() {
        return require(old.columns.iter().any(|column| column.uncertain)).map(|()| None);
    }
    revert_options(alteration, &mut old)?;
    Ok(Some(old))
}

fn is_result(now: &ColumnDefinition, stated: &ColumnDefinition, alteration: &Alteration) -> bool {
    let kept_not_null = now.not_null || !stated.not_null || now.kind == SqlType::Unknown;
    now.kind == SqlType::Unknown
        || (kept_not_null
            && now.generated == stated.generated
            && (alteration.converts || now.agrees_with(stated)))
}

/// Of the clauses that place a column, no other can have disturbed the last.
fn check_last_place(alteration: &Alteration, new: &Definition) -> Result<(), Impossible> {
    let mut placing = alteration.columns.iter().filter_map(|change| match &change.action {
        Action::Add(clause) | Action::Redefine(clause) => Some((change, clause, clause.place.as_ref()?)),
        _ => None,
    });
    let Some((change, clause, place)) = placing.next_back().filter(|_| new.is_arranged()) else {
        return Ok(());
    };
    let expected = match place {
        Place::First => Some(0),
        Place::After(name) => new.position(name).map(|index| index + 1),
    };
    require(change.optional || new.position(&clause.column.name) == expected)
}

/// `former` has each column of `new` as it was, unless the statement added it.
fn revert_keys(
    alteration: &Alteration,
    new: &Definition,
    former: &[Option<Arc<ColumnDefinition>>],
    old: &mut Definition,
) -> Result<(), Impossible> {
    let added: Vec<Key> = alteration
        .added_keys
        .iter()
        .cloned()
        .chain(alteration.clauses().filter_map(|clause| clause.key()))
        .collect();
    let may_be = |key: &Key, added: &Key| match added.kind {
        KeyKind::Primary => key.kind == KeyKind::Primary,
        _ if added.name.is_empty() => {
            key.kind == added.kind && key.columns.iter().zip(&added.columns).all(|(a, b)| same_name(a, b))
        }
        _ => same_name(&key.name, &added.name),
    };
    let has_optional = alteration.columns.iter().any(|change| change.optional);
    if new.lost_keys == 0 && !has_optional {
        require(added.iter().all(|added| added.optional || new.keys.iter().any(|key| may_be(key, added))))?;
    }
    let mut taken = 0;
    for key in &new.keys {
        if added.iter().any(|added| may_be(key, added)) {
            taken += 1;
            continue;
        }
        let name = alteration
            .renamed_keys
            .iter()
            .find(|(_, to)| same_name(to, &key.name))
            .map_or(&key.name, |it| &it.0);
        // The server makes a plain key for a foreign key by itself.
        require(
            key.kind == KeyKind::Plain
                || !alteration.dropped_keys.iter().any(|dropped| same_name(dropped, name)),
        )?;
        let column = |name: &String| Some(former[new.position(name)?].as_ref()?.name.clone());
        if let Some(columns) = key.columns.iter().map(column).collect() {
            old.keys.push(Key { name: name.clone(), columns, ..key.clone() });
        }
    }
    // A key that looks like an added one may have been there before.
    let doubtful =
        taken > added.len() || (taken > 0 && (has_optional || added.iter().any(|key| key.optional)));
    old.lost_keys +=
        alteration.dropped_keys.len() + alteration.dropped_constraints.len() + usize::from(doubtful);
    Ok(())
}

fn revert_options(alteration: &Alteration, old: &mut Definition) -> Result<(), Impossible> {
    require(alteration.charset.zip(old.charset).is_none_or(|(stated, now)| stated == now))?;
    require(alteration.versioned.is_none_or(|versioned| versioned == old.versioned))?;
    old.versioned ^= alteration.versioned.is_some();
    old.charset = old.charset.filter(|_| alteration.charset.is_none());
    old.collation = old.collation.filter(|_| alteration.collation.is_none());
    for column in old.columns.iter_mut().filter(|_| alteration.converts) {
        if column.kind.has_charset()
            && (column.charset != Some(Charset::BINARY) || column.charset == alteration.charset)
        {
            require(column.charset.is_none() || column.charset == alteration.charset)?;
            let column = Arc::make_mut(column);
            (column.charset, column.collation) = (None, None);
            if let SqlType::Text { length_bytes } = &mut column.kind {
                *length_bytes = None;
            }
        }
    }
    Ok(())
}
