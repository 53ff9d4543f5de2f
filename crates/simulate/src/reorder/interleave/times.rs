//! Transactions that run side by side on a clock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::script::Script;
use crate::reorder::trace::Operation;

/// When a transaction ran, in any one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct Timing {
    /// When it began.
    pub start: u64,
    /// When it ended.
    pub end: u64,
    /// No transaction still to be added starts before this. `None` if this is the last.
    pub next_start: Option<u64>,
}

/// The time at which a script's operation number `first` happens.
#[derive(Clone, Copy)]
struct Statement {
    time: u64,
    first: u64,
}

/// Orders operations: by time, then by the end of their transaction, then by the order of adding.
type Turn = (u64, u64, u64);

struct Timed {
    script: Script,
    /// Never empty. Times and positions rise.
    statements: Vec<Statement>,
    current: usize,
    end: u64,
    /// Its place in the order of adding.
    rank: u64,
}

impl Timed {
    fn turn(&mut self) -> Turn {
        (self.due(), self.end, self.rank)
    }

    /// When the next operation, or else the ending, is due. The script must be complete.
    fn due(&mut self) -> u64 {
        let position = self.script.read;
        if position == self.script.written {
            return self.end;
        }
        while self.statements.get(self.current + 1).is_some_and(|next| next.first <= position) {
            self.current += 1;
        }
        let this = self.statements[self.current];
        let last = Statement { time: self.end, first: self.script.written };
        let next = self.statements.get(self.current + 1).unwrap_or(&last);
        let progress = (position - this.first) as f64 / (next.first - this.first) as f64;
        this.time.saturating_add(((next.time - this.time) as f64 * progress) as u64).min(next.time)
    }
}

#[derive(Default)]
pub(super) struct Times {
    /// The transaction added last, until it is complete.
    writing: Option<Timed>,
    slots: Vec<Option<Timed>>,
    free_slots: Vec<usize>,
    /// The turn of each complete transaction's next operation, and its slot.
    agenda: BinaryHeap<Reverse<(Turn, usize)>>,
    /// No transaction still to be added starts before this.
    horizon: u64,
    added: u64,
}

impl Times {
    pub fn begin(&mut self, script: Script, timing: Timing) {
        self.schedule_complete();
        let statements = vec![Statement { time: timing.start.min(timing.end), first: 0 }];
        self.writing = Some(Timed { script, statements, current: 0, end: timing.end, rank: self.added });
        self.added += 1;
        self.horizon = timing.next_start.unwrap_or(u64::MAX);
    }

    pub fn statement(&mut self, time: u64) {
        let Some(timed) = &mut self.writing else { return };
        let time = time.min(timed.end);
        if timed.statements.last().is_some_and(|last| last.time < time) {
            timed.statements.push(Statement { time, first: timed.script.written });
        }
    }

    pub fn newest(&mut self) -> Option<&mut Script> {
        self.writing.as_mut().map(|timed| &mut timed.script)
    }

    pub fn finish(&mut self) {
        self.horizon = u64::MAX;
    }

    fn schedule_complete(&mut self) {
        let Some(mut timed) = self.writing.take_if(|timed| timed.script.ending.is_some()) else { return };
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.agenda.push(Reverse((timed.turn(), slot)));
        self.slots[slot] = Some(timed);
    }

    pub fn drain(&mut self, trace: &mut Vec<Operation>, capacity: usize) {
        self.schedule_complete();
        // Where the changes of an incomplete transaction fall is not known until they are counted.
        let settled =
            self.writing.as_ref().map_or(self.horizon, |timed| self.horizon.min(timed.statements[0].time));
        let settled = (settled, settled, u64::MAX);
        while trace.len() < capacity
            && let Some(&Reverse((turn, slot))) = self.agenda.peek()
            && turn <= settled
        {
            self.agenda.pop();
            self.play(slot, settled, trace, capacity);
        }
        if let Some(timed) = &mut self.writing
            && self.agenda.is_empty()
            && timed.end <= self.horizon
        {
            timed.script.pour(trace, capacity);
        }
    }

    /// Plays a transaction's operations until another's is due.
    fn play(&mut self, slot: usize, settled: Turn, trace: &mut Vec<Operation>, capacity: usize) {
        let Some(timed) = &mut self.slots[slot] else { return };
        let until = self.agenda.peek().map_or(settled, |&Reverse((rival, _))| rival.min(settled));
        while let Some(operation) = timed.script.pop() {
            trace.push(operation);
            if (timed.end, timed.end, timed.rank) <= until {
                timed.script.pour(trace, capacity);
            }
            let turn = timed.turn();
            if turn > until || trace.len() >= capacity {
                return self.agenda.push(Reverse((turn, slot)));
            }
        }
        trace.extend(timed.script.last_operation());
        self.slots[slot] = None;
        self.free_slots.push(slot);
    }
}
