use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use binlogscope_decode::value::statement_text;
use binlogscope_decode::{Event, Format, Gtid, GtidSet, Query, Session, TableMap, XaId};
use serde::{Deserialize, Serialize};

use crate::index::{Index, Position, Record, Touch, Traits};
use crate::pipeline::{FractionalDigits, Profile, Source, Wrapper};
use crate::problem::Problem;
use crate::query::{QueryCache, TableSums};
use crate::schema::{Catalog, LoggedStatement};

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
    pub undone: Vec<Undone>,
    pub catalog: Catalog,
    /// Damage and unreadable files.
    pub problems: Vec<Problem>,
    /// What is worth knowing of a sound log.
    pub notices: Vec<Problem>,
    /// How many events there are of each type code, in sound transactions and between them.
    pub event_counts: Vec<u64>,
    pub profile: Profile,
    pub(crate) index: Index,
    /// For each of `maps`, the first map of a table of the same name.
    pub(crate) table_of_map: Vec<u32>,
    pub(crate) fractional_digits: FractionalDigits,
    /// The set of all GTIDs and how many transactions have one, which every summary needs.
    pub(crate) all_gtids: OnceCell<(GtidSet, usize)>,
    /// Likewise, what all transactions do to each table.
    pub(crate) all_tables: OnceCell<Vec<TableSums>>,
    pub(crate) cache: RefCell<QueryCache>,
}

/// One file of a log.
#[derive(Clone, Debug, Default)]
pub struct LogFile {
    pub name: String,
    /// Where a shell finds it, if that is known.
    pub path: Option<String>,
    /// Its place in [`Host::files`](crate::Host::files).
    pub source: usize,
    pub wrapper: Option<Wrapper>,
    /// Its length, unwrapped.
    pub bytes: u64,
    /// Of the server whose transactions it holds: for a relay log, the source.
    pub server_version: Option<String>,
    /// Of the server that wrote it.
    pub server_id: Option<u32>,
    pub relay: bool,
    pub in_use: bool,
    /// MariaDB lists only the last GTID of each domain and server.
    pub previous_gtids: Option<GtidSet>,
    /// Each format description's offset, and what it says.
    pub formats: Vec<(u64, Format)>,
    pub ending: Ending,
    /// The end of the last event that leaves no group open, before any damage: where crash recovery would cut.
    pub valid_end: u64,
    /// The group that the file ends in the middle of.
    pub unfinished: Option<Unfinished>,
}

impl LogFile {
    pub fn path_or_name(&self) -> &str {
        self.path.as_ref().unwrap_or(&self.name)
    }

    /// The layout of the event at `offset`.
    pub fn format_at(&self, offset: u64) -> Format {
        let earlier = &self.formats[..self.formats.partition_point(|&(start, _)| start < offset)];
        earlier.last().map(|&(_, format)| format).unwrap_or_default()
    }

    /// The layout of the file's last events.
    pub fn format(&self) -> Format {
        self.format_at(u64::MAX)
    }
}

/// A file's last event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    /// Names the next file.
    Rotate(String),
    /// The server shut down.
    Stop,
    #[default]
    Other,
}

/// What was read of a group that has no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unfinished {
    pub start: Position,
    pub gtid: Option<Gtid>,
    pub events: u64,
    pub rows: u64,
}

/// A statement that is neither a change of rows nor transaction control.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ddl {
    pub transaction: usize,
    /// The default database.
    pub schema: String,
    pub text: String,
    pub sql_mode: Option<u64>,
    pub server_collation: Option<u16>,
}

impl Ddl {
    pub fn of(query: &Query, transaction: usize) -> Self {
        let Session { client_collation, sql_mode, server_collation, .. } = query.session();
        let schema = String::from_utf8_lossy(query.schema).into_owned();
        let text = statement_text(query.text, client_collation).into_owned();
        Self { transaction, schema, text, sql_mode, server_collation }
    }

    pub fn statement(&self) -> LoggedStatement<'_> {
        let Self { schema, text, sql_mode, server_collation, .. } = self;
        let (sql_mode, server_collation) = (*sql_mode, *server_collation);
        LoggedStatement { transaction: self.transaction as u64, schema, text, sql_mode, server_collation }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum XaAction {
    Prepare,
    OnePhaseCommit,
    Commit,
    Rollback,
}

#[derive(Clone, Debug)]
pub struct XaStep {
    pub transaction: usize,
    pub id: XaId,
    pub action: XaAction,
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
pub struct Undone {
    pub transaction: usize,
    pub events: Range<EventPlace>,
}

impl Log {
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
    pub fn traits(&self, id: usize) -> Traits {
        self.index.traits(id)
    }

    /// A transaction's rows by table map, in the order of their first rows event.
    #[inline]
    pub fn touches(&self, id: usize) -> impl Iterator<Item = Touch> {
        self.index.touches.of(id)
    }

    /// Where a transaction's last event ends. In relay logs that may be a later file.
    pub fn end(&self, id: usize) -> Position {
        self.index.end(id)
    }

    /// The ids of the transactions that start in a file.
    pub fn ids_in(&self, file: usize) -> Range<usize> {
        self.index.ids_in(file)
    }

    /// Reads one of [`files`](Self::files) again.
    pub fn source(&self, file: usize) -> Source {
        Source::new(self.files[file].source, self.files[file].wrapper)
    }
}
