//! Finds the key and the mode, and decrypts any part of one event.

use std::ops::Range;

use binlogscope_decode::limits::MAX_EVENT_BYTES;
use binlogscope_decode::{ErrorKind, EventType, Header, MAGIC};
use binlogscope_text::{Error, Result};

use crate::key::{BLOCK_BYTES, Block, Key, Mode, xor};
use crate::key_file::MARIADB_KEY_ID;
use crate::keyring::Keyring;

const CHECKSUM_BYTES: usize = 4;

/// An event's time stands in for its length while it is encrypted, so that the cipher's input starts after the time.
pub(super) const TIME_FIELD: Range<usize> = 0..4;
const LENGTH_FIELD: Range<usize> = 9..13;
const FIRST_BLOCK_END: usize = TIME_FIELD.end + BLOCK_BYTES;

/// In Start_encryption, after the header, the scheme and the key's version.
const NONCE_AT: usize = Header::BYTES + 5;
type Nonce = [u8; 12];

/// Damage to the first event must not make the right key look wrong.
const EVENTS_TRIED: usize = 3;

pub struct MariaDbCipher {
    pub(super) key: Key,
    /// The file does not say which.
    pub(super) mode: Mode,
    nonce: Nonce,
    pub(super) is_relay: bool,
    /// The file up to the end of Start_encryption, with that marked as in a plain copy.
    pub plain_start: Vec<u8>,
}

pub(super) fn length_of(bytes: &[u8]) -> Option<usize> {
    Header::parse(bytes)
        .map(|header| header.length)
        .filter(|length| (Header::BYTES as u32..=MAX_EVENT_BYTES).contains(length))
        .map(|it| it as usize)
}

fn checksum(event: &[u8]) -> [u8; CHECKSUM_BYTES] {
    crc32fast::hash(&event[..event.len() - CHECKSUM_BYTES]).to_le_bytes()
}

/// The length is stored plain, and the time is encrypted in its place.
#[inline]
pub(super) fn swap_time(event: &mut [u8]) {
    let (time, rest) = event.split_at_mut(TIME_FIELD.end);
    time.swap_with_slice(&mut rest[LENGTH_FIELD.start - TIME_FIELD.end..LENGTH_FIELD.end - TIME_FIELD.end]);
}

impl MariaDbCipher {
    /// This many bytes past a place complete the block or the header that it is in.
    pub const OVERLAP_BYTES: usize = 3 * BLOCK_BYTES;

    /// `None` if the file that starts with `head` is not encrypted by MariaDB, or is a plain copy.
    #[cold]
    pub fn of(head: &[u8], keyring: &Keyring) -> Result<Option<Self>> {
        let Some((start, plain_start, is_relay)) = start_encryption(head) else { return Ok(None) };
        if head.len() < plain_start.len() + FIRST_BLOCK_END {
            let (kind, cause) = (ErrorKind::Truncated, "the file ends before its first encrypted event");
            return Err(Error::new(kind.code(), cause, kind.remedy()).at(head.len() as u64));
        }
        let nonce = plain_start[start + NONCE_AT..].first_chunk().copied().unwrap_or_default();
        let open = |key: &[u8]| {
            let in_mode = |mode| {
                Some(Self { key: Key::new(key)?, mode, nonce, is_relay, plain_start: plain_start.clone() })
                    .filter(|it| it.fits(head))
            };
            [Mode::Cbc, Mode::Ctr].into_iter().find_map(in_mode)
        };
        keyring.try_keys(MARIADB_KEY_ID, "MariaDB", open).map(Some).map_err(|error| error.at(start as u64))
    }

    /// Whether one of the first events comes out as an event.
    fn fits(&self, head: &[u8]) -> bool {
        let mut at = self.plain_start.len();
        for _ in 0..EVENTS_TRIED {
            let Some(header) = self.header_at(at as u64, head.get(at..).unwrap_or_default()) else {
                return false;
            };
            // A relay log has its source's positions, and starts with events about files.
            let is_of_relay = self.is_relay
                && header.kind.is_about_file()
                && header.flags >> 8 == 0
                && header.end_position < 1 << 16;
            if is_of_relay || header.end_position == header.length.wrapping_add(at as u32) {
                return true;
            }
            at = at.saturating_add(header.length as usize);
        }
        false
    }

    fn header_at(&self, offset: u64, bytes: &[u8]) -> Option<Header> {
        let length = length_of(bytes)?;
        let (mut copy, count) = ([0; FIRST_BLOCK_END], length.min(FIRST_BLOCK_END));
        copy[..count].copy_from_slice(bytes.get(..count)?);
        self.decrypt(&(offset..offset + length as u64), offset, &mut copy[..count]);
        Header::parse(&copy)
    }

    /// The event that starts at `offset` with these bytes, if one does. In a binlog its position shows that. In a
    /// relay log nothing does, so all after an impossible length is taken for one event.
    pub fn event_at(&self, offset: u64, bytes: &[u8]) -> Option<Range<u64>> {
        if self.is_relay {
            return Some(offset..length_of(bytes).map_or(u64::MAX, |length| offset + length as u64));
        }
        let header = self.header_at(offset, bytes)?;
        let end = offset + u64::from(header.length);
        (header.end_position == end as u32).then_some(offset..end)
    }

    /// From where to decrypt, for the bytes from `offset` on of the event that starts at `start`.
    pub fn restart_for(start: u64, offset: u64) -> u64 {
        let (input, block) = (start + TIME_FIELD.end as u64, BLOCK_BYTES as u64);
        if offset < input + 2 * block { start } else { input + ((offset - input) / block - 1) * block }
    }

    #[inline]
    pub(super) fn iv_at(&self, offset: u64) -> Block {
        let mut iv = Block::default();
        iv[..self.nonce.len()].copy_from_slice(&self.nonce);
        iv[self.nonce.len()..].copy_from_slice(&(offset as u32).to_le_bytes());
        iv
    }

    /// Decrypts an event's bytes from its start, or from where [`restart_for`](Self::restart_for) says.
    pub fn decrypt(&self, event: &Range<u64>, from: u64, bytes: &mut [u8]) {
        let has_end = from + bytes.len() as u64 == event.end;
        let run = |skipped, input: &mut [u8]| {
            let mut iv = [self.iv_at(event.start)];
            self.key.decrypt(self.mode, &iv[0], skipped, input);
            let rest = Block::slice_as_chunks_mut(input).1;
            if self.mode == Mode::Cbc && has_end && !rest.is_empty() {
                self.key.encrypt_blocks(&mut iv);
                xor(rest, &iv[0]);
            }
        };
        if from > event.start {
            run((from - event.start).saturating_sub(TIME_FIELD.end as u64), bytes);
        } else if bytes.len() >= TIME_FIELD.end + LENGTH_FIELD.end {
            swap_time(bytes);
            run(0, &mut bytes[TIME_FIELD.end..]);
            swap_time(bytes);
        }
    }
}

/// Where Start_encryption is, the file up to its end as a plain copy has it, and whether the file is a relay log.
fn start_encryption(head: &[u8]) -> Option<(usize, Vec<u8>, bool)> {
    let description =
        Header::parse(head.strip_prefix(&MAGIC)?).filter(|it| it.kind == EventType::FORMAT_DESCRIPTION)?;
    let start = MAGIC.len().checked_add(description.length as usize)?;
    let is_it =
        |header: &Header| header.kind == EventType::START_ENCRYPTION && header.flags & Header::IGNORABLE == 0;
    let header = Header::parse(head.get(start..)?).filter(is_it)?;
    let extra_bytes = (header.length as usize)
        .checked_sub(NONCE_AT + size_of::<Nonce>())
        .filter(|it| [0, CHECKSUM_BYTES].contains(it))?;

    let mut plain = head.get(..start + header.length as usize)?.to_vec();
    let event = &mut plain[start..];
    event[..Header::BYTES]
        .copy_from_slice(&Header { flags: header.flags | Header::IGNORABLE, ..header }.to_bytes());
    if extra_bytes > 0 {
        let sum = checksum(event);
        event[header.length as usize - CHECKSUM_BYTES..].copy_from_slice(&sum);
    }
    Some((start, plain, description.flags & Header::MADE_BY_RELAY != 0))
}
