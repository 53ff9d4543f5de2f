use binlogscope_decode::Item;
use binlogscope_decode::pipeline::{Batch, FractionalDigits, Reader};
use binlogscope_text::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::profile::Profile;

/// Reads a monotonic clock, in seconds.
pub type Clock = fn() -> f64;

/// The work that a pipeline does on each item.
///
/// Each worker has its own clone, and sees stretches of the log that may start and end inside a transaction.
/// So a piece must depend only on the items since the last one: whatever spans pieces is for the merging loop.
pub trait Task: Clone + Send + Serialize + DeserializeOwned + 'static {
    type Piece: Send + Serialize + DeserializeOwned + 'static;

    /// Whether [`Item::Damage`] is passed on. After opening only sound transactions are read, so it is an error.
    const SEES_DAMAGE: bool = false;

    /// How many of a worker's outputs may wait before it stalls.
    const OUTPUTS_AHEAD: usize = 4;

    /// How many jobs the reading may run ahead to get past a large payload, so that the next can start.
    const JOBS_AHEAD: usize = 4;

    fn item(&mut self, item: &Item) -> Result<()>;

    /// Takes the items that need no inflating, until it is full, and gives the bytes of their events. All tasks
    /// share one loop for this, but for the first pass, which gains from a loop of its own.
    fn read_plain(&mut self, reader: &mut Reader, job: &Job) -> Result<u64> {
        visit_plain_shared(reader, job, &mut |item| self.item(item).map(|()| self.is_full()))
    }

    /// Whether the piece should be taken before the next item. A few MiB is a good size.
    fn is_full(&self) -> bool;

    /// Also called at the end of each job. A task that is still full afterwards is asked again at once.
    fn take(&mut self) -> Self::Piece;

    /// Offers the memory of a piece that has been written. It comes right after [`take`](Self::take).
    fn reuse(&mut self, _piece: Self::Piece) {}
}

/// `take` says whether the task is full.
#[inline(always)]
pub(crate) fn visit_plain(
    reader: &mut Reader,
    job: &Job,
    mut take: impl FnMut(&Item) -> Result<bool>,
) -> Result<u64> {
    let (mut bytes, mut result) = (0, Ok(()));
    reader.visit_plain(
        &job.batch,
        &job.chunk,
        #[inline(always)]
        |item| {
            if let Item::Event(event) = &item {
                bytes += event.bytes.len();
            }
            let is_full = take(&item).unwrap_or_else(|error| {
                result = Err(error);
                true
            });
            !is_full
        },
    );
    result.map(|()| bytes as u64)
}

#[inline(never)]
fn visit_plain_shared(
    reader: &mut Reader,
    job: &Job,
    take: &mut dyn FnMut(&Item) -> Result<bool>,
) -> Result<u64> {
    visit_plain(reader, job, take)
}

/// All that a worker is made from.
#[derive(Clone, Serialize, Deserialize)]
pub struct WorkerPlan<T> {
    pub(crate) task: T,
    pub(crate) fractional_digits: FractionalDigits,
}

/// One chunk, and what the splitter found in it.
pub struct Job {
    pub batch: Batch,
    pub chunk: Vec<u8>,
}

/// A job yields one of these, or several if its chunk inflates to much.
#[derive(Serialize, Deserialize)]
pub struct Output<P> {
    pub ends_job: bool,
    pub(crate) profile: Profile,
    /// Last, so that a piece of bytes is the tail of the serialized output.
    pub piece: Result<P>,
}

impl<P> Output<P> {
    pub fn map<Q>(self, change: impl FnOnce(P) -> Q) -> Output<Q> {
        Output { ends_job: self.ends_job, profile: self.profile, piece: self.piece.map(change) }
    }

    /// The piece, and the output without it.
    pub fn take_piece(self) -> Result<(P, Output<()>)> {
        Ok((self.piece?, Output { ends_job: self.ends_job, profile: self.profile, piece: Ok(()) }))
    }
}

/// A piece is cut after about this many inflated bytes, so that a cancelled request stops soon.
const MAX_BYTES_PER_PIECE: u64 = 64 << 20;
/// A clock reading costs as much as a small event, so inflating is timed for one event in this many.
const SAMPLE_EVERY: u32 = 16;

/// The expensive stage: checksums, inflating, and the task.
pub struct Worker<T> {
    reader: Reader,
    task: T,
    clock: Clock,
    in_job: bool,
    /// Whether the last item lay inside a payload.
    in_payload: bool,
    /// Picks the timed events at random, as any fixed stride would keep step with some workload.
    random: u32,
}

impl<T: Task> Worker<T> {
    pub fn new(plan: WorkerPlan<T>, clock: Clock) -> Self {
        let reader = Reader::with_fractional_digits(plan.fractional_digits);
        Self { reader, task: plan.task, clock, in_job: false, in_payload: false, random: 1 }
    }

    /// See [`Task::reuse`].
    pub fn reuse(&mut self, piece: T::Piece) {
        self.task.reuse(piece);
    }

    /// Works on `job` until a piece is ready. Pass the same job until an output ends it.
    pub fn run(&mut self, job: &mut Job) -> Output<T::Piece> {
        let mut profile = Profile::default();
        let started = (self.clock)();
        if !std::mem::replace(&mut self.in_job, true) {
            profile.checksums.bytes = job.batch.verify(&job.chunk) as u64;
        }
        let verified = (self.clock)();
        let piece = self.read(job, &mut profile).map(|()| self.task.take());
        profile.checksums.seconds = verified - started;
        let rest = (self.clock)() - verified;
        // A sample can overshoot.
        profile.inflating.seconds = profile.inflating.seconds.min(rest);
        profile.rows.seconds = rest - profile.inflating.seconds;
        Output { ends_job: !self.in_job || piece.is_err(), piece, profile }
    }

    fn read(&mut self, job: &Job, profile: &mut Profile) -> Result<()> {
        while !self.task.is_full() && profile.inflating.bytes < MAX_BYTES_PER_PIECE {
            if !self.in_payload {
                profile.rows.bytes += self.task.read_plain(&mut self.reader, job)?;
                if self.task.is_full() {
                    break;
                }
            }
            self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let timed_from = ((self.in_payload || job.batch.has_compression())
                && self.random < u32::MAX / SAMPLE_EVERY)
                .then(self.clock);
            let item = self.reader.next(&job.batch, &job.chunk);
            let spent = timed_from.map(|from| ((self.clock)() - from) * f64::from(SAMPLE_EVERY));
            let Some(item) = item else {
                self.in_job = false;
                break;
            };
            self.in_payload = matches!(&item, Item::Event(event) if event.inner_offset.is_some());
            match &item {
                Item::Event(event) => {
                    profile.rows.bytes += event.bytes.len() as u64;
                    if self.in_payload || event.header.kind.is_compressed() {
                        profile.inflating.add(event.bytes.len() as u64, spent.unwrap_or(0.0));
                    }
                }
                Item::Damage(error) if !T::SEES_DAMAGE => {
                    return Err(Error::file_changed().at(error.offset()));
                }
                _ => {}
            }
            self.task.item(&item)?;
        }
        Ok(())
    }
}
