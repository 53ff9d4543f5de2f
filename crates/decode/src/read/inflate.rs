//! Inflates a transaction payload piece by piece, and frames the events inside it.

use std::ops::Range;

use zstd_safe::{DCtx, DParameter, InBuffer, OutBuffer, ResetDirective};

use crate::error::{Error, ErrorKind, Result};
use crate::event::{EventType, Header, Payload};
use crate::limits::{MAX_EVENT_BYTES, MAX_ZSTD_WINDOW_LOG};

/// Small enough to stay in the processor's cache between being written and being walked.
const BUFFER_BYTES: usize = 256 << 10;

fn broken(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::BadCompression, 0, cause)
}

/// An event in [`Inflater::buffer`].
pub(super) struct Inner {
    pub header: Header,
    pub range: Range<usize>,
    pub offset: u64,
}

#[derive(Default)]
pub(super) struct Inflater {
    /// Made on first use, and reused: a fresh one costs more than a small payload.
    zstd: Option<DCtx<'static>>,
    pub buffer: Vec<u8>,
    unread: Range<usize>,
    compressed: bool,
    frame_is_open: bool,
    declared: u64,
    inflated: u64,
}

impl Inflater {
    pub fn start(&mut self, payload: Payload) {
        if let Some(zstd) = &mut self.zstd {
            // Resetting only the session cannot fail.
            let _ = zstd.reset(ResetDirective::SessionOnly);
        }
        if self.buffer.len() != BUFFER_BYTES {
            self.buffer = vec![0; BUFFER_BYTES];
        }
        (self.compressed, self.declared) = (payload.zstd, payload.uncompressed_bytes);
        (self.unread, self.inflated, self.frame_is_open) = (0..0, 0, false);
    }

    /// The next inner event, consuming as much of `input` as that takes. `None` once `input` is used up.
    #[inline]
    pub fn next(&mut self, input: &mut &[u8]) -> Result<Option<Inner>> {
        loop {
            let mut needed = Header::BYTES;
            if let Some(header) = Header::parse(&self.buffer[self.unread.clone()]) {
                needed = header.length as usize;
                let offset = self.inflated - self.unread.len() as u64;
                self.check(header, offset)?;
                if needed <= self.unread.len() {
                    let range = self.unread.start..self.unread.start + needed;
                    self.unread.start = range.end;
                    return Ok(Some(Inner { header, range, offset }));
                }
            }
            if !self.fill(input, needed)? {
                return Ok(None);
            }
        }
    }

    #[inline]
    fn check(&self, header: Header, offset: u64) -> Result<()> {
        if header.length > MAX_EVENT_BYTES {
            return Err(Error::past_limit("an event's length", header.length.into(), MAX_EVENT_BYTES.into()));
        }
        if offset + u64::from(header.length) > self.declared {
            return Err(self.overflow());
        }
        let misplaced = matches!(header.kind, EventType::TRANSACTION_PAYLOAD | EventType::FORMAT_DESCRIPTION);
        if (header.length as usize) < Header::BYTES || misplaced {
            return Err(Error::malformed("a compressed transaction holds something other than events"));
        }
        Ok(())
    }

    #[cold]
    fn overflow(&self) -> Error {
        broken(format!("a compressed transaction inflates beyond its declared {} bytes", self.declared))
    }

    /// Inflates more, and returns whether there was anything to inflate.
    fn fill(&mut self, input: &mut &[u8], needed: usize) -> Result<bool> {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        if self.unread.end == self.buffer.len() {
            let more = (needed - self.buffer.len()).min(self.buffer.len().saturating_mul(3));
            self.buffer.try_reserve_exact(more).map_err(|_| Error::out_of_memory(needed))?;
            self.buffer.resize(self.buffer.len() + more, 0);
        }
        let (read, written) = if self.compressed { self.decompress(input)? } else { self.copy(input) };
        *input = &input[read..];
        self.unread.end += written;
        self.inflated += written as u64;
        if self.inflated > self.declared {
            return Err(self.overflow());
        }
        Ok(read + written > 0)
    }

    fn copy(&mut self, input: &[u8]) -> (usize, usize) {
        let room = &mut self.buffer[self.unread.end..];
        let count = room.len().min(input.len());
        room[..count].copy_from_slice(&input[..count]);
        (count, count)
    }

    fn decompress(&mut self, input: &[u8]) -> Result<(usize, usize)> {
        // zstd gives up after a few calls in a row that achieve nothing.
        if input.is_empty() && !self.frame_is_open {
            return Ok((0, 0));
        }
        let zstd = self.zstd.get_or_insert_with(|| {
            let mut zstd = DCtx::create();
            // The value is within zstd's bounds on every platform.
            let _ = zstd.set_parameter(DParameter::WindowLogMax(MAX_ZSTD_WINDOW_LOG));
            zstd
        });
        let (mut from, mut to) =
            (InBuffer::around(input), OutBuffer::around(&mut self.buffer[self.unread.end..]));
        let hint = zstd.decompress_stream(&mut to, &mut from).map_err(|code| {
            broken(format!("a compressed transaction does not inflate: {}", zstd_safe::get_error_name(code)))
        })?;
        self.frame_is_open = hint != 0;
        Ok((from.pos(), to.pos()))
    }

    /// Checks that the payload ended where it said it would. MySQL flushes its frames but does not always end them.
    pub fn finish(&self) -> Result<()> {
        if self.inflated != self.declared || !self.unread.is_empty() {
            let Self { inflated, declared, .. } = self;
            return Err(broken(format!(
                "a compressed transaction ends after {inflated} of its {declared} bytes"
            )));
        }
        Ok(())
    }
}
