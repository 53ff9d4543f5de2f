//! Runs a [`Task`] over a log: one serial stage cuts jobs, workers do them, and a bounded ring returns their
//! pieces in log order. Jobs do not depend on the number of workers, so neither do the pieces.

mod feeder;
mod profile;
mod source;
mod worker;

use std::collections::VecDeque;

pub(crate) use feeder::Origin;
pub use profile::{Profile, StageTime};
pub use source::{Source, Wrapper};
pub(crate) use worker::FractionalDigits;
pub use worker::{Job, Output, Task, Worker, WorkerPlan};

use crate::error::Result;
use crate::host::{Host, Pool};
use crate::log::Log;
use crate::open::Member;
use crate::query::Selection;
use feeder::{Fed, Feeder, Files, Transactions};

const JOBS_PER_WORKER: usize = 3;
/// A job that carries a larger event is done on the request's own thread: sending it would copy it twice.
const MAX_SENT_BYTES: usize = 32 << 20;

/// Who does a job.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Here,
    Pool(usize),
}

struct Slot {
    lane: Lane,
    /// Held until its turn, if it is done here.
    job: Option<Job>,
    origin: Origin,
}

/// A pass over a log. Nothing is read ahead beyond the ring, so a slow consumer stops the reading.
pub struct Pipeline<'a, H: Host, T: Task> {
    host: &'a H,
    feeder: Feeder<'a>,
    names: Vec<&'a str>,
    plan: WorkerPlan<T>,
    workers: usize,
    here: Option<Worker<T>>,
    pool: Option<H::Pool<T>>,
    ring: VecDeque<Slot>,
    last_lane: Lane,
    spare_chunk: Vec<u8>,
    total: u64,
    reports_progress: bool,
    origin: Origin,
    profile: Profile,
}

impl<'a, H: Host, T: Task> Pipeline<'a, H, T> {
    /// A pass over the selected transactions, on as many workers as their size is worth.
    pub fn new(log: &'a Log, host: &'a H, selection: &'a Selection, task: T) -> Self {
        let bytes = selection.ids().map(|id| log.index.bytes.get(id)).sum();
        let inflated = selection.ids().map(|id| log.index.uncompressed_bytes.get(id)).sum();
        let feeder = Feeder::Transactions(Transactions::new(log, selection));
        let names = log.files.iter().map(|file| file.name.as_str()).collect();
        let plan = WorkerPlan { task, fractional_digits: log.fractional_digits.clone() };
        Self::start(host, feeder, names, plan, host.workers(inflated), bytes)
    }

    /// Makes one task see every item in order, on the request's own thread.
    #[must_use]
    pub fn in_one_task(self) -> Self {
        Self { workers: 1, ..self }
    }

    /// For a caller that reports progress itself, and so must also let the host cancel.
    #[must_use]
    pub fn without_progress(self) -> Self {
        Self { reports_progress: false, ..self }
    }

    /// The first pass, over whole files.
    pub(crate) fn opening(members: &'a [Member], host: &'a H, plan: WorkerPlan<T>) -> Self {
        let files = || members.iter().map(|member| &host.files()[member.source]);
        let bytes: Option<u64> = files().map(|file| file.bytes).sum();
        let names = files().map(|file| file.name.as_str()).collect();
        let workers = host.workers(bytes.unwrap_or(u64::MAX));
        Self::start(host, Feeder::Files(Files::new(members)), names, plan, workers, bytes.unwrap_or(0))
    }

    fn start(
        host: &'a H,
        feeder: Feeder<'a>,
        names: Vec<&'a str>,
        plan: WorkerPlan<T>,
        workers: usize,
        total: u64,
    ) -> Self {
        Self {
            host,
            feeder,
            names,
            plan,
            workers,
            here: None,
            pool: None,
            ring: VecDeque::new(),
            last_lane: Lane::Here,
            spare_chunk: Vec::new(),
            total,
            reports_progress: true,
            origin: Origin::default(),
            profile: Profile { workers, ..Profile::default() },
        }
    }

    /// The next piece in log order. Reports progress to the host.
    pub async fn next(&mut self) -> Result<Option<T::Piece>> {
        if self.reports_progress {
            self.host.progress(self.origin.done.min(self.total), self.total).await?;
        }
        self.fill_ring().await?;
        let Some(slot) = self.ring.front_mut() else { return Ok(None) };
        let output = match (slot.lane, &mut self.pool, &mut slot.job) {
            (Lane::Pool(worker), Some(pool), _) => pool.receive(worker).await?,
            (_, _, Some(job)) => {
                self.here.get_or_insert_with(|| Worker::new(self.plan.clone(), self.host.clock())).run(job)
            }
            _ => unreachable!("a slot's job is either held or sent"),
        };
        self.profile.add_worker(&output.profile);
        self.origin = Origin { file: slot.origin.file, done: self.origin.done, file_end: None };
        if output.ends_job
            && let Some(slot) = self.ring.pop_front()
        {
            self.origin = slot.origin;
            if let Some(job) = slot.job {
                self.spare_chunk = job.chunk;
            }
        }
        output.piece.map(Some).map_err(|error| error.in_file(self.names[self.origin.file]))
    }

    /// The place in [`Log::files`] of the file that the last piece came from.
    pub fn file(&self) -> usize {
        self.origin.file
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(crate) fn profile(&self) -> Profile {
        self.profile
    }

    async fn fill_ring(&mut self) -> Result<()> {
        let capacity = if self.workers > 1 { self.workers * JOBS_PER_WORKER } else { 1 };
        while self.ring.len() < capacity && self.ring.back().is_none_or(|slot| slot.lane != Lane::Here) {
            let chunk = std::mem::take(&mut self.spare_chunk);
            let Some(fed) = self.feeder.next(self.host, chunk, &mut self.profile).await? else { break };
            let lane = self.choose_lane(&fed);
            let mut slot = Slot { lane, job: None, origin: fed.origin };
            if let Lane::Pool(worker) = lane {
                let pool = self.pool.get_or_insert_with(|| self.host.pool(&self.plan, self.workers));
                self.spare_chunk = pool.send(worker, fed.job);
            } else {
                slot.job = Some(fed.job);
            }
            self.ring.push_back(slot);
            self.last_lane = lane;
        }
        Ok(())
    }

    fn choose_lane(&self, fed: &Fed) -> Lane {
        match self.last_lane {
            last if fed.continues => last,
            _ if self.workers == 1 || fed.job.batch.carried_bytes() > MAX_SENT_BYTES => Lane::Here,
            Lane::Pool(last) => Lane::Pool((last + 1) % self.workers),
            Lane::Here => Lane::Pool(0),
        }
    }
}
