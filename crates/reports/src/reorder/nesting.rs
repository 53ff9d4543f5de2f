//! Which subtransaction each change of a transaction belongs to.

use binlogscope_simulate::reorder::Interleaver;

use super::request::Subtransactions;

/// Numbers the subtransactions of one transaction as its changes go to the interleaver.
pub(super) struct Nesting {
    mode: Subtransactions,
    sub: u32,
    /// In mode `Row`, how many more changes belong to the row in hand.
    toast_left: u32,
    /// Only kept for a transaction that has a ROLLBACK TO.
    rollback: Option<Savepoints>,
}

#[derive(Default)]
struct Savepoints {
    /// Each name with the first subtransaction after it.
    open: Vec<(Vec<u8>, u32)>,
    /// The subtransactions that have changes, in rising order.
    live: Vec<u32>,
}

impl Nesting {
    /// There is no rolling back without a subtransaction, so with `rolls_back` savepoints always count.
    pub fn new(mode: Subtransactions, rolls_back: bool) -> Self {
        let mode =
            if rolls_back && mode == Subtransactions::None { Subtransactions::Savepoints } else { mode };
        let sub = matches!(mode, Subtransactions::Statement | Subtransactions::Row).into();
        Self { mode, sub, toast_left: 0, rollback: rolls_back.then(Savepoints::default) }
    }

    pub fn next_sub(&mut self) {
        self.sub = self.sub.saturating_add(1);
    }

    pub fn toast(&mut self, chunks: u32) {
        self.toast_left = chunks;
    }

    pub fn changes(&mut self, costs: &[u32], interleaver: &mut Interleaver) {
        if self.mode != Subtransactions::Row {
            return self.write(costs, interleaver);
        }
        for cost in costs.chunks(1) {
            self.write(cost, interleaver);
            match self.toast_left.checked_sub(1) {
                Some(left) => self.toast_left = left,
                None => self.next_sub(),
            }
        }
    }

    fn write(&mut self, costs: &[u32], interleaver: &mut Interleaver) {
        interleaver.changes(self.sub, costs);
        if let Some(Savepoints { live, .. }) = &mut self.rollback
            && live.last() != Some(&self.sub)
        {
            live.push(self.sub);
        }
    }

    pub fn savepoint(&mut self, name: Vec<u8>) {
        if self.mode != Subtransactions::None {
            self.next_sub();
        }
        if let Some(savepoints) = &mut self.rollback {
            savepoints.open.push((name, self.sub));
        }
    }

    pub fn rollback_to(&mut self, name: Vec<u8>, interleaver: &mut Interleaver) {
        let Some(Savepoints { open, live }) = &mut self.rollback else { return };
        if let Some(place) = open.iter().rposition(|savepoint| savepoint.0 == name) {
            while let Some(sub) = live.pop_if(|sub| *sub >= open[place].1) {
                interleaver.abort(sub);
            }
            open.truncate(place);
        } else {
            // MySQL does not log a savepoint that was set before the first write, so all is undone.
            interleaver.abort(0);
            live.clear();
            open.clear();
        }
        self.savepoint(name);
    }
}
