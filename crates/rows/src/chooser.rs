//! The rows that a request is about, with all that is known of their tables.

use binlogscope_decode::{Error, Event, EventData, Group, Row, Rows, TableMap};
use binlogscope_log::{EventPlace, Filter, Log, RowScope, Selection, TableChanges};
use binlogscope_schema::{Catalog, DescribedTable, TableCache};
use serde::{Deserialize, Serialize};

use crate::matching::{Matcher, RowSearch};
use crate::rolled_back::RolledBack;

/// Picks out the rows events and rows that a request is about. `T` is what its task prepares once for each table.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct RowChooser<T> {
    pub filter: Filter,
    search: Option<RowSearch>,
    catalog: Catalog,
    rolled_back: RolledBack,
    /// `None` for a table that the filter leaves out.
    #[serde(skip)]
    tables: TableCache<Option<Table<T>>>,
}

#[derive(Clone)]
pub struct Table<T> {
    pub described: DescribedTable,
    pub prepared: T,
    wanted: Wanted,
}

#[derive(Clone)]
enum Wanted {
    All,
    Matching(Matcher),
    /// The table lacks the column that is searched.
    Nothing,
}

/// A rows event that the filter lets pass.
pub struct ChosenEvent<'a, T> {
    pub rows: Rows<'a>,
    pub table: &'a mut Table<T>,
    pub group: &'a Group,
    pub rolled_back: bool,
}

impl<T> Table<T> {
    pub fn whole(prepared: T, described: DescribedTable) -> Self {
        Self { described, prepared, wanted: Wanted::All }
    }

    /// Whether the row is one that is searched for; all are if there is no search.
    #[inline]
    pub fn wants(&mut self, row: &Row) -> Result<bool, Error> {
        match &mut self.wanted {
            Wanted::All => Ok(true),
            Wanted::Matching(matcher) => matcher.matches(row, &self.described),
            Wanted::Nothing => Ok(false),
        }
    }
}

impl<T> ChosenEvent<'_, T> {
    #[inline]
    pub fn transaction(&self) -> usize {
        self.group.number as usize
    }
}

impl<T> RowChooser<T> {
    pub fn new(log: &Log, selection: &Selection, filter: &Filter, search: Option<&RowSearch>) -> Self {
        Self {
            filter: filter.clone(),
            search: search.cloned(),
            catalog: log.catalog.narrowed(&log.maps),
            rolled_back: RolledBack::new(log, selection),
            tables: TableCache::default(),
        }
    }

    pub fn epoch(&self, transaction: usize) -> usize {
        self.catalog.epoch(transaction)
    }

    pub fn is_search(&self) -> bool {
        self.search.is_some()
    }

    #[inline]
    pub fn choose<'a>(
        &'a mut self,
        event: &Event<'a>,
        prepare: impl FnOnce(&TableMap, &DescribedTable) -> T,
    ) -> Result<Option<ChosenEvent<'a, T>>, Error> {
        if !event.header.kind.operation().is_some_and(|operation| self.filter.admits_operation(operation)) {
            return Ok(None);
        }
        let (EventData::Rows(rows), Some(group)) = (event.data()?, event.group()) else { return Ok(None) };
        let map = rows.table();
        let table = self.tables.get(&self.catalog, map, group.number as usize, |described| {
            self.filter.admits_table(&map.schema, &map.name).then(|| {
                let wanted = match &self.search {
                    Some(search) => {
                        Matcher::new(search, &described).map_or(Wanted::Nothing, Wanted::Matching)
                    }
                    None => Wanted::All,
                };
                Table { prepared: prepare(map, &described), described, wanted }
            })
        });
        let rolled_back = self.rolled_back.contains(group.number as usize, EventPlace::of(event));
        Ok(table.as_mut().map(|table| ChosenEvent { rows, table, group, rolled_back }))
    }
}

/// A transaction's changes that pass, by table map.
pub fn passing_changes(log: &Log, scope: &RowScope, id: usize) -> impl Iterator<Item = TableChanges> {
    log.table_changes(id).filter_map(|changes| scope.narrow(changes))
}

/// Calls `visit` for each table with chosen rows, once for each definition that it may have, in log order.
/// The last argument is the first chosen transaction with that definition.
pub fn visit_tables(
    log: &Log,
    selection: &Selection,
    filter: &Filter,
    mut visit: impl FnMut(&TableMap, DescribedTable, usize),
) {
    let scope = RowScope::new(&log.maps, filter);
    let mut epochs = vec![None; log.maps.len()];
    for id in selection.ids() {
        let epoch = Some(log.catalog.epoch(id));
        for changes in passing_changes(log, &scope, id) {
            if std::mem::replace(&mut epochs[changes.map as usize], epoch) != epoch {
                let map = &log.maps[changes.map as usize];
                visit(map, log.catalog.describe(map, id), id);
            }
        }
    }
}
