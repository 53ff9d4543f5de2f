//! A rename or an exchanged partition hands rows from one table to another. Replaying that for a chosen table
//! takes the changes of the other too.

use std::collections::{BTreeSet, HashMap};

use binlogscope_log::{Filter, Log, Selection};
use binlogscope_schema::TableName;
use binlogscope_text::Result;

use super::refusal::Reason;
use crate::naming::name_some;

/// The filter with those tables, and a warning that names them.
pub(super) fn widened(log: &Log, filter: &Filter) -> Result<(Filter, Option<String>)> {
    let admits = |table: &TableName| filter.admits_table(&table.schema, &table.name);
    let unnamed = Filter { databases: None, tables: None, ..filter.clone() };
    let in_range = log.select(&unnamed)?;
    let statements = log.ddl_of(&unnamed).filter(|ddl| in_range.contains(ddl.transaction));
    let handovers: Vec<_> =
        statements.flat_map(|ddl| ddl.handovers().into_iter().map(|it| (ddl.transaction, it))).collect();

    if !filter.names_tables() {
        let mut arrivals = handovers.iter().filter(|(_, (from, to))| admits(to) && !admits(from)).peekable();
        let Some(&&(id, _)) = arrivals.peek() else { return Ok((filter.clone(), None)) };
        let (last, sources) = arrivals.fold((id, Vec::new()), |(_, mut sources), (id, (from, _))| {
            sources.push(from.to_string());
            (*id, sources)
        });
        let (chosen, tables) = (log.select(filter)?, name_some(sources.clone()).unwrap_or_default());
        let changes = log.select(&Filter { tables: Some(sources), ..unnamed })?;
        if changes.ids().any(|id| id < last && !chosen.contains(id)) {
            return Err(Reason::TakesOverTables { tables }.into_error(log, id, false));
        }
        return Ok((filter.clone(), None));
    }

    let mut partners = HashMap::<&TableName, Vec<&TableName>>::new();
    for (_, (from, to)) in &handovers {
        partners.entry(from).or_default().push(to);
        partners.entry(to).or_default().push(from);
    }
    let (mut open, mut added): (Vec<_>, _) =
        (partners.keys().copied().filter(|it| admits(it)).collect(), BTreeSet::new());
    while let Some(table) = open.pop() {
        open.extend(partners[table].iter().filter(|&&other| !admits(other) && added.insert(other)));
    }
    let mut wider = filter.clone();
    for table in &added {
        wider.tables.get_or_insert_default().push(table.to_string());
        wider
            .databases
            .iter_mut()
            .filter(|all| !all.is_empty())
            .for_each(|all| all.push(table.schema.clone()));
    }
    let names = name_some(added.iter().map(ToString::to_string));
    Ok((
        wider,
        names.map(|names| {
            format!("Tables that trade rows or names with the chosen ones are replayed too: {names}.")
        }),
    ))
}

/// Adds the statements that make and alter the databases of the filter's tables, which inherit from them.
pub(super) fn with_their_databases(log: &Log, filter: &Filter, chosen: &Selection) -> Result<Selection> {
    let in_range =
        log.select(&Filter { databases: None, tables: None, operations: None, ..filter.clone() })?;
    let tables = log.tables_of(filter);
    let passing =
        log.ddl.iter().filter(|ddl| in_range.contains(ddl.transaction) && filter.admits_ddl(ddl, &tables));
    let added: Vec<usize> = passing.map(|ddl| ddl.transaction).collect();
    let mut selection = Selection::of_range(0..log.len());
    selection.retain(|id| chosen.contains(id) || added.binary_search(&id).is_ok());
    Ok(selection)
}
