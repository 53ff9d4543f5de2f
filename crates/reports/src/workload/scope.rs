//! What a workload has not looked at.

use binlogscope_log::{Filter, Flag, Log, Selection};
use binlogscope_text::{counted, counted_with_verb, format_count};

/// `unknown_keys` are the tables with updates or deletes whose keys are not known.
pub(super) fn unseen(
    log: &Log,
    filter: &Filter,
    selection: &Selection,
    unknown_keys: &[String],
) -> Vec<String> {
    let statements = log.index.with_flag(selection, Flag::Statements).count() as u64;
    let sentences = [
        (!filter.is_empty()).then(|| {
            let all = counted(log.len() as u64, "transaction");
            format!("Only what passes the filter was looked at, in {} of {all}.", format_count(selection.len() as u64))
        }),
        (!log.problems.is_empty()).then(|| "Parts of the log could not be read.".into()),
        (log.notices.iter().any(|notice| notice.code == "missingFile")).then(|| "Files between these are missing.".into()),
        (statements > 0).then(|| {
            let subject = counted_with_verb(statements, "transaction", ["changes", "change"]);
            format!("{subject} rows in statement format, and those rows are not in the log.")
        }),
        unknown_keys.first().map(|first| {
            let others = unknown_keys.len() as u64 - 1;
            let others = if others > 0 { format!(" and {}", counted(others, "other table")) } else { String::new() };
            format!("Hot rows and missing primary keys were not sought in {first}{others}. That takes a schema dump.")
        }),
    ];
    sentences.into_iter().flatten().collect()
}

pub(super) fn statement_advice(log: &Log, rows: u64) -> Option<String> {
    let mariadb = log.files.last()?.format().is_mariadb();
    let setting = if mariadb { "binlog_annotate_row_events" } else { "binlog_rows_query_log_events" };
    let subject = counted_with_verb(rows, "row change", ["has", "have"]);
    (rows > 0)
        .then(|| format!("{subject} no statement in the log. Set {setting}=ON to log them from now on."))
}
