//! Signs that a filter does not do what its user thinks. A typing error would else look like an empty answer.

use binlogscope_log::{Filter, Log, Position};
use binlogscope_text::Result;

/// Sentences, which hold names from the filter.
pub fn filter_warnings(log: &Log, filter: &Filter) -> Result<Vec<String>> {
    let (selection, mut warnings) = (log.select(filter)?, Vec::new());
    // An unset shell variable gives a blank set.
    for (verb, set) in [("include", &filter.include_gtids), ("exclude", &filter.exclude_gtids)] {
        if set.as_ref().is_some_and(|set| set.trim().is_empty()) {
            warnings.push(format!("The set of GTIDs to {verb} is empty."));
        }
    }
    for table in filter.tables.iter().flatten() {
        let alone = Filter { tables: Some(vec![table.clone()]), ..Filter::default() };
        let has_rows = log.maps.iter().any(|map| alone.admits_table(&map.schema, &map.name));
        if !has_rows && log.ddl_of(&alone).all(|ddl| ddl.tables().is_empty()) {
            warnings.push(format!(
                "The log has no table {table}. Letter case matters; the summary lists the tables."
            ));
        }
    }
    if let (Some(offset), Some(last)) = (filter.stop_position, selection.last())
        && log.end(last) > (Position { file: log.files.len() - 1, offset })
    {
        let start = log.record(last).start.offset;
        warnings.push(format!(
            "The stop position lies inside the transaction that starts at {start}, and all of that is taken."
        ));
    }
    if selection.is_empty() && !log.is_empty() {
        warnings.push("No transaction matches the filter.".into());
    }
    Ok(warnings)
}
