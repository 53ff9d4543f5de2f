//! When each transaction ran, by the times in the log, and in what order to read them.

use std::collections::VecDeque;

use binlogscope_log::{Log, Selection};
use binlogscope_simulate::reorder::Timing;
use binlogscope_text::ranking::sort_by;
use rustc_hash::FxHashMap;

/// A transaction that spans this many commits is read when it starts, so that those need not wait for it.
pub(super) const LONG_SPAN: usize = 16_384;
/// Starts closer than this share an entry in the look-ahead.
const LOOK_AHEAD_GRAIN_MICROS: u64 = 100_000;

/// A transaction's place on a clock on which every commit is later than the one before.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: u64,
    pub end: u64,
    /// The commit time among the timestamps of its own events.
    logged_end: u64,
}

impl Span {
    /// When a statement with this timestamp began.
    pub fn time_of(self, seconds: u32) -> u64 {
        self.end.saturating_sub(self.logged_end.saturating_sub(u64::from(seconds) * 1_000_000))
    }
}

#[derive(Default)]
struct Clock {
    /// The previous transaction's `Record::time`, its corrected form, and its end on this clock.
    recorded: u64,
    time: u64,
    end: u64,
    /// The sum of the steps back that the server's clock has taken.
    offset: u64,
    last_commits: FxHashMap<u32, u64>,
}

impl Clock {
    fn next(&mut self, log: &Log, id: usize) -> Span {
        let record = log.record(id);
        // Without commit timestamps a lone statement carries its start, but it ended after its predecessor.
        let time = if record.exact_time { record.time } else { record.time.max(self.recorded) };
        self.offset = self.offset.saturating_add(self.time.saturating_sub(time));
        self.end = time.saturating_add(self.offset).max(self.end.saturating_add(1));
        (self.recorded, self.time) = (record.time, time);

        let logged_end = record.original_time.unwrap_or(time);
        let duration = if record.start_time == 0 { 0 } else { logged_end.saturating_sub(record.start_time) };
        // A start is cut to its second, but a connection runs one transaction at a time.
        let free_from = record.thread_id.and_then(|thread| self.last_commits.insert(thread, self.end));
        Span {
            start: self.end.saturating_sub(duration).max(free_from.unwrap_or(0)),
            end: self.end,
            logged_end,
        }
    }
}

pub(super) struct Schedule<'a> {
    log: &'a Log,
    selection: &'a Selection,
    clock: Clock,
    next_id: usize,
    /// The last id and the earliest start of runs of transactions that overlap earlier ones. Both rise.
    overlaps: VecDeque<(usize, u64)>,
    /// The transactions to read ahead of their turn, the earliest start last.
    long: Vec<(usize, Span)>,
    horizon: u64,
}

impl<'a> Schedule<'a> {
    pub fn new(log: &'a Log, selection: &'a Selection, long_span: usize) -> Self {
        // Reading ahead in a wrapped file would unwrap it from its start each time.
        let can_read_ahead = log.files.iter().all(|file| !file.stack.is_compressed());
        let (mut clock, mut ends) = (Clock::default(), VecDeque::new());
        let (mut overlaps, mut long) = (VecDeque::<(usize, u64)>::new(), Vec::new());
        for id in selection.ids() {
            let span = clock.next(log, id);
            let long_ago = if ends.len() == long_span { ends.pop_front() } else { None };
            if can_read_ahead && long_ago.is_some_and(|end| span.start < end) {
                long.push((id, span));
            } else if ends.back().is_some_and(|&end| span.start < end) {
                overlaps.truncate(overlaps.partition_point(|&(_, start)| start < span.start));
                match overlaps.back_mut() {
                    Some((last, start)) if span.start - *start < LOOK_AHEAD_GRAIN_MICROS => *last = id,
                    _ => overlaps.push_back((id, span.start)),
                }
            }
            ends.push_back(span.end);
        }
        sort_by(&mut long, |a, b| (b.1.start, b.0).cmp(&(a.1.start, a.0)));
        Self { log, selection, clock: Clock::default(), next_id: 0, overlaps, long, horizon: 0 }
    }

    /// The transactions that are read in the log's order.
    pub fn in_turn(&self) -> Selection {
        let mut long: Vec<usize> = self.long.iter().map(|&(id, _)| id).collect();
        long.sort_unstable();
        let mut selection = self.selection.clone();
        selection.retain(|id| long.binary_search(&id).is_err());
        selection
    }

    /// The span of the next transaction in turn.
    pub fn advance_to(&mut self, id: usize) -> Span {
        let passed = self.selection.ids_from(self.next_id).take_while(|&other| other <= id);
        self.next_id = id + 1;
        passed.fold(Span::default(), |_, other| self.clock.next(self.log, other))
    }

    /// A long transaction that must be written before one that ends at `time`.
    pub fn take_long(&mut self, time: u64) -> Option<(usize, Span, Timing)> {
        let (id, span) = self.long.pop_if(|(_, span)| span.start <= time)?;
        Some((id, span, Timing { start: span.start, end: span.end, next_start: Some(self.horizon) }))
    }

    /// The timing of a transaction in turn, once the long ones before it are taken.
    pub fn timing(&mut self, id: usize, span: Span) -> Timing {
        self.overlaps.drain(..self.overlaps.partition_point(|&(last, _)| last <= id));
        self.horizon = self.overlaps.front().map_or(span.end, |&(_, start)| start.min(span.end));
        Timing { start: span.start, end: span.end, next_start: Some(self.horizon) }
    }
}
