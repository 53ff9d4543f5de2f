//! Reads a log that MariaDB has encrypted event by event, at any offset.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use binlogscope_decode::Header;
use binlogscope_encryption::{EventBatch, MariaDbCipher};
use binlogscope_text::Result;

use super::layer::Beneath;

const SPACING_BYTES: u64 = 256 << 10;

pub(crate) struct EncryptedEvents {
    cipher: MariaDbCipher,
    /// Where some events start, in order, as earlier readings have found them.
    starts: RefCell<Vec<u64>>,
}

impl EncryptedEvents {
    pub fn new(cipher: MariaDbCipher) -> Self {
        Self { starts: vec![cipher.plain_start.len() as u64].into(), cipher }
    }
}

pub(super) struct Decrypting {
    file: Rc<EncryptedEvents>,
    /// The event that reading has come to. If it is empty, the next is sought from there on.
    event: Range<u64>,
    bytes: Vec<u8>,
    batch: EventBatch,
}

impl Decrypting {
    pub fn new(file: Rc<EncryptedEvents>) -> Self {
        Self { file, event: 0..0, bytes: Vec::new(), batch: EventBatch::default() }
    }

    /// Goes through `bytes`, which start at `base`, up to the event that holds `until`.
    async fn walk(&mut self, beneath: &impl Beneath, base: u64, until: u64, decrypts: bool) {
        let cipher = &self.file.cipher;
        let (end, mut after_run) = (base + self.bytes.len() as u64, false);
        loop {
            let (from, to) = (self.event.start.max(base), self.event.end.min(end));
            if decrypts && from < to {
                cipher.decrypt(
                    &self.event,
                    from,
                    &mut self.bytes[(from - base) as usize..(to - base) as usize],
                );
            }
            let at = self.event.end;
            if at > until || at < base || at + Header::BYTES as u64 > end {
                return;
            }
            let wanted = (at - base) as usize..(until.min(end) - base) as usize;
            // Within damage, an event is sought at every byte.
            let follows_event = !self.event.is_empty() || after_run;
            let run = if decrypts && follows_event {
                let events = &mut self.bytes[wanted];
                beneath.decrypt(self.batch.gather(cipher, at, events)).await;
                self.batch.finish(cipher, at, events) as u64
            } else {
                0
            };
            after_run = run > 0;
            self.event = match run {
                0 => cipher.event_at(at, &self.bytes[(at - base) as usize..]).unwrap_or(at + 1..at + 1),
                _ => at + run..at + run,
            };
            let mut starts = self.file.starts.borrow_mut();
            if (after_run || !self.event.is_empty())
                && starts.last().is_some_and(|last| at >= last + SPACING_BYTES)
            {
                starts.push(at);
            }
        }
    }

    pub async fn read(
        &mut self,
        beneath: &mut impl Beneath,
        offset: u64,
        length: usize,
        buffer: &mut Vec<u8>,
    ) -> Result<()> {
        let plain =
            self.file.cipher.plain_start.get(offset.min(u32::MAX.into()) as usize..).unwrap_or_default();
        buffer.clear();
        buffer.extend_from_slice(&plain[..length.min(plain.len())]);
        let (offset, end) = (offset + buffer.len() as u64, offset + length as u64);
        if offset == end {
            return Ok(());
        }
        let known = {
            let starts = self.file.starts.borrow();
            starts[starts.partition_point(|&start| start <= offset) - 1]
        };
        if self.event.start > offset || self.event.end < known {
            self.event = known..known;
        }
        while self.event.end <= offset {
            let base = self.event.end;
            let reach = (offset - base).min(SPACING_BYTES);
            beneath.read(base, reach as usize + MariaDbCipher::OVERLAP_BYTES, &mut self.bytes).await?;
            self.walk(beneath, base, base + reach, false).await;
            if self.event.end == base {
                break;
            }
        }
        let base = if self.event.contains(&offset) {
            MariaDbCipher::restart_for(self.event.start, offset)
        } else {
            offset
        };
        beneath.read(base, (end - base) as usize + MariaDbCipher::OVERLAP_BYTES, &mut self.bytes).await?;
        self.walk(beneath, base, end, true).await;
        let rest = self.bytes.get((offset - base) as usize..).unwrap_or_default();
        buffer.extend_from_slice(&rest[..rest.len().min((end - offset) as usize)]);
        Ok(())
    }
}
