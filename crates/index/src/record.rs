use binlogscope_decode::Gtid;

use crate::flags::Flags;

/// A place in a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The file's place in the log's files.
    pub file: usize,
    pub offset: u64,
}

/// All that the index has of one transaction, but for its [`TableChanges`](crate::TableChanges). Times are microseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub start: Position,
    /// Its events' length in the file.
    pub bytes: u64,
    /// The same, with whatever is compressed counted at its inflated size.
    pub uncompressed_bytes: u64,
    /// The inflated size of its payload; 0 if it has none.
    pub payload_bytes: u64,
    pub rows: u64,
    /// A payload and the events inside it all count.
    pub events: u64,
    pub gtid: Option<Gtid>,
    /// When this log's server committed it. Whole seconds, from the event headers, unless `exact_time`.
    pub time: u64,
    pub exact_time: bool,
    /// When the server where it originated committed it.
    pub original_time: Option<u64>,
    /// When its first statement began on the server where it originated, in whole seconds.
    pub start_time: u64,
    /// From then until the commit there. Whole seconds, as that is all that the start has.
    pub duration_micros: u64,
    pub last_committed: Option<u64>,
    pub sequence_number: Option<u64>,
    /// MariaDB's.
    pub commit_id: Option<u64>,
    /// The flags of its GTID event.
    pub gtid_flags: u8,
    /// The connection that ran it, and the server where it originated.
    pub thread_id: Option<u32>,
    pub server_id: u32,
    pub flags: Flags,
}
