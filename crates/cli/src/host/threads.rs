use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::thread;

use binlogscope_analyze::{Clock, Error, Job, Output, Pool, Result, Task, Worker, WorkerPlan};

/// A worker stalls once this many of its outputs wait.
const OUTPUTS_AHEAD: usize = 3;

/// A thread for each worker. Each ends when it finds its channels closed.
pub struct Threads<T: Task> {
    jobs: Vec<Sender<Job>>,
    outputs: Vec<Receiver<Output<T::Piece>>>,
    used_chunks: Receiver<Vec<u8>>,
}

impl<T: Task> Threads<T> {
    pub fn start(plan: &WorkerPlan<T>, count: usize, clock: Clock) -> Self {
        let (return_chunk, used_chunks) = channel();
        let start_one = |_| {
            let ((send_job, jobs), (send_output, outputs)) = (channel::<Job>(), sync_channel(OUTPUTS_AHEAD));
            let (plan, return_chunk) = (plan.clone(), return_chunk.clone());
            thread::spawn(move || {
                let mut worker = Worker::new(plan, clock);
                for mut job in jobs {
                    loop {
                        let output = worker.run(&mut job);
                        let ends_job = output.ends_job;
                        if ends_job {
                            return_chunk.send(std::mem::take(&mut job.chunk)).ok()?;
                        }
                        send_output.send(output).ok()?;
                        if ends_job {
                            break;
                        }
                    }
                }
                Some(())
            });
            (send_job, outputs)
        };
        let (jobs, outputs) = (0..count).map(start_one).unzip();
        Self { jobs, outputs, used_chunks }
    }
}

impl<T: Task> Pool<T> for Threads<T> {
    fn send(&mut self, worker: usize, job: Job) -> Vec<u8> {
        // A worker that has died is noticed when its output is due.
        let _ = self.jobs[worker].send(job);
        self.used_chunks.try_recv().unwrap_or_default()
    }

    async fn receive(&mut self, worker: usize) -> Result<Output<T::Piece>> {
        let died =
            |_| Error::new("workerDied", "a worker thread stopped", "Report this, with the message above.");
        self.outputs[worker].recv().map_err(died)
    }
}
