//! What a file's two ends say about it.

use binlogscope_decode::pipeline::rotate_at_end;
use binlogscope_decode::{Decoder, EventData, GtidSet, Header, Item};
use binlogscope_text::{Error, Result};

use super::keys::Keys;
use super::listing::{HEAD_BYTES, Listed};
use crate::file::{LogFile, sequence_number};
use crate::host::Host;
use crate::source::{read_once, read_up_to};

/// Room for a Rotate event with the longest file name.
const TAIL_BYTES: u64 = 600;

#[derive(Default)]
pub(super) struct Probe {
    /// All that is known of it before it is read.
    pub file: LogFile,
    pub incidental: bool,
    pub head: Vec<u8>,
    /// Its first format description.
    pub description: Option<Header>,
    pub relay: bool,
    pub previous_gtids: GtidSet,
    /// Its number in its server's sequence: by its last event, else by its name.
    pub number: Option<u64>,
    /// Whether it is known to end with its Rotate event.
    pub is_whole: bool,
}

impl Probe {
    pub fn created(&self) -> Option<u32> {
        self.description.map(|description| description.seconds)
    }

    pub fn server(&self) -> Option<u32> {
        self.description.map(|description| description.server_id)
    }

    /// The log's length. A compressed file has to be read through for it.
    pub async fn bytes(&self, host: &impl Host) -> Result<u64> {
        match self.file.stored_bytes.map(|bytes| self.file.stack.log_bytes(bytes)) {
            Some(None) => read_up_to(host, &self.file.stack, 0..u64::MAX).await,
            known => Ok(known.flatten().unwrap_or(0)),
        }
    }

    pub async fn of(host: &impl Host, listed: Listed, keys: &Keys, is_alone: bool) -> Result<Self> {
        let Listed { name, incidental, member, mut stack, stored_bytes, head } = listed;
        let mut head = head?;
        if let Some(decrypted) = stack.decrypted(&head, &keys.keyring).map_err(|error| keys.explain(error))? {
            (head, stack) = (read_once(host, &decrypted, 0, HEAD_BYTES).await?, decrypted);
        }
        let (number, bytes) = (sequence_number(&name), stored_bytes.and_then(|bytes| stack.log_bytes(bytes)));
        let file = LogFile { name, member, stack, stored_bytes, ..LogFile::default() };
        let mut probe = Self { file, incidental, head, number, ..Self::default() };
        read_head(&mut probe)?;
        probe.file.birth = probe.server().zip(probe.created());
        // MariaDB's events can only be decrypted from a known start, which would mean reading all of them.
        if let Some(bytes) = bytes.filter(|_| !is_alone && probe.file.stack.reads_anywhere()) {
            let tail =
                read_once(host, &probe.file.stack, bytes.saturating_sub(TAIL_BYTES), TAIL_BYTES as usize)
                    .await?;
            let own = next_number(&tail, probe.server()).and_then(|next| next.checked_sub(1));
            (probe.number, probe.is_whole) = (own.or(number), own.is_some());
        }
        Ok(probe)
    }
}

/// Reads the events before the first group. Fails for a file that is of no use at all.
fn read_head(probe: &mut Probe) -> Result<()> {
    let mut decoder = Decoder::new();
    let head = std::mem::take(&mut probe.head);
    let mut look = |item: Item| match item {
        Item::Begin(_) => Some(Ok(())),
        Item::Damage(error) if error.kind().is_refusal() => Some(Err(Error::from(error))),
        Item::Event(event) => {
            match event.data() {
                Ok(EventData::FormatDescription(description)) if probe.description.is_none() => {
                    (probe.description, probe.relay) = (Some(event.header), description.relay);
                }
                Ok(EventData::PreviousGtids(set)) => probe.previous_gtids.extend(&set),
                _ => {}
            }
            None
        }
        _ => None,
    };
    let mut verdict = None;
    // Small steps, since whatever is pushed gets decoded.
    for step in head.chunks(1024).map(Some).chain([None]) {
        let mut items = match step {
            Some(bytes) => decoder.push(bytes),
            None => decoder.finish(),
        };
        while verdict.is_none()
            && let Some(item) = items.next()
        {
            verdict = look(item);
        }
        if verdict.is_some() {
            break;
        }
    }
    probe.head = head;
    verdict.unwrap_or(Ok(()))
}

/// The number of the file that a Rotate event at the very end names. In a relay log, the source's do not count.
fn next_number(tail: &[u8], server: Option<u32>) -> Option<u64> {
    let (_, name) =
        rotate_at_end(tail).filter(|(header, _)| server.is_none_or(|id| id == header.server_id))?;
    let number = |name: &[u8]| sequence_number(std::str::from_utf8(name).ok()?);
    // With a checksum after it, or without.
    number(name.get(..name.len().checked_sub(4)?)?).or_else(|| number(name))
}
