//! The start of a script: what its reader must know, and what must hold on the server before any row changes.

use std::io::Write;

use binlogscope_rows::write_string;
use binlogscope_schema::TableName;

use super::plan::RepairPlan;
use super::script::{LEDGER, SESSION, Script};
use super::tables::{Table, Tables};
use crate::sql::write_assertion;
use crate::sql::{LAST_LINE, write_comment};

pub(super) fn write_comments(plan: &RepairPlan, purpose: &str, out: &mut Vec<u8>) {
    plan.warnings.iter().for_each(|warning| write_comment(&format!("Warning: {warning}"), out));
    write_comment(&plan.seen.sentence, out);
    write_comment(&format!("To fetch the newer logs: {}", plan.seen.fetch_command), out);
    plan.outcomes.iter().for_each(|outcome| write_comment(outcome, out));
    write_comment(&format!("{purpose} Written by binlogscope; values are in UTC."), out);
    write_comment(&format!("It is whole if its last line says: {LAST_LINE}"), out);
    out.extend_from_slice(SESSION.as_bytes());
}

fn quoted(text: &str) -> String {
    let mut out = Vec::new();
    write_string(text, &mut out);
    String::from_utf8(out).unwrap_or_default()
}

fn is_table([schema, name]: [&str; 2], table: &TableName) -> String {
    format!("{schema} = {} AND {name} = {}", quoted(&table.schema), quoted(&table.name))
}

/// That the only foreign keys with this rule that refer to the table are those that the script allows for.
fn has_no_other_referrers(table: &Table, rule: &str) -> String {
    let parent = is_table(["unique_constraint_schema", "referenced_table_name"], &table.followed.name);
    let known =
        table.followed.referrers.iter().map(|it| is_table(["constraint_schema", "table_name"], &it.child));
    let others: String = known.map(|child| format!(" AND NOT ({child})")).collect();
    format!(
        "NOT EXISTS (SELECT 1 FROM information_schema.referential_constraints WHERE {parent}{rule}{others})"
    )
}

/// `ledger` is the script's name in the ledger, if it has one.
pub(super) fn write_preconditions(
    script: &Script,
    tables: &Tables,
    ledger: Option<String>,
    out: &mut Vec<u8>,
) {
    let unknown_key =
        "a foreign key that the dump lacks refers to a table. Make the repair again with a newer dump";
    let mut conditions = vec![(
        "(@@binlog_format <> 'STATEMENT' OR NOT @@log_bin)".to_owned(),
        "a replica could not follow these statements. Set binlog_format to ROW for this session",
    )];
    for table in script.deletes_from.difference(&script.unchecked).map(|&table| &tables.all[table]) {
        conditions.push((
            has_no_other_referrers(table, " AND delete_rule IN ('CASCADE', 'SET NULL')"),
            unknown_key,
        ));
    }
    for table in script.unchecked.iter().map(|&table| &tables.all[table]) {
        conditions.push((has_no_other_referrers(table, ""), unknown_key));
        let (columns, count) =
            (is_table(["table_schema", "table_name"], &table.followed.name), table.columns.len());
        conditions.push((
            format!("(SELECT COUNT(*) FROM information_schema.columns WHERE {columns}) <= {count}"),
            "a table has got more columns since the log ended",
        ));
    }
    for (condition, complaint) in conditions {
        // If the condition itself fails, the script is left not ready.
        _ = writeln!(out, "SET @repair_was_ready = @repair_ready, @repair_ready = NULL;");
        _ = writeln!(out, "SET @repair_ready = @repair_was_ready AND {condition};");
        write_assertion("@repair_ready", complaint, out);
    }
    if let Some(name) = ledger {
        _ = writeln!(out, "{LEDGER}SET @repair_script = '{name}';");
    }
}
