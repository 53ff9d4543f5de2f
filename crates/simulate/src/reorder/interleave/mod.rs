//! From transactions in commit order to the order in which their changes might have been made.

mod clients;
mod script;
mod times;

use std::num::NonZeroUsize;

pub use script::Ending;
pub use times::Timing;

use super::trace::Operation;
use clients::Clients;
use script::Script;
use times::Times;

enum Order {
    Clients(Clients),
    Times(Times),
}

/// Mixes the changes of whole transactions into a trace. Commit order is kept.
///
/// Write a transaction with [`begin`](Self::begin), [`changes`](Self::changes) and [`end`](Self::end), and
/// [`drain`](Self::drain) as often as you like. Changes wait, at two bytes each, only until the transactions
/// they mix with have been written. A transaction that overlaps no other passes straight through.
///
/// # Let two clients take turns
///
/// ```
/// use binlogscope_simulate::reorder::{Ending, Interleaver, Operation, Timing};
///
/// let mut interleaver = Interleaver::clients(2.try_into().unwrap());
/// for (txn, next_start) in [(1, Some(0)), (2, None)] {
///     interleaver.begin(txn, Timing { next_start, ..Timing::default() });
///     interleaver.changes(0, &[132, 132]);
///     interleaver.end(Ending::Commit);
/// }
/// let mut trace = Vec::new();
/// interleaver.drain(&mut trace, 100);
///
/// let change = |txn| Operation::Change { txn, sub: 0, bytes: 132 };
/// assert_eq!(trace[..4], [change(1), change(2), change(1), change(2)]);
/// assert_eq!(trace[4..], [Operation::Commit { txn: 1 }, Operation::Commit { txn: 2 }]);
/// ```
pub struct Interleaver {
    order: Order,
}

impl Interleaver {
    /// One transaction after another.
    pub fn as_logged() -> Self {
        Self::clients(NonZeroUsize::MIN)
    }

    /// `count` clients each take the next transaction and queue one change in turn. A client that is done
    /// waits until all earlier transactions have ended, then commits and takes another.
    pub fn clients(count: NonZeroUsize) -> Self {
        Self { order: Order::Clients(Clients::new(count)) }
    }

    /// Each transaction runs for its [`Timing`], with the changes of a [`statement`](Self::statement) spread
    /// evenly until the next one or the end. Transactions may be added in any order, and end in the order
    /// of their `end`, then of adding.
    pub fn by_time() -> Self {
        Self { order: Order::Times(Times::default()) }
    }

    /// Starts writing a transaction. One that was not ended stays open, as if prepared.
    pub fn begin(&mut self, txn: u64, timing: Timing) {
        self.end(Ending::Prepare);
        match &mut self.order {
            Order::Clients(clients) => clients.begin(Script::new(txn), timing.next_start.is_none()),
            Order::Times(times) => times.begin(Script::new(txn), timing),
        }
    }

    /// Says that the following changes belong to a statement that began at `time`.
    pub fn statement(&mut self, time: u64) {
        if let Order::Times(times) = &mut self.order {
            times.statement(time);
        }
    }

    /// Adds changes, by their cost, to a subtransaction or, if `sub` is 0, to the top level.
    pub fn changes(&mut self, sub: u32, costs: &[u32]) {
        if let Some(script) = self.writing() {
            script.push_changes(sub, costs);
        }
    }

    /// Rolls a subtransaction back.
    pub fn abort(&mut self, sub: u32) {
        if let Some(script) = self.writing() {
            script.push_abort(sub);
        }
    }

    /// Ends the transaction being written.
    pub fn end(&mut self, ending: Ending) {
        if let Some(script) = self.writing() {
            script.ending = Some(ending);
        }
    }

    /// Says that nothing more will be written, so that all that waits can be drained.
    pub fn finish(&mut self) {
        self.end(Ending::Prepare);
        match &mut self.order {
            Order::Clients(clients) => clients.finish(),
            Order::Times(times) => times.finish(),
        }
    }

    /// Appends the operations whose place is settled to `trace`, until it is `capacity` long.
    pub fn drain(&mut self, trace: &mut Vec<Operation>, capacity: usize) {
        match &mut self.order {
            Order::Clients(clients) => clients.drain(trace, capacity),
            Order::Times(times) => times.drain(trace, capacity),
        }
    }

    fn writing(&mut self) -> Option<&mut Script> {
        let newest = match &mut self.order {
            Order::Clients(clients) => clients.newest(),
            Order::Times(times) => times.newest(),
        };
        newest.filter(|script| script.ending.is_none())
    }
}
