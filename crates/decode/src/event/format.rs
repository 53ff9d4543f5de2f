use super::header::{EventType, Header};
use crate::cursor::Cursor;
use crate::error::{Error, ErrorKind, Result};

pub(crate) const BINLOG_VERSION: u16 = 4;
pub(crate) const CHECKSUM_BYTES: usize = 4;
/// Early versions of 5.1 have four.
pub(crate) const TABLE_ID_BYTES: usize = 6;

/// How the events after a format description are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Format {
    pub(crate) checksums: bool,
    pub(crate) mariadb: bool,
    /// The server's version, as 80402 for 8.4.2.
    pub(crate) version: u32,
    pub(crate) table_id_bytes: u8,
}

impl Default for Format {
    /// The format of current servers, assumed where a file's own description is damaged.
    fn default() -> Self {
        Self { checksums: true, mariadb: false, version: u32::MAX, table_id_bytes: TABLE_ID_BYTES as u8 }
    }
}

impl Format {
    /// Whether events end with a CRC-32.
    pub fn has_checksums(self) -> bool {
        self.checksums
    }

    /// Whether MariaDB wrote the events.
    pub fn is_mariadb(self) -> bool {
        self.mariadb
    }

    /// Whether the server starts every event group with a GTID event, if only an anonymous one.
    pub(crate) fn always_gtids(self) -> bool {
        self.version >= if self.mariadb { 10_00_02 } else { 5_07_06 }
    }

    /// Whether a YEAR column has a bit in a table map's signedness.
    pub(crate) fn year_has_sign(self) -> bool {
        self.mariadb || self.version >= 8_00_22
    }

    /// Whether a statement's options say how `explicit_defaults_for_timestamp` was set.
    pub(crate) fn has_timestamp_option(self) -> bool {
        const FIRST_OF_EACH_SERIES: [u32; 5] = [10_05_17, 10_06_09, 10_07_05, 10_08_04, 10_09_02];
        let first = FIRST_OF_EACH_SERIES.into_iter().find(|first| first / 100 == self.version / 100);
        self.mariadb && self.version >= first.unwrap_or(10_10_01)
    }

    /// The bytes at the end of each event that are its checksum.
    #[inline]
    pub fn checksum_bytes(self) -> usize {
        if self.checksums { CHECKSUM_BYTES } else { 0 }
    }

    /// What lies between a whole event's header and its checksum.
    #[inline]
    pub(crate) fn body(self, event: &[u8]) -> &[u8] {
        event.get(Header::BYTES..event.len().saturating_sub(self.checksum_bytes())).unwrap_or_default()
    }

    /// Checks a whole event, other than a format description, against its checksum.
    #[inline]
    pub(crate) fn verify(self, event: &[u8]) -> Result<()> {
        match event.split_last_chunk() {
            Some((covered, &stored)) if self.checksums => compare(crc32fast::hash(covered), stored),
            _ => Ok(()),
        }
    }
}

#[inline]
fn compare(computed: u32, stored: [u8; CHECKSUM_BYTES]) -> Result<()> {
    #[cold]
    fn mismatch(computed: u32, stored: u32) -> Error {
        let cause =
            format!("an event fails its checksum: it says {stored:08x}, its bytes give {computed:08x}");
        Error::new(ErrorKind::ChecksumMismatch, 0, cause)
    }
    let stored = u32::from_le_bytes(stored);
    if computed == stored { Ok(()) } else { Err(mismatch(computed, stored)) }
}

/// The first event of a file. A relay log has its source's too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormatDescription {
    /// The server's `@@version`.
    pub server_version: String,
    /// The layout of the events that follow.
    pub format: Format,
    /// Whether the server had not closed the file: it was still writing, or it crashed.
    pub in_use: bool,
    /// Whether a replica wrote this description at the start of a relay log.
    pub relay: bool,
}

impl FormatDescription {
    /// Parses and verifies a whole event.
    #[cold]
    pub(crate) fn parse(header: Header, event: &[u8]) -> Result<Self> {
        let mut input = Cursor::new(event);
        input.take(Header::BYTES)?;
        let body = input.rest();
        let binlog_version = input.u16()?;
        let version = input.take(50)?.split(|&byte| byte == 0).next().unwrap_or_default();
        let _created = input.u32()?;
        let header_bytes = input.u8()?;
        let post_header = |kind: EventType| input.rest().get(usize::from(kind.0) - 1).copied();

        // The description lists its own length without the checksum fields, so what is left tells whether
        // the server knows checksums, whatever its vendor calls the version.
        let own_length = post_header(EventType::FORMAT_DESCRIPTION).map_or(0, usize::from);
        let checksums = match body.get(own_length..) {
            Some([]) => false,
            Some(&[algorithm, a, b, c, d]) => verify_description(header, body, algorithm, [a, b, c, d])?,
            _ => return Err(Error::malformed("the format description has an impossible length")),
        };
        if binlog_version != BINLOG_VERSION || usize::from(header_bytes) != Header::BYTES {
            return Err(Error::malformed("the format description is of no known binlog version"));
        }

        let server_version = String::from_utf8_lossy(version).into_owned();
        // An operator can override the version, but not how many types of events the server lists.
        let types = own_length.saturating_sub(body.len() - input.rest().len());
        let (mariadb, least_version) = match types {
            171.. => (true, 10_02_00),
            163.. => (true, 10_00_02),
            160.. => (true, 0),
            35.. => (false, 0),
            _ => (server_version.contains("MariaDB") || server_version.contains("-maria-"), 0),
        };
        let mut numbers = server_version.split(['.', '-']).map_while(|part| part.parse::<u32>().ok()).fuse();
        let version = (0..3).fold(0, |version, _| 100 * version + numbers.next().unwrap_or(0).min(99));
        let format = Format {
            checksums,
            mariadb,
            version: least_version.max(version),
            table_id_bytes: if post_header(EventType::TABLE_MAP) == Some(6) {
                4
            } else {
                TABLE_ID_BYTES as u8
            },
        };
        Ok(Self {
            server_version,
            format,
            in_use: header.flags & Header::IN_USE != 0,
            relay: header.flags & Header::MADE_BY_RELAY != 0,
        })
    }
}

/// Returns whether the file has checksums.
fn verify_description(
    header: Header,
    body: &[u8],
    algorithm: u8,
    stored: [u8; CHECKSUM_BYTES],
) -> Result<bool> {
    const OFF: u8 = 0;
    const CRC32: u8 = 1;
    const UNDEFINED: u8 = 255;

    // The server clears this flag in place when it closes the file.
    let mut covered = Header { flags: header.flags & !Header::IN_USE, ..header }.to_bytes();
    covered.extend_from_slice(&body[..body.len() - CHECKSUM_BYTES - 1]);
    covered.push(CRC32);
    let as_crc32 = compare(crc32fast::hash(&covered), stored);
    match algorithm {
        CRC32 => as_crc32.map(|()| true),
        // One flipped bit must not switch off the checks of a whole file.
        OFF | UNDEFINED if as_crc32.is_err() => Ok(false),
        _ => Err(Error::new(
            ErrorKind::ChecksumMismatch,
            0,
            "the format description's checksum type is damaged",
        )),
    }
}
