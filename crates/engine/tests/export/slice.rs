use binlogscope_decode::{Header, MAGIC};
use binlogscope_export::{ExportFormat, ExportRequest, export, mysqlbinlog_command};
use binlogscope_log::{Filter, Log, MemoryHost};
use pollster::block_on;

use crate::{Opened, fixture, of_table};

fn slice_of(filter: Filter) -> ExportRequest {
    ExportRequest { format: ExportFormat::Binlog, filter, ..Default::default() }
}

fn check_slice(opened: &Opened, filter: Filter) {
    let bytes = opened.bytes(&slice_of(filter.clone())).unwrap();
    let mut at = MAGIC.len();
    while let Some(header) = Header::parse(&bytes[at..]) {
        at += header.length as usize;
        assert_eq!(header.end_position as usize, at);
    }
    let slice = Opened::with(MemoryHost::new(bytes), None).log;
    assert_eq!((&slice.problems[..], slice.files[0].in_use, slice.files[0].relay), (&[][..], false, false));
    let facts = |log: &Log, id| {
        let record = log.record(id);
        (record.gtid, record.bytes, record.rows, record.events)
    };
    let chosen: Vec<_> = opened.log.select(&filter).unwrap().ids().map(|id| facts(&opened.log, id)).collect();
    assert_eq!((0..slice.len()).map(|id| facts(&slice, id)).collect::<Vec<_>>(), chosen);
}

#[test]
fn a_slice_is_a_sound_log_of_the_chosen_transactions() {
    for name in ["mysql84-boundaries", "mysql57-boundaries", "mariadb-boundaries"] {
        check_slice(&Opened::fixture(name), of_table("b"));
    }
    for name in ["mysql84-no-checksums", "mysql84-open", "mysql84-large-payload", "mariadb-compressed-events"]
    {
        check_slice(&Opened::fixture(name), Filter::default());
    }
    check_slice(&Opened::fixture("mysql84-boundaries"), of_table("no such table"));
}

#[test]
fn a_slice_joins_the_transactions_that_span_relay_logs() {
    for (folder, files) in [("mysql84-relay", 6), ("mariadb-relay", 8)] {
        check_slice(&Opened::set(folder, (1..=files).map(|n| format!("relay.00000{n}"))), Filter::default());
    }
}

#[test]
fn a_file_that_has_changed_does_not_get_new_checksums() {
    let mut bytes = fixture("mysql84-boundaries.binlog").unwrap();
    let opened = Opened::with(MemoryHost::new(bytes.clone()), None);
    bytes[10_000] ^= 1;
    let result = block_on(export(&opened.log, &MemoryHost::new(bytes), &slice_of(Filter::default())));
    assert_eq!(result.unwrap_err().code, "fileChanged");
}

#[test]
fn the_command_steps_over_damage() {
    let mut bytes = fixture("mysql84-boundaries.binlog").unwrap();
    let whole = Opened::fixture("mysql84-boundaries").log;
    let (start, end) = (whole.record(5).start.offset, whole.end(5).offset);
    bytes[start as usize + 25] ^= 1;
    let log = Opened::with(MemoryHost::new(bytes), None).log;
    let command = mysqlbinlog_command(&log, &Filter::default()).unwrap();
    for part in [format!("--stop-position={start} "), format!("--start-position={end} ")] {
        assert!(command.contains(&part), "{command}");
    }
}
