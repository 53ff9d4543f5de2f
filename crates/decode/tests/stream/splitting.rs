use binlogscope_decode::pipeline::Splitter;
use binlogscope_decode::{Decoder, Header};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{Seen, decode, errors, fixture, groups, note};

const LOGS: &[&str] = &[
    "mysql57-statement.binlog",
    "mysql84-boundaries.binlog",
    "mysql84-values-zstd.binlog",
    "mysql84-large-payload.binlog",
    "mysql84-no-checksums.binlog",
    "mysql84-tagged.binlog",
    "mariadb-boundaries.binlog",
    "mariadb-compressed-events.binlog",
    "unreadable/mariadb-encrypted.binlog",
    "unreadable/mysqlbinlog-output.txt",
];

/// How much of a broken zstd frame comes out before its error depends on how it arrives. Its group is void anyway.
fn without_void_payloads(mut seen: Vec<Seen>) -> Vec<Seen> {
    let broken: Vec<u64> = errors(&seen).iter().map(|error| error.offset()).collect();
    seen.retain(
        |one| !matches!(one, Seen::Event { offset, inner_offset: Some(_), .. } if broken.contains(offset)),
    );
    seen
}

fn cut<'a>(mut log: &'a [u8], sizes: &'a [usize]) -> impl Iterator<Item = &'a [u8]> {
    sizes.iter().cycle().map_while(move |&size| {
        let (chunk, rest) = log.split_at(size.min(log.len()));
        (!std::mem::replace(&mut log, rest).is_empty()).then_some(chunk)
    })
}

#[test]
fn single_bytes_give_the_same_items_as_the_whole_file() {
    for name in LOGS {
        let log = fixture(name);
        let whole = decode([&log[..]]);
        assert!(!whole.is_empty());
        assert!(decode(log.chunks(1)) == whole, "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_split_gives_the_same_items_and_errors(
        name in select(LOGS),
        mut sizes in prop::collection::vec(prop_oneof![0..3usize, 1..40usize, 1..5000usize], 0..12),
        flips in prop::collection::vec((any::<Index>(), 0..8u8), 0..4),
        zeroed in prop::option::weighted(0.2, (any::<Index>(), 1..5000usize)),
        end in prop::option::weighted(0.3, any::<Index>()),
    ) {
        let mut log = fixture(name);
        for (at, bit) in flips {
            *at.get_mut(&mut log) ^= 1 << bit;
        }
        if let Some((at, length)) = zeroed {
            let start = at.index(log.len());
            log.iter_mut().skip(start).take(length).for_each(|byte| *byte = 0);
        }
        log.truncate(end.map_or(log.len(), |end| end.index(log.len())));
        sizes.push(1 + log.len() / 2000);
        prop_assert_eq!(without_void_payloads(decode(cut(&log, &sizes))), without_void_payloads(decode([&log[..]])));
    }
}

#[test]
fn a_log_of_large_payloads_is_handed_over_after_each() {
    const CHUNK_BYTES: usize = 50_000;
    let original = fixture("mysql84-large-payload.binlog");
    let is_large =
        |offset: u64| Header::parse(&original[offset as usize..]).is_some_and(|it| it.length > 64 << 10);
    let payloads = decode([&original[..]]).into_iter().filter(
        |seen| matches!(*seen, Seen::Event { offset, inner_offset: None, kind: 40, .. } if is_large(offset)),
    );
    let (mut splitter, mut rest, mut ended) = (Splitter::new(), &original[..], 0);
    while !rest.is_empty() {
        let batch = splitter.hand_over();
        let length = splitter.payload_left().unwrap_or(CHUNK_BYTES).min(CHUNK_BYTES);
        let chunk = rest.split_off(..length.min(rest.len())).unwrap();
        let continues = batch.is_none();
        splitter.feed(chunk, 0..chunk.len(), &mut batch.unwrap_or_default());
        if length < CHUNK_BYTES {
            assert!(continues && splitter.hand_over().is_some());
            ended += 1;
        }
    }
    assert!(ended > 0 && ended == payloads.count());
}

#[test]
fn a_relay_logs_transaction_goes_on_in_the_next_file() {
    let folder = format!("{}/../../tests/fixtures/sets/mariadb-relay", env!("CARGO_MANIFEST_DIR"));
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "index"));
    paths.sort();
    let (mut decoder, mut seen) = (Decoder::new(), Vec::new());
    for path in paths {
        note(decoder.push(&std::fs::read(path).unwrap()), &mut seen);
        note(decoder.next_file(), &mut seen);
    }
    let answers: serde_json::Value = serde_json::from_slice(&fixture("sets/mariadb-relay.json")).unwrap();
    let rows = answers["transactions"].as_array().unwrap().iter().map(|one| one["rows"].as_u64().unwrap());
    assert_eq!(groups(&seen).iter().map(|group| group.1).collect::<Vec<_>>(), rows.collect::<Vec<_>>());
}
