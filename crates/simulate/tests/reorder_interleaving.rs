//! Interleavers keep every change, each transaction's own order, and the order of commits.

use binlogscope_simulate::reorder::{Ending, Interleaver, Operation, Timing};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A duration, and changes as subtransaction and cost.
type Transaction = (u64, Vec<(u32, u32)>);

fn clients(count: usize) -> Interleaver {
    Interleaver::clients(count.try_into().unwrap())
}

/// Transaction `n` ends at time `100 + 10 n`. Up to `sip` operations are drained after every change.
fn interleave(mut interleaver: Interleaver, log: &[Transaction], sip: usize) -> Vec<Operation> {
    let end = |txn: usize| 100 + 10 * txn as u64;
    let start = |txn: usize| end(txn) - log[txn].0;
    let mut trace = Vec::new();
    for (txn, (_, changes)) in log.iter().enumerate() {
        let next_start = (txn + 1..log.len()).map(start).min();
        interleaver.begin(txn as u64, Timing { start: start(txn), end: end(txn), next_start });
        for &(sub, cost) in changes {
            interleaver.changes(sub, &[cost]);
            let capacity = trace.len() + sip;
            interleaver.drain(&mut trace, capacity);
        }
        interleaver.end(Ending::Commit);
    }
    interleaver.drain(&mut trace, usize::MAX);
    trace
}

fn txn_of(operation: &Operation) -> u64 {
    match *operation {
        Operation::Change { txn, .. } | Operation::Commit { txn } | Operation::Abort { txn, .. } => txn,
        _ => unreachable!(),
    }
}

/// Changes as their transaction's letter, commits as its capital.
fn spell(trace: &[Operation]) -> String {
    let first =
        |operation: &Operation| if matches!(operation, Operation::Commit { .. }) { b'A' } else { b'a' };
    trace.iter().map(|operation| char::from(first(operation) + txn_of(operation) as u8)).collect()
}

fn logs() -> impl Strategy<Value = Vec<Transaction>> {
    let sub = prop_oneof![0..3u32, any::<u32>()];
    let cost = prop_oneof![0..500u32, 65_530..65_540u32, any::<u32>()];
    prop::collection::vec((0..60u64, prop::collection::vec((sub, cost), 0..12)), 0..20)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn only_the_mixing_changes(log in logs(), count in 1..6usize, sip in 1..9usize) {
        let mut serial = Vec::new();
        for (txn, (_, changes)) in (0..).zip(&log) {
            serial.extend(changes.iter().map(|&(sub, bytes)| Operation::Change { txn, sub, bytes }));
            serial.push(Operation::Commit { txn });
        }
        prop_assert_eq!(&interleave(Interleaver::as_logged(), &log, sip), &serial);

        for (eager, late) in [(clients(count), clients(count)), (Interleaver::by_time(), Interleaver::by_time())] {
            let mut trace = interleave(eager, &log, sip);
            prop_assert_eq!(&trace, &interleave(late, &log, 0));
            let commits = trace.iter().filter(|operation| matches!(operation, Operation::Commit { .. }));
            prop_assert!(commits.map(txn_of).is_sorted());
            trace.sort_by_key(txn_of);
            prop_assert_eq!(&trace, &serial);
        }
    }
}

#[test]
fn a_client_waits_for_earlier_commits_before_it_takes_more() {
    let log = [4, 1, 2].map(|changes| (0, vec![(0, 132); changes]));
    assert_eq!(spell(&interleave(clients(2), &log, 0)), "abaaaABccC");
}

#[test]
fn statements_are_spread_from_their_time_to_the_next() {
    let mut interleaver = Interleaver::by_time();
    interleaver.begin(0, Timing { start: 15, end: 25, next_start: Some(0) });
    interleaver.changes(0, &[1]);
    interleaver.end(Ending::Commit);
    interleaver.begin(1, Timing { start: 0, end: 40, next_start: None });
    interleaver.changes(0, &[1, 1, 1]);
    interleaver.statement(30);
    interleaver.changes(0, &[1, 1]);
    interleaver.end(Ending::Commit);
    let mut trace = Vec::new();
    interleaver.drain(&mut trace, usize::MAX);
    assert_eq!(spell(&trace), "bbabAbbB");
}

#[test]
fn a_transaction_that_overlaps_nothing_is_not_held() {
    let lone = [(Interleaver::as_logged(), Some(9)), (Interleaver::by_time(), Some(9)), (clients(8), None)];
    for (mut interleaver, next_start) in lone {
        let mut trace = Vec::new();
        interleaver.begin(0, Timing { start: 0, end: 9, next_start });
        interleaver.changes(0, &[132; 3]);
        interleaver.drain(&mut trace, usize::MAX);
        assert_eq!(spell(&trace), "aaa");
    }
}

#[test]
fn a_prepared_transaction_ends_in_a_later_stretch() {
    let mut interleaver = clients(2);
    let timing = Timing { next_start: Some(0), ..Timing::default() };
    interleaver.begin(7, timing);
    interleaver.changes(1, &[132]);
    interleaver.abort(1);
    interleaver.end(Ending::Prepare);
    interleaver.begin(7, timing);
    interleaver.end(Ending::Abort);
    interleaver.finish();
    let mut trace = Vec::new();
    interleaver.drain(&mut trace, usize::MAX);
    let abort = |sub| Operation::Abort { txn: 7, sub };
    assert_eq!(trace, [Operation::Change { txn: 7, sub: 1, bytes: 132 }, abort(1), abort(0)]);
}
