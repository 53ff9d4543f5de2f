//! The serial stage: frames events, groups them, and finds its way past damage.
//!
//! Checksums are left to the [`Reader`](crate::pipeline::Reader), except where framing depends on them. An event
//! that is the usual next one, and whose length agrees with the step in `end_log_pos`, is taken on trust: if it
//! turns out damaged, the events after it are still framed right. Any other is verified here first.

mod batch;
mod checksums;
mod frame;
mod groups;
mod ordinary;
mod resync;
mod role;

use std::ops::Range;

pub use batch::Batch;
pub(crate) use batch::{Run, Span, Step};

use crate::error::{Error, ErrorKind};
use crate::event::Format;
use batch::Carried;
use frame::{Framer, Outcome, Window};

/// Enough for a megabyte of small transactions.
const USUAL_STEPS: usize = 2048;

/// Cuts a log into [`Batch`]es. It does little per event, so that one splitter can feed many readers.
#[derive(Debug, Default)]
pub struct Splitter {
    framer: Framer,
    /// Bytes of earlier chunks that were too few to frame.
    pending: Vec<u8>,
    /// How long `pending` must be before it is worth another look.
    needed: usize,
}

impl Splitter {
    /// A splitter at the start of a file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The offset of the next byte to feed.
    pub fn offset(&self) -> u64 {
        self.framer.offset + self.pending.len() as u64
    }

    /// Jumps to the start of a group that an earlier pass found sound, and gives that group its number.
    pub fn seek(&mut self, offset: u64, format: Format, number: u64, batch: &mut Batch) {
        self.pending.clear();
        self.framer.seek(offset, format, number);
        batch.steps.push(Step::Format(format));
    }

    /// Starts a batch that any reader can take. Returns `None` in the middle of a payload or of a fragmented
    /// event: then the next batch, a default one, must go to the reader of the last.
    pub fn hand_over(&mut self) -> Option<Batch> {
        if self.framer.is_inside_event() {
            return None;
        }
        let mut batch = Batch { steps: Vec::with_capacity(USUAL_STEPS), ..Batch::default() };
        batch.steps.extend([Step::Reset, Step::Format(self.framer.format)]);
        self.framer.groups.resume(&mut batch);
        Some(batch)
    }

    /// In the middle of a payload, the bytes still to feed until it ends. A batch that ends there lets the next
    /// be handed over; else a log of large payloads would stay with one reader throughout.
    pub fn payload_left(&self) -> Option<usize> {
        self.framer.payload_left().map(|left| left.saturating_sub(self.pending.len()).max(1))
    }

    /// Takes `range` of `chunk` as the next bytes of the file. A batch refers to one chunk only.
    pub fn feed(&mut self, chunk: &[u8], mut range: Range<usize>, batch: &mut Batch) {
        while !self.pending.is_empty() && !range.is_empty() {
            let wanted =
                if self.framer.is_searching() { usize::MAX } else { self.needed - self.pending.len() };
            let top_up = range.start..range.start + wanted.min(range.len());
            if self.reserve(top_up.len()) {
                range.start = top_up.end;
                self.pending.extend_from_slice(&chunk[top_up]);
            } else {
                self.framer.damage(Error::out_of_memory(self.needed).at(self.framer.offset), batch);
                self.framer.offset += std::mem::take(&mut self.pending).len() as u64;
            }
            if self.pending.len() >= self.needed {
                self.frame_pending(false, batch);
            }
        }
        if self.pending.is_empty() {
            let taken = self.frame(
                Window { carried: None, bytes: &chunk[..range.end], at: range.start },
                false,
                batch,
            );
            self.pending.extend_from_slice(&chunk[taken..range.end]);
        }
    }

    /// Ends the file, after which the splitter is at the start of the next. An open group goes on there only
    /// if `more_follow` and this file is a relay log.
    pub fn end_file(&mut self, more_follow: bool, batch: &mut Batch) {
        self.frame_pending(true, batch);
        self.pending = Vec::new();
        let groups = &self.framer.groups;
        if groups.is_open() && !(more_follow && self.framer.relay) {
            let cause = "the file ends inside a transaction";
            self.framer.damage(Error::new(ErrorKind::UnfinishedTransaction, groups.offset, cause), batch);
        }
        self.framer.start_file();
    }

    /// Grows `pending` with the data that has arrived, never by a length that the log merely states.
    fn reserve(&mut self, more: usize) -> bool {
        let (length, filled) = (self.pending.len(), self.pending.len() + more);
        if filled <= self.pending.capacity() {
            return true;
        }
        let capacity = length.saturating_mul(4).min(self.needed).max(filled);
        self.pending.try_reserve_exact(capacity - length).is_ok()
    }

    fn frame_pending(&mut self, at_end: bool, batch: &mut Batch) {
        let bytes = std::mem::take(&mut self.pending);
        let taken = self.frame(
            Window { carried: Some(batch.carried.len() as u32), bytes: &bytes, at: 0 },
            at_end,
            batch,
        );
        if taken == 0 {
            self.pending = bytes;
        } else {
            self.pending.extend_from_slice(&bytes[taken..]);
            batch.carried.push(Carried(bytes));
        }
    }

    /// Frames as much as it can, and returns where it stopped.
    fn frame(&mut self, mut window: Window, at_end: bool, batch: &mut Batch) -> usize {
        loop {
            window.at += self.framer.ordinary_transactions(window, batch);
            match self.framer.step(window, at_end, batch) {
                Outcome::Took(bytes) => {
                    window.at += bytes;
                    self.framer.offset += bytes as u64;
                }
                Outcome::Needs(bytes) => {
                    self.needed = bytes;
                    self.framer.groups.context.leave_window(window.bytes);
                    return window.at;
                }
            }
        }
    }
}
