//! A number of clients that take turns.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use super::script::Script;
use crate::reorder::trace::Operation;

pub(super) struct Clients {
    count: usize,
    /// The transactions that have not ended, in commit order.
    scripts: VecDeque<Script>,
    /// For those of them that have a client: whether it is done and waits to commit.
    done: VecDeque<bool>,
    /// How many have ended: the number of the first in `scripts`.
    ended: u64,
    /// The numbers of the other transactions that have a client, next turn first.
    turns: VecDeque<u64>,
    no_more: bool,
}

impl Clients {
    pub fn new(count: NonZeroUsize) -> Self {
        let (scripts, done, turns) = Default::default();
        Self { count: count.get(), scripts, done, ended: 0, turns, no_more: false }
    }

    pub fn begin(&mut self, script: Script, is_last: bool) {
        self.scripts.push_back(script);
        self.no_more = is_last;
    }

    pub fn newest(&mut self) -> Option<&mut Script> {
        self.scripts.back_mut()
    }

    pub fn finish(&mut self) {
        self.no_more = true;
    }

    pub fn drain(&mut self, trace: &mut Vec<Operation>, capacity: usize) {
        while trace.len() < capacity && self.occupy_clients() {
            if self.done.front() == Some(&true) {
                trace.extend(self.scripts.pop_front().and_then(|script| script.last_operation()));
                self.done.pop_front();
                self.ended += 1;
            } else if !self.take_turn(trace, capacity) {
                return;
            }
        }
    }

    /// Gives each idle client a transaction. False if one has to wait for its transaction to be written.
    fn occupy_clients(&mut self) -> bool {
        while self.done.len() < self.count.min(self.scripts.len()) {
            self.turns.push_back(self.ended + self.done.len() as u64);
            self.done.push_back(false);
        }
        self.done.len() == self.count || self.no_more
    }

    /// False if no client can move until more is written.
    fn take_turn(&mut self, trace: &mut Vec<Operation>, capacity: usize) -> bool {
        let Some(number) = self.turns.pop_front() else { return false };
        let client = (number - self.ended) as usize;
        let script = &mut self.scripts[client];
        if script.is_spent() {
            self.done[client] = true;
            return true;
        }
        let Some(operation) = script.pop() else {
            self.turns.push_front(number);
            return false;
        };
        trace.push(operation);
        if self.turns.is_empty() {
            script.pour(trace, capacity);
        }
        self.turns.push_back(number);
        true
    }
}
