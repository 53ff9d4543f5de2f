//! What holds for every policy on any trace, and what sets each policy apart.

use std::collections::BTreeMap;

use binlogscope_simulate::reorder::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn policies(limit: u64) -> [Box<dyn Policy>; 5] {
    [
        Box::new(Scan::default()),
        Box::new(Heap::default()),
        Box::new(ThreeLists::new(limit)),
        Box::new(GoodEnough::new(limit, 0.1)),
        Box::new(Batch::new(limit, 0.5)),
    ]
}

fn buffers(limit: u64) -> impl Iterator<Item = Buffer> {
    let spilling = policies(limit).map(|policy| Buffer::new(limit, policy));
    spilling.into_iter().chain(policies(limit).map(|policy| Buffer::streaming(limit, policy)))
}

fn traces() -> impl Strategy<Value = Vec<Operation>> {
    let entry = || (0..6u64, prop_oneof![Just(0), 0..12u32]);
    // Few distinct sizes, so that there are ties.
    let bytes = prop_oneof![8 => Just(100), 4 => 0..300u32, 1 => 0..6000u32];
    let stretch = prop_oneof![
        40 => (entry(), bytes, 1..5usize)
            .prop_map(|((txn, sub), bytes, count)| vec![Operation::Change { txn, sub, bytes }; count]),
        2 => (0..6u64).prop_map(|txn| vec![Operation::Commit { txn }]),
        3 => entry().prop_map(|(txn, sub)| vec![Operation::Abort { txn, sub }]),
    ];
    prop::collection::vec(stretch, 0..150).prop_map(|stretches| stretches.concat())
}

fn recorded(buffer: Buffer, trace: &[Operation], slice: usize, budget: u64) -> (Counters, Recording) {
    let mut run = Run::recorded(buffer, 0..u64::MAX);
    for mut rest in trace.chunks(slice) {
        while !run.advance(&mut rest, &mut { budget }) {}
    }
    (*run.buffer().counters(), run.into_recording().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn memory_stays_under_the_limit_and_no_byte_is_lost(trace in traces(), limit in 1..8000u64, doomed in 0..12u64) {
        for mut buffer in buffers(limit) {
            buffer.apply(Operation::Doom { txn: doomed, sub: 0 });
            let mut queued = 0;
            for &operation in &trace {
                buffer.apply(operation);
                if let Operation::Change { bytes, .. } = operation {
                    queued += u64::from(bytes);
                }
                let (entries, counters) = (buffer.entries(), buffer.counters());
                prop_assert!(buffer.memory() < limit);
                prop_assert_eq!(buffer.memory(), entries.in_memory().map(|entry| entries.size(entry)).sum::<u64>());
                prop_assert_eq!(buffer.memory(), entries.tops().map(|top| entries.total_size(top)).sum::<u64>());
                prop_assert_eq!(queued, counters.total_bytes + counters.discarded_bytes + counters.pending_bytes);
                prop_assert!(counters.spill_bytes + counters.stream_bytes + buffer.memory() <= queued);
            }
            (0..12).for_each(|txn| buffer.apply(Operation::Commit { txn }));
            prop_assert_eq!((buffer.memory(), buffer.counters().pending_bytes, buffer.entries().count()), (0, 0, 0));
        }
    }

    #[test]
    fn spilling_delivers_exactly_the_committed_bytes(trace in traces(), limit in 1..8000u64) {
        let mut open = BTreeMap::<(u64, u32), u64>::new();
        let mut committed = 0;
        for &operation in &trace {
            match operation {
                Operation::Change { txn, sub, bytes } => *open.entry((txn, sub)).or_default() += u64::from(bytes),
                Operation::Abort { txn, sub } => open.retain(|key, _| key.0 != txn || (sub != 0 && key.1 != sub)),
                Operation::Commit { txn } => {
                    committed += open.range((txn, 0)..(txn + 1, 0)).map(|(_, bytes)| bytes).sum::<u64>();
                    open.retain(|key, _| key.0 != txn);
                }
                _ => unreachable!(),
            }
        }
        for policy in policies(limit) {
            let (counters, _) = recorded(Buffer::new(limit, policy), &trace, usize::MAX, u64::MAX);
            prop_assert_eq!((counters.total_bytes, counters.pending_bytes), (committed, open.values().sum()));
        }
    }

    #[test]
    fn evictions_add_up_to_the_counters(trace in traces(), limit in 1..8000u64, doomed in 0..12u64) {
        let trace = [vec![Operation::Doom { txn: doomed, sub: 0 }], trace].concat();
        for buffer in buffers(limit) {
            let mut run = Run::recorded(buffer, 0..u64::MAX).with_commit_evictions();
            prop_assert!(run.advance(&mut trace.as_slice(), &mut { u64::MAX }), "the budget is unlimited");
            let counters = *run.buffer().counters();
            let Recording { evictions, samples, .. } = run.into_recording().unwrap();
            let sum = |at_commit| {
                let of_kind = evictions.iter().filter(|eviction| eviction.at_commit == at_commit);
                of_kind.fold((0, 0), |(count, bytes), eviction| (count + 1, bytes + eviction.evicted_bytes))
            };
            let evicted = counters.spill_bytes + counters.stream_bytes;
            prop_assert_eq!(sum(false), (counters.evictions, evicted - counters.commit_bytes));
            prop_assert_eq!(sum(true), (counters.commit_evictions, counters.commit_bytes));
            prop_assert_eq!(samples.iter().map(|sample| sample.evictions).sum::<u64>(), evictions.len() as u64);
            prop_assert!(evictions.iter().zip(0..).all(|(eviction, number)| eviction.number == number));
        }
    }

    #[test]
    fn slicing_changes_nothing(trace in traces(), limit in 1..8000u64, slice in 1..50usize, budget in 1..200u64) {
        for ((mut plain, single), sliced) in buffers(limit).zip(buffers(limit)).zip(buffers(limit)) {
            trace.iter().for_each(|&operation| plain.apply(operation));
            let (counters, recording) = recorded(sliced, &trace, slice, budget);
            prop_assert_eq!(&counters, plain.counters());
            prop_assert_eq!(&recording, &recorded(single, &trace, 1, u64::MAX).1);
        }
        for (mut plain, unrecorded) in buffers(limit).zip(buffers(limit)) {
            trace.iter().for_each(|&operation| plain.apply(operation));
            let mut run = Run::new(unrecorded);
            prop_assert!(run.advance(&mut trace.as_slice(), &mut { u64::MAX }), "the budget is unlimited");
            prop_assert_eq!(run.buffer().counters(), plain.counters());
        }
    }

    #[test]
    fn largest_first_policies_take_a_largest_entry(trace in traces(), limit in 1..8000u64) {
        let [scan, heap, _, _, batch] = policies(limit);
        for policy in [scan, heap, batch] {
            for eviction in recorded(Buffer::new(limit, policy), &trace, usize::MAX, u64::MAX).1.evictions {
                prop_assert_ne!(eviction.reason, Reason::LargestTransaction);
                prop_assert_eq!(eviction.victim.bytes, eviction.largest[0].bytes);
            }
        }
    }

    #[test]
    fn evictions_stop_one_byte_above_the_unlimited_peak(trace in traces()) {
        let peak = recorded(Buffer::unlimited(), &trace, usize::MAX, u64::MAX).0.peak_memory;
        prop_assume!(peak > 0);
        for (enough, short) in buffers(peak + 1).zip(buffers(peak)) {
            prop_assert_eq!(recorded(enough, &trace, usize::MAX, u64::MAX).0.evictions, 0);
            prop_assert!(recorded(short, &trace, usize::MAX, u64::MAX).0.evictions > 0);
        }
        prop_assert_eq!(curve_limits(peak, 12).last().copied(), Some((peak + 1).next_multiple_of(1024)));
    }
}

/// The victims, as transaction, subtransaction and reason, of `changes` in a buffer of 1000 bytes.
fn victims(policy: impl Policy + 'static, changes: &[(u64, u32, u32)]) -> Vec<(u64, u32, Reason)> {
    let trace: Vec<_> =
        changes.iter().map(|&(txn, sub, bytes)| Operation::Change { txn, sub, bytes }).collect();
    let (_, recording) = recorded(Buffer::new(1000, Box::new(policy)), &trace, usize::MAX, u64::MAX);
    recording
        .evictions
        .iter()
        .map(|eviction| (eviction.victim.txn, eviction.victim.sub, eviction.reason))
        .collect()
}

#[test]
fn three_lists_tries_its_lists_in_order() {
    let mut changes = vec![(1, 0, 100), (2, 0, 101)];
    changes.extend((1..=10).map(|sub| (3, sub, 100)));
    let expected = [(2, 0, Reason::Large), (1, 0, Reason::Oldest), (3, 1, Reason::InMemory)];
    assert_eq!(victims(ThreeLists::new(1000), &changes), expected);
}

#[test]
fn good_enough_takes_the_first_that_will_do_or_else_the_largest() {
    let changes = [(1, 0, 199), (2, 0, 200), (3, 0, 601)];
    assert_eq!(victims(GoodEnough::new(1000, 0.2), &changes), [(2, 0, Reason::GoodEnough)]);
    assert_eq!(victims(GoodEnough::new(1000, 0.7), &changes), [(3, 0, Reason::Largest)]);
}

#[test]
fn batch_goes_on_until_its_share_is_free() {
    let changes = [(1, 0, 200), (2, 0, 300), (3, 0, 260), (4, 0, 240)];
    assert_eq!(victims(Batch::new(1000, 0.3), &changes), [(2, 0, Reason::Largest)]);
    assert_eq!(
        victims(Batch::new(1000, 0.5), &changes),
        [(2, 0, Reason::Largest), (3, 0, Reason::NextInBatch)]
    );
}

#[test]
fn a_tie_keeps_the_root_of_the_heap() {
    assert_eq!(victims(Heap::default(), &[(1, 0, 100), (2, 0, 500), (1, 0, 400)]), [(2, 0, Reason::Largest)]);
}

#[test]
fn a_policy_without_an_answer_cannot_stall_the_buffer() {
    struct Undecided;
    impl Policy for Undecided {
        fn victim(&mut self, _: &Entries) -> Option<Victim> {
            None
        }
    }
    assert_eq!(victims(Undecided, &[(1, 0, 400), (2, 1, 600)]), [(2, 0, Reason::LargestTransaction)]);
}

#[test]
fn only_searches_grow_with_the_square_of_the_subtransactions() {
    let visited = |count| {
        policies(SMALLEST_LIMIT).map(|policy| {
            let mut buffer = Buffer::new(SMALLEST_LIMIT, policy);
            many_subtransactions(count).for_each(|operation| buffer.apply(operation));
            buffer.counters().entries_visited
        })
    };
    let ([scan, heap, lists, ..], [scan_10, heap_10, lists_10, ..]) = (visited(1500), visited(15_000));
    assert_eq!(scan, (498..=1501).sum());
    assert!(scan_10 > 100 * scan && heap_10 < 20 * heap && lists_10 <= 10 * lists);
}

#[test]
fn a_long_run_is_recorded_in_few_samples_that_keep_the_peak_and_every_eviction() {
    let trace: Vec<_> =
        (0..50_000).map(|n| Operation::Change { txn: n % 30, sub: 0, bytes: 100 + n as u32 % 30 }).collect();
    let (counters, recording) = recorded(Buffer::new(100_000, Box::new(Heap::default())), &trace, 4096, 1000);
    assert_eq!((recording.changes_per_sample, recording.samples.len()), (64, 782));
    assert_eq!(recording.samples.iter().map(|sample| sample.memory).max(), Some(counters.peak_memory));
    assert_eq!(recording.samples.iter().map(|sample| sample.evictions).sum::<u64>(), counters.evictions);
    assert_eq!(recording.spillers.len(), 20);
    assert!(recording.spillers.is_sorted_by(|a, b| a.spill_bytes >= b.spill_bytes));
}
