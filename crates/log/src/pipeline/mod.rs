//! Runs a [`Task`] over a log: one serial stage cuts jobs, workers do them, and a bounded ring returns their
//! pieces in log order. Jobs do not depend on the number of workers, so neither do the pieces.

mod feeder;
mod parallelism;
mod visit;

use std::collections::VecDeque;

use binlogscope_index::{Position, Selection};
use binlogscope_text::{Error, Result};
use serde_bytes::ByteBuf;

use crate::file::LogFile;
use crate::host::{Host, Pool};
use crate::log::Log;
use crate::profile::Profile;
use crate::worker::{Job, Output, Task, Worker, WorkerPlan};
use feeder::{Feeder, Files, NextJob, Origin, Transactions};
use parallelism::Parallelism;

pub use visit::visit_events;

const JOBS_PER_WORKER: usize = 3;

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
    parallelism: Parallelism,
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
        let bytes = log.index.bytes.sum(selection);
        let inflated = log.index.uncompressed_bytes.sum(selection);
        let feeder = Feeder::Transactions(Transactions::new(log, selection));
        let names = log.files.iter().map(|file| file.name.as_str()).collect();
        let plan = WorkerPlan { task, fractional_digits: log.fractional_digits.clone() };
        Self::start(host, feeder, names, plan, Parallelism::for_bytes(host, inflated), bytes)
    }

    /// For a pass that runs beside another, which has the workers.
    #[must_use]
    pub fn without_workers(mut self) -> Self {
        self.parallelism.workers = 1;
        self
    }

    /// For a caller that reports progress itself, and so must also let the host cancel.
    #[must_use]
    pub fn without_progress(self) -> Self {
        Self { reports_progress: false, ..self }
    }

    /// The first pass, over all from `start` on.
    pub(crate) fn opening(files: &'a [LogFile], start: Position, host: &'a H, plan: WorkerPlan<T>) -> Self {
        let bytes: Option<u64> = files.iter().skip(start.file).map(|file| file.stored_bytes).sum();
        let names = files.iter().map(|file| file.name.as_str()).collect();
        let unread = bytes
            .map_or(if start.offset > 0 { 0 } else { u64::MAX }, |bytes| bytes.saturating_sub(start.offset));
        let feeder = Feeder::Files(Files::new(files, start));
        Self::start(host, feeder, names, plan, Parallelism::for_opening(host, unread), bytes.unwrap_or(0))
    }

    fn start(
        host: &'a H,
        feeder: Feeder<'a>,
        names: Vec<&'a str>,
        plan: WorkerPlan<T>,
        parallelism: Parallelism,
        total: u64,
    ) -> Self {
        Self {
            host,
            feeder,
            names,
            plan,
            parallelism,
            here: None,
            pool: None,
            ring: VecDeque::new(),
            last_lane: Lane::Here,
            spare_chunk: Vec::new(),
            total,
            reports_progress: true,
            origin: Origin::default(),
            profile: Profile::default(),
        }
    }

    /// The next piece in log order. Reports progress to the host.
    pub async fn next(&mut self) -> Result<Option<T::Piece>> {
        let output = match (self.next_lane().await?, &mut self.pool) {
            (None, _) => return Ok(None),
            (Some(Lane::Pool(worker)), Some(pool)) => pool.receive(worker).await?,
            _ => self.run_here(),
        };
        let (piece, rest) = output.take_piece().map_err(|error| self.placed(error))?;
        self.advance(&rest);
        Ok(Some(piece))
    }

    /// Writes all pieces to the host as they are.
    pub async fn write_all(mut self) -> Result<()>
    where
        T: Task<Piece = ByteBuf>,
    {
        while let Some(lane) = self.next_lane().await? {
            if let (Lane::Pool(worker), Some(pool)) = (lane, &mut self.pool) {
                let rest = self.host.write_piece(pool, worker).await.map_err(|error| self.placed(error))?;
                self.advance(&rest);
            } else {
                let (bytes, rest) = self.run_here().take_piece().map_err(|error| self.placed(error))?;
                self.advance(&rest);
                self.host.write(&bytes).await?;
            }
        }
        Ok(())
    }

    /// Who owes the next piece, if there is one.
    async fn next_lane(&mut self) -> Result<Option<Lane>> {
        if self.reports_progress {
            self.host.progress(self.origin.done.min(self.total), self.total).await?;
        }
        self.fill_ring().await?;
        Ok(self.ring.front().map(|slot| slot.lane))
    }

    fn run_here(&mut self) -> Output<T::Piece> {
        let job = self.ring[0].job.as_mut().expect("a job that is not sent is held");
        self.here.get_or_insert_with(|| Worker::new(self.plan.clone(), self.host.clock())).run(job)
    }

    /// An error at an offset is in the file of the job at hand.
    fn placed(&self, error: Error) -> Error {
        if error.offset.is_some() { error.in_file(self.names[self.ring[0].origin.file]) } else { error }
    }

    fn advance(&mut self, output: &Output<()>) {
        self.profile.add_worker(&output.profile);
        self.origin = Origin { file: self.ring[0].origin.file, done: self.origin.done, file_end: None };
        if output.ends_job
            && let Some(slot) = self.ring.pop_front()
        {
            self.origin = slot.origin;
            if let Some(job) = slot.job {
                self.spare_chunk = job.chunk;
            }
        }
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(crate) fn profile(&self) -> Profile {
        Profile { workers: if self.pool.is_some() { self.parallelism.workers } else { 1 }, ..self.profile }
    }

    fn has_room(&self) -> bool {
        self.ring.back().is_none_or(|last| last.lane != Lane::Here)
            && (self.ring.len() < self.parallelism.workers * JOBS_PER_WORKER || self.reads_past_payload())
    }

    /// One worker must inflate all of a large payload. The others have work only if the reading gets past its end.
    fn reads_past_payload(&self) -> bool {
        let (first, last, chunk_bytes) =
            (&self.ring[0], &self.ring[self.ring.len() - 1], self.host.chunk_bytes());
        let waits_for_payload = self.ring[1].lane == first.lane;
        let is_worth_it = self.feeder.payload_left().filter(|_| last.lane == first.lane).is_none_or(|left| {
            let more_follows = last.origin.done + left as u64 + (chunk_bytes as u64) < self.total;
            more_follows && self.ring.len() + left / chunk_bytes < T::JOBS_AHEAD
        });
        waits_for_payload && is_worth_it && self.ring.len() < T::JOBS_AHEAD
    }

    async fn fill_ring(&mut self) -> Result<()> {
        while self.has_room() {
            let chunk = std::mem::take(&mut self.spare_chunk);
            let Some(next) = self.feeder.next(self.host, chunk, &mut self.profile).await? else { break };
            let lane = self.choose_lane(&next);
            let mut slot = Slot { lane, job: None, origin: next.origin };
            if let Lane::Pool(worker) = lane {
                let pool =
                    self.pool.get_or_insert_with(|| self.host.pool(&self.plan, self.parallelism.workers));
                self.spare_chunk = pool.send(worker, next.job);
            } else {
                slot.job = Some(next.job);
            }
            self.ring.push_back(slot);
            self.last_lane = lane;
        }
        Ok(())
    }

    fn choose_lane(&self, next: &NextJob) -> Lane {
        match self.last_lane {
            last if next.continues => last,
            _ if !self.parallelism.takes(next) => Lane::Here,
            Lane::Pool(last) => Lane::Pool((last + 1) % self.parallelism.workers),
            Lane::Here => Lane::Pool(0),
        }
    }
}
