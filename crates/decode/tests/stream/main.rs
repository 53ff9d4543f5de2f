//! The decoder on real logs, cut and damaged in every way, and on events that no small real log has.

mod crafted;
mod gtids;
mod rewrite;
mod splitting;

use binlogscope_decode::{Decoder, Error, EventData, Item, Items};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[derive(Clone, Debug, PartialEq)]
enum Seen {
    Begin(u64),
    Event { offset: u64, inner_offset: Option<u64>, kind: u8, checksum: u32, rows: Result<u64, Error> },
    End(Option<String>),
    Damage(Error),
}

fn note(mut items: Items, seen: &mut Vec<Seen>) {
    while let Some(item) = items.next() {
        seen.push(match item {
            Item::Begin(group) => Seen::Begin(group.offset),
            Item::End(group) => Seen::End(group.gtid.map(|gtid| gtid.to_string())),
            Item::Damage(error) => Seen::Damage(error),
            Item::Event(event) => Seen::Event {
                offset: event.offset,
                inner_offset: event.inner_offset,
                kind: event.header.kind.0,
                checksum: crc32fast::hash(event.bytes),
                rows: event.data().and_then(|data| match data {
                    EventData::Rows(rows) => rows.total(),
                    _ => Ok(0),
                }),
            },
        });
    }
}

fn decode<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<Seen> {
    let (mut decoder, mut seen) = (Decoder::new(), Vec::new());
    for chunk in chunks {
        note(decoder.push(chunk), &mut seen);
    }
    note(decoder.finish(), &mut seen);
    seen
}

fn errors(seen: &[Seen]) -> Vec<&Error> {
    seen.iter().filter_map(|one| if let Seen::Damage(error) = one { Some(error) } else { None }).collect()
}

/// The GTID and the rows of each group that ended.
fn groups(seen: &[Seen]) -> Vec<(Option<String>, u64)> {
    let (mut ended, mut sum) = (Vec::new(), 0);
    for one in seen {
        match one {
            Seen::Begin(_) => sum = 0,
            Seen::Event { rows, .. } => sum += rows.clone().unwrap(),
            Seen::End(gtid) => ended.push((gtid.clone(), sum)),
            Seen::Damage(_) => {}
        }
    }
    ended
}
