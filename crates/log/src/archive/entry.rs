use std::ops::Range;

use binlogscope_text::{Error, Result};

use crate::source::Compression;

/// A file in an archive.
pub(crate) struct Entry {
    pub path: String,
    pub range: Range<u64>,
    /// How it is packed, or why it cannot be read.
    pub compression: Result<Option<Compression>>,
}

pub(super) fn bad_archive(cause: &str, offset: u64) -> Error {
    Error::new("badArchive", cause, "Fetch the archive again, or unpack what it has and open that.")
        .at(offset)
}

pub(super) fn unsupported(what: &str) -> Error {
    Error::new(
        "badArchive",
        format!("the archive has this file {what}"),
        "Unpack it, and open what comes out.",
    )
}

/// An archive has a few thousand logs, or a data folder with its tables.
pub(super) const MAX_ENTRIES: usize = 1_000_000;

pub(super) fn past_limit(what: &str) -> Error {
    Error::new("limitExceeded", format!("the archive has {what}"), "Unpack it, and open the logs.")
}
