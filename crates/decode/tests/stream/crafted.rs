//! Real logs, rewritten to hold what the servers at hand do not write, or write only in huge files.

use binlogscope_decode::limits::MAX_TABLES;
use binlogscope_decode::{Decoder, ErrorKind, EventType, Header, TableMap};

use crate::rewrite::{Event, event, events, inner, kind, log_of, payload, sealed, wrapping, zstd};
use crate::{Seen, decode, errors, fixture, groups, note};

fn kinds(log: &[u8]) -> Vec<ErrorKind> {
    errors(&decode([log])).iter().map(|error| error.kind()).collect()
}

/// A format description, and then the five events of a transaction that inserts one row.
fn description_and_insert() -> (Event, Vec<Event>) {
    let all = events(&fixture("mysql84-boundaries.binlog"));
    let shape = [33, 2, 19, 30, 16].map(EventType);
    let insert = all.windows(shape.len()).find(|window| window.iter().map(kind).eq(shape)).unwrap();
    (all[0].clone(), insert.to_vec())
}

/// A log with `compressed` as its first transaction's payload, and a plain transaction after it.
fn around(compressed: Event) -> Vec<u8> {
    let (description, insert) = description_and_insert();
    log_of([vec![description, insert[0].clone(), compressed], insert].concat(), wrapping)
}

#[test]
fn zero_positions_as_in_mariadb_11_4_change_nothing() {
    let log = fixture("mariadb-boundaries.binlog");
    let seen = decode([&log_of(events(&log), |_| 0)[..]]);
    assert_eq!((groups(&seen), errors(&seen).len()), (groups(&decode([&log[..]])), 0));
}

#[test]
fn vendor_events_are_passed_over_in_and_between_groups() {
    let log = fixture("mysql84-boundaries.binlog");
    let with_aurora = events(&log).into_iter().flat_map(|real| [real, event(100, &[7; 30])]);
    let seen = decode([&log_of(with_aurora, wrapping)[..]]);
    assert_eq!((groups(&seen), errors(&seen).len()), (groups(&decode([&log[..]])), 0));
    assert_eq!(
        seen.iter().filter(|one| matches!(one, Seen::Event { kind: 100, .. })).count(),
        events(&log).len()
    );
}

#[test]
fn only_mariadb_means_encryption_by_type_164() {
    let (description, insert) = description_and_insert();
    assert_eq!(kinds(&log_of([vec![description, event(164, &[0; 17])], insert].concat(), wrapping)), []);
}

#[test]
fn a_table_past_the_limit_is_refused() {
    let (description, insert) = description_and_insert();
    let map = |number: usize| {
        let name = (number as u32).to_le_bytes();
        event(19, &[&[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4][..], &name, &[0, 0, 0]].concat())
    };
    let start = [description, insert[0].clone(), insert[1].clone()];
    let log = log_of(start.into_iter().chain((0..=MAX_TABLES).map(map)).chain([insert[4].clone()]), wrapping);
    assert_eq!(kinds(&log), [ErrorKind::LimitExceeded]);
}

#[test]
fn groups_are_found_without_gtid_events() {
    for name in ["mysql57-boundaries.binlog", "mysql57-statement.binlog"] {
        let log = fixture(name);
        let older = events(&log).into_iter().filter(|event| !kind(event).is_gtid());
        let rows = |log: &[u8]| groups(&decode([log])).into_iter().map(|(_, rows)| rows).collect::<Vec<_>>();
        assert_eq!(rows(&log_of(older, wrapping)), rows(&log), "{name}");
    }
}

fn fragments(rows: &Event) -> Vec<Event> {
    let whole = inner(std::slice::from_ref(rows));
    let parts = whole.chunks(16);
    let total = parts.len() as u32;
    let fragment = |(number, part): (u32, &[u8])| {
        let flags =
            if number == 1 { [&[1][..], &(whole.len() as u64).to_le_bytes()].concat() } else { vec![0] };
        event(172, &[&total.to_le_bytes(), &number.to_le_bytes(), &flags[..], part].concat())
    };
    (1..).zip(parts).map(fragment).collect()
}

#[test]
fn fragmented_rows_events_are_joined() {
    let log = fixture("mariadb-boundaries.binlog");
    let split = |real: Event| if kind(&real).operation().is_some() { fragments(&real) } else { vec![real] };
    let mut fragmented: Vec<Event> = events(&log).into_iter().flat_map(split).collect();
    assert_eq!(groups(&decode(log_of(fragmented.clone(), wrapping).chunks(50))), groups(&decode([&log[..]])));

    fragmented
        .remove(fragmented.iter().position(|event| kind(event) == EventType::PARTIAL_ROW_DATA).unwrap() + 1);
    assert_eq!(kinds(&log_of(fragmented, wrapping)), [ErrorKind::MalformedEvent]);
}

#[test]
fn a_payload_must_inflate_to_its_declared_size() {
    let plain = inner(&description_and_insert().1[1..]);
    let (frame, length) = (zstd(&plain), plain.len() as u64);
    for sound in [payload(0, &frame, length), payload(255, &plain, length)] {
        assert_eq!(
            groups(&decode([&around(sound)[..]])).iter().map(|group| group.1).collect::<Vec<_>>(),
            [1, 1]
        );
    }
    let bomb = zstd(&plain.repeat(100_000));
    let mut garbled = frame.clone();
    garbled[0] ^= 1;
    // A frame whose window descriptor asks for 2^30 bytes.
    let greedy = [0x28, 0xB5, 0x2F, 0xFD, 0, 20 << 3, 1, 0, 0];
    let cases = [
        (&frame[..], length - 1),
        (&frame, length + 1),
        (&frame, u64::MAX),
        (&bomb, length),
        (&garbled, length),
        (&greedy, 1),
    ];
    for (data, declared) in cases {
        let log = around(payload(0, data, declared));
        assert_eq!(kinds(&log), [ErrorKind::BadCompression]);
        assert_eq!(groups(&decode([&log[..]])).len(), 1, "only the plain transaction is sound");
    }
}

#[test]
fn a_payload_yields_events_before_it_has_all_arrived() {
    let log = fixture("mysql84-large-payload.binlog");
    let is_inner = |one: &&Seen| matches!(one, Seen::Event { inner_offset: Some(_), .. });
    let largest = events(&log).iter().map(Vec::len).max().unwrap();
    let (mut decoder, mut seen) = (Decoder::new(), Vec::new());
    note(decoder.push(&log[..largest * 3 / 4]), &mut seen);
    assert!(seen.iter().filter(is_inner).count() > decode([&log[..]]).iter().filter(is_inner).count() / 4);
}

#[test]
fn offsets_go_on_past_4_gib_where_positions_wrap() {
    let (description, insert) = description_and_insert();
    let (mut decoder, mut seen) = (Decoder::new(), Vec::new());
    let start = log_of([description], wrapping);
    note(decoder.push(&start), &mut seen);
    let mut offset = start.len() as u64;
    let mut push = |event: Event, offset: &mut u64| {
        let bytes = sealed(event, *offset, wrapping);
        *offset += bytes.len() as u64;
        note(decoder.push(&bytes), &mut seen);
    };
    let filler = event(28, &[0; 1 << 20]);
    while offset < 1 << 32 {
        push(filler.clone(), &mut offset);
    }
    let expected = offset;
    insert.into_iter().for_each(|event| push(event, &mut offset));
    assert!(seen.contains(&Seen::Begin(expected)) && errors(&seen).is_empty() && groups(&seen).len() == 1);
}

#[test]
fn a_row_of_1_gib_is_counted() {
    const GIB: u32 = 1 << 30;
    let (description, insert) = description_and_insert();
    // Table 1 is d.t, with one LONGBLOB.
    let map = event(19, &[1, 0, 0, 0, 0, 0, 0, 0, 1, b'd', 0, 1, b't', 0, 1, 252, 1, 4, 0]);
    let start = log_of([description, insert[0].clone(), insert[1].clone(), map], wrapping);
    let mut head = event(30, &[&[1, 0, 0, 0, 0, 0, 1, 0, 2, 0, 1, 1, 0][..], &GIB.to_le_bytes()].concat());
    let length = head.len() as u32 + GIB + 4;
    head[9..13].copy_from_slice(&length.to_le_bytes());
    head[13..17].copy_from_slice(&(start.len() as u32 + length).to_le_bytes());
    let zeros = vec![0; 1 << 20];
    let rows = || std::iter::once(&head[..]).chain(std::iter::repeat_n(&zeros[..], 1 << 10));
    let mut checksum = crc32fast::Hasher::new();
    rows().for_each(|part| checksum.update(part));
    let commit = sealed(insert[4].clone(), start.len() as u64 + u64::from(length), wrapping);
    let end = [&checksum.finalize().to_le_bytes()[..], &commit].concat();
    let seen = decode([&start[..]].into_iter().chain(rows()).chain([&end[..]]));
    assert_eq!((groups(&seen)[0].1, errors(&seen).len()), (1, 0));
}

#[test]
fn what_is_past_a_limit_is_refused_at_once() {
    let (description, _) = description_and_insert();
    let mut huge = event(30, &[]);
    huge[9..13].copy_from_slice(&u32::MAX.to_le_bytes());
    let (mut decoder, mut seen) = (Decoder::new(), Vec::new());
    note(decoder.push(&[log_of([description], wrapping), huge].concat()), &mut seen);
    assert_eq!(errors(&seen)[0].kind(), ErrorKind::LimitExceeded);

    let many_columns = [1, b'd', 0, 1, b't', 0, 0xFD, 0, 0, 1];
    assert_eq!(TableMap::parse(&many_columns, false).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn overlapping_false_headers_are_not_all_checked() {
    let (description, insert) = description_and_insert();
    let mut false_header = event(30, &[]);
    false_header[9..13].copy_from_slice(&(1u32 << 20).to_le_bytes());
    let pair = [sealed(insert[0].clone(), 0, |_| 0), false_header].concat();
    let log = [log_of([description], wrapping), pair.repeat(30_000)].concat();
    let checked = kinds(&log).iter().filter(|&&kind| kind == ErrorKind::ChecksumMismatch).count();
    assert!((1..100).contains(&checked), "{checked} MiB were checksummed for a log of 3 MB");
}

#[test]
fn files_of_other_kinds_are_named() {
    let padded = |head: &[u8]| [head, &[1; 300]].concat();
    let mysql_4 = [&b"\xFEbin"[..], &event(1, &[0; 56 + Header::BYTES])].concat();
    let utf16_text: Vec<u8> =
        fixture("unreadable/mysqlbinlog-output.txt").into_iter().flat_map(|byte| [byte, 0]).collect();
    for (file, kind) in [
        (Vec::new(), ErrorKind::Empty),
        (b"hello".to_vec(), ErrorKind::NotABinlog),
        (fixture("unreadable/mysqlbinlog-output.txt"), ErrorKind::TextDump),
        (fixture("unreadable/mariadb-binlog-output.txt"), ErrorKind::TextDump),
        (utf16_text, ErrorKind::TextDump),
        (fixture("sets/mysql84-xa/binlog.index"), ErrorKind::IndexFile),
        (fixture("unreadable/mysql80-encrypted.binlog"), ErrorKind::Encrypted),
        (fixture("unreadable/mariadb-encrypted.binlog"), ErrorKind::Encrypted),
        (padded(&[0xFE, 0xFE, 0x0D, 0x01]), ErrorKind::InnodbBinlog),
        (mysql_4, ErrorKind::TooOld),
        (padded(b"\xFD7zXZ"), ErrorKind::Archive),
        (padded(&[0x13, 0xD1, 0x02, 0, 1, 0, 0, 0]), ErrorKind::PostgresWal),
        (padded(&[18, 0, 0, 0, 18, 0, 0, 0]), ErrorKind::MsbuildLog),
    ] {
        assert_eq!(kinds(&file), [kind]);
    }
}
