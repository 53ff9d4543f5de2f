//! Reads a log's own bytes from a file that may be wrapped in gzip or zstd.

use std::io::Write;

use binlogscope_decode::limits::MAX_ZSTD_WINDOW_LOG;
use binlogscope_text::{Error, Result};
use flate2::write::MultiGzDecoder;
use serde::Serialize;
use ts_rs::TS;
use zstd_safe::{DCtx, DParameter, InBuffer, OutBuffer};

use crate::host::Host;

const WRAPPED_READ_BYTES: usize = 256 << 10;

/// The compression around a whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Wrapper {
    Gzip,
    Zstd,
}

impl Wrapper {
    pub(crate) fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            // pzstd starts with a skippable frame.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// One file's log, by offset. Going back in a wrapped file means unwrapping it again from its start.
pub struct Source {
    file: usize,
    wrapper: Option<Wrapper>,
    unwrapping: Option<Box<Unwrapping>>,
    /// How far into the file itself reading has come.
    pub(crate) file_offset: u64,
}

impl Source {
    pub(crate) fn new(file: usize, wrapper: Option<Wrapper>) -> Self {
        Self { file, wrapper, unwrapping: None, file_offset: 0 }
    }

    /// As [`Host::read`]. A broken wrapper ends the log early, and leaves a [`fault`](Self::fault).
    pub async fn read(
        &mut self,
        host: &impl Host,
        offset: u64,
        length: usize,
        buffer: &mut Vec<u8>,
    ) -> Result<()> {
        let name = &host.files()[self.file].name;
        let Some(wrapper) = self.wrapper else {
            host.read(self.file, offset, length, buffer).await.map_err(|error| error.in_file(name))?;
            self.file_offset = offset + buffer.len() as u64;
            return Ok(());
        };
        self.unwrapping.take_if(|unwrapping| unwrapping.offset > offset);
        if self.unwrapping.is_none() {
            self.file_offset = 0;
        }
        let state = self.unwrapping.get_or_insert_with(|| Box::new(Unwrapping::new(wrapper)));
        loop {
            state.drop_before(offset);
            if state.plain.len() >= length || state.ended {
                break;
            }
            if state.consumed == state.wrapped.len() {
                let read = host.read(self.file, self.file_offset, WRAPPED_READ_BYTES, &mut state.wrapped);
                read.await.map_err(|error| error.in_file(name))?;
                self.file_offset += state.wrapped.len() as u64;
                state.consumed = 0;
            }
            state.unwrap_more();
        }
        buffer.clear();
        buffer.extend_from_slice(&state.plain[..length.min(state.plain.len())]);
        Ok(())
    }

    /// Why the wrapper ended early, if it did.
    pub(crate) fn fault(&self) -> Option<Error> {
        let state = self.unwrapping.as_ref()?;
        let message = format!("the compression around the log is broken: {}", state.fault.as_ref()?);
        let remedy = "Fetch the backup again, or unpack it with gzip or zstd and open what comes out.";
        Some(Error::new("badWrapper", message, remedy).at(state.offset + state.plain.len() as u64))
    }
}

enum Codec {
    Gzip(Box<MultiGzDecoder<Vec<u8>>>),
    Zstd { context: DCtx<'static>, frame_is_open: bool },
}

struct Unwrapping {
    codec: Codec,
    wrapped: Vec<u8>,
    consumed: usize,
    /// The log's bytes from `offset` on.
    plain: Vec<u8>,
    offset: u64,
    ended: bool,
    fault: Option<String>,
}

impl Unwrapping {
    fn new(wrapper: Wrapper) -> Self {
        let codec = match wrapper {
            Wrapper::Gzip => Codec::Gzip(Box::new(MultiGzDecoder::new(Vec::new()))),
            Wrapper::Zstd => {
                let mut context = DCtx::create();
                // The value is within zstd's bounds on every platform.
                let _ = context.set_parameter(DParameter::WindowLogMax(MAX_ZSTD_WINDOW_LOG));
                Codec::Zstd { context, frame_is_open: false }
            }
        };
        Self {
            codec,
            wrapped: Vec::new(),
            consumed: 0,
            plain: Vec::new(),
            offset: 0,
            ended: false,
            fault: None,
        }
    }

    fn drop_before(&mut self, offset: u64) {
        let count = (offset - self.offset).min(self.plain.len() as u64);
        self.plain.drain(..count as usize);
        self.offset += count;
    }

    /// Adds a bounded amount to `plain`. No input means that the file has ended.
    fn unwrap_more(&mut self) {
        let input = &self.wrapped[self.consumed..];
        let before = self.plain.len();
        let consumed = match &mut self.codec {
            Codec::Gzip(decoder) => {
                let consumed =
                    if input.is_empty() { decoder.try_finish().map(|()| 0) } else { decoder.write(input) };
                self.plain.append(decoder.get_mut());
                consumed.map_err(|error| error.to_string())
            }
            Codec::Zstd { frame_is_open: false, .. } if input.is_empty() => Ok(0),
            Codec::Zstd { context, frame_is_open } => {
                self.plain.reserve(WRAPPED_READ_BYTES);
                let mut from = InBuffer::around(input);
                match context
                    .decompress_stream(&mut OutBuffer::around_pos(&mut self.plain, before), &mut from)
                {
                    Ok(_) if input.is_empty() && self.plain.len() == before => Err("it is cut short".into()),
                    Ok(hint) => {
                        *frame_is_open = hint != 0;
                        Ok(from.pos())
                    }
                    Err(code) => Err(zstd_safe::get_error_name(code).into()),
                }
            }
        };
        match consumed {
            Ok(consumed) => {
                self.consumed += consumed;
                self.ended = consumed == 0 && self.plain.len() == before;
            }
            Err(fault) => (self.fault, self.ended) = (Some(fault), true),
        }
    }
}
