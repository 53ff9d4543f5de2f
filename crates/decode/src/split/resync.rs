//! Finds the next sound boundary after damage.

use super::role::Role;
use crate::event::{EventType, Format, FormatDescription, Header};

/// No event that marks a boundary is longer. It also bounds the work per byte searched.
pub(super) const MAX_MARK_BYTES: usize = 1024;

/// What the events before the damage said about those after it.
pub(super) struct Expectation {
    pub format: Format,
    pub gtids: bool,
    /// The server of the last sound event, in a relay log. There, positions say nothing about offsets.
    pub relayed_server: Option<u32>,
}

pub(super) enum Search {
    /// Reading can go on this many bytes ahead.
    Found(usize),
    /// There is no boundary in this many bytes; the rest needs more input.
    NotIn(usize),
}

/// Searches `bytes`, which start at `offset`.
pub(super) fn search(bytes: &[u8], offset: u64, expect: &Expectation, at_end: bool) -> Search {
    for at in 0..bytes.len() {
        let Some(header) = Header::parse(&bytes[at..]) else {
            return Search::NotIn(if at_end { bytes.len() } else { at });
        };
        let length = header.length as usize;
        if !(Header::BYTES + 8..=MAX_MARK_BYTES).contains(&length) || !may_mark(header.kind, expect) {
            continue;
        }
        match bytes.get(at..at + length) {
            None if !at_end => return Search::NotIn(at),
            Some(event) if is_sound(header, event, offset + at as u64, expect) => {
                match Role::of(header.kind, expect.format.body(event), expect.format) {
                    Role::Xid | Role::Commit => return Search::Found(at + length),
                    Role::Statement => {}
                    _ => return Search::Found(at),
                }
            }
            _ => {}
        }
    }
    Search::NotIn(bytes.len())
}

fn may_mark(kind: EventType, expect: &Expectation) -> bool {
    match kind {
        EventType::FORMAT_DESCRIPTION | EventType::ROTATE => true,
        EventType::QUERY | EventType::XID => !expect.gtids,
        _ => kind.is_gtid(),
    }
}

fn is_sound(header: Header, event: &[u8], offset: u64, expect: &Expectation) -> bool {
    if header.kind == EventType::FORMAT_DESCRIPTION {
        FormatDescription::parse(header, event).is_ok()
    } else if expect.format.checksums {
        expect.format.verify(event).is_ok()
    } else {
        header.end_position == (offset as u32).wrapping_add(header.length)
            || (expect.relayed_server == Some(header.server_id) && header.flags < 0x200)
    }
}
