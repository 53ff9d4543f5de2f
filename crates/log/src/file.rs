use binlogscope_decode::{Format, Gtid, GtidSet};
use binlogscope_index::Position;
use binlogscope_text::{counted, format_bytes};

use crate::source::{Stack, Wrapper};

/// One file of a log.
#[derive(Clone, Default)]
pub struct LogFile {
    pub name: String,
    /// Where a shell finds it or its archive, if that is known.
    pub path: Option<String>,
    pub stack: Stack,
    pub member: Option<Member>,
    /// Its length as it is stored; unknown for a pipe.
    pub(crate) stored_bytes: Option<u64>,
    /// Its server's id and the second of its creation, which a newer copy of it has too.
    pub(crate) birth: Option<(u32, u32)>,
    /// Whether a transaction that the file before leaves open may go on in this one.
    pub(crate) follows_on: bool,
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
        self.path.as_ref().or(self.member.as_ref().map(|member| &member.archive)).unwrap_or(&self.name)
    }

    /// The names that its server gives to the files after it.
    pub fn next_names(&self) -> impl Iterator<Item = String> {
        let (name, step) = match &self.ending {
            Ending::Rotate(next) => (next.rsplit(['/', '\\']).next().unwrap_or(next), 0),
            _ => (self.name.as_str(), 1),
        };
        let parts =
            name.rsplit_once('.').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
        parts.into_iter().flat_map(move |(stem, number)| {
            (u64::from(number) + step..).map(move |number| format!("{stem}.{number:06}"))
        })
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

/// Where a file is in its archive.
#[derive(Clone)]
pub struct Member {
    pub archive: String,
    pub(crate) path: String,
    /// Its place among the archive's files, from 1.
    pub(crate) number: usize,
    pub(crate) is_zip: bool,
    /// The compression that it still has once it is taken out.
    pub(crate) wrapper: Option<Wrapper>,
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
    /// How long it is when whole. MySQL logs that from 8.0.2 on.
    pub length: Option<u64>,
}

impl Unfinished {
    /// A clause on how much is lost, if `present` bytes of it are there.
    pub fn loss(&self, present: u64) -> String {
        let name = self.gtid.map_or("a transaction".into(), |gtid| format!("transaction {gtid}"));
        let rows = if self.rows > 0 {
            format!(", with at least {}", counted(self.rows, "row change"))
        } else {
            String::new()
        };
        match self.length.filter(|&length| length > present) {
            Some(length) => {
                format!(
                    "all {} of {name} are left out, of which {} are there{rows}",
                    format_bytes(length),
                    format_bytes(present)
                )
            }
            None => format!(
                "{name} of unknown size is left out, of which {} are there{rows}",
                format_bytes(present)
            ),
        }
    }
}
