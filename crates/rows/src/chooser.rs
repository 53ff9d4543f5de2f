//! The rows that a request is about, with all that is known of their tables.

use binlogscope_decode::{Error, ErrorKind, Event, EventData, Group, Row, Rows, TableMap};
use binlogscope_log::{EventPlace, Filter, Log, Selection};
use binlogscope_schema::{Catalog, DescribedTable, TableCache};
use binlogscope_text::format_bytes;
use serde::{Deserialize, Serialize};

use crate::projection::{HiddenColumns, Projection};
use crate::query::{Matcher, RowQuery};
use crate::rolled_back::RolledBack;

/// Wasm has 4 GiB of memory in all, and a value's text can be several times as long as the value.
const MAX_EVENT_BYTES: usize = if cfg!(target_pointer_width = "32") { 256 << 20 } else { usize::MAX };

/// Picks out the rows events and rows that a request is about. `T` is what its task prepares once for each table.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct RowChooser<T> {
    pub filter: Filter,
    query: Option<RowQuery>,
    pub projection: Projection,
    takes_any_size: bool,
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
    /// Of the last row that was wanted.
    pub hidden: HiddenColumns,
    wanted: Wanted,
}

#[derive(Clone)]
enum Wanted {
    All,
    Matching(Box<Matcher>),
    /// The query does not fit the table.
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
        Self { described, prepared, hidden: HiddenColumns::default(), wanted: Wanted::All }
    }

    /// Whether the row is known to be one that is asked for; all are if there is no query.
    #[inline]
    pub fn wants(&mut self, row: &Row) -> Result<bool, Error> {
        let is_wanted = self.judge(row)? == Some(true);
        if is_wanted {
            self.hidden.move_to(row, &self.described);
        }
        Ok(is_wanted)
    }

    /// `None` if the log lacks a value that would settle it.
    #[inline]
    pub(crate) fn judge(&mut self, row: &Row) -> Result<Option<bool>, Error> {
        match &mut self.wanted {
            Wanted::All => Ok(Some(true)),
            Wanted::Matching(matcher) => matcher.matches(row, &self.described),
            Wanted::Nothing => Ok(Some(false)),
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
    pub fn new(log: &Log, selection: &Selection, filter: &Filter, query: Option<&RowQuery>) -> Self {
        Self {
            filter: filter.clone(),
            query: query.cloned(),
            projection: Projection::default(),
            takes_any_size: false,
            catalog: log.catalog.narrowed(&log.maps),
            rolled_back: RolledBack::new(log, selection),
            tables: TableCache::default(),
        }
    }

    /// For a task that makes no text of long values.
    #[must_use]
    pub fn for_any_size(self) -> Self {
        Self { takes_any_size: true, ..self }
    }

    /// The same choice, for a task that prepares something else for each table.
    pub fn for_task<Prepared>(self) -> RowChooser<Prepared> {
        let Self { filter, query, projection, takes_any_size, catalog, rolled_back, .. } = self;
        RowChooser {
            filter,
            query,
            projection,
            takes_any_size,
            catalog,
            rolled_back,
            tables: TableCache::default(),
        }
    }

    pub fn epoch(&self, transaction: usize) -> usize {
        self.catalog.epoch(transaction)
    }

    pub fn has_query(&self) -> bool {
        self.query.is_some()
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
                let fitted = |query| Matcher::new(query, &described, &mut Vec::new()).map(Box::new);
                let wanted = self.query.as_ref().map(fitted);
                let wanted = wanted.map_or(Wanted::All, |it| it.map_or(Wanted::Nothing, Wanted::Matching));
                let hidden = HiddenColumns::new(&self.projection, &described);
                Table { prepared: prepare(map, &described), described, hidden, wanted }
            })
        });
        if rows.bytes().saturating_sub(MAX_EVENT_BYTES) > 0 && table.is_some() && !self.takes_any_size {
            let size = format_bytes(rows.bytes() as u64);
            let cause =
                format!("the rows of one event take {size}, and in a browser or Node the limit is 256 MiB");
            return Err(Error::new(ErrorKind::OutOfMemory, event.offset, cause));
        }
        let rolled_back = self.rolled_back.contains(group.number as usize, EventPlace::of(event));
        Ok(table.as_mut().map(|table| ChosenEvent { rows, table, group, rolled_back }))
    }
}
