use binlogscope_decode::{Format, Gtid, GtidSet};

use crate::index::Position;
use crate::source::Wrapper;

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
    /// In a relay log: from which offset on its events are of which file of the source.
    pub source_files: Vec<(u64, String)>,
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

    /// The first two numbers of the server's version.
    pub fn series(&self) -> [u32; 2] {
        let mut parts = self.server_version.iter().flat_map(|version| version.split('.'));
        [(); 2].map(|()| parts.next().and_then(|part| part.parse().ok()).unwrap_or(0))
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

/// The number at the end of a name such as `binlog.000042` or `binlog.000042.gz`.
pub(crate) fn sequence_number(name: &str) -> Option<u64> {
    let is_counter = |part: &&str| part.len() >= 6 && part.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit('.').take(2).find(is_counter)?.parse().ok()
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
