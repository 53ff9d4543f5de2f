//! Totals by statement, by tag and by connection.

use binlogscope_log::{Log, RowScope, Selection};
use binlogscope_rows::passing_changes;
use binlogscope_schema::StatementShape;
use serde::{Deserialize, Serialize};

use super::report::{ConnectionTotal, StatementTotal};
use super::top::{Tally, TopList, key_of};

pub(super) const SHOWN: usize = 200;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Usage {
    pub count: u64,
    pub rows: u64,
    pub bytes: u64,
}

impl Usage {
    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.rows += other.rows;
        self.bytes += other.bytes;
    }
}

/// What it is about, its usage, and one of its transactions.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Total<T>(T, Usage, usize);

impl<T> Tally for Total<T> {
    fn weight(&self) -> u64 {
        self.1.bytes
    }

    fn add(&mut self, other: &Self) {
        self.1.add(other.1);
    }
}

/// A statement whose rows may still be coming.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct OpenStatement {
    text: String,
    tags: Vec<String>,
    transaction: usize,
    /// An annotation counts only if some of its rows pass the filter.
    needs_rows: bool,
    pub usage: Usage,
}

impl OpenStatement {
    pub fn new(StatementShape { text, tags }: StatementShape, transaction: usize, needs_rows: bool) -> Self {
        Self { text, tags, transaction, needs_rows, usage: Usage { count: 1, ..Usage::default() } }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct StatementTally {
    pub statements: TopList<Total<String>>,
    pub tags: TopList<Total<String>>,
    /// What belongs to the statement that an earlier piece left open.
    earlier: Usage,
    has_closed: bool,
    open: Option<OpenStatement>,
}

impl StatementTally {
    /// Ends the open statement, and perhaps begins another.
    pub fn begin(&mut self, next: Option<OpenStatement>) {
        self.has_closed = true;
        let Some(ended) = std::mem::replace(&mut self.open, next) else { return };
        if ended.usage.rows > 0 || !ended.needs_rows {
            let total = |text| Total(text, ended.usage, ended.transaction);
            ended.tags.into_iter().for_each(|tag| self.tags.add(key_of(&tag), total(tag)));
            self.statements.add(key_of(&ended.text), total(ended.text));
        }
    }

    pub fn add(&mut self, usage: Usage) {
        match &mut self.open {
            Some(open) => open.usage.add(usage),
            None if !self.has_closed => self.earlier.add(usage),
            None => {}
        }
    }

    pub fn merge(&mut self, later: Self) {
        self.add(later.earlier);
        if later.has_closed {
            self.begin(later.open);
        }
        self.statements.merge(later.statements);
        self.tags.merge(later.tags);
    }
}

pub(super) fn totals(list: TopList<Total<String>>) -> Vec<StatementTotal> {
    let total = |(Total(text, Usage { count, rows, bytes }, transaction), exact)| StatementTotal {
        text,
        count,
        rows,
        bytes,
        exact,
        transaction,
    };
    list.ranked().take(SHOWN).map(total).collect()
}

/// From the index. Their bytes are those of whole transactions.
pub(super) fn connections(
    log: &Log,
    selection: &Selection,
    scope: Option<&RowScope>,
) -> Vec<ConnectionTotal> {
    let (index, mut list) = (&log.index, TopList::default());
    let [mut threads, mut servers, mut rows, mut bytes] =
        [&index.thread_id, &index.server_id, &index.rows, &index.uncompressed_bytes].map(|it| it.scan());
    for id in selection.ids() {
        let (thread, server) = (threads.get_optional(id).map(|it| it as u32), servers.get(id) as u32);
        let rows =
            scope.map_or(rows.get(id), |scope| passing_changes(log, scope, id).map(|it| it.rows()).sum());
        let key = u64::from(server) << 32 | u64::from(thread.unwrap_or(u32::MAX));
        list.add(key, Total((thread, server), Usage { count: 1, rows, bytes: bytes.get(id) }, id));
    }
    let total = |(Total((thread_id, server_id), Usage { count, rows, bytes }, _), exact)| ConnectionTotal {
        thread_id,
        server_id,
        transactions: count,
        rows,
        bytes,
        exact,
    };
    list.ranked().take(SHOWN).map(total).collect()
}
