//! A pipe that can be read at an offset, as far as its bytes are kept.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use binlogscope_text::{Error, Result};
use tempfile::SpooledTempFile;

use super::signals;

/// So much before the last read stays in memory, as opening and decrypting step back a little.
const STEP_BACK_BYTES: u64 = 2 << 20;
/// After a pause, a half-written transaction is read again. So much of one stays in memory.
const WINDOW_BYTES: u64 = 64 << 20;
const READ_BYTES: usize = 256 << 10;

/// When a pipe that has nothing more for now counts as having ended, until it is resumed.
#[derive(Clone, Copy)]
pub enum Pause {
    /// After it has been silent for so long.
    Silence(Duration),
    /// As soon as it is silent, so long after it was resumed.
    Every(Duration),
}

pub struct Pipe {
    pieces: Receiver<io::Result<Vec<u8>>>,
    window: VecDeque<u8>,
    /// In place of the window, if all bytes are to be kept.
    all: Option<SpooledTempFile>,
    /// The offsets of the first byte that is kept, and after the last.
    start: u64,
    position: u64,
    pub has_ended: bool,
    pub pause: Option<Pause>,
    /// No pause may come where reading could not go back to here.
    pub needed_from: u64,
    /// `None` during a pause.
    resumed: Option<Instant>,
}

impl Pipe {
    pub fn new(mut reader: impl Read + Send + 'static) -> Self {
        let (sender, pieces) = sync_channel(8);
        std::thread::spawn(move || {
            let mut buffer = vec![0; READ_BYTES];
            loop {
                let piece = match reader.read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|count| buffer[..count].to_vec()),
                };
                if sender.send(piece).is_err() {
                    return;
                }
            }
        });
        let (window, resumed) = (VecDeque::new(), Some(Instant::now()));
        Self {
            pieces,
            window,
            all: None,
            start: 0,
            position: 0,
            has_ended: false,
            pause: None,
            needed_from: 0,
            resumed,
        }
    }

    /// Copies it to a temporary file that has no name.
    pub fn keep(&mut self) -> Result<()> {
        if self.all.is_none() {
            let all = self.all.insert(SpooledTempFile::new(2 * STEP_BACK_BYTES as usize));
            all.write_all(std::mem::take(&mut self.window).make_contiguous()).map_err(Error::unwritable)?;
        }
        Ok(())
    }

    /// Returns false if nothing came by the deadline.
    fn receive(&mut self, deadline: Option<Instant>) -> Result<bool> {
        loop {
            let left =
                deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            match self.pieces.recv_timeout(left.min(signals::CHECK_EVERY)) {
                Ok(piece) => break self.add(&piece.map_err(Error::unreadable)?)?,
                Err(RecvTimeoutError::Disconnected) => break self.has_ended = true,
                Err(RecvTimeoutError::Timeout) if left <= signals::CHECK_EVERY => return Ok(false),
                Err(RecvTimeoutError::Timeout) => signals::check()?,
            }
        }
        Ok(true)
    }

    fn add(&mut self, piece: &[u8]) -> Result<()> {
        // What a pause would cut short in a compressed file or an archive could not be taken up again.
        if self.position == 0 && !matches!(piece[0], 0xFE | 0xFD) {
            self.pause = None;
        }
        self.position += piece.len() as u64;
        match &mut self.all {
            Some(all) => {
                all.seek(SeekFrom::End(0)).and_then(|_| all.write_all(piece)).map_err(Error::unwritable)?
            }
            None => self.window.extend(piece),
        }
        Ok(())
    }

    /// Waits until it has more, or has ended.
    pub fn resume(&mut self) -> Result<()> {
        self.receive(None)?;
        self.resumed = Some(Instant::now());
        Ok(())
    }

    pub fn read(&mut self, offset: u64, length: usize, buffer: &mut Vec<u8>) -> Result<()> {
        while let Some(resumed) =
            self.resumed.filter(|_| !self.has_ended && self.position < offset + length as u64)
        {
            let can_go_back = self.start <= self.needed_from.saturating_sub(STEP_BACK_BYTES);
            let deadline = self.pause.filter(|_| can_go_back && self.position > 0).map(|pause| match pause {
                Pause::Silence(time) => Instant::now() + time,
                Pause::Every(time) => resumed + time,
            });
            if !self.receive(deadline)? {
                self.resumed = None;
            }
        }
        buffer.clear();
        let skipped = offset.min(self.position).checked_sub(self.start);
        let skipped = skipped.ok_or_else(|| Error::unreadable("a pipe can be read only once"))?;
        if let Some(all) = &mut self.all {
            let read =
                all.seek(SeekFrom::Start(skipped)).and_then(|_| all.take(length as u64).read_to_end(buffer));
            return read.map(drop).map_err(Error::unreadable);
        }
        let ((front, back), skipped) = (self.window.as_slices(), skipped as usize);
        let wanted =
            front.get(skipped..).unwrap_or_default().chain(&back[skipped.saturating_sub(front.len())..]);
        wanted.take(length as u64).read_to_end(buffer).map_err(Error::unreadable)?;
        self.drop_before(offset.min(self.position))
    }

    fn drop_before(&mut self, offset: u64) -> Result<()> {
        let is_long = offset > self.needed_from + WINDOW_BYTES;
        let needed = match self.pause {
            Some(Pause::Every(_)) if is_long => return self.keep(),
            Some(_) if !is_long => offset.min(self.needed_from),
            _ => offset,
        };
        let count = needed.saturating_sub(STEP_BACK_BYTES).saturating_sub(self.start);
        self.window.drain(..count as usize);
        self.start += count;
        Ok(())
    }
}
