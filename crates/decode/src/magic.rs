//! Names the files that people bring by mistake.

use crate::error::{Error, ErrorKind};
use crate::event::format::BINLOG_VERSION;
use crate::event::{EventType, Header};

/// The first four bytes of every binlog and relay log.
pub const MAGIC: [u8; 4] = *b"\xFEbin";

/// How much of a file [`refusal`] looks at.
pub(crate) const HEAD_BYTES: usize = 512;

/// Whether a file without the magic number may yet be a log: its first block is zeroed, or a format
/// description of version 4 stands where it should.
pub(crate) fn is_damaged_log(head: &[u8]) -> bool {
    let zeroed = head.len() == HEAD_BYTES && head.iter().all(|&byte| byte == 0);
    let encrypted = head.first() == Some(&0xFD);
    let first = head.get(MAGIC.len()..).unwrap_or_default();
    let is_described = Header::parse(first)
        .is_some_and(|header| header.kind == EventType::FORMAT_DESCRIPTION)
        && first[Header::BYTES..].starts_with(&BINLOG_VERSION.to_le_bytes());
    zeroed || (!encrypted && is_described)
}

/// Why a file that starts with `head`, and not with [`MAGIC`], cannot be read.
#[cold]
pub(crate) fn refusal(head: &[u8]) -> Error {
    let (kind, cause) = match head {
        [] => (ErrorKind::Empty, "the file is empty"),
        _ if MAGIC.starts_with(head) => (ErrorKind::Truncated, "the file ends inside its magic number"),
        [0xFD, b'b', b'i', b'n', ..] => (ErrorKind::Encrypted, "this is an encrypted MySQL log"),
        [0xFE, 0xFE, 0x0D, 0x01, ..] => {
            (ErrorKind::InnodbBinlog, "this is MariaDB's InnoDB-based log (.ibb)")
        }
        // A page magic that changes with each version, flags with the long-header bit, and a timeline.
        [_, 0xD0 | 0xD1, flags, 0, _, _, 0, 0, ..] if flags & 2 != 0 => {
            (ErrorKind::PostgresWal, "this is a PostgreSQL WAL segment")
        }
        _ if is_archive(head) => (ErrorKind::Archive, "this is an archive or a compressed file"),
        _ if is_text_dump(head) => {
            (ErrorKind::TextDump, "this is the text that mysqlbinlog prints, not a log")
        }
        _ if is_index(head) => (ErrorKind::IndexFile, "this is an index that lists logs, not a log"),
        // Inside its gzip wrapper: a format version, then the oldest reader's version or a small record kind.
        [1..=99, 0, 0, 0, 1..=99, ..] => (ErrorKind::MsbuildLog, "this is an MSBuild build log"),
        _ => {
            (ErrorKind::NotABinlog, "this is no MySQL or MariaDB binlog: it does not start with FE 62 69 6E")
        }
    };
    Error::new(kind, 0, cause)
}

/// tar, zip, xz, bzip2, lz4, gzip or zstd.
fn is_archive(head: &[u8]) -> bool {
    let magics: [&[u8]; 6] =
        [b"PK\x03\x04", b"\xFD7zXZ", b"BZh", b"\x04\x22\x4D\x18", b"\x1F\x8B", b"\x28\xB5\x2F\xFD"];
    head.get(257..262) == Some(b"ustar") || magics.iter().any(|magic| head.starts_with(magic))
}

fn is_text_dump(head: &[u8]) -> bool {
    // PowerShell redirects output as UTF-16.
    let narrow: Vec<u8> = head.iter().copied().filter(|&byte| byte != 0).collect();
    ["PSEUDO_SLAVE_MODE", "pseudo_replica_mode", "max_insert_delayed_threads", "DELIMITER /*!*/", "# at 4"]
        .iter()
        .any(|mark| memchr::memmem::find(&narrow, mark.as_bytes()).is_some())
}

fn is_index(head: &[u8]) -> bool {
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii_end();
    let digits = first_line.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    digits >= 6 && first_line[..first_line.len() - digits].ends_with(b".") && !first_line.contains(&0)
}
