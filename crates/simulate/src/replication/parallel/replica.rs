use std::collections::VecDeque;

use super::dependency::{WINDOW, Wait};

/// A transaction as the scheduler sees it.
pub(super) struct Job {
    pub wait: Wait,
    /// Applying and committing it.
    pub work_nanos: u64,
    /// How long the coordinator is kept, because the events do not all fit in the workers' queues.
    pub handover_nanos: u64,
    /// How long after its start dependents may go, if they need not wait for its commit.
    pub release_nanos: Option<u64>,
}

/// When a job ran, in nanoseconds.
pub(super) struct Run {
    pub started: u64,
    pub worked: u64,
    pub committed: u64,
}

/// A coordinator and its workers. Jobs start in log order, so each one's times follow from those before it
/// and no queue of future events is needed.
#[derive(Debug, Clone)]
pub(super) struct Replica {
    /// When each worker is free, earliest first.
    workers: VecDeque<u64>,
    coordinator_free: u64,
    all_committed: u64,
    /// A ring: for each of the latest jobs, when it and all before it had let their dependents go.
    released: Box<[u64; WINDOW]>,
    latest: usize,
}

impl Replica {
    pub fn new(workers: u32) -> Self {
        Self {
            workers: vec![0; workers as usize].into(),
            coordinator_free: 0,
            all_committed: 0,
            released: Box::new([0; WINDOW]),
            latest: 0,
        }
    }

    pub fn all_committed(&self) -> u64 {
        self.all_committed
    }

    pub fn apply(&mut self, job: &Job, arrival: u64, in_order: bool) -> Run {
        let allowed = match job.wait {
            Wait::ForAll => self.all_committed,
            Wait::ForAllBut(independent) => self.released[(self.latest + WINDOW - independent) % WINDOW],
        };
        let worker_free = self.workers.pop_front().unwrap_or_default();
        let started = arrival.max(self.coordinator_free).max(allowed).max(worker_free);
        let worked = started.saturating_add(job.work_nanos);
        let committed = if in_order { worked.max(self.all_committed) } else { worked };

        if committed >= self.all_committed {
            self.workers.push_back(committed);
            self.all_committed = committed;
        } else {
            let place = self.workers.partition_point(|&free| free <= committed);
            self.workers.insert(place, committed);
        }
        self.coordinator_free = started.saturating_add(job.handover_nanos);

        let released = job.release_nanos.map_or(committed, |nanos| started.saturating_add(nanos));
        let all_released = released.max(self.released[self.latest]);
        self.latest = (self.latest + 1) % WINDOW;
        self.released[self.latest] = all_released;
        Run { started, worked, committed }
    }
}
