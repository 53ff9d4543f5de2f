//! A long trace through a buffer, quickly and in slices.

use std::ops::Range;

use super::buffer::Buffer;
use super::policy::{Reason, Victim};
use super::recording::{Recorder, Recording};
use super::trace::Operation;

/// What an operation or an eviction costs beside visiting one entry, roughly.
const STEP_WORK: u64 = 16;

/// Drives a [`Buffer`] in slices of bounded work, so that the caller can report progress and stop.
///
/// The result is that of [`Buffer::apply`] on each operation, however the trace and the work are sliced.
///
/// # Run without blocking, and look at the first eviction
///
/// ```
/// use binlogscope_simulate::reorder::{Buffer, Run, Scan, many_subtransactions};
///
/// let trace: Vec<_> = many_subtransactions(1000).collect();
/// let mut run = Run::recorded(Buffer::new(64 * 1024, Box::new(Scan::default())), 0..1);
/// let mut rest = trace.as_slice();
/// while !run.advance(&mut rest, &mut 10_000) {
///     // Yield to the event loop here.
/// }
/// assert_eq!(run.buffer().counters().evictions, 504);
/// assert_eq!(run.into_recording().unwrap().evictions[0].memory, 497 * 132);
/// ```
pub struct Run {
    buffer: Buffer,
    recorder: Option<Recorder>,
}

impl Run {
    /// A run that only counts.
    pub fn new(buffer: Buffer) -> Self {
        Self { buffer, recorder: None }
    }

    /// A run that also makes a [`Recording`], with the buffer's contents at each of `evictions`, which are
    /// numbered from 0.
    pub fn recorded(buffer: Buffer, evictions: Range<u64>) -> Self {
        Self { buffer, recorder: Some(Recorder::new(evictions)) }
    }

    /// Also records, and numbers among the evictions, each commit that spills or streams what is left of its
    /// transaction. The evictions then add up to the counters.
    pub fn with_commit_evictions(mut self) -> Self {
        if let Some(recorder) = &mut self.recorder {
            recorder.with_commits = true;
        }
        self
    }

    /// The buffer as it is now.
    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// What was recorded, if the run was.
    pub fn into_recording(self) -> Option<Recording> {
        self.recorder.map(|recorder| recorder.finish(&self.buffer))
    }

    /// Takes operations off the front of `trace`, and the work they cost off `budget`, in units of about one
    /// entry visited. Returns true once all are applied with their evictions, or false if the budget ran out.
    pub fn advance(&mut self, trace: &mut &[Operation], budget: &mut u64) -> bool {
        while *budget > 0 {
            let work = if let Some(victim) = self.buffer.choose_victim() {
                victim.visited + self.evict(victim)
            } else if let Some(&first) = trace.first() {
                let taken = self.apply(first, trace);
                *trace = &trace[taken..];
                taken as u64
            } else {
                return true;
            };
            *budget = budget.saturating_sub(STEP_WORK + work);
        }
        false
    }

    /// Returns how many entries it took looking at to record the eviction.
    fn evict(&mut self, victim: Victim) -> u64 {
        let Some(recorder) = &mut self.recorder else {
            self.buffer.evict(victim);
            return 0;
        };
        let seen = recorder.before_eviction(&self.buffer, victim);
        let looked_at = seen.as_ref().map_or(0, |eviction| eviction.entries);
        let before = self.buffer.counters().evicted_bytes();
        self.buffer.evict(victim);
        recorder.evicted(seen, self.buffer.counters().evicted_bytes() - before, false);
        looked_at
    }

    /// Applies `first` of `trace`, or more, and returns how many.
    #[inline]
    fn apply(&mut self, first: Operation, trace: &[Operation]) -> usize {
        match first {
            Operation::Change { txn, sub, .. } => return self.queue_stretch(txn, sub, trace),
            Operation::Commit { txn } => self.end(txn, 0, first),
            Operation::Abort { txn, sub } => self.end(txn, sub, first),
            Operation::Doom { .. } => self.buffer.apply_without_evicting(first),
        }
        1
    }

    /// Queues an entry's consecutive changes as one, up to the change that reaches the limit. No policy
    /// can tell the difference: nothing is chosen in between, and no other entry moves.
    #[inline]
    fn queue_stretch(&mut self, txn: u64, sub: u32, trace: &[Operation]) -> usize {
        let most = self.recorder.as_mut().map_or(usize::MAX, |recorder| recorder.room(&self.buffer));
        let headroom = self.buffer.headroom();
        let (mut total, mut taken) = (0, 0);
        for operation in &trace[..most.min(trace.len())] {
            match *operation {
                Operation::Change { txn: t, sub: s, bytes } if t == txn && s == sub && total < headroom => {
                    total += u64::from(bytes);
                    taken += 1;
                }
                _ => break,
            }
        }
        self.buffer.queue(txn, sub, total, taken as u64);
        taken
    }

    fn end(&mut self, txn: u64, sub: u32, operation: Operation) {
        let Some(recorder) = &mut self.recorder else {
            return self.buffer.apply_without_evicting(operation);
        };
        recorder.note_peak(&self.buffer);
        let ended = self.buffer.entries().find_top(txn).filter(|_| sub == 0);
        let with_remainder = ended.filter(|&top| {
            let transaction = self.buffer.entries().transaction(top);
            recorder.with_commits && transaction.spill_count + transaction.stream_count > 0
        });
        let seen = with_remainder
            .and_then(|top| recorder.before_eviction(&self.buffer, Victim::new(top, Reason::Other, 0)));
        let before = self.buffer.counters().commit_bytes;
        self.buffer.apply_without_evicting(operation);
        let remainder = self.buffer.counters().commit_bytes - before;
        if recorder.with_commits && remainder > 0 {
            recorder.evicted(seen, remainder, true);
        }
        if let Some(top) = ended {
            // Read after the commit, which may spill more. Nothing has reused the slot yet.
            recorder.ended(self.buffer.entries().transaction(top));
        }
    }
}
