//! Applies a filter to the index.

use binlogscope_decode::{GtidSet, Operation, TableMap};
use binlogscope_text::Result;

use crate::filter::{Filter, SizeRange};
use crate::index::{Flag, Index, MAP_BITS, Position, Selection, TableChanges, map_bit};

/// Which rows a filter lets pass, by table map and operation.
pub struct RowScope {
    pub(crate) maps: Vec<bool>,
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
        self.narrow_in_place(&mut changes).then_some(changes)
    }

    #[inline(always)]
    pub(crate) fn narrow_in_place(&self, changes: &mut TableChanges) -> bool {
        changes.inserted *= u64::from(self.operations[0]);
        changes.updated *= u64::from(self.operations[1]);
        changes.deleted *= u64::from(self.operations[2]);
        self.maps[changes.map as usize] && changes.rows() > 0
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

    if filter.stop_time == Some(0) {
        return Ok(Selection::default());
    }
    if filter.start_time.is_some() || filter.stop_time.is_some() {
        let last = filter.stop_time.map_or(u64::MAX, |time| time - 1);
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
    let named = (0..maps.len()).filter(|&map| scope.maps[map]);
    let wanted = named.fold(0, |bits, map| bits | map_bit(map));
    let bits_decide = maps.len() <= MAP_BITS && scope.operations == [true; 3];
    let (mut bits, mut tables) = (index.table_changes.map_bits.scan(), index.table_changes.scan());
    let mut default_schemas = index.schema.scan();
    selection.retain(|id| {
        let mut has_rows = bits.get(id) & wanted != 0;
        if !bits_decide && has_rows {
            let mut places = tables.places(id);
            has_rows = places
                .any(|at| scope.maps[tables.map(at) as usize] && scope.narrow(tables.get(at)).is_some());
        }
        // Without a branch on `has_rows`, which the processor cannot predict.
        has_rows
            | default_schemas.get_optional(id).is_some_and(|schema| {
                (schemas[schema as usize] && index.flags(id).has(Flag::Statements))
                    || ddl.binary_search(&id).is_ok()
            })
    });
}
