//! Applies a filter to the index.

use binlogscope_decode::{GtidSet, Operation, TableMap};
use binlogscope_index::{Flag, Index, Position, Selection, TableChanges};
use binlogscope_text::Result;

use crate::filter::{Filter, SizeRange};

/// Which rows a filter lets pass, by table map and operation.
pub struct RowScope {
    maps: Vec<bool>,
    operations: [bool; 3],
}

impl RowScope {
    pub fn new(maps: &[TableMap], filter: &Filter) -> Self {
        let operations = [Operation::Insert, Operation::Update, Operation::Delete];
        Self {
            maps: maps.iter().map(|map| filter.admits_table(&map.schema, &map.name)).collect(),
            operations: operations.map(|operation| filter.admits_operation(operation)),
        }
    }

    /// The changes that pass, if any do.
    #[inline]
    pub fn narrow(&self, mut changes: TableChanges) -> Option<TableChanges> {
        changes.inserted *= u64::from(self.operations[0]);
        changes.updated *= u64::from(self.operations[1]);
        changes.deleted *= u64::from(self.operations[2]);
        (self.maps[changes.map as usize] && changes.rows() > 0).then_some(changes)
    }
}

/// All but the filter's databases, tables and operations.
pub(crate) fn by_transaction(index: &Index, last_file: usize, filter: &Filter) -> Result<Selection> {
    let first_from = |file, offset| index.first_from(Position { file, offset });
    let mut ids = filter.start_position.map_or(0, |offset| first_from(0, offset))
        ..filter.stop_position.map_or(index.len(), |offset| first_from(last_file, offset));
    if let Some(id) = filter.transaction {
        ids = ids.start.max(id)..ids.end.min(id.saturating_add(1));
    }
    ids.start = ids.start.max(filter.from_transaction.unwrap_or(0));
    let mut selection = Selection::of_range(ids);

    if filter.start_time.is_some() || filter.stop_time.is_some() {
        let Some(last) = filter.stop_time.map_or(Some(u64::MAX), |time| time.checked_sub(1)) else {
            return Ok(Selection::default());
        };
        index.time.retain_within(&mut selection, filter.start_time.unwrap_or(0)..=last);
    }
    if let Some(SizeRange { metric, min, max }) = filter.size {
        index.column(metric).retain_within(&mut selection, min.unwrap_or(0)..=max.unwrap_or(u64::MAX));
    }
    if let Some(thread_id) = filter.thread_id {
        let mut scan = index.thread_id.scan();
        selection.retain(|id| scan.get_optional(id) == Some(thread_id.into()));
    }
    if let Some(server_id) = filter.server_id {
        let mut scan = index.server_id.scan();
        selection.retain(|id| scan.get(id) == u64::from(server_id));
    }
    if let Some(set) = Filter::gtids(&filter.include_gtids)? {
        retain_by_gtid(index, &mut selection, &set, true);
    }
    if let Some(set) = Filter::gtids(&filter.exclude_gtids)? {
        retain_by_gtid(index, &mut selection, &set, false);
    }
    Ok(selection)
}

fn retain_by_gtid(index: &Index, selection: &mut Selection, set: &GtidSet, inside: bool) {
    let mut runs = vec![Vec::new(); index.gtid_sources.values.len()];
    for (source, run) in set.runs() {
        if let Some(number) = index.gtid_sources.find(&source) {
            runs[number as usize].push(run);
        }
    }
    selection.retain(|id| {
        let found = index.gtid_source.get_optional(id).is_some_and(|source| {
            let (runs, number) = (&runs[source as usize], index.gtid_number.get(id));
            runs.get(runs.partition_point(|run| *run.end() < number)).is_some_and(|run| run.contains(&number))
        });
        found == inside
    });
}

/// `ddl` has the transactions whose DDL passes.
pub(crate) fn retain_by_changes(
    index: &Index,
    maps: &[TableMap],
    ddl: &[usize],
    selection: &mut Selection,
    filter: &Filter,
) {
    let scope = RowScope::new(maps, filter);
    let by_statement = |databases: &Vec<String>| {
        filter.admits_statements() && databases.iter().any(|name| filter.admits_table(name, ""))
    };
    let schemas: Vec<bool> = index.schemas.values.iter().map(by_statement).collect();
    let has_statement =
        |&id: &usize| index.schema.get_optional(id).is_some_and(|schema| schemas[schema as usize]);
    let mut without_rows: Vec<usize> = ddl.iter().copied().filter(|&id| selection.contains(id)).collect();
    if schemas.contains(&true) {
        without_rows.extend(index.with_flag(selection, Flag::Statements).filter(has_statement));
    }
    index.table_changes.retain(selection, &scope.maps, scope.operations);
    without_rows.into_iter().for_each(|id| selection.restore(id));
}
