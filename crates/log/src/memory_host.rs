//! A host over bytes in memory, for tests and fuzzing.

use std::cell::RefCell;
use std::collections::VecDeque;

use binlogscope_text::Result;

use crate::host::{CHUNK_BYTES, FileRole, Host, Pool, SourceFile};
use crate::worker::{Clock, Job, Output, Task, Worker, WorkerPlan};

/// Its futures are always ready. Its workers are separate, as real ones are, but take turns on one thread.
#[derive(Default)]
pub struct MemoryHost {
    files: Vec<SourceFile>,
    contents: Vec<Vec<u8>>,
    workers: Option<usize>,
    chunk_bytes: Option<usize>,
    written: RefCell<Vec<u8>>,
    spilled: RefCell<Vec<Vec<u8>>>,
}

impl MemoryHost {
    /// A host with one file.
    pub fn new(contents: impl Into<Vec<u8>>) -> Self {
        Self::default().with_file("binlog.000001", contents)
    }

    #[must_use]
    pub fn with_file(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        let contents = contents.into();
        self.files.push(SourceFile {
            name: name.into(),
            bytes: Some(contents.len() as u64),
            ..SourceFile::default()
        });
        self.contents.push(contents);
        self
    }

    #[must_use]
    pub fn with_dump(self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.with_role(FileRole::Dump, name, contents)
    }

    #[must_use]
    pub fn with_role(mut self, role: FileRole, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self = self.with_file(name, contents);
        self.files.last_mut().into_iter().for_each(|file| file.role = role);
        self
    }

    #[must_use]
    pub fn with_workers(self, workers: usize) -> Self {
        Self { workers: Some(workers), ..self }
    }

    /// Small chunks cut a small log into many jobs.
    #[must_use]
    pub fn with_chunk_bytes(self, bytes: usize) -> Self {
        Self { chunk_bytes: Some(bytes), ..self }
    }

    /// What has been written since the last call.
    pub fn take_written(&self) -> Vec<u8> {
        self.written.take()
    }
}

impl Host for MemoryHost {
    type Pool<T: Task> = TakingTurns<T>;

    fn files(&self) -> &[SourceFile] {
        &self.files
    }

    fn chunk_bytes(&self) -> usize {
        self.chunk_bytes.unwrap_or(CHUNK_BYTES)
    }

    async fn read(&self, file: usize, offset: u64, length: usize, buffer: &mut Vec<u8>) -> Result<()> {
        let rest = self.contents[file].get(offset as usize..).unwrap_or_default();
        buffer.clear();
        buffer.extend_from_slice(&rest[..length.min(rest.len())]);
        Ok(())
    }

    fn cores(&self) -> usize {
        1
    }

    fn workers(&self) -> Option<usize> {
        self.workers
    }

    fn pool<T: Task>(&self, plan: &WorkerPlan<T>, count: usize) -> TakingTurns<T> {
        TakingTurns((0..count).map(|_| (Worker::new(plan.clone(), self.clock()), VecDeque::new())).collect())
    }

    async fn progress(&self, _done: u64, _total: u64) -> Result<()> {
        Ok(())
    }

    async fn write(&self, bytes: &[u8]) -> Result<()> {
        self.written.borrow_mut().extend_from_slice(bytes);
        Ok(())
    }

    async fn spill(&self, bytes: &[u8]) -> Result<usize> {
        self.spilled.borrow_mut().push(bytes.into());
        Ok(self.spilled.borrow().len() - 1)
    }

    async fn unspill(&self, block: usize) -> Result<Vec<u8>> {
        Ok(std::mem::take(&mut self.spilled.borrow_mut()[block]))
    }

    fn clock(&self) -> Clock {
        || 0.0
    }
}

pub struct TakingTurns<T>(Vec<(Worker<T>, VecDeque<Job>)>);

impl<T: Task> Pool<T> for TakingTurns<T> {
    fn send(&mut self, worker: usize, job: Job) -> Vec<u8> {
        self.0[worker].1.push_back(job);
        Vec::new()
    }

    async fn receive(&mut self, worker: usize) -> Result<Output<T::Piece>> {
        let (worker, jobs) = &mut self.0[worker];
        let output = worker.run(&mut jobs[0]);
        if output.ends_job {
            jobs.pop_front();
        }
        Ok(output)
    }
}
