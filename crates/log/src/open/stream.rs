//! The analysis of opening, for a stream that has no end and cannot be read twice.

use binlogscope_decode::{EventData, Item, QueryKind};
use binlogscope_index::Index;
use binlogscope_schema::{Catalog, Ddl, Dump, StreamCatalog};
use binlogscope_text::{Error, Result};

use super::dump::without_tables;
use super::merge::Merger;
use super::piece::Entry;
use super::task::IndexTask;
use crate::file::LogFile;
use crate::log::Log;
use crate::transaction::Transaction;
use crate::worker::Task;

/// The index is emptied once it has this many, so that memory does not grow with the stream.
const MOST_KEPT: usize = 1024;

/// What an item did to the open group.
pub enum Effect {
    /// It is part of the group, or stands between groups.
    Sound,
    Completed(Box<Transaction>),
    /// The group is void.
    Damaged(Error),
    /// It is part of a void group.
    Skipped,
}

/// Follows one stream of items, and keeps the table definitions up to date.
pub struct StreamIndexer {
    task: IndexTask,
    merger: Merger,
    tables: StreamCatalog,
    skipping: bool,
}

impl StreamIndexer {
    pub fn new(name: &str, dump: Option<Dump>) -> Result<Self> {
        if dump.as_ref().is_some_and(|dump| dump.table_count() == 0) {
            return Err(without_tables());
        }
        let (mut log, tables) = (Log::default(), StreamCatalog::new(dump.unwrap_or_default()));
        log.files = vec![LogFile { name: name.into(), ..LogFile::default() }];
        Ok(Self { task: IndexTask::default(), merger: Merger::new(log), tables, skipping: false })
    }

    pub fn catalog(&self) -> &Catalog {
        &self.tables.catalog
    }

    pub fn item(&mut self, item: &Item) -> Result<Effect> {
        let in_group =
            matches!(item, Item::End(_)) || matches!(item, Item::Event(event) if event.group().is_some());
        self.skipping &= in_group;
        if self.skipping {
            return Ok(Effect::Skipped);
        }
        self.task.item(item)?;
        if let Some(Entry::Damage(error)) = self.task.last_entry() {
            let error = error.clone();
            self.task.take();
            self.skipping = true;
            return Ok(Effect::Damaged(error));
        }
        if !in_group || self.task.is_full() || matches!(item, Item::End(_)) {
            self.merger.merge(self.task.take())?;
        }
        let log = &mut self.merger.log;
        match item {
            Item::End(group) => {
                let transaction =
                    Transaction { id: group.number as usize, ..Transaction::of(log, log.len() - 1) };
                if log.len() >= MOST_KEPT {
                    (log.index, log.ddl, log.xa_steps, log.rolled_back_events) =
                        (Index::default(), vec![], vec![], vec![]);
                    log.relayed.clear();
                }
                return Ok(Effect::Completed(Box::new(transaction)));
            }
            Item::Event(event) if event.header.kind.operation().is_none() => {
                if let (Ok(EventData::Query(query)), Some(group)) = (event.data(), event.group())
                    && query.kind() == QueryKind::Ddl
                {
                    self.tables.follow(&Ddl::of(event, &query, group.number as usize));
                }
            }
            _ => {}
        }
        Ok(Effect::Sound)
    }
}
