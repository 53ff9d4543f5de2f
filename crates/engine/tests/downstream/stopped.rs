//! Positions are those that the source wrote into its events.

use binlogscope_export::{ExplainRequest, Explanation, explain_error};
use binlogscope_log::{Log, MemoryHost, find, visit_events};
use binlogscope_text::Result;
use pollster::block_on;

use crate::{fixture, hosted, open_on};

fn open_set(name: &str) -> (Log, MemoryHost) {
    let add = |host: MemoryHost, file: String| host.with_file(&file, fixture(&format!("sets/{name}/{file}")));
    let host = (1..=6).map(|number| format!("relay.{number:06}")).fold(MemoryHost::default(), add);
    (open_on(&host), host)
}

fn explain(log: &Log, host: &MemoryHost, text: &str) -> Result<Explanation> {
    block_on(explain_error(log, host, &ExplainRequest { text: text.into() }))
}

/// Each rows event's transaction, its place there, and its `end_log_pos`.
fn rows_events(log: &Log, host: &MemoryHost) -> Vec<(usize, usize, u32)> {
    let mut found = Vec::new();
    for id in 0..log.len() {
        let mut index = 0..;
        let mut visit = |event: &binlogscope_decode::Event| {
            let index = index.next().unwrap();
            found.extend(event.header.kind.operation().map(|_| (id, index, event.header.end_position)));
            Ok(true)
        };
        block_on(visit_events(log, host, id, &mut visit)).unwrap();
    }
    found
}

#[test]
fn a_position_of_the_source_means_the_event_that_ends_there_also_in_relay_logs() {
    for name in ["mysql84-relay", "mariadb-relay"] {
        let (log, host) = open_set(name);
        let files: Vec<_> = log.files.iter().flat_map(|file| &file.source_files).map(|it| &it.1).collect();
        let events = rows_events(&log, &host);
        assert!(events.len() > 5);
        for (id, index, end) in events {
            let leads_there = |file: &&&String| {
                let found =
                    explain(&log, &host, &format!("the event's master log {file}, end_log_pos {end}"));
                found.is_ok_and(|it| {
                    (it.transaction.id, it.event.map(|event| event.index)) == (id, Some(index))
                })
            };
            let file = files.iter().find(leads_there).unwrap_or_else(|| panic!("{name}: {end}"));
            assert_eq!(find(&log, &format!("{file}:{}", end - 1)), Ok(id));
        }
    }
}

#[test]
fn a_text_that_does_not_fit_the_log_is_refused() {
    let (log, host) = hosted("mysql84-concurrent");
    let (_, _, end) = rows_events(&log, &host)[3];
    let error = |table: &str, end: u32| {
        format!("Could not execute Write_rows event on table {table}; end_log_pos {end}")
    };
    assert_eq!(explain(&log, &host, &error("no.such", end)).unwrap_err().code, "notFound");
    assert_eq!(explain(&log, &host, &format!("end_log_pos {}", end - 1)).unwrap_err().code, "notFound");
    assert_eq!(
        explain(&log, &host, &format!("master log other.000077, end_log_pos {end}")).unwrap_err().code,
        "notFound"
    );
    assert!(
        explain(&log, &host, &format!("end_log_pos {end}")).unwrap().notices[0].contains("does not show")
    );
}
