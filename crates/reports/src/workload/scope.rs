//! What a workload has not looked at.

use binlogscope_log::{Filter, Log, Selection};
use binlogscope_text::{Result, counted, counted_with_verb};

/// `unknown_keys` are the tables with updates or deletes whose keys are not known.
pub(super) fn unseen(
    log: &Log,
    filter: &Filter,
    selection: &Selection,
    unknown_keys: &[String],
) -> Result<Vec<String>> {
    let mut sentences = binlogscope_rows::unseen(log, filter, selection)?;
    sentences.extend(unknown_keys.first().map(|first| {
        let others = unknown_keys.len() as u64 - 1;
        let others =
            if others > 0 { format!(" and {}", counted(others, "other table")) } else { String::new() };
        format!(
            "Hot rows and missing primary keys were not sought in {first}{others}. That takes a schema dump."
        )
    }));
    Ok(sentences)
}

pub(super) fn statement_advice(log: &Log, rows: u64) -> Option<String> {
    let mariadb = log.files.last()?.format().is_mariadb();
    let setting = if mariadb { "binlog_annotate_row_events" } else { "binlog_rows_query_log_events" };
    let subject = counted_with_verb(rows, "row change", ["has", "have"]);
    (rows > 0)
        .then(|| format!("{subject} no statement in the log. Set {setting}=ON to log them from now on."))
}
