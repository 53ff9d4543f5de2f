//! Any bytes decode to the same items however they are split, and every cell can be formatted.
#![no_main]

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{Cell, EventData, Item};
use binlogscope_fuzz::{each_cell, each_event, each_item, with_repaired_checksums};

/// Each item's kind and offset. The events of a void group are provisional, and so left out.
fn outline(log: &[u8], chunk_bytes: usize) -> Vec<(&'static str, u64)> {
    let mut items = Vec::new();
    let mut open_group = None;
    each_item(log, chunk_bytes, |item| match item {
        Item::Begin(group) => {
            assert_eq!(open_group.replace(items.len()), None, "a group begins inside another");
            items.push(("begin", group.offset));
        }
        Item::Event(event) => items.push(("event", event.offset)),
        Item::End(group) => {
            assert!(open_group.take().is_some(), "a group ends that has not begun");
            items.push(("end", group.offset));
        }
        Item::Damage(error) => {
            items.truncate(open_group.take().unwrap_or(items.len()));
            items.push((error.kind().code(), error.offset()));
        }
    });
    assert_eq!(open_group, None, "a group is left open");
    items
}

fn look_into(data: EventData) {
    match data {
        EventData::PreviousGtids(set) => drop(set.to_string()),
        EventData::Query(query) => drop(std::hint::black_box((query.kind(), query.session()))),
        EventData::Rows(rows) => {
            let formats: Vec<_> = rows.table().columns.iter().map(ValueFormat::of).collect();
            let walked = rows.clone().try_fold(0, |count, row| row.map(|_| count + 1));
            assert_eq!(rows.total().ok(), walked.ok(), "counting and walking the rows disagree");
            let mut text = Vec::new();
            each_cell(rows, |column, cell| {
                if let Cell::Value(value) = cell {
                    text.clear();
                    let _ = formats[column].write(value, &mut text);
                }
            });
        }
        _ => {}
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let chunk_bytes = input.len() % 97 + 1;
    for log in [input, &with_repaired_checksums(input)] {
        assert_eq!(outline(log, usize::MAX), outline(log, chunk_bytes));
        each_event(log, look_into);
    }
});
