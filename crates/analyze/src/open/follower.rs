//! The analysis of opening, for a stream that has no end and cannot be read twice.

use binlogscope_decode::{EventData, Item, QueryKind};

use super::merge::Merger;
use super::piece::Entry;
use super::task::IndexTask;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::log::{Ddl, Log, LogFile};
use crate::pipeline::Task;
use crate::query::Transaction;
use crate::schema::Catalog;

/// The index is emptied once it has this many, so that memory does not grow with the stream.
const MOST_KEPT: usize = 1024;

/// What an item did to the open group.
pub enum Outcome {
    /// It is part of the group, or stands between groups.
    Sound,
    Completed(Box<Transaction>),
    /// The group is void.
    Damaged(Error),
    /// It is part of a void group.
    Skipped,
}

/// Follows one stream of items, and keeps the table definitions up to date.
pub struct Follower {
    task: IndexTask,
    merger: Merger,
    skipping: bool,
}

impl Follower {
    pub fn new(name: &str, dumps: &[Vec<u8>]) -> Result<Self> {
        let files = vec![LogFile { name: name.into(), ..LogFile::default() }];
        let log = Log { files, catalog: super::dumped_catalog(dumps)?, ..Log::default() };
        Ok(Self { task: IndexTask::default(), merger: Merger::new(log), skipping: false })
    }

    pub fn catalog(&self) -> &Catalog {
        &self.merger.log.catalog
    }

    pub fn item(&mut self, item: &Item) -> Result<Outcome> {
        let in_group =
            matches!(item, Item::End(_)) || matches!(item, Item::Event(event) if event.group().is_some());
        self.skipping &= in_group;
        if self.skipping {
            return Ok(Outcome::Skipped);
        }
        self.task.item(item)?;
        if let Some(Entry::Damage(error)) = self.task.last_entry() {
            let error = error.clone();
            self.task.take();
            self.skipping = true;
            return Ok(Outcome::Damaged(error));
        }
        if !in_group || self.task.is_full() || matches!(item, Item::End(_)) {
            self.merger.merge(self.task.take())?;
        }
        let log = &mut self.merger.log;
        match item {
            Item::End(group) => {
                let transaction = Transaction { id: group.number as usize, ..log.transaction(log.len() - 1) };
                if log.len() >= MOST_KEPT {
                    (log.index, log.ddl, log.xa_steps, log.undone) =
                        (Index::default(), vec![], vec![], vec![]);
                }
                return Ok(Outcome::Completed(Box::new(transaction)));
            }
            Item::Event(event) if event.header.kind.operation().is_none() => {
                if let (Ok(EventData::Query(query)), Some(group)) = (event.data(), event.group())
                    && query.kind() == QueryKind::Ddl
                {
                    log.catalog.apply(&Ddl::of(&query, group.number as usize).statement());
                }
            }
            _ => {}
        }
        Ok(Outcome::Sound)
    }
}
