//! The findings that need values.

use binlogscope_text::ranking::sort_falling;
use binlogscope_text::{counted, format_bytes, format_count, format_share};

use super::report::WorkloadTable;
use super::table::key_text;
use crate::findings::{Finding, FindingCode, Offenders, name_tables};

/// Of both images together. An ordinary row of a few hundred bytes stays below it.
const WIDE_UPDATE_BYTES: u64 = 1024;
const LEAST_WIDE_UPDATES: u64 = 20;
/// One in so many of the log's bytes, and of its updates.
const UNCHANGED_SHARE: u64 = 5;
const HOT_SHARE: u64 = 10;
const LEAST_HOT_UPDATES: u64 = 100;

fn full_name(table: &WorkloadTable) -> String {
    format!("{}.{}", table.schema, table.name)
}

/// Each table comes with the transaction of its widest update. `bytes` are the log's, inflated.
pub(super) fn unchanged_columns(tables: &[(WorkloadTable, usize)], bytes: u64) -> Option<Finding> {
    let mut wide: Vec<_> = tables.iter().filter(|(it, _)| it.updated >= LEAST_WIDE_UPDATES).collect();
    wide.retain(|(it, _)| {
        it.unchanged_bytes >= it.updated * WIDE_UPDATE_BYTES && it.unchanged_bytes >= bytes / UNCHANGED_SHARE
    });
    sort_falling(&mut wide, |(table, _)| table.unchanged_bytes);
    let (table, _) = wide.first()?;
    let column = table.columns.iter().max_by_key(|column| column.unchanged_bytes)?;
    let evidence = format!(
        "{} of the log ({}) is values that {} of {} left as they were. {} alone is {}, and {} changed it.",
        format_share(table.unchanged_bytes, bytes),
        format_bytes(table.unchanged_bytes),
        counted(table.updated, "update"),
        full_name(table),
        column.name,
        format_share(column.unchanged_bytes, bytes),
        if column.changed == 0 { "none".into() } else { format_count(column.changed) },
    );
    let finding = Offenders::in_order(wide.iter().map(|&&(_, id)| id)).finding(
        FindingCode::UnchangedColumns,
        "Unchanged values fill the log".into(),
        evidence,
        "Each update logs the whole row twice. Move the column that changes, or the wide one, to a table of its \
         own. The workload shows what another binlog_row_image would save, and cost.",
    );
    Some(Finding { tables: name_tables(wide.iter().map(|(table, _)| full_name(table))), ..finding })
}

pub(super) fn hot_row(tables: &[(WorkloadTable, usize)]) -> Option<Finding> {
    let updates: u64 = tables.iter().map(|(table, _)| table.updated).sum();
    // A heartbeat is one row that is updated on purpose, and is most of an idle log.
    let tables = tables.iter().filter(|(table, _)| !table.name.to_lowercase().contains("heartbeat"));
    let mut hot: Vec<_> =
        tables.flat_map(|(table, _)| table.hot_rows.iter().map(move |row| (table, row))).collect();
    hot.retain(|(_, row)| row.changes >= LEAST_HOT_UPDATES.max(updates.div_ceil(HOT_SHARE)));
    sort_falling(&mut hot, |(_, row)| row.changes);
    let &(table, row) = hot.first()?;
    let evidence = format!(
        "One row of {} takes {}{}, which is {} of all.",
        full_name(table),
        if row.exact { "" } else { "at least " },
        counted(row.changes, "update"),
        format_share(row.changes, updates)
    );
    let finding = Offenders::in_order(hot.iter().map(|(_, row)| row.transaction)).finding(
        FindingCode::HotRow,
        counted(hot.len() as u64, "hot row"),
        evidence,
        "Its writers wait for each other's lock, and a replica applies them one at a time. Gather the updates \
         before writing, or spread them over several rows.",
    );
    Some(Finding {
        tables: name_tables(hot.iter().map(|(table, _)| full_name(table))),
        detail: Some(key_text(row)),
        ..finding
    })
}
