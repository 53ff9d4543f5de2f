//! The short, ranked list of what is wrong in a log. It comes from the index; a workload adds to it.

mod destructive;
mod finding;
mod history;
mod keyless;
mod lag;
mod mass_change;
mod migration;
mod readers;
mod size;

use binlogscope_log::{Log, Selection};
use binlogscope_schema::{Ddl, TableName};
use binlogscope_text::ranking::sort_rising;

pub use finding::{Finding, FindingCode, Severity};
pub(crate) use finding::{Offenders, name_tables};
pub(crate) use mass_change::with_values as mass_change_with_values;
pub(crate) use migration::migrated_table;

fn tables_in(log: &Log, id: usize) -> impl Iterator<Item = String> {
    let with_rows = log.table_changes(id).map(|changes| TableName::of(&log.maps[changes.map as usize]));
    let database = log.ddl_in(id).and_then(Ddl::database_change);
    let all_in_database = database.map(|(schema, _)| TableName { schema, name: "*".into() });
    with_rows
        .chain(log.ddl_in(id).into_iter().flat_map(Ddl::tables))
        .chain(all_in_database)
        .map(|table| table.to_string())
}

pub fn findings(log: &Log, selection: &Selection) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(history::findings(log, selection));
    findings.extend(destructive::finding(log, selection));
    findings.extend(mass_change::finding(log, selection));
    findings.extend(size::findings(log, selection));
    findings.extend(keyless::finding(log, selection));
    findings.extend(lag::finding(log, selection));
    findings.extend(migration::finding(log, selection));
    findings.extend(readers::findings(log, selection));
    for finding in findings.iter_mut().filter(|it| it.tables.is_empty() && it.code != FindingCode::ReplicaLag)
    {
        finding.tables = name_tables(finding.transactions.iter().flat_map(|&id| tables_in(log, id)));
    }
    sort_rising(&mut findings, |finding| finding.code as u64);
    findings
}
