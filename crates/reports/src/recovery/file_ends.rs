//! Whether each file was closed, and where it can be cut.

use binlogscope_log::{Ending, Log, LogFile, Position};
use binlogscope_text::{Labelled, counted, format_bytes};
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FileEnding {
    /// The server went on in the next file.
    Rotated,
    /// The server shut down.
    Stopped,
    /// The in-use flag is set: the server crashed, or was still writing.
    InUse,
    /// There is neither the flag nor a closing event.
    Unmarked,
}

impl Labelled for FileEnding {
    const LABELS: &[(Self, &str)] = &[
        (Self::Rotated, "Closed by rotation"),
        (Self::Stopped, "Closed at shutdown"),
        (Self::InUse, "Not closed"),
        (Self::Unmarked, "No closing event"),
    ];
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileEnd {
    pub file: String,
    pub bytes: u64,
    /// Whether the server closed the file.
    pub closed: bool,
    pub ending: FileEnding,
    /// Where crash recovery would cut the file.
    pub valid_position: u64,
    /// The bytes after that.
    pub tail_bytes: u64,
    /// The GTID of the transaction that the file ends in the middle of.
    pub tail_gtid: Option<String>,
    /// The sound transactions in the tail, which there are after damage in mid-file.
    pub tail_transactions: usize,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileEnds {
    /// About the last file, and anything that is missing before it.
    pub answer: String,
    pub files: Vec<FileEnd>,
}

pub fn file_ends(log: &Log) -> FileEnds {
    let files: Vec<_> = (0..log.files.len()).map(|at| file_end(log, at)).collect();
    let answer = log.files.last().zip(files.last()).map(|(file, end)| answer(file, end));
    let mut answer = answer.unwrap_or_else(|| "No file could be read.".into());
    if let Some((file, gap)) = log.gaps().next() {
        answer += &format!(" But transactions before {} may be lost: {}.", log.files[file].name, gap.message);
    }
    FileEnds { answer, files }
}

fn file_end(log: &Log, at: usize) -> FileEnd {
    let file = &log.files[at];
    let ending = match file.ending {
        _ if file.in_use => FileEnding::InUse,
        Ending::Rotate(_) => FileEnding::Rotated,
        Ending::Stop => FileEnding::Stopped,
        Ending::Other => FileEnding::Unmarked,
    };
    let valid_end = Position { file: at, offset: file.valid_end };
    let valid_position = if log.goes_on_after(at) { file.bytes } else { file.valid_end };
    let first_in_tail = log.index.first_from(Position { offset: valid_position, ..valid_end });
    FileEnd {
        file: file.name.clone(),
        bytes: file.bytes,
        closed: matches!(ending, FileEnding::Rotated | FileEnding::Stopped),
        ending,
        valid_position,
        tail_bytes: file.bytes.saturating_sub(valid_position),
        tail_gtid: log.unfinished(at).and_then(|group| group.gtid).map(|gtid| gtid.to_string()),
        tail_transactions: (first_in_tail..log.ids_in(at).end).len(),
    }
}

fn answer(file: &LogFile, end: &FileEnd) -> String {
    let state = match end.ending {
        FileEnding::Rotated => "was closed cleanly by a rotation",
        FileEnding::Stopped => "was closed cleanly at a shutdown",
        FileEnding::InUse => "was not closed, so its server crashed or was still writing",
        FileEnding::Unmarked if file.relay => "is a relay log that its replica had not closed",
        FileEnding::Unmarked => "has no closing event, so it was cut, or recovered after a crash",
    };
    let tail = match file.unfinished {
        _ if end.tail_bytes == 0 => {
            return format!("{} {state}; it is valid to its end, position {}.", end.file, end.bytes);
        }
        _ if end.tail_transactions > 0 => {
            format!("damage and then {}", counted(end.tail_transactions as u64, "sound transaction"))
        }
        Some(group) => {
            let whole = group.length.map(|length| format!(", which has {} in all", format_bytes(length)));
            format!(
                "an unfinished transaction with {} so far{}",
                counted(group.rows, "row"),
                whole.unwrap_or_default()
            )
        }
        None => "no whole event".into(),
    };
    let (position, bytes) = (end.valid_position, format_bytes(end.tail_bytes));
    format!("{} {state}; it is valid up to position {position}, and the last {bytes} hold {tail}.", end.file)
}
