//! Frames an ordinary transaction in one step. Nearly all are: a GTID event, then BEGIN, rows and a commit, or
//! one small payload. This is only a short cut: the event-by-event framing would find the same.

use crate::event::{EventType, Format, Header};

use super::role::Role;

/// A longer payload is passed on in pieces as it arrives.
pub(super) const MAX_WHOLE_PAYLOAD_BYTES: usize = 64 << 10;

/// A transaction that lies whole at the front of some bytes, with positions that all agree with its lengths.
pub(super) struct Ordinary {
    pub length: usize,
    pub last: Header,
}

impl Ordinary {
    /// `position` is the `end_log_pos` of the event before.
    #[inline(always)]
    pub fn at_front(bytes: &[u8], mut position: u32, format: Format) -> Option<Self> {
        let mut rest = bytes;
        let mut next = || {
            let header = Header::parse(rest)?;
            position = position.wrapping_add(header.length);
            let event = rest.split_off(..header.length as usize)?;
            (header.end_position == position && event.len() >= SHORTEST_EVENT_BYTES)
                .then_some((header, event))
        };
        let role = |(header, event): (Header, &[u8])| Role::of(header.kind, format.body(event), format);

        let Role::Gtid { begins } = role(next()?) else { return None };
        let mut event = next()?;
        let (second, _) = event;
        if second.kind != EventType::TRANSACTION_PAYLOAD || second.length as usize > MAX_WHOLE_PAYLOAD_BYTES {
            if !begins {
                event = if role(event) == Role::Begin { next()? } else { return None };
            }
            while event.0.kind != EventType::XID {
                event = if is_plain_part(event.0.kind) { next()? } else { return None };
            }
        }
        Some(Self { length: bytes.len() - rest.len(), last: event.0 })
    }
}

const SHORTEST_EVENT_BYTES: usize = Header::BYTES + crate::event::format::CHECKSUM_BYTES;

#[inline(always)]
fn is_plain_part(kind: EventType) -> bool {
    use EventType as T;
    matches!(
        kind,
        T::TABLE_MAP
            | T::WRITE_ROWS
            | T::UPDATE_ROWS
            | T::DELETE_ROWS
            | T::WRITE_ROWS_V1
            | T::UPDATE_ROWS_V1
            | T::DELETE_ROWS_V1
            | T::ROWS_QUERY
            | T::ANNOTATE_ROWS
    )
}
