//! Sets of files and wrapped files, as people bring them.

use std::io::Write;

use binlogscope_log::{Log, MemoryHost, Transaction, Wrapper};
use binlogscope_reports::events::{EventsRequest, events};
use pollster::block_on;

use crate::{codes, fixture, host_of, open, set, transactions};

pub fn gzip(plain: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(plain: &[u8]) -> Vec<u8> {
    let mut compressed = Vec::with_capacity(zstd_safe::compress_bound(plain.len()));
    zstd_safe::compress(&mut compressed, plain, 1).unwrap();
    compressed
}

fn gtids(log: &Log) -> Vec<Option<String>> {
    transactions(log).into_iter().map(|transaction| transaction.gtid).collect()
}

#[test]
fn neither_order_nor_names_matter() {
    for name in ["mysql84-xa", "mariadb-relay", "mysql84-relay"] {
        let files = set(name);
        let expected = gtids(&open(&host_of(&files)));
        for turn in 0..files.len() {
            let mut shuffled = files.clone();
            shuffled.reverse();
            shuffled.rotate_left(turn);
            shuffled.iter_mut().zip('a'..).for_each(|(file, name)| file.0 = name.into());
            let log = open(&host_of(&shuffled));
            assert_eq!((gtids(&log), codes(&log.problems)), (expected.clone(), vec![]), "{name}");
            assert!(codes(&log.notices).iter().all(|&code| code == "indexFile"), "{name}: {:?}", log.notices);
        }
    }
}

#[test]
fn a_file_that_seems_older_than_the_one_before_keeps_its_place() {
    let mut files = set("mysql84-xa");
    let expected = gtids(&open(&host_of(&files)));
    let last = &mut files[2].1;
    let description = 4..4 + usize::from(last[13]);
    last[7] -= 1;
    let checksum = crc32fast::hash(&last[description.start..description.end - 4]);
    last[description.end - 4..description.end].copy_from_slice(&checksum.to_le_bytes());
    let log = open(&host_of(&files));
    assert_eq!((gtids(&log), codes(&log.problems)), (expected, vec![]));
}

#[test]
fn servers_that_share_an_id_are_told_apart_by_their_gtids() {
    let names = ["mysql84-boundaries.binlog", "mysql57-boundaries.binlog"];
    assert_eq!(
        codes(&open(&host_of(&names.map(|name| (name.into(), fixture(name))))).notices),
        ["mixedServers"]
    );
}

#[test]
fn a_missing_file_is_named() {
    let mut files = set("mysql84-xa");
    let (missing, _) = files.remove(1);
    let log = open(&host_of(&files));
    assert_eq!(codes(&log.notices), ["indexFile", "missingFile"]);
    assert!(log.notices[1].message.ends_with(&missing));
}

#[test]
fn of_two_copies_the_whole_one_is_read() {
    let whole = fixture("mysql84-boundaries.binlog");
    let mut early = whole[..1046].to_vec();
    early[21] |= 1;
    let log = open(&host_of(&[("early".into(), early), ("backup.gz".into(), gzip(&whole))]));
    assert_eq!(codes(&log.notices), ["duplicateFile"]);
    assert_eq!(gtids(&log), gtids(&open(&MemoryHost::new(whole))));
}

#[test]
fn other_servers_and_unreadable_files_are_pointed_out() {
    let names =
        ["mysql84-boundaries.binlog", "mysql84-replica.binlog", "unreadable/mysql80-encrypted.binlog"];
    let log = open(&host_of(&names.map(|name| (name.into(), fixture(name)))));
    assert_eq!((codes(&log.notices), codes(&log.problems)), (vec!["mixedServers"], vec!["encrypted"]));
    assert_eq!(log.problems[0].file.as_deref(), Some(names[2]));
}

#[test]
fn a_relay_log_alone_shows_only_its_whole_transactions() {
    let files = set("mariadb-relay");
    let all = transactions(&open(&host_of(&files)));
    for file in &files {
        let log = open(&host_of(std::slice::from_ref(file)));
        assert_eq!(codes(&log.problems), [""; 0], "{}", file.0);
        for alone in transactions(&log) {
            assert!(all.iter().any(|whole| (&whole.gtid, whole.rows) == (&alone.gtid, alone.rows)));
        }
    }
}

#[test]
fn a_transaction_does_not_go_on_across_a_missing_relay_log() {
    let mut files = set("mariadb-relay");
    let log = open(&host_of(&files));
    let spanning = (0..log.len()).find(|&id| log.end(id).file > log.record(id).start.file + 1).unwrap();
    files.retain(|file| file.0 != log.files[log.record(spanning).start.file + 1].name);
    assert!(!gtids(&open(&host_of(&files))).contains(&Transaction::of(&log, spanning).gtid));
}

#[test]
fn a_log_copied_while_open_may_end_inside_a_transaction() {
    let mut bytes = fixture("mysql84-open.binlog");
    let whole = open(&MemoryHost::new(bytes.clone()));
    let last = whole.record(whole.len() - 1);
    let xid_event_bytes = 31;
    bytes.truncate((last.start.offset + last.bytes) as usize - xid_event_bytes);
    let log = open(&MemoryHost::new(bytes));
    assert_eq!((codes(&log.problems), codes(&log.notices)), (vec![], vec!["unfinishedTransaction"]));
    assert_eq!((log.len(), log.files[0].unfinished.unwrap().gtid), (whole.len() - 1, last.gtid));
}

#[test]
fn a_commit_time_past_the_timeline_gives_way_to_the_headers() {
    let mut bytes = fixture("mysql84-boundaries.binlog");
    let first = open(&MemoryHost::new(bytes.clone())).record(0);
    let gtid = &mut bytes[first.start.offset as usize..];
    let (checksum_at, commit_time) = (usize::from(gtid[9]) - 4, 61..68);
    gtid[commit_time].copy_from_slice(&[0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F]);
    let checksum = crc32fast::hash(&gtid[..checksum_at]);
    gtid[checksum_at..checksum_at + 4].copy_from_slice(&checksum.to_le_bytes());
    let changed = open(&MemoryHost::new(bytes)).record(0);
    assert_eq!((changed.time, changed.exact_time), (first.time / 1_000_000 * 1_000_000, false));
}

#[test]
fn wrapped_logs_read_as_plain_ones() {
    let plain = fixture("mysql84-large-payload.binlog");
    let expected = transactions(&open(&MemoryHost::new(plain.clone())));
    for (wrap, wrapper) in [(gzip as fn(&[u8]) -> Vec<u8>, Wrapper::Gzip), (zstd, Wrapper::Zstd)] {
        // Parallel compressors write many members or frames.
        for wrapped in [wrap(&plain), plain.chunks(10_000).flat_map(wrap).collect()] {
            let host = MemoryHost::new(wrapped).with_chunk_bytes(7000);
            let log = open(&host);
            assert_eq!((transactions(&log), log.files[0].stack.wrapper()), (expected.clone(), Some(wrapper)));
            assert_eq!(codes(&log.problems), [""; 0]);
            let last = EventsRequest { transaction: log.len() - 1, ..EventsRequest::default() };
            assert_eq!(
                block_on(events(&log, &host, &last)).unwrap().events[0].offset,
                expected[log.len() - 1].offset
            );
        }
    }
}

#[test]
fn a_cut_wrapper_keeps_what_came_before() {
    let plain = fixture("mariadb-values-dump.binlog");
    for wrapped in [gzip(&plain), zstd(&plain)] {
        let log = open(&MemoryHost::new(&wrapped[..wrapped.len() - 100]));
        assert!(codes(&log.problems).contains(&"badWrapper") && log.len() > 10, "{:?}", log.problems);
    }
}

#[test]
fn a_file_that_changes_after_opening_is_not_misread() {
    let mut bytes = fixture("mysql84-boundaries.binlog");
    let log = open(&MemoryHost::new(bytes.clone()));
    let request = EventsRequest { transaction: 5, ..EventsRequest::default() };
    let inside = log.record(5).start.offset as usize + 100;
    bytes[inside] ^= 1;
    for changed in [&bytes[..], &bytes[..inside]] {
        assert_eq!(
            block_on(events(&log, &MemoryHost::new(changed), &request)).unwrap_err().code,
            "fileChanged"
        );
    }
}
