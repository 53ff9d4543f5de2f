//! What can make sound SQL do something else than the user expects.

use std::collections::HashSet;

use binlogscope_analyze::schema::TableName;
use binlogscope_analyze::{Log, Result, Selection, Trait};

use super::plan::bounds;
use crate::chosen::{Distinct, visit_tables};
use crate::naming::{name_some, name_transaction};
use crate::{ExportFormat, ExportRequest};

pub(super) fn collect(log: &Log, selection: &Selection, request: &ExportRequest) -> Result<Vec<String>> {
    let filter = &request.filter;
    let with_triggers: HashSet<TableName> = log.catalog.tables_with_triggers().collect();
    let with_cascades: HashSet<TableName> = log.catalog.tables_with_cascades().collect();
    let [mut triggered, mut cascading, mut undefined] = [(); 3].map(|()| Distinct::default());
    visit_tables(log, selection, filter, |map, table| {
        let name = format!("{}.{}", map.schema, map.name);
        // A dump that names no database leaves the schema empty.
        let is_in = |set: &HashSet<TableName>| {
            [map.schema.as_str(), ""]
                .iter()
                .any(|&schema| set.contains(&TableName { schema: schema.into(), name: map.name.clone() }))
        };
        if is_in(&with_triggers) {
            triggered.add(name.clone());
        }
        if request.format == ExportFormat::UndoSql && is_in(&with_cascades) {
            cascading.add(name.clone());
        }
        if table.definition.is_none() {
            undefined.add(name);
        }
    });

    let in_bounds = log.select(&bounds(filter))?;
    let by_table =
        request.search.is_some() || filter.tables.as_ref().is_some_and(|tables| !tables.is_empty());
    let with_trait =
        |one| in_bounds.ids().filter(move |&id| log.traits(id).has(one)).map(|id| name_transaction(log, id));
    let damage = log
        .problems
        .iter()
        .map(|problem| format!("{}:{}", problem.file.as_deref().unwrap_or("?"), problem.offset));
    let lists = [
        ("The log is damaged, and what cannot be read is left out", name_some(damage)),
        ("The server logged that changes are missing", name_some(with_trait(Trait::Incident))),
        (
            "Changes in statement format are left out, since their tables are not known",
            by_table.then(|| name_some(with_trait(Trait::Statements))).flatten(),
        ),
        (
            "Triggers will fire again although their changes are in the log; drop them first",
            name_some(triggered.texts),
        ),
        (
            "Rows that a foreign key deleted or cleared along with their parent come back only if the server logged them",
            name_some(cascading.texts),
        ),
        (
            "Without a schema dump generated columns are not known, and MySQL rejects a value for one",
            name_some(undefined.texts),
        ),
    ];
    Ok(lists.into_iter().filter_map(|(warning, names)| Some(format!("{warning}: {}.", names?))).collect())
}
