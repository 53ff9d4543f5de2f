//! What can make sound SQL do something else than the user expects.

use binlogscope_log::{Flag, Log, Selection};
use binlogscope_rows::visit_tables;
use binlogscope_schema::TableName;
use binlogscope_text::{Result, counted};

use crate::naming::{Distinct, name_some, name_statements, name_those_with};
use crate::request::{ExportFormat, ExportRequest};

/// A filter that was lost on its way must not pass unnoticed.
pub(super) fn of_whole_log(log: &Log, request: &ExportRequest) -> Result<Option<String>> {
    let is_narrowed = request.has_query()
        || !request.filter.keeps_transactions_whole()
        || log.select(&request.filter)?.len() < log.len();
    let all = counted(log.len() as u64, "transaction");
    Ok((request.format == ExportFormat::UndoSql && !is_narrowed)
        .then(|| format!("No filter narrows this undo: it takes back the whole log, which has {all}.")))
}

pub(super) fn collect(log: &Log, selection: &Selection, request: &ExportRequest) -> Result<Vec<String>> {
    let filter = &request.filter;
    let undo = request.format == ExportFormat::UndoSql;
    let [mut triggered, mut cascading, mut undefined, mut redefined, mut sequences] =
        [(); 5].map(|()| Distinct::default());
    visit_tables(log, selection, filter, |map, table, id| {
        let name = TableName::of(map).to_string();
        if table.is_sequence() {
            sequences.add(name);
            return;
        }
        if log.history.has_triggers(map, id) {
            triggered.add(name.clone());
        }
        for child in log.history.children(map, id).iter().filter(|_| undo) {
            cascading.add(format!("{} from {name}", child.to_string().trim_start_matches('.')));
        }
        // MariaDB ignores a value for a generated column.
        if !map.mariadb && table.definition.is_none() {
            undefined.add(name.clone());
        }
        for column in
            table.columns.iter().filter(|column| !map.mariadb && column.was_redefined && !column.generated)
        {
            redefined.add(format!("{name}.{}", column.name));
        }
    });

    let has_statements = !request.has_query() && filter.admits_statements();
    let damage = log
        .problems
        .iter()
        .map(|problem| format!("{}:{}", problem.file.as_deref().unwrap_or("?"), problem.offset));
    let missing = log.notices.iter().filter(|notice| notice.is_gap()).map(|notice| notice.message.clone());
    let lists = [
        ("Changes and DDL in files that are not open are left out", name_some(missing)),
        ("The log is damaged, and what cannot be read is left out", name_some(damage)),
        (
            "The server logged that changes are missing",
            name_those_with(log, &filter.bounds_alone(), Flag::Incident)?,
        ),
        (
            "Changes in statement format are left out, since their tables and rows are not known",
            if has_statements { None } else { name_statements(log, filter)? },
        ),
        (
            "Triggers will fire again although their changes are in the log; drop them first",
            name_some(triggered.texts),
        ),
        (
            "Rows that a foreign key deleted or cleared when their parent was deleted or got a new key come back only \
            if the server logged them and they are chosen too",
            name_some(cascading.texts),
        ),
        ("Sequences are not turned back", name_some(sequences.texts).filter(|_| undo)),
        (
            "Columns that later statements redefine or drop are taken not to have been generated",
            name_some(redefined.texts),
        ),
        (
            "Without a schema dump generated columns are not known, and MySQL rejects a value for one",
            name_some(undefined.texts),
        ),
    ];
    Ok(lists.into_iter().filter_map(|(warning, names)| Some(format!("{warning}: {}.", names?))).collect())
}
