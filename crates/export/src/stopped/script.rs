//! SQL that gives a stopped replica the rows that the failing transaction needs.
//!
//! A key that the transaction first names in a before image must exist, and one that it first names in an after
//! image must be free. The error does not say which row is wrong, so each statement changes nothing where all is well.

use std::io::Write;

use binlogscope_decode::{Cell, Event, GtidSource, TableMap};
use binlogscope_log::{EventPlace, Filter, Flag, Host, Log, Pasted, visit_events};
use binlogscope_rows::{RowChooser, Variables, resolve, write_string};
use binlogscope_schema::{DescribedTable, LastNames, TableName};
use binlogscope_text::{Error, Result, format_count};
use rustc_hash::FxHashMap;

use super::failing::Failing;
use crate::naming::{name_all, name_transaction};
use crate::sql::{
    Cells, LAST_LINE, Reason, Stop, TableSql, spread, table_refusal, write_assertion, write_comment,
};

/// Of a larger transaction, the script has only these rows and those of the failing event.
const MOST_ROWS: u64 = 20_000;
/// Each row of a table without a key costs the replica a scan.
const MOST_KEYLESS_ROWS: u64 = 200;
const MAX_SCRIPT_BYTES: usize = 64 << 20;

struct Table {
    sql: TableSql,
    key: Option<Vec<usize>>,
    /// The other keys that are to be made free.
    unique_keys: Vec<Vec<usize>>,
}

#[derive(Default)]
struct Statements {
    /// All that frees keys comes first: a collation may take two of them for one, and the row is then put back.
    freeing: Vec<u8>,
    restoring: Vec<u8>,
    /// By the condition that finds them: how many rows there are so far, and how many must be there at first.
    known: FxHashMap<Vec<u8>, (u64, u64)>,
    frees_other_keys: bool,
}

/// `FROM table WHERE …`, after the statements that it needs.
fn rows_with(
    table: &Table,
    key: Option<&[usize]>,
    row: &Cells,
    variables: &mut Variables,
) -> Result<Vec<u8>, Stop> {
    let mut text = [b"FROM ", table.sql.name()].concat();
    table.sql.write_condition(key, row, variables, &mut text)?;
    Ok(text)
}

fn ready(variables: &Variables) -> String {
    variables.checks.iter().fold("@fix_ready".into(), |all, check| format!("{all} AND {check}"))
}

impl Statements {
    /// `is_written` is false for a row that is only followed.
    fn add(
        &mut self,
        table: &Table,
        old: Option<&Cells>,
        new: Option<&Cells>,
        is_written: bool,
    ) -> Result<(), Stop> {
        let keys =
            || [table.key.as_deref()].into_iter().chain(table.unique_keys.iter().map(|key| Some(&key[..])));
        for (row, is_old) in [(old, true), (new, false)] {
            let Some(row) = row else { continue };
            let is_set =
                |key: &[usize]| key.iter().all(|&column| matches!(row[column], Some(Cell::Value(_))));
            for (place, key) in keys().enumerate().filter(|(_, key)| key.is_none_or(is_set)) {
                let variables = &mut Variables::default();
                let rows = rows_with(table, key, row, variables)?;
                let identity = [&rows[..], &variables.statements].concat();
                let is_first = !self.known.contains_key(&identity);
                let (present, needed) = self.known.entry(identity).or_default();
                let is_needed = is_old && *present == 0 && (is_first || key.is_none());
                *present = if is_old { present.saturating_sub(1) } else { *present + 1 };
                *needed += u64::from(is_needed);
                if is_written && is_needed && place == 0 {
                    let (mut insert, out) = (Vec::new(), &mut self.restoring);
                    table.sql.write_insert_select(row, variables, &mut insert)?;
                    out.extend([&variables.statements[..], &insert].concat());
                    _ = write!(out, " FROM DUAL WHERE {} AND (SELECT COUNT(*) ", ready(variables));
                    out.extend(rows);
                    _ = writeln!(
                        out,
                        ") < {needed} */;\nSET @fix_restored = @fix_restored + GREATEST(ROW_COUNT(), 0);"
                    );
                } else if is_written && !is_old && is_first && key.is_some() {
                    self.frees_other_keys |= place > 0;
                    let out = &mut self.freeing;
                    out.extend(
                        [&variables.statements[..], b"SELECT * ", &rows, b";\nDELETE /*! ", &rows].concat(),
                    );
                    _ = writeln!(out, " AND {} */;", ready(variables));
                    out.extend_from_slice(b"SET @fix_deleted = @fix_deleted + GREATEST(ROW_COUNT(), 0);\n");
                }
            }
        }
        Ok(())
    }
}

fn prepare(
    map: &TableMap,
    described: &DescribedTable,
    pasted: &Pasted,
    is_duplicate: bool,
) -> Result<Table, Reason> {
    table_refusal(map, described).map_or(Ok(()), Err)?;
    let sql = TableSql::new(map, described, &LastNames::of(map, described));
    if sql.has_hidden_names {
        return Err(Reason::UnusableDatabaseName);
    }
    let mut unique_keys = if is_duplicate { described.unique_keys() } else { Vec::new() };
    unique_keys.retain(|key| Some(key) != described.key.as_ref());
    if let Some((_, key)) = pasted.duplicate.as_ref().filter(|(_, key)| key != "PRIMARY")
        && described.definition.is_none()
    {
        return Err(Reason::UnknownKey { table: TableName::of(map).to_string(), key: key.clone() });
    }
    Ok(Table { sql, key: described.key.clone(), unique_keys })
}

/// The script, and what its user should know.
pub(super) async fn write(
    log: &Log,
    host: &impl Host,
    id: usize,
    pasted: &Pasted,
    failing: &Failing,
    is_duplicate: bool,
) -> Result<(String, Vec<String>)> {
    let refuse = |reason: Reason| reason.into_error_of(log, id, "made to apply");
    if log.flags(id).has(Flag::Statements) || failing.tables.is_empty() {
        return Err(refuse(Reason::RowsNotLogged));
    }
    let names = || failing.tables.iter().map(|table| format!("{}.{}", table.schema, table.name));
    let keyless = name_all(names().zip(&failing.tables).filter(|it| it.1.key.is_empty()).map(|it| it.0));
    let most_rows = if keyless.is_some() { MOST_KEYLESS_ROWS } else { MOST_ROWS };
    let filter = Filter { tables: Some(names().collect()), ..Filter::default() };
    let mut chooser = RowChooser::new(log, &log.select_one(id)?, &filter, None);
    let (mut statements, mut count, mut is_cut) = (Statements::default(), 0, false);
    let mut add = |event: &Event| -> Result<bool, Stop> {
        let prepare =
            |map: &TableMap, described: &DescribedTable| prepare(map, described, pasted, is_duplicate);
        let Some(chosen) = chooser.choose(event, prepare)? else { return Ok(true) };
        let table = chosen.table.prepared.as_ref().map_err(Reason::clone)?;
        let (map, here) = (chosen.rows.table(), Some(EventPlace::of(event)));
        let is_written = count < most_rows || here == failing.place;
        is_cut |= !is_written;
        if !is_written && here > failing.place {
            return Ok(false);
        }
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for row in chosen.rows {
            let row = row?;
            spread(row.before.as_ref(), map.columns.len(), &mut old);
            spread(row.after.as_ref(), map.columns.len(), &mut new);
            if if row.before.is_some() { !table.sql.is_whole(&old) } else { !table.sql.identifies(&new) } {
                return Err(Reason::PartialImage { table: TableName::of(map).to_string() }.into());
            }
            let mut documents = vec![Vec::new(); new.len()];
            let mut whole = Vec::new();
            for (column, document) in documents.iter_mut().enumerate() {
                let cell = new[column].or(old[column]);
                whole
                    .push(cell.map(|cell| resolve(cell, column, row.before.as_ref(), document)).transpose()?);
            }
            statements.add(table, row.before.map(|_| &old[..]), row.after.map(|_| &whole[..]), is_written)?;
            count += 1;
        }
        let is_short = statements.freeing.len() + statements.restoring.len() <= MAX_SCRIPT_BYTES;
        is_short.then_some(true).ok_or(Reason::LongScript.into())
    };
    let mut visit = |event: &Event| {
        add(event).map_err(|stop| match stop {
            Stop::Refusal(reason) => refuse(reason),
            Stop::Damage(error) => Error::from(error),
        })
    };
    visit_events(log, host, id, &mut visit).await?;

    let warnings = [
        Some("The replica differs from its source here, and may elsewhere too. Compare their checksums afterwards.".into()),
        keyless.map(|tables| format!("Without a key, a row of {tables} that differs on the replica stays beside the one that is put in.")),
        statements.frees_other_keys.then(|| {
            "A row that holds a unique value is deleted and printed. If the source has that row with another value, put it back so.".into()
        }),
        (is_duplicate && pasted.duplicate.is_none() && log_lacks_keys(log, id)).then(|| {
            "Only primary keys are made free. With a schema dump, other unique keys would be too.".into()
        }),
        is_cut.then(|| {
            let rows = format_count(most_rows);
            format!("The script covers the first {rows} rows or so, and the failing event. The replica may stop again.")
        }),
    ];
    let warnings: Vec<String> = warnings.into_iter().flatten().collect();
    Ok((script(log, id, pasted, failing, &statements, &warnings), warnings))
}

fn log_lacks_keys(log: &Log, id: usize) -> bool {
    log.table_changes(id).any(|it| log.catalog.describe(&log.maps[it.map as usize], id).definition.is_none())
}

/// What must hold on the server, each with the complaint if it does not.
fn guards(log: &Log, id: usize, pasted: &Pasted, failing: &Failing) -> Vec<(String, &'static str)> {
    let record = log.record(id);
    let file = &log.files[record.start.file];
    let writer = file.server_id.filter(|_| !file.relay).unwrap_or(record.server_id);
    let mut guards = vec![
        ("@@sql_log_bin = 0 AND @@character_set_client = 'utf8mb4'".into(), "the session cannot be set up"),
        (
            format!("@@server_id NOT IN ({}, {writer})", record.server_id),
            "this is the source, not its replica",
        ),
    ];
    guards.extend(record.gtid.map(|gtid| {
        let is_to_come = match gtid.source {
            GtidSource::MariaDb { .. } => format!("MASTER_GTID_WAIT('{gtid}', 0) = -1"),
            _ => format!("NOT GTID_SUBSET('{gtid}', @@GLOBAL.gtid_executed)"),
        };
        (is_to_come, "this server has the transaction already")
    }));
    if !file.format().is_mariadb() {
        let end = pasted.event_end.as_ref().map_or(String::new(), |end| {
            format!(" AND last_error_message REGEXP 'end_log_pos {}([^0-9]|$)'", end.offset)
        });
        let workers = "performance_schema.replication_applier_status_by_worker";
        let is_stopped =
            format!("EXISTS (SELECT 1 FROM {workers} WHERE last_error_number IN (1032, 1062){end})");
        guards.push((is_stopped, "this server is not stopped by that error"));
    }
    for table in &failing.tables {
        let mut text =
            b"NOT EXISTS (SELECT 1 FROM information_schema.triggers WHERE event_object_schema = ".to_vec();
        write_string(&table.schema, &mut text);
        text.extend_from_slice(b" AND event_object_table = ");
        write_string(&table.name, &mut text);
        text.extend_from_slice(b" AND event_manipulation <> 'UPDATE')");
        guards.push((
            String::from_utf8_lossy(&text).into_owned(),
            "a trigger of the table would change other rows",
        ));
    }
    guards
}

fn script(
    log: &Log,
    id: usize,
    pasted: &Pasted,
    failing: &Failing,
    statements: &Statements,
    warnings: &[String],
) -> String {
    let out = &mut Vec::new();
    let purpose =
        format!("For the stopped replica only: gives it the rows that {} needs.", name_transaction(log, id));
    write_comment(&purpose, out);
    write_comment(
        "It prints each row that it deletes, and writes nothing to the binlog. super_read_only must be off.",
        out,
    );
    warnings.iter().for_each(|warning| write_comment(&format!("Warning: {warning}"), out));
    out.extend_from_slice(
        b"SET @fix_ready = NULL, @fix_deleted = 0, @fix_restored = 0;\nSET NAMES utf8mb4;\n\
        SET time_zone = '+00:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', \
        foreign_key_checks = 0, sql_auto_is_null = 0, sql_safe_updates = 0, sql_log_bin = 0;\n",
    );
    // The client may go on after an error, so each change also asks whether all of these have held.
    let guards = guards(log, id, pasted, failing);
    for (step, (condition, complaint)) in guards.iter().enumerate() {
        let earlier = if step == 0 { String::new() } else { format!("@fix_step = {} AND ", step - 1) };
        _ = writeln!(out, "SET @fix_step = IF({earlier}{condition}, {step}, NULL);");
        write_assertion(&format!("@fix_step = {step}"), complaint, out);
    }
    _ = writeln!(out, "SET @fix_ready = @fix_step = {};\n\nBEGIN;", guards.len() - 1);
    out.extend([&statements.freeing[..], &statements.restoring].concat());
    let start = if pasted.has_new_words { "START REPLICA" } else { "START SLAVE" };
    _ = writeln!(
        out,
        "COMMIT;\n\nSET sql_log_bin = 1, foreign_key_checks = 1;\n\
        SELECT IF(@fix_ready, CONCAT('Rows deleted: ', @fix_deleted, '. Rows put in: ', @fix_restored, \
        '. Now run {start}.'), 'Nothing was changed.') AS result;"
    );
    write_comment(LAST_LINE, out);
    String::from_utf8_lossy(out).into_owned()
}
