//! More than 10,000 ways to cut and corrupt real logs.

use std::ops::Range;

use binlogscope_log::{Filter, Log, MemoryHost};
use binlogscope_reports::summary::summary;
use pollster::block_on;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::{codes, fixture, open, server_answers};

/// Each log, and the number of cases of each kind of damage.
const WITH_CHECKSUMS: &[(&str, u32)] = &[
    ("mariadb-boundaries", 300),
    ("mariadb-compressed-events", 500),
    ("mariadb-statement", 400),
    ("mysql57-statement", 400),
    ("mysql80-group-replication", 400),
    ("mysql84-anonymous", 400),
    ("mysql84-boundaries", 300),
    ("mysql84-large-payload", 50),
    ("mysql84-tagged", 500),
    ("mysql84-values-zstd", 150),
];
const WITHOUT_CHECKSUMS: &[(&str, u32)] = &[("mariadb-no-checksums", 1000), ("mysql84-no-checksums", 1000)];

/// A transaction's bytes and its rows.
type Placed = (Range<u64>, u64);

fn placed(log: &Log) -> Vec<Placed> {
    let records = (0..log.len()).map(|id| log.record(id));
    records.map(|record| (record.start.offset..record.start.offset + record.bytes, record.rows)).collect()
}

/// Checks `cases` values of `strategy` against a log and the server's list of its transactions.
fn for_each<S: Strategy>(logs: &[(&str, u32)], strategy: &S, check: impl Fn(Vec<u8>, &[Placed], S::Value)) {
    for &(name, cases) in logs {
        let (bytes, answers) = (fixture(&format!("{name}.binlog")), server_answers(name));
        let place = |answer: &serde_json::Value| {
            let [offset, bytes, rows] = ["offset", "bytes", "rows"].map(|key| answer[key].as_u64().unwrap());
            (offset..offset + bytes, rows)
        };
        let expected: Vec<Placed> = answers["transactions"].as_array().unwrap().iter().map(place).collect();
        let config = ProptestConfig {
            cases,
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let verdict = TestRunner::new(config).run(strategy, |value| {
            check(bytes.clone(), &expected, value);
            Ok(())
        });
        verdict.unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

fn untouched(expected: &[Placed], damaged: &Range<u64>) -> Vec<Placed> {
    expected
        .iter()
        .filter(|(bytes, _)| bytes.end <= damaged.start || damaged.end <= bytes.start)
        .cloned()
        .collect()
}

/// Half of all picks fall into an event's header, where damage misleads the framing.
fn pick(bytes: &[u8], within: &Range<u64>, (at, in_header): (Index, Option<usize>)) -> usize {
    let (mut event, at) =
        (within.start as usize, within.start as usize + at.index((within.end - within.start) as usize));
    let length = |event: usize| binlogscope_decode::Header::parse(&bytes[event..]).unwrap().length as usize;
    while event + length(event) <= at {
        event += length(event);
    }
    in_header.map_or(at, |field| event + field)
}

fn places() -> impl Strategy<Value = (Index, Option<usize>)> {
    (any::<Index>(), prop::option::of(0..19usize))
}

#[test]
fn a_flipped_bit_is_reported_and_costs_only_its_transaction() {
    let strategy = (any::<Index>(), places(), 0..8u8, 200..5000usize);
    for_each(WITH_CHECKSUMS, &strategy, |mut bytes, expected, (victim, place, bit, chunk_bytes)| {
        let victim = &victim.get(expected).0;
        let at = pick(&bytes, victim, place);
        bytes[at] ^= 1 << bit;
        let log = open(&MemoryHost::new(bytes).with_workers(3).with_chunk_bytes(chunk_bytes));
        assert_eq!(placed(&log), untouched(expected, victim));
        let [problem] = &log.problems[..] else { panic!("{:?}", log.problems) };
        assert!((victim.start..=at as u64).contains(&problem.offset), "{problem:?}");
        assert_eq!(problem.start_offset, Some(victim.start));
        assert!(problem.end_offset >= Some(victim.end));
    });
}

#[test]
fn a_cut_keeps_every_transaction_before_it() {
    for_each(WITH_CHECKSUMS, &(any::<Index>(), places()), |mut bytes, expected, (victim, place)| {
        let victim = &victim.get(expected).0;
        let end = pick(&bytes, victim, place);
        bytes.truncate(end);
        let log = open(&MemoryHost::new(bytes));
        assert_eq!(placed(&log), untouched(expected, &(end as u64..u64::MAX)));
        assert_eq!(log.files[0].valid_end, victim.start);
        match codes(&log.problems)[..] {
            [] => assert_eq!(end as u64, victim.start),
            ["truncated" | "unfinishedTransaction"] => {
                assert!(summary(&log, &Filter::default()).unwrap().partial)
            }
            _ => panic!("{:?}", log.problems),
        }
    });
}

#[test]
fn an_overwritten_block_costs_only_the_transactions_under_it() {
    let strategy = (any::<Index>(), 1..4096usize, prop_oneof![Just(0), any::<u8>()]);
    for_each(WITH_CHECKSUMS, &strategy, |sound, expected, (start, length, filler)| {
        let (mut bytes, first) = (sound.clone(), expected[0].0.start as usize);
        let start = first + start.index(bytes.len() - first);
        bytes.iter_mut().skip(start).take(length).for_each(|byte| *byte = filler);
        let changed = |&at: &usize| bytes[at] != sound[at];
        let (Some(from), Some(to)) = ((0..bytes.len()).find(changed), (0..bytes.len()).rfind(changed)) else {
            return;
        };
        let log = open(&MemoryHost::new(bytes));
        assert_eq!(placed(&log), untouched(expected, &(from as u64..to as u64 + 1)));
        assert!(!log.problems.is_empty());
    });
}

#[test]
fn without_checksums_damage_never_reaches_back() {
    let strategy = prop::collection::vec((any::<Index>(), any::<u8>()), 1..4);
    for_each(WITHOUT_CHECKSUMS, &strategy, |mut bytes, expected, changes| {
        let first = changes.iter().map(|(at, _)| at.index(bytes.len())).min().unwrap() as u64;
        changes.into_iter().for_each(|(at, value)| *at.get_mut(&mut bytes) = value);
        let kept = block_on(binlogscope_log::open(&MemoryHost::new(bytes), None, &|_| ()))
            .map(|log| placed(&log))
            .unwrap_or_default();
        assert!(kept.starts_with(&untouched(expected, &(first..u64::MAX))));
    });
}

#[test]
fn a_log_whose_start_is_overwritten_is_read_from_its_first_sound_transaction() {
    for name in ["mysql84-boundaries.binlog", "mariadb-boundaries.binlog"] {
        let mut bytes = fixture(name);
        let whole = placed(&open(&MemoryHost::new(bytes.clone())));
        bytes[..1024].fill(0);
        let log = open(&MemoryHost::new(bytes));
        assert_eq!((placed(&log), codes(&log.problems)), (untouched(&whole, &(0..1024)), vec!["badHeader"]));
    }
}
