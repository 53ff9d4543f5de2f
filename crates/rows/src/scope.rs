//! What an answer about rows has not looked at.

use binlogscope_log::{Filter, Flag, Log, Selection};
use binlogscope_schema::DescribedTable;
use binlogscope_text::{Result, counted, counted_with_verb, excerpt, format_count};

use crate::query::{Doubts, Matcher, Misfit, RowQuery, fit_tables};

/// Sentences on the filter, on gaps in the log, and on changes without rows.
pub fn unseen(log: &Log, filter: &Filter, selection: &Selection) -> Result<Vec<String>> {
    // A statement's tables are not known, so no name rules it out.
    let unnamed = Filter { databases: None, tables: None, operations: None, ..filter.clone() };
    let statements = log.index.with_flag(&*log.select(&unnamed)?, Flag::Statements).count() as u64;
    let sentences = [
        (!filter.is_empty()).then(|| {
            if let (Some([table]), true) =
                (filter.tables.as_deref(), Filter { tables: None, ..filter.clone() }.is_empty())
            {
                return format!("Only {table} was looked at.");
            }
            let all = counted(log.len() as u64, "transaction");
            format!(
                "Only what passes the filter was looked at, in {} of {all}.",
                format_count(selection.len() as u64)
            )
        }),
        (!log.problems.is_empty()).then(|| "Parts of the log could not be read.".into()),
        (log.notices.iter().any(|notice| notice.is_gap()))
            .then(|| "Something between these files is missing.".into()),
        (statements > 0).then(|| {
            let subject = counted_with_verb(statements, "transaction", ["changes", "change"]);
            format!("{subject} rows in statement format, and those rows are not in the log.")
        }),
    ];
    Ok(sentences.into_iter().flatten().collect())
}

/// TRUNCATE and DROP take rows away, and log none of them.
pub(crate) fn destroyed(log: &Log, filter: &Filter) -> Result<Option<String>> {
    let (in_bounds, names) =
        (log.select(&filter.bounds_alone())?, Filter { operations: None, ..filter.clone() });
    let mut destroying =
        log.ddl_of(&names).filter(|ddl| in_bounds.contains(ddl.transaction) && ddl.destroys_data());
    Ok(destroying.next().map(|first| {
        let subject = counted_with_verb(1 + destroying.count() as u64, "statement", ["removes", "remove"]);
        let start = log.record(first.transaction).start;
        let place = format!("{}:{}", log.files[start.file].name, start.offset);
        format!("{subject} data without logging its rows, first at {place}: {}", excerpt(&first.text))
    }))
}

/// Fails if no chosen table fits both the query and `also`. Otherwise it says what the answer may lack.
pub(crate) fn fit_query(
    log: &Log,
    selection: &Selection,
    filter: &Filter,
    query: Option<&RowQuery>,
    also: &mut dyn FnMut(&DescribedTable, &mut Doubts) -> Result<(), Misfit>,
) -> Result<Vec<String>> {
    let mut notices = fit_tables(log, selection, filter, &mut |table, doubts| {
        query.map(|query| Matcher::new(query, table, doubts)).transpose()?;
        also(table, doubts)
    })?;
    let is_partial =
        |&id: &usize| log.flags(id).has(Flag::MinimalImage) || log.flags(id).has(Flag::PartialJson);
    let partial = selection.ids().filter(is_partial).count() as u64;
    if partial > 0 && query.is_some_and(|query| !query.is_by_key()) {
        let subject = counted_with_verb(partial, "transaction", ["logs", "log"]);
        notices
            .push(format!("{subject} only parts of rows. A row is not found by a value that is not logged."));
    }
    Ok(notices)
}

/// Fails if the query fits no chosen table. Otherwise it says what the answer may lack.
pub fn query_notices(
    log: &Log,
    selection: &Selection,
    filter: &Filter,
    query: &RowQuery,
) -> Result<Vec<String>> {
    let mut notices = fit_query(log, selection, filter, Some(query), &mut |_, _| Ok(()))?;
    notices.extend(destroyed(log, filter)?);
    Ok(notices)
}

pub(crate) fn undecided_clause(count: u64) -> String {
    format!("the log lacks a value that would settle the condition for {}", counted(count, "row change"))
}
