use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::thread;

use binlogscope_log::{Clock, Job, Output, Pool, Task, Worker, WorkerPlan};
use binlogscope_text::{Error, Result};

/// A thread for each worker. Each ends when it finds its channels closed.
pub struct Threads<T: Task> {
    threads: Vec<Channels<T>>,
    used_chunks: Receiver<Vec<u8>>,
}

struct Channels<T: Task> {
    jobs: Sender<Job>,
    outputs: Receiver<Output<T::Piece>>,
    used_pieces: Sender<T::Piece>,
}

fn start_thread<T: Task>(plan: WorkerPlan<T>, clock: Clock, used_chunks: Sender<Vec<u8>>) -> Channels<T> {
    let (jobs, next_jobs) = channel::<Job>();
    // One more waits in the hands of the stalled thread.
    let (send_output, outputs) = sync_channel(T::OUTPUTS_AHEAD - 1);
    let (used_pieces, spare_pieces) = channel();
    thread::spawn(move || {
        let mut worker = Worker::new(plan, clock);
        for mut job in next_jobs {
            let mut is_done = false;
            while !is_done {
                let output = worker.run(&mut job);
                is_done = output.ends_job;
                if is_done {
                    used_chunks.send(std::mem::take(&mut job.chunk)).ok()?;
                }
                send_output.send(output).ok()?;
                if let Ok(piece) = spare_pieces.try_recv() {
                    worker.reuse(piece);
                }
            }
        }
        Some(())
    });
    Channels { jobs, outputs, used_pieces }
}

impl<T: Task> Threads<T> {
    pub fn start(plan: &WorkerPlan<T>, count: usize, clock: Clock) -> Self {
        let (return_chunk, used_chunks) = channel();
        let threads = (0..count).map(|_| start_thread(plan.clone(), clock, return_chunk.clone())).collect();
        Self { threads, used_chunks }
    }
}

// A worker that has died is noticed when its output is due.
impl<T: Task> Pool<T> for Threads<T> {
    fn send(&mut self, worker: usize, job: Job) -> Vec<u8> {
        let _ = self.threads[worker].jobs.send(job);
        self.used_chunks.try_recv().unwrap_or_default()
    }

    async fn receive(&mut self, worker: usize) -> Result<Output<T::Piece>> {
        let died =
            |_| Error::new("workerDied", "a worker thread stopped", "Report this, with the message above.");
        self.threads[worker].outputs.recv().map_err(died)
    }

    fn give_back(&mut self, worker: usize, piece: T::Piece) {
        let _ = self.threads[worker].used_pieces.send(piece);
    }
}
