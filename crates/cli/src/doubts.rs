//! Signs that a filter does not do what its user thinks. A typing error would else look like an empty answer.

use binlogscope_analyze::{Filter, Log, Position, Result};

pub fn about(filter: &Filter, log: &Log) -> Result<Vec<String>> {
    let selection = log.select(filter)?;
    let mut doubts = Vec::new();
    for (flag, set) in
        [("--include-gtids", &filter.include_gtids), ("--exclude-gtids", &filter.exclude_gtids)]
    {
        doubts.extend(set.as_deref().and_then(|set| about_gtids(flag, set)));
    }
    for table in filter.tables.iter().flatten() {
        let alone = Filter { tables: Some(vec![table.clone()]), ..Filter::default() };
        let has_rows = log.maps.iter().any(|map| alone.admits_table(&map.schema, &map.name));
        if !has_rows && !log.ddl.iter().any(|ddl| alone.admits_ddl(ddl)) {
            doubts.push(format!(
                "The log has no table {table}. Letter case matters; summary lists the tables."
            ));
        }
    }
    if let (Some(offset), Some(last)) = (filter.stop_position, selection.last())
        && log.end(last) > (Position { file: log.files.len() - 1, offset })
    {
        let start = log.record(last).start.offset;
        doubts.push(format!(
            "--stop-position lies inside the transaction that starts at {start}, and all of that is taken."
        ));
    }
    if selection.is_empty() && !log.is_empty() {
        doubts.push("No transaction matches the filter.".into());
    }
    Ok(doubts)
}

/// An unset shell variable gives a blank set.
pub fn about_gtids(flag: &str, set: &str) -> Option<String> {
    set.trim().is_empty().then(|| format!("The set given to {flag} is empty."))
}
