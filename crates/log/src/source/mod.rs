//! A log's own bytes at any offset, through whatever they lie in: compression, an archive, encryption.

mod codec;
mod events;
mod layer;
mod stack;
mod unwrap;

use std::ops::Range;
use std::rc::Rc;

use binlogscope_encryption::{Ciphertext, MySqlCipher};
use binlogscope_text::{Error, Result};

use crate::host::Host;
use events::Decrypting;
use layer::Beneath;
use stack::Layer;
use unwrap::Unwrapping;

pub(crate) use codec::Compression;
pub use codec::Wrapper;
pub use stack::Stack;
pub(crate) use unwrap::Shelf;

/// A layer that is being read.
enum Stage {
    Unwrap(Unwrapping),
    /// With how far into it reading has come.
    Member(Range<u64>, u64),
    MySql(Rc<MySqlCipher>),
    MariaDb(Decrypting),
}

pub struct Source {
    file: usize,
    stages: Vec<Stage>,
    /// Until it has been checked.
    seal: Option<(u64, Rc<[u8]>)>,
    file_offset: u64,
}

/// The lowest stages of a source, and its file.
struct Lower<'a, H> {
    host: &'a H,
    file: usize,
    stages: &'a mut [Stage],
    file_offset: &'a mut u64,
}

impl<H: Host> Beneath for Lower<'_, H> {
    async fn read(&mut self, offset: u64, length: usize, buffer: &mut Vec<u8>) -> Result<()> {
        let Some((top, stages)) = self.stages.split_last_mut() else {
            self.host.read(self.file, offset, length, buffer).await?;
            *self.file_offset = offset + buffer.len() as u64;
            return Ok(());
        };
        let mut lower =
            Lower { host: self.host, file: self.file, stages, file_offset: &mut *self.file_offset };
        let read = async move {
            match top {
                Stage::Unwrap(unwrapping) => unwrapping.read(&mut lower, offset, length, buffer).await?,
                Stage::Member(range, reach) => {
                    let start = range.start.saturating_add(offset).min(range.end);
                    lower.read(start, (range.end - start).min(length as u64) as usize, buffer).await?;
                    *reach = start - range.start + buffer.len() as u64;
                }
                Stage::MySql(cipher) => {
                    lower.read(offset + MySqlCipher::HEADER_BYTES, length, buffer).await?;
                    lower.decrypt(cipher.ciphertext(offset, buffer)).await;
                }
                Stage::MariaDb(decrypting) => decrypting.read(&mut lower, offset, length, buffer).await?,
            }
            Ok(())
        };
        Box::pin(read).await
    }

    async fn decrypt(&self, text: Ciphertext<'_>) {
        self.host.decrypt(text).await;
    }
}

impl Source {
    pub(crate) fn new(stack: &Stack) -> Self {
        let stage = |layer: &Layer| match layer.clone() {
            Layer::Unwrap(wrapped) => Stage::Unwrap(Unwrapping::new(wrapped)),
            Layer::Member(range) => Stage::Member(range, 0),
            Layer::MySql(cipher) => Stage::MySql(cipher),
            Layer::MariaDb(events) => Stage::MariaDb(Decrypting::new(events)),
        };
        Self {
            file: stack.file,
            stages: stack.layers.iter().map(stage).collect(),
            seal: stack.seal.clone(),
            file_offset: 0,
        }
    }

    /// As [`Host::read`]. Broken compression ends the log early, and leaves a [`fault`](Self::fault).
    pub async fn read(
        &mut self,
        host: &impl Host,
        offset: u64,
        length: usize,
        buffer: &mut Vec<u8>,
    ) -> Result<()> {
        let placed = |error: Error| error.in_file(&host.files()[self.file].name);
        if let Some((at, bytes)) = self.seal.take() {
            host.read(self.file, at, bytes.len(), buffer).await.map_err(placed)?;
            (buffer[..] == *bytes).then_some(()).ok_or_else(|| placed(Error::file_changed()))?;
        }
        let mut all =
            Lower { host, file: self.file, stages: &mut self.stages, file_offset: &mut self.file_offset };
        all.read(offset, length, buffer).await.map_err(placed)
    }

    /// How far into its file or member, as that is stored, reading has come.
    pub(crate) fn stored_offset(&self) -> u64 {
        let reach = |stage: &Stage| if let Stage::Member(_, reach) = *stage { Some(reach) } else { None };
        self.stages.iter().find_map(reach).unwrap_or(self.file_offset)
    }

    /// Why its own compression ended early, if it did. That of an archive is the archive's fault.
    pub(crate) fn fault(&self) -> Option<Error> {
        let own = self.stages.iter().rev().take_while(|stage| !matches!(stage, Stage::Member(..)));
        own.filter_map(|stage| if let Stage::Unwrap(unwrapping) = stage { unwrapping.fault() } else { None })
            .last()
    }
}

/// For a single read.
pub(crate) async fn read_once(
    host: &impl Host,
    stack: &Stack,
    offset: u64,
    length: usize,
) -> Result<Vec<u8>> {
    let (mut source, mut bytes) = (Source::new(stack), Vec::new());
    source.read(host, offset, length, &mut bytes).await?;
    source.fault().filter(|_| bytes.is_empty()).map_or(Ok(bytes), Err)
}

/// Reads through a range a step at a time, with progress, and gives where that or the bytes end.
pub(crate) async fn read_up_to(
    host: &impl Host,
    stack: &Stack,
    Range { mut start, end }: Range<u64>,
) -> Result<u64> {
    let (mut source, mut bytes, total) =
        (Source::new(stack), Vec::new(), host.files()[stack.file].bytes.unwrap_or(0));
    while start < end {
        let length = (end - start).min(host.chunk_bytes() as u64) as usize;
        source.read(host, start, length, &mut bytes).await?;
        start += bytes.len() as u64;
        if bytes.len() < length {
            break;
        }
        if source.file_offset > 0 {
            host.progress(source.file_offset.min(total), total).await?;
        }
    }
    Ok(start)
}
