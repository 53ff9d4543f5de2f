//! Takes a real log apart into events, and puts events together into a log.

use binlogscope_decode::{EventType, Header, MAGIC};

/// An event without its checksum.
pub type Event = Vec<u8>;

pub fn kind(event: &Event) -> EventType {
    EventType(event[4])
}

pub fn events(log: &[u8]) -> Vec<Event> {
    let (mut rest, mut events) = (&log[MAGIC.len()..], Vec::new());
    while let Some(header) = Header::parse(rest) {
        let (event, later) = rest.split_at(header.length as usize);
        events.push(event[..event.len() - 4].to_vec());
        rest = later;
    }
    events
}

pub fn event(kind: u8, body: &[u8]) -> Event {
    let mut event = vec![0; Header::BYTES];
    event[4] = kind;
    event.extend_from_slice(body);
    event
}

/// Sets the length, the position and the checksum of an event at `offset`.
pub fn sealed(mut event: Event, offset: u64, position: fn(u64) -> u32) -> Vec<u8> {
    let length = event.len() as u32 + 4;
    event[9..13].copy_from_slice(&length.to_le_bytes());
    event[13..17].copy_from_slice(&position(offset + u64::from(length)).to_le_bytes());
    let checksum = crc32fast::hash(&event);
    event.extend(checksum.to_le_bytes());
    event
}

pub fn wrapping(end: u64) -> u32 {
    end as u32
}

pub fn log_of(events: impl IntoIterator<Item = Event>, position: fn(u64) -> u32) -> Vec<u8> {
    let mut log = MAGIC.to_vec();
    for event in events {
        log.extend(sealed(event, log.len() as u64, position));
    }
    log
}

fn field(kind: u8, value: u64) -> Vec<u8> {
    [&[kind, 9, 0xFE][..], &value.to_le_bytes()].concat()
}

pub fn payload(algorithm: u64, data: &[u8], declared: u64) -> Event {
    event(
        40,
        &[field(2, algorithm), field(3, declared), field(1, data.len() as u64), vec![0], data.to_vec()]
            .concat(),
    )
}

/// Events as a payload holds them: with lengths, and no checksums.
pub fn inner(events: &[Event]) -> Vec<u8> {
    let with_length =
        |event: &Event| [&event[..9], &(event.len() as u32).to_le_bytes(), &event[13..]].concat();
    events.iter().flat_map(with_length).collect()
}

pub fn zstd(plain: &[u8]) -> Vec<u8> {
    let mut compressed = Vec::with_capacity(zstd_safe::compress_bound(plain.len()));
    zstd_safe::compress(&mut compressed, plain, 1).unwrap();
    compressed
}
