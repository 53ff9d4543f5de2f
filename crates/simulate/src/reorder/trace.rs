//! What a reorder buffer is fed.

/// One step of a trace, in the order of the write-ahead log.
///
/// `txn` names a top-level transaction and `sub` one of its subtransactions; `sub` 0 is the top level
/// itself. Either begins when it is first named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields mean the same in every variant")]
pub enum Operation {
    /// Queues a change. `bytes` is its full cost in the buffer.
    Change { txn: u64, sub: u32, bytes: u32 },
    /// Replays a transaction with its subtransactions, and frees it.
    Commit { txn: u64 },
    /// Drops a subtransaction or, if `sub` is 0, the whole transaction.
    Abort { txn: u64, sub: u32 },
    /// Tells the buffer of an abort that lies ahead. When decoding lags, PostgreSQL 18 finds this in the
    /// commit log, and discards such a victim and its later changes instead of spilling them.
    Doom { txn: u64, sub: u32 },
}

/// The cost of inserting a row of one `int`.
const ONE_INT_INSERT: u32 = 132;

/// One transaction of `count` subtransactions that each insert one integer, as a PL/pgSQL loop with an
/// exception block does. Every victim frees a single row, so nearly every change needs a new one.
///
/// ```
/// use binlogscope_simulate::reorder::{Buffer, Heap, many_subtransactions};
///
/// let mut buffer = Buffer::new(4 << 20, Box::new(Heap::default()));
/// many_subtransactions(40_000).for_each(|operation| buffer.apply(operation));
/// assert_eq!(buffer.counters().spill_count, 8225);
/// ```
pub fn many_subtransactions(count: u32) -> impl Iterator<Item = Operation> {
    let changes = (1..=count).map(|sub| Operation::Change { txn: 1, sub, bytes: ONE_INT_INSERT });
    changes.chain([Operation::Commit { txn: 1 }])
}
