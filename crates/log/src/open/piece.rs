//! What a worker sends to the index about one job.

use binlogscope_decode::{Format, GtidSource, XaId};
use binlogscope_index::{Flags, TableChanges};
use binlogscope_schema::Ddl;
use binlogscope_text::Error;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::plain_bytes::{self, Optional};
use crate::log::EventPlace;
use crate::xa::XaAction;

/// Its parts refer to maps, GTID sources and databases by their place in its own lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct IndexPiece {
    pub(super) entries: Vec<Entry>,
    #[serde(with = "plain_bytes")]
    pub(super) parts: Vec<Part>,
    #[serde(with = "plain_bytes")]
    pub(super) tables: Vec<TableChanges>,
    pub(super) maps: Vec<MapBytes>,
    pub(super) gtid_sources: Vec<GtidSource>,
    pub(super) schemas: Vec<Vec<String>>,
    /// The type code of each event of its parts.
    #[serde(with = "serde_bytes")]
    pub(super) event_types: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct MapBytes {
    #[serde(with = "serde_bytes")]
    pub description: Vec<u8>,
    pub mariadb: bool,
    pub year_has_sign: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Entry {
    Begin(u64),
    /// The next of the piece's parts.
    Part,
    Mark(Box<Mark>),
    End,
    Damage(Error),
    /// An event that is in no group.
    Ungrouped {
        code: u8,
        offset: u64,
        end: u64,
        fact: Box<FileFact>,
    },
}

/// The sums over some events of the open group.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Part {
    pub gtid: GtidFacts,
    pub end: u64,
    pub bytes: u64,
    pub uncompressed_bytes: u64,
    pub payload_bytes: u64,
    pub events: u64,
    pub thread_id: Optional,
    /// The databases of its statements, if it has any.
    pub schema: Optional,
    /// By `end_log_pos`: where the group starts, if its first event is among these, and where the last of them ends.
    pub source_start: u32,
    pub source_end: u32,
    /// How many of the piece's changed tables are this part's.
    pub tables: u32,
    pub server_id: u32,
    pub times: Times,
    pub flags: Flags,
    pub gtid_flags: u8,
    /// 1 if a GTID event is among them. Else `gtid` and `gtid_flags` say nothing.
    pub has_gtid_event: u8,
}

/// What the event headers say about time, in seconds since 1970.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Times {
    /// 0 if no event had a time.
    pub first: u32,
    pub last: u32,
    /// The latest end of a statement that says how long it ran.
    pub statement_end: u32,
}

impl Times {
    #[inline]
    pub fn add(&mut self, other: Self) {
        if self.first == 0 || (1..self.first).contains(&other.first) {
            self.first = other.first;
        }
        self.last = self.last.max(other.last);
        self.statement_end = self.statement_end.max(other.statement_end);
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GtidFacts {
    /// Absent for an anonymous transaction.
    pub source: Optional,
    pub number: u64,
    pub last_committed: Optional,
    pub sequence_number: Optional,
    pub time: Optional,
    pub original_time: Optional,
    pub commit_id: Optional,
    /// Of the whole transaction.
    pub length: Optional,
}

/// A rare event of the open group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Mark {
    Ddl(Ddl),
    Xa(XaId, XaAction),
    Savepoint(String, EventPlace),
    RollbackTo(String, EventPlace),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum FileFact {
    Description {
        server_version: String,
        server_id: u32,
        format: Format,
        in_use: bool,
        relay: bool,
    },
    /// The set, as text.
    PreviousGtids(String),
    Rotate {
        next: String,
        server_id: u32,
    },
    Stop,
    Incident(String),
    Nothing,
}
