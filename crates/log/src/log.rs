use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use binlogscope_decode::pipeline::FractionalDigits;
use binlogscope_decode::{Event, GtidSet, TableMap};
use binlogscope_index::{Flags, Index, Position, Record, Selection, SortKey, TableChanges, Window};
use binlogscope_schema::{Catalog, DatabaseChange, Ddl, Dump, History, TableName};
use binlogscope_text::{Error, Result};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::file::{LogFile, Unfinished};
use crate::filter::Filter;
use crate::opening::{Opening, SettledPoint};
use crate::problem::Problem;
use crate::profile::Profile;
use crate::select::{by_transaction, retain_by_changes};
use crate::source::Source;
use crate::xa::XaStep;

const SELECTIONS_KEPT: usize = 4;
const SHORT_TOP_LIST: usize = 16;

/// A filter, a sort key, and whether it descends.
type Order = (Filter, SortKey, bool);

/// One or more files, opened as one timeline. Its transactions are the sound ones, with ids from 0 in log order.
#[derive(Default)]
pub struct Log {
    /// In timeline order.
    pub files: Vec<LogFile>,
    /// Every distinct table map.
    pub maps: Vec<TableMap>,
    /// In log order, as are the next two.
    pub ddl: Vec<Ddl>,
    pub xa_steps: Vec<XaStep>,
    pub rolled_back_events: Vec<RolledBackEvents>,
    /// Each transaction of a relay log, and where it lies in its source's file, modulo 4 GiB.
    pub(crate) relayed: Vec<(usize, Range<u32>)>,
    pub catalog: Catalog,
    pub history: History,
    /// Damage and unreadable files.
    pub problems: Vec<Problem>,
    /// What is worth knowing of a sound log.
    pub notices: Vec<Problem>,
    /// How many events there are of each type code, in sound transactions and between them.
    pub event_counts: Vec<u64>,
    pub profile: Profile,
    pub index: Index,
    /// For each of `maps`, the first map of a table of the same name.
    pub table_of_map: Vec<u32>,
    pub settled: SettledPoint,
    pub(crate) opening: Opening,
    pub(crate) fractional_digits: FractionalDigits,
    /// Kept, as are the sums of each table over all transactions, because every summary needs them.
    all_gtids: OnceCell<(GtidSet, usize)>,
    pub(crate) all_tables: OnceCell<Vec<(TableChanges, usize)>>,
    /// The latest filters with their answers, since every view asks with the same few.
    selections: RefCell<Vec<(Filter, Rc<Selection>)>>,
    /// For the latest texts that filters have sought in statements. They still hold when the log grows.
    pub(crate) statement_matches: RefCell<Vec<StatementMatches>>,
    /// The ranks around the last sorted page, so that scrolling needs no pass over the index.
    sorted: RefCell<Option<(Order, Window)>>,
}

/// The transactions that have a text in their statements.
#[derive(Clone, Debug, Default)]
pub(crate) struct StatementMatches {
    pub text: String,
    pub found: Selection,
    /// How many of the log's first transactions have been searched.
    pub searched: usize,
}

/// Orders the events of one transaction, inside a payload or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EventPlace {
    pub offset: u64,
    pub inner_offset: Option<u64>,
}

impl EventPlace {
    pub fn of(event: &Event) -> Self {
        Self { offset: event.offset, inner_offset: event.inner_offset }
    }
}

/// The events from a SAVEPOINT to the ROLLBACK TO that undid them. Those of one transaction do not overlap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RolledBackEvents {
    pub transaction: usize,
    pub events: Range<EventPlace>,
}

impl Log {
    pub(crate) fn forget_answers(&mut self) {
        (self.all_gtids, self.all_tables, self.selections, self.sorted) = Default::default();
    }

    /// The tables that the schema dumps define. An empty database stands for any.
    pub fn dumped_tables(&self) -> impl Iterator<Item = &TableName> {
        self.opening.dumps.iter().flat_map(Dump::names)
    }

    /// The databases of the rows and the statements, in order.
    pub fn databases(&self) -> Vec<String> {
        let of_statements = self.index.schemas.values.iter().flatten();
        let all: BTreeSet<_> = self.maps.iter().map(|map| &map.schema).chain(of_statements).collect();
        all.into_iter().filter(|name| !name.is_empty()).cloned().collect()
    }

    /// What an export has to say of itself, if the log is encrypted.
    pub fn plain_export_warning(&self) -> Option<String> {
        let is_encrypted = self.files.iter().any(|file| file.stack.is_encrypted());
        is_encrypted
            .then(|| "The log is encrypted, but this export is plain: anyone who has it can read it.".into())
    }

    /// The number of transactions.
    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn record(&self, id: usize) -> Record {
        self.index.record(id)
    }

    #[inline]
    pub fn flags(&self, id: usize) -> Flags {
        self.index.flags(id)
    }

    /// A transaction's rows by table map, in the order of their first rows event.
    #[inline]
    pub fn table_changes(&self, id: usize) -> impl Iterator<Item = TableChanges> {
        self.index.table_changes.of(id)
    }

    /// As [`table_changes`](Self::table_changes) for each selected transaction, and faster.
    #[inline]
    pub fn visit_table_changes(&self, selection: &Selection, mut visit: impl FnMut(usize, TableChanges)) {
        let mut scan = self.index.table_changes.scan();
        selection.ids().for_each(|id| scan.places(id).for_each(|at| visit(id, scan.get(at))));
    }

    /// A transaction's first DDL statement.
    pub fn ddl_in(&self, id: usize) -> Option<&Ddl> {
        self.ddl.get(self.ddl.partition_point(|ddl| ddl.transaction < id)).filter(|ddl| ddl.transaction == id)
    }

    /// Where a transaction's last event ends. In relay logs that may be a later file.
    pub fn end(&self, id: usize) -> Position {
        self.index.end(id)
    }

    /// The ids of the transactions that start in a file.
    pub fn ids_in(&self, file: usize) -> Range<usize> {
        self.index.ids_in(file)
    }

    /// Whether a later file has the rest of a file's last transaction: a relay log can rotate in mid-transaction.
    pub fn goes_on_after(&self, file: usize) -> bool {
        let valid_end = Position { file, offset: self.files[file].valid_end };
        let last = self.ids_in(file).end.checked_sub(1);
        last.is_some_and(|id| self.index.start(id) <= valid_end && self.end(id).file > file)
    }

    /// The transaction that a file ends in, unless a later file has its rest.
    pub fn unfinished(&self, file: usize) -> Option<Unfinished> {
        self.files[file].unfinished.filter(|_| !self.goes_on_after(file))
    }

    /// The stretches that could not be read, each with its cause.
    pub fn skipped(&self) -> impl Iterator<Item = (Range<Position>, &Problem)> {
        self.problems.iter().filter_map(|problem| {
            let file = self.files.iter().position(|file| Some(&file.name) == problem.file.as_ref())?;
            let at = |offset: Option<u64>| Position { file, offset: offset.unwrap_or(problem.offset) };
            Some((at(problem.start_offset)..at(problem.end_offset), problem))
        })
    }

    /// The notices of what is missing between files, each with the place of the file after it.
    pub fn gaps(&self) -> impl Iterator<Item = (usize, &Problem)> {
        let file_of =
            |gap: &Problem| self.files.iter().position(|file| Some(&file.name) == gap.file.as_ref());
        self.notices.iter().filter(|notice| notice.is_gap()).filter_map(move |gap| Some((file_of(gap)?, gap)))
    }

    /// Whether nothing is damaged, and nothing is missing between files.
    pub fn is_whole(&self) -> bool {
        self.problems.is_empty() && self.gaps().next().is_none()
    }

    /// The ids of the transactions that come first after an unreadable stretch.
    pub fn after_damage(&self) -> FxHashSet<usize> {
        self.skipped().map(|(stretch, _)| self.index.first_from(stretch.start)).collect()
    }

    /// The selection of one transaction, if the log has it.
    pub fn select_one(&self, id: usize) -> Result<Selection> {
        if id >= self.len() {
            return Err(Error::not_found(format!("the log has no transaction with the id {id}")));
        }
        Ok(Selection::of_range(id..id + 1))
    }

    /// The transactions that pass.
    pub fn select(&self, filter: &Filter) -> Result<Rc<Selection>> {
        let mut known = self.selections.borrow_mut();
        if let Some((_, selection)) = known.iter().find(|(known, _)| known == filter) {
            return Ok(selection.clone());
        }
        let mut selection = by_transaction(&self.index, self.files.len().saturating_sub(1), filter)?;
        if let Some(text) = &filter.statement {
            let matches = self.statement_matches.borrow();
            let unsought =
                || Error::bad_request("this request takes no statement", "Leave it out of the filter.");
            let is_sought = |known: &&StatementMatches| known.text == *text && known.searched == self.len();
            let found = &matches.iter().find(is_sought).ok_or_else(unsought)?.found;
            selection.retain(|id| found.contains(id));
        }
        if !filter.keeps_transactions_whole() {
            let ddl: Vec<usize> = self.ddl_of(filter).map(|ddl| ddl.transaction).collect();
            retain_by_changes(&self.index, &self.maps, &ddl, &mut selection, filter);
        }
        known.insert(0, (filter.clone(), Rc::new(selection)));
        known.truncate(SELECTIONS_KEPT);
        Ok(known[0].1.clone())
    }

    /// The DDL statements that pass the filter's databases, tables and operations. Making or altering a database
    /// concerns a named table only once the database has been dropped.
    pub fn ddl_of(&self, filter: &Filter) -> impl Iterator<Item = &Ddl> {
        let tables = self.tables_of(filter);
        let mut dropped = FxHashSet::default();
        self.ddl.iter().filter(move |ddl| {
            let concerns_table = match filter.names_tables().then(|| ddl.database_change()).flatten() {
                Some((name, DatabaseChange::Drop)) => {
                    dropped.insert(name);
                    true
                }
                Some((name, _)) => dropped.contains(&name),
                None => true,
            };
            concerns_table && filter.admits_ddl(ddl, &tables)
        })
    }

    /// The tables that pass a filter, of those that it names in full and those that the log or a dump knows.
    #[cold]
    pub fn tables_of(&self, filter: &Filter) -> BTreeSet<TableName> {
        let named = filter.tables.iter().flatten().filter_map(|given| {
            let (schema, name) = given.split_once('.')?;
            Some(TableName { schema: schema.replace('`', ""), name: name.replace('`', "") })
        });
        let all = self.history.names().cloned().chain(named);
        all.filter(|table| filter.admits_table(&table.schema, &table.name)).collect()
    }

    /// The ids at these ranks among the transactions that pass. Ties stay in log order.
    pub fn ranked(&self, order: Order, ranks: Range<usize>) -> Result<Vec<usize>> {
        let (selection, (_, sort, descending)) = (self.select(&order.0)?, &order);
        if *sort == SortKey::Position || ranks.is_empty() {
            let first = if *descending { selection.len() - ranks.end } else { ranks.start };
            let mut ids: Vec<usize> = selection.ids().skip(first).take(ranks.len()).collect();
            if *descending {
                ids.reverse();
            }
            return Ok(ids);
        }
        if let Some(column) =
            self.index.sort_column(*sort).filter(|_| *descending && ranks.end <= SHORT_TOP_LIST)
        {
            return Ok(column.largest(&selection, ranks.end).split_off(ranks.start));
        }
        let (value, mut sorted) = (self.index.order(*sort, *descending), self.sorted.borrow_mut());
        sorted.take_if(|(known, window)| *known != order || window.get(&ranks).is_none());
        let (_, window) = sorted.get_or_insert_with(|| (order, Window::around(&selection, &ranks, value)));
        Ok(window.get(&ranks).unwrap_or_default().iter().map(|&(_, id)| id).collect())
    }

    /// The set of all GTIDs, and how many transactions have one.
    pub fn all_gtids(&self) -> &(GtidSet, usize) {
        self.all_gtids.get_or_init(|| {
            let mut sources = self.index.gtid_source.scan();
            let count = (0..self.len()).filter(|&id| sources.get_optional(id).is_some()).count();
            (self.index.gtid_set(&Selection::of_range(0..self.len())), count)
        })
    }

    /// Reads one of [`files`](Self::files) again.
    pub fn source(&self, file: usize) -> Source {
        Source::new(&self.files[file].stack)
    }
}
