//! The one filter that every view and export takes.

use std::rc::Rc;

use binlogscope_decode::{GtidSet, Operation, TableMap};
use serde::{Deserialize, Serialize};

use super::Selection;
use crate::error::{Error, Result};
use crate::index::{Column, MAP_BITS, Position, Touch, Trait, map_bit};
use crate::log::{Ddl, Log};

/// A way to measure a transaction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Metric {
    #[default]
    Bytes,
    UncompressedBytes,
    Rows,
}

/// A kind of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum FilterOperation {
    Insert,
    Update,
    Delete,
    Ddl,
    /// A change of rows in statement format.
    Statement,
}

impl From<Operation> for FilterOperation {
    fn from(operation: Operation) -> Self {
        match operation {
            Operation::Insert => Self::Insert,
            Operation::Update => Self::Update,
            Operation::Delete => Self::Delete,
        }
    }
}

/// Both bounds are inclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct SizeRange {
    pub metric: Metric,
    pub min: Option<u64>,
    pub max: Option<u64>,
}

/// Chooses whole transactions: those that meet every field given. An empty list is as none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Filter {
    /// Committed at or after this, in microseconds since 1970.
    pub start_time: Option<u64>,
    /// Committed before this.
    pub stop_time: Option<u64>,
    /// Starting at or after this offset of the first file, or in a later file.
    pub start_position: Option<u64>,
    /// Starting before this offset of the last file, or in an earlier file.
    pub stop_position: Option<u64>,
    pub include_gtids: Option<String>,
    pub exclude_gtids: Option<String>,
    /// This and the next two also choose among a transaction's rows.
    pub databases: Option<Vec<String>>,
    /// Each is `schema.name` or `name`.
    pub tables: Option<Vec<String>>,
    pub operations: Option<Vec<FilterOperation>>,
    pub size: Option<SizeRange>,
    /// Only the transaction with this id.
    pub transaction: Option<usize>,
}

fn allows<T>(list: &Option<Vec<T>>, matches: impl FnMut(&T) -> bool) -> bool {
    list.as_ref().is_none_or(|list| list.is_empty() || list.iter().any(matches))
}

impl Filter {
    /// Whether the rows of this table pass.
    pub fn admits_table(&self, schema: &str, name: &str) -> bool {
        let names_it = |given: &String| {
            let given = if given == name { given.clone() } else { given.replace('`', "") };
            given == name || given.strip_prefix(schema).and_then(|rest| rest.strip_prefix('.')) == Some(name)
        };
        allows(&self.databases, |given| given == schema) && allows(&self.tables, names_it)
    }

    /// Whether changes of this kind pass.
    pub fn admits_operation(&self, operation: impl Into<FilterOperation>) -> bool {
        let operation = operation.into();
        allows(&self.operations, |&given| given == operation)
    }

    /// Whether changes in statement format can pass. Their tables are not known.
    pub fn admits_statements(&self) -> bool {
        self.admits_operation(FilterOperation::Statement) && allows(&self.tables, |_| false)
    }

    /// Whether a DDL statement passes: by the tables that it names, else by its default database.
    pub fn admits_ddl(&self, ddl: &Ddl) -> bool {
        if !self.admits_operation(FilterOperation::Ddl) {
            return false;
        }
        if self.has_no_names() {
            return true;
        }
        let tables = ddl.statement().tables();
        tables.iter().any(|table| self.admits_table(&table.schema, &table.name))
            || (tables.is_empty() && self.admits_table(&ddl.schema, ""))
    }

    /// Whether the filter lets every row and statement of a chosen transaction pass.
    pub fn keeps_transactions_whole(&self) -> bool {
        self.has_no_names() && allows(&self.operations, |_| false)
    }

    fn has_no_names(&self) -> bool {
        allows(&self.databases, |_| false) && allows(&self.tables, |_| false)
    }

    fn gtids(text: &Option<String>) -> Result<Option<GtidSet>> {
        let parse = |text: &String| {
            let refuse = |error: binlogscope_decode::Error| {
                Error::new(error.kind().code(), error.cause(), error.kind().remedy())
            };
            text.parse::<GtidSet>().map_err(refuse)
        };
        text.as_ref().map(parse).transpose()
    }

    /// Fails if no log could be filtered by this.
    pub fn check(&self) -> Result<()> {
        Self::gtids(&self.include_gtids).and(Self::gtids(&self.exclude_gtids)).map(drop)
    }
}

/// A filter's verdict on the rows under each table map of a log.
pub(super) struct Scope {
    pub maps: Vec<bool>,
    operations: [bool; 3],
}

impl Scope {
    pub fn new(log: &Log, filter: &Filter) -> Self {
        let admits = |map: &TableMap| filter.admits_table(&map.schema, &map.name);
        let operations = [Operation::Insert, Operation::Update, Operation::Delete];
        Self {
            maps: log.maps.iter().map(admits).collect(),
            operations: operations.map(|operation| filter.admits_operation(operation)),
        }
    }

    #[inline]
    pub fn admits(&self, touch: &Touch) -> bool {
        let [insert, update, delete] = self.operations;
        self.maps[touch.map as usize]
            && ((insert && touch.inserted > 0)
                || (update && touch.updated > 0)
                || (delete && touch.deleted > 0))
    }
}

impl Log {
    pub(super) fn column(&self, metric: Metric) -> &Column {
        match metric {
            Metric::Bytes => &self.index.bytes,
            Metric::UncompressedBytes => &self.index.uncompressed_bytes,
            Metric::Rows => &self.index.rows,
        }
    }

    /// The transactions that pass. The last answer is kept, since every view asks with the same filter.
    pub fn select(&self, filter: &Filter) -> Result<Rc<Selection>> {
        if let Some((known, selection)) = &self.cache.borrow().selection
            && known == filter
        {
            return Ok(selection.clone());
        }
        let selection = Rc::new(self.compute_selection(filter)?);
        if filter.transaction.is_none() {
            self.cache.borrow_mut().selection = Some((filter.clone(), selection.clone()));
        }
        Ok(selection)
    }

    fn compute_selection(&self, filter: &Filter) -> Result<Selection> {
        let index = &self.index;
        let first_from = |file, offset| index.first_from(Position { file, offset });
        let mut ids = filter.start_position.map_or(0, |offset| first_from(0, offset))
            ..filter
                .stop_position
                .map_or(self.len(), |offset| first_from(self.files.len().saturating_sub(1), offset));
        if let Some(id) = filter.transaction {
            ids = ids.start.max(id)..ids.end.min(id.saturating_add(1));
        }
        let mut selection = Selection::of_range(ids);

        if filter.start_time.is_some() || filter.stop_time.is_some() {
            let times = filter.start_time.unwrap_or(0)..filter.stop_time.unwrap_or(u64::MAX);
            let mut scan = index.time.scan();
            selection.retain(|id| times.contains(&scan.get(id)));
        }
        if let Some(SizeRange { metric, min, max }) = filter.size {
            let (mut scan, sizes) = (self.column(metric).scan(), min.unwrap_or(0)..=max.unwrap_or(u64::MAX));
            selection.retain(|id| sizes.contains(&scan.get(id)));
        }
        if let Some(set) = Filter::gtids(&filter.include_gtids)? {
            self.retain_by_gtid(&mut selection, &set, true);
        }
        if let Some(set) = Filter::gtids(&filter.exclude_gtids)? {
            self.retain_by_gtid(&mut selection, &set, false);
        }
        if !filter.keeps_transactions_whole() {
            self.retain_by_changes(&mut selection, filter);
        }
        Ok(selection)
    }

    fn retain_by_gtid(&self, selection: &mut Selection, set: &GtidSet, inside: bool) {
        let index = &self.index;
        let mut runs = vec![Vec::new(); index.gtid_sources.values.len()];
        for (source, run) in set.runs() {
            if let Some(number) = index.gtid_sources.find(&source) {
                runs[number as usize].push(run);
            }
        }
        selection.retain(|id| {
            let found = index.gtid_source.get_optional(id).is_some_and(|source| {
                let (runs, number) = (&runs[source as usize], index.gtid_number.get(id));
                runs.get(runs.partition_point(|run| *run.end() < number))
                    .is_some_and(|run| run.contains(&number))
            });
            found == inside
        });
    }

    fn retain_by_changes(&self, selection: &mut Selection, filter: &Filter) {
        let (index, scope) = (&self.index, Scope::new(self, filter));
        let ddl: Vec<usize> =
            self.ddl.iter().filter(|ddl| filter.admits_ddl(ddl)).map(|ddl| ddl.transaction).collect();
        // As in mysqlbinlog, a statement belongs to its default database. Its tables are not known.
        let by_statement = |schema: &String| {
            filter.admits_operation(FilterOperation::Statement) && filter.admits_table(schema, "")
        };
        let schemas: Vec<bool> = index.schemas.values.iter().map(by_statement).collect();
        let named = (0..self.maps.len()).filter(|&map| scope.maps[map]);
        let wanted = named.fold(0, |bits, map| bits | map_bit(map));
        let bits_decide = self.maps.len() <= MAP_BITS && scope.operations == [true; 3];
        let (mut bits, mut touches) = (index.touches.map_bits.scan(), index.touches.scan());
        let mut default_schemas = index.schema.scan();
        selection.retain(|id| {
            let mut has_rows = bits.get(id) & wanted != 0;
            if !bits_decide && has_rows {
                let mut places = touches.places(id);
                has_rows =
                    places.any(|at| scope.maps[touches.map(at) as usize] && scope.admits(&touches.touch(at)));
            }
            // Without a branch on `has_rows`, which is a coin toss.
            has_rows
                | default_schemas.get_optional(id).is_some_and(|schema| {
                    (schemas[schema as usize] && index.traits(id).has(Trait::Statements))
                        || ddl.binary_search(&id).is_ok()
                })
        });
    }
}
