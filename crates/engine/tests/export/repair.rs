//! `tests/record/incident.ts` has what the server ran. The mistake is the first transaction.

use binlogscope_engine::registry::{check_export, repair};
use binlogscope_export::{ExportFormat, ExportRequest, RepairPlan, RepairRequest};
use binlogscope_log::Filter;
use binlogscope_text::Result;
use pollster::block_on;
use serde_json::{Value, json};

use crate::{Opened, fixture, of_table, of_transaction};

const INCIDENT: &str = "findings/mysql84-mass-change";

fn repaired(filter: Filter, additive: &[&str]) -> Result<(RepairPlan, String)> {
    let Opened { host, log } = Opened::fixture(INCIDENT);
    let additive = Some(additive.iter().map(|column| format!("shop.account.{column}")).collect());
    let request = RepairRequest { filter, additive, count: Some(200), ..RepairRequest::default() };
    let plan = block_on(repair(&log, &host, &request));
    let script = String::from_utf8(host.take_written()).unwrap();
    assert!(plan.is_ok() || script.is_empty(), "a refusal leaves no script");
    plan.map(|plan| (plan, script))
}

#[test]
fn each_row_ends_as_it_does_on_a_server_without_the_mistake() {
    let answers: Value = serde_json::from_slice(&fixture(&format!("{INCIDENT}.json")).unwrap()).unwrap();
    let (plan, _) = repaired(of_transaction(0), &["balance"]).unwrap();
    let mut rows = Vec::new();
    for row in plan.groups.iter().flat_map(|group| &group.rows) {
        let cell = |column| row.cells.iter().find(|cell| cell.column == column)?.repaired.clone()?.text;
        let id = row.name.strip_prefix("shop.account:").unwrap();
        rows.extend(cell(1).map(|tier| (id.parse::<u32>().unwrap(), json!([id, tier, cell(2)]))));
    }
    rows.sort_by_key(|&(id, _)| id);
    assert_eq!(Value::from_iter(rows.into_iter().map(|(_, row)| row)), answers["withoutMistake"]);
    assert_eq!((plan.rows, plan.later_changes, plan.repaired_rows), (120, 7, 119));
}

#[test]
fn a_column_is_suggested_as_additive_and_not_assumed() {
    let (plan, script) = repaired(of_transaction(0), &[]).unwrap();
    let columns = plan.tables[0].columns.iter().map(|it| (it.cells.kept, it.cells.merged, it.looks_additive));
    assert_eq!(columns.collect::<Vec<_>>(), [(0, 0, false), (1, 0, false), (4, 0, true)]);
    assert!(plan.groups[0].conflict);
    assert!((1..=5).all(|id| script.contains(&format!("\n-- shop.account:{id}; "))), "{script}");
}

#[test]
fn bad_input_is_named_and_gets_no_script() {
    let cases = [
        (Filter::default(), &[][..], "nothing says which changes are the mistake"),
        (of_table("shop.acount"), &[], "matches no committed row change"),
        (of_transaction(0), &["tier"], "shop.account.tier is not a number"),
        (of_transaction(0), &["id"], "shop.account.id is part of a key"),
        (of_transaction(0), &["balanse"], "no column shop.account.balanse"),
    ];
    for (filter, additive, cause) in cases {
        let message = repaired(filter, additive).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn undo_and_slices_count_the_later_changes_to_their_rows() {
    let Opened { host, log } = Opened::fixture(INCIDENT);
    let points_to_repair = |format, filter| {
        let request = ExportRequest { format, filter, ..ExportRequest::default() };
        let warnings = block_on(check_export(&log, &host, &request)).unwrap().warnings;
        warnings.iter().any(|it| it.starts_with("7 later changes touch") && it.contains("Use repair"))
    };
    let without =
        |id| Filter { exclude_gtids: log.record(id).gtid.map(|it| it.to_string()), ..Filter::default() };
    assert!(points_to_repair(ExportFormat::UndoSql, of_transaction(0)));
    assert!(points_to_repair(ExportFormat::Binlog, without(0)));
    assert!(!points_to_repair(ExportFormat::UndoSql, of_transaction(1)));
    assert!(!points_to_repair(ExportFormat::Binlog, without(1)));
}
