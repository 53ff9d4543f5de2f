//! One transaction's operations while they wait, packed into 16-bit words.

use std::collections::VecDeque;

use crate::reorder::trace::Operation;

/// How a stretch of the log leaves its transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It commits.
    Commit,
    /// It is rolled back.
    Abort,
    /// It stays open, as after `XA PREPARE`. A later stretch with the same `txn` may end it.
    Prepare,
}

// Any lower word is a change of that cost.
/// The next changes belong to the next higher subtransaction.
const NEXT_SUB: u16 = 0xFFFC;
/// Two words follow: the subtransaction of the next changes.
const SUB: u16 = 0xFFFD;
/// Two words follow: the cost of a change.
const LARGE_CHANGE: u16 = 0xFFFE;
/// Two words follow: a subtransaction that is rolled back.
const ABORT: u16 = 0xFFFF;

pub(super) struct Script {
    txn: u64,
    words: VecDeque<u16>,
    writing_sub: u32,
    reading_sub: u32,
    pub written: u64,
    pub read: u64,
    /// `None` while the transaction is being written.
    pub ending: Option<Ending>,
}

impl Script {
    pub fn new(txn: u64) -> Self {
        Self {
            txn,
            words: VecDeque::new(),
            writing_sub: 0,
            reading_sub: 0,
            written: 0,
            read: 0,
            ending: None,
        }
    }

    pub fn push_changes(&mut self, sub: u32, costs: &[u32]) {
        match sub.checked_sub(self.writing_sub) {
            Some(0) => {}
            Some(1) => self.words.push_back(NEXT_SUB),
            _ => self.push_wide(SUB, sub),
        }
        self.writing_sub = sub;
        self.written += costs.len() as u64;
        if costs.iter().fold(0, |highest, &cost| cost.max(highest)) < NEXT_SUB.into() {
            return self.words.extend(costs.iter().map(|&cost| cost as u16));
        }
        for &cost in costs {
            match u16::try_from(cost) {
                Ok(word) if word < NEXT_SUB => self.words.push_back(word),
                _ => self.push_wide(LARGE_CHANGE, cost),
            }
        }
    }

    pub fn push_abort(&mut self, sub: u32) {
        self.push_wide(ABORT, sub);
        self.written += 1;
    }

    fn push_wide(&mut self, code: u16, value: u32) {
        self.words.extend([code, (value >> 16) as u16, value as u16]);
    }

    fn pop_wide(&mut self) -> Option<u32> {
        Some(u32::from(self.words.pop_front()?) << 16 | u32::from(self.words.pop_front()?))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Operation> {
        let txn = self.txn;
        let operation = loop {
            match self.words.pop_front()? {
                NEXT_SUB => self.reading_sub += 1,
                SUB => self.reading_sub = self.pop_wide()?,
                ABORT => break Operation::Abort { txn, sub: self.pop_wide()? },
                LARGE_CHANGE => {
                    break Operation::Change { txn, sub: self.reading_sub, bytes: self.pop_wide()? };
                }
                cost => break Operation::Change { txn, sub: self.reading_sub, bytes: cost.into() },
            }
        };
        self.read += 1;
        Some(operation)
    }

    /// Moves what has been written to `trace`, until that is `capacity` long.
    pub fn pour(&mut self, trace: &mut Vec<Operation>, capacity: usize) {
        while trace.len() < capacity
            && let Some(operation) = self.pop()
        {
            trace.push(operation);
        }
    }

    /// Whether only the ending is left.
    pub fn is_spent(&self) -> bool {
        self.ending.is_some() && self.read == self.written
    }

    pub fn last_operation(&self) -> Option<Operation> {
        match self.ending? {
            Ending::Commit => Some(Operation::Commit { txn: self.txn }),
            Ending::Abort => Some(Operation::Abort { txn: self.txn, sub: 0 }),
            Ending::Prepare => None,
        }
    }
}
