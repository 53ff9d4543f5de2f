//! What the engine needs from the program around it. The engine itself does no I/O and starts no threads.

use binlogscope_encryption::Ciphertext;
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::worker::{Clock, Job, Output, Task, WorkerPlan};

pub(crate) const CHUNK_BYTES: usize = 1 << 20;

/// A file that the user gave.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    /// Unknown for a pipe.
    pub bytes: Option<u64>,
    /// Whether the file came along with its folder, so that it is no fault if it is no log.
    pub incidental: bool,
    #[serde(default)]
    pub role: FileRole,
}

/// What a file is given as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FileRole {
    #[default]
    Log,
    Dump,
    Keyring,
    Passphrase,
}

/// The surroundings of one request. Any of its futures may fail with [`Error::cancelled`].
#[allow(async_fn_in_trait, reason = "requests run on one thread")]
pub trait Host {
    type Pool<T: Task>: Pool<T>;

    fn files(&self) -> &[SourceFile];

    /// How much is read at a time, which is also the size of a job.
    fn chunk_bytes(&self) -> usize {
        CHUNK_BYTES
    }

    /// Replaces the contents of `buffer` with `length` bytes of a file, or fewer where the file ends.
    async fn read(&self, file: usize, offset: u64, length: usize, buffer: &mut Vec<u8>) -> Result<()>;

    /// Says that a file is an archive, so that any part of it may be read again, even if it is a pipe.
    fn keep(&self, _file: usize) -> Result<()> {
        Ok(())
    }

    /// A host may have faster AES than the engine.
    async fn decrypt(&self, text: Ciphertext<'_>) {
        text.decrypt();
    }

    fn cores(&self) -> usize;

    /// Whether other threads work hard to deliver the bytes, as a browser's do.
    fn reading_takes_a_core(&self) -> bool {
        true
    }

    /// How many workers the user has asked for, if any number.
    fn workers(&self) -> Option<usize>;

    /// Starts `count` workers. They stop when the pool is dropped.
    fn pool<T: Task>(&self, plan: &WorkerPlan<T>, count: usize) -> Self::Pool<T>;

    /// Reports progress, and lets other requests run. It is cheap enough to call every millisecond.
    async fn progress(&self, done: u64, total: u64) -> Result<()>;

    /// Sends output on, and waits while the receiver is behind.
    async fn write(&self, bytes: &[u8]) -> Result<()>;

    /// Writes a worker's next piece. A host whose workers share no memory can do so without copying it.
    async fn write_piece<T: Task<Piece = ByteBuf>>(
        &self,
        pool: &mut Self::Pool<T>,
        worker: usize,
    ) -> Result<Output<()>> {
        let (bytes, rest) = pool.receive(worker).await?.take_piece()?;
        self.write(&bytes).await?;
        pool.give_back(worker, bytes);
        Ok(rest)
    }

    /// Keeps a block outside memory, and returns its number.
    async fn spill(&self, bytes: &[u8]) -> Result<usize>;

    /// Takes a block back. Each is taken once at most.
    async fn unspill(&self, block: usize) -> Result<Vec<u8>>;

    fn clock(&self) -> Clock;
}

/// Workers that each do their jobs in order, and stall once [`Task::OUTPUTS_AHEAD`] of their outputs wait.
#[allow(async_fn_in_trait, reason = "requests run on one thread")]
pub trait Pool<T: Task> {
    /// Queues a job, and returns a buffer to read the next chunk into: a used one if possible.
    fn send(&mut self, worker: usize, job: Job) -> Vec<u8>;

    /// The worker's next output.
    async fn receive(&mut self, worker: usize) -> Result<Output<T::Piece>>;

    /// Lets the worker use a piece's memory again, which saves faulting in its pages.
    fn give_back(&mut self, _worker: usize, _piece: T::Piece) {}
}
