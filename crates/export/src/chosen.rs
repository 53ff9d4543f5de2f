//! The rows that a request is about, with all that is known of their tables.

use std::collections::HashSet;

use binlogscope_analyze::schema::{Catalog, DescribedTable, TableCache};
use binlogscope_analyze::{EventPlace, Filter, Log, Selection, Touch};
use binlogscope_decode::{Error, Event, EventData, Group, Operation, Row, Rows, TableMap};
use serde::{Deserialize, Serialize};

use crate::matching::{Matcher, RowSearch};
use crate::outcome::RolledBack;

/// A task's way to its rows. `T` is what the task works out once for each table.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct RowChooser<T> {
    pub filter: Filter,
    search: Option<RowSearch>,
    catalog: Catalog,
    rolled_back: RolledBack,
    /// `None` for a table that the filter leaves out.
    #[serde(skip)]
    tables: TableCache<Option<Table<T>>>,
}

#[derive(Clone)]
pub(crate) struct Table<T> {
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
pub(crate) struct ChosenEvent<'a, T> {
    pub rows: Rows<'a>,
    pub table: &'a mut Table<T>,
    pub group: &'a Group,
    pub rolled_back: bool,
}

impl<T> Table<T> {
    pub(crate) fn whole(prepared: T, described: DescribedTable) -> Self {
        Self { described, prepared, wanted: Wanted::All }
    }

    /// Whether the row is one that is searched for; all are if there is no search.
    #[inline]
    pub(crate) fn wants(&mut self, row: &Row) -> Result<bool, Error> {
        match &mut self.wanted {
            Wanted::All => Ok(true),
            Wanted::Matching(matcher) => matcher.matches(row, &self.described),
            Wanted::Nothing => Ok(false),
        }
    }
}

impl<T> ChosenEvent<'_, T> {
    #[inline]
    pub(crate) fn transaction(&self) -> usize {
        self.group.number as usize
    }
}

impl<T> RowChooser<T> {
    pub(crate) fn new(log: &Log, selection: &Selection, filter: &Filter, search: Option<&RowSearch>) -> Self {
        Self {
            filter: filter.clone(),
            search: search.cloned(),
            catalog: log.catalog.narrowed(log.maps.iter().map(|map| map.name.as_str())),
            rolled_back: RolledBack::new(log, selection),
            tables: TableCache::default(),
        }
    }

    pub(crate) fn is_search(&self) -> bool {
        self.search.is_some()
    }

    #[inline]
    pub(crate) fn choose<'a>(
        &'a mut self,
        event: &Event<'a>,
        prepare: impl FnOnce(&TableMap, &DescribedTable) -> T,
    ) -> Result<Option<ChosenEvent<'a, T>>, Error> {
        if !event.header.kind.operation().is_some_and(|operation| self.filter.admits_operation(operation)) {
            return Ok(None);
        }
        let (EventData::Rows(rows), Some(group)) = (event.data()?, event.group()) else { return Ok(None) };
        let map = rows.table();
        let table = self.tables.get(&self.catalog, map, group.number, |described| {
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

/// Counts from the index the rows that a filter lets pass.
pub(crate) struct RowCounter {
    maps: Vec<bool>,
    operations: [bool; 3],
}

impl RowCounter {
    pub(crate) fn new(log: &Log, filter: &Filter) -> Self {
        Self {
            maps: log.maps.iter().map(|map| filter.admits_table(&map.schema, &map.name)).collect(),
            operations: [Operation::Insert, Operation::Update, Operation::Delete]
                .map(|it| filter.admits_operation(it)),
        }
    }

    /// The touch without the rows that do not pass.
    pub(crate) fn narrow(&self, touch: Touch) -> Touch {
        let [insert, update, delete] =
            self.operations.map(|on| u64::from(on && self.maps[touch.map as usize]));
        Touch {
            inserted: touch.inserted * insert,
            updated: touch.updated * update,
            deleted: touch.deleted * delete,
            ..touch
        }
    }

    /// A transaction's touches that have rows which pass.
    pub(crate) fn touches(&self, log: &Log, id: usize) -> impl Iterator<Item = Touch> {
        log.touches(id).map(|touch| self.narrow(touch)).filter(|touch| touch.rows() > 0)
    }
}

/// Calls `visit` for each table with chosen rows, once for each definition that it may have, in log order.
pub(crate) fn visit_tables(
    log: &Log,
    selection: &Selection,
    filter: &Filter,
    mut visit: impl FnMut(&TableMap, DescribedTable),
) {
    let counter = RowCounter::new(log, filter);
    let mut epochs = vec![None; log.maps.len()];
    for id in selection.ids() {
        let epoch = Some(log.catalog.epoch(id as u64));
        for touch in counter.touches(log, id) {
            if std::mem::replace(&mut epochs[touch.map as usize], epoch) != epoch {
                let map = &log.maps[touch.map as usize];
                visit(map, log.catalog.describe(map, id as u64));
            }
        }
    }
}

/// Distinct texts in the order in which they came.
#[derive(Default)]
pub(crate) struct Distinct {
    seen: HashSet<String>,
    pub texts: Vec<String>,
}

impl Distinct {
    pub(crate) fn add(&mut self, text: String) {
        if self.seen.insert(text.clone()) {
            self.texts.push(text);
        }
    }
}
