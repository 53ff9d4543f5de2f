//! Reads compressed bytes at any offset, from the nearest restart point that an earlier reading has noted.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use binlogscope_text::{Error, Result};

use super::codec::{Checkpoint, Codec, Compression};
use super::layer::Beneath;

const READ_BYTES: usize = 256 << 10;
/// This much stays before the last offset, so that a short step back needs no restart.
const KEPT_BYTES: u64 = 1 << 20;

const FIRST_SPACING_BYTES: u64 = 4 << 20;
/// A point in gzip takes 43 KB.
const MOST_POINTS: usize = 256;
const MOST_POINTS_OF_ALL_FILES: usize = 1024;

/// A reading, and the number of the file that it is in.
type OwnedReading = (usize, Box<Reading>);

#[derive(Clone, Default)]
struct RestartPoint {
    offset: u64,
    wrapped_offset: u64,
    state: Checkpoint,
}

/// What all compressed files of a log share.
#[derive(Default)]
pub(crate) struct Shelf {
    files: Cell<usize>,
    /// The last reading of a whole file and of an archive's member, each with its file's number. A single zstd frame
    /// has no restart points, so that is all that the next reading can go on from.
    readings: RefCell<[Option<OwnedReading>; 2]>,
}

/// One compressed file.
pub(crate) struct Wrapped {
    pub compression: Compression,
    number: usize,
    is_member: bool,
    shelf: Rc<Shelf>,
    /// In order, and so far apart.
    points: RefCell<Vec<RestartPoint>>,
    spacing: Cell<u64>,
}

impl Wrapped {
    pub fn new(compression: Compression, is_member: bool, shelf: &Rc<Shelf>) -> Self {
        let number = shelf.files.replace(shelf.files.get() + 1);
        let (points, spacing) = (vec![RestartPoint::default()].into(), FIRST_SPACING_BYTES.into());
        Self { compression, number, is_member, shelf: shelf.clone(), points, spacing }
    }

    fn note(&self, reading: &Reading) {
        let mut points = self.points.borrow_mut();
        let is_due = points.last().is_some_and(|last| reading.end() >= last.offset + self.spacing.get());
        let Some(state) = is_due.then(|| reading.codec.checkpoint()).flatten() else { return };
        points.push(RestartPoint { offset: reading.end(), wrapped_offset: reading.wrapped_offset, state });
        let share = if self.is_member || self.number > 0 {
            MOST_POINTS_OF_ALL_FILES / self.shelf.files.get()
        } else {
            MOST_POINTS
        };
        if points.len() > share.clamp(4, MOST_POINTS) {
            *points = points.drain(..).step_by(2).collect();
            self.spacing.set(2 * self.spacing.get());
        }
    }
}

struct Reading {
    codec: Codec,
    /// Where the codec's next input is. It is the end of `wrapped`, from `taken` on.
    wrapped_offset: u64,
    wrapped: Vec<u8>,
    taken: usize,
    /// The plain bytes from `offset` on.
    plain: Vec<u8>,
    offset: u64,
    fault: Option<Error>,
}

impl Reading {
    fn new(compression: Compression, RestartPoint { offset, wrapped_offset, state }: RestartPoint) -> Self {
        let codec = Codec::new(compression, state);
        Self { codec, wrapped_offset, wrapped: Vec::new(), taken: 0, plain: Vec::new(), offset, fault: None }
    }

    fn end(&self) -> u64 {
        self.offset + self.plain.len() as u64
    }

    fn drop_before(&mut self, offset: u64) {
        let count = offset.saturating_sub(KEPT_BYTES).min(self.end()).saturating_sub(self.offset);
        if count >= 2 * KEPT_BYTES {
            self.plain.drain(..count as usize);
            self.offset += count;
        }
    }
}

pub(super) struct Unwrapping {
    file: Rc<Wrapped>,
    reading: Option<Box<Reading>>,
}

impl Unwrapping {
    pub fn new(file: Rc<Wrapped>) -> Self {
        let shelved =
            file.shelf.readings.borrow_mut()[usize::from(file.is_member)].take_if(|it| it.0 == file.number);
        Self { file, reading: shelved.map(|it| it.1) }
    }

    /// Broken compression ends the bytes early, and leaves a [`fault`](Self::fault).
    pub async fn read(
        &mut self,
        beneath: &mut impl Beneath,
        offset: u64,
        length: usize,
        buffer: &mut Vec<u8>,
    ) -> Result<()> {
        let reading = {
            let points = self.file.points.borrow();
            let point = &points[points.partition_point(|point| point.offset <= offset) - 1];
            self.reading.take_if(|reading| reading.offset > offset || reading.end() < point.offset);
            self.reading.get_or_insert_with(|| Reading::new(self.file.compression, point.clone()).into())
        };
        while reading.end() < offset.saturating_add(length as u64)
            && !reading.codec.has_ended()
            && reading.fault.is_none()
        {
            reading.drop_before(offset);
            if reading.wrapped.len() - reading.taken < reading.codec.wanted_bytes() {
                // Taken out, so that a failed read leaves nothing stale.
                let mut wrapped = std::mem::take(&mut reading.wrapped);
                reading.taken = 0;
                beneath.read(reading.wrapped_offset, READ_BYTES, &mut wrapped).await?;
                reading.wrapped = wrapped;
            }
            match reading.codec.step(&reading.wrapped[reading.taken..], &mut reading.plain) {
                Ok(taken) => {
                    (reading.taken, reading.wrapped_offset) =
                        (reading.taken + taken, reading.wrapped_offset + taken as u64);
                    self.file.note(reading);
                }
                Err(fault) => reading.fault = Some(fault.at(reading.end())),
            }
        }
        let rest = &reading.plain[(offset.min(reading.end()) - reading.offset) as usize..];
        buffer.clear();
        buffer.extend_from_slice(&rest[..length.min(rest.len())]);
        Ok(())
    }

    /// Why the bytes ended early, if they did.
    pub fn fault(&self) -> Option<Error> {
        self.reading.as_ref()?.fault.clone()
    }
}

impl Drop for Unwrapping {
    fn drop(&mut self) {
        if let Some(reading) = self.reading.take() {
            self.file.shelf.readings.borrow_mut()[usize::from(self.file.is_member)] =
                Some((self.file.number, reading));
        }
    }
}
