use super::header::{EventType, Header};

/// The next file's name comes after a position in that file.
pub(super) const NAME_AT: usize = 8;

/// The header of the Rotate event that `tail`, the end of a file, ends with, and the name of the next file.
/// The event's checksum, if it has one, is still at the end of the name.
pub fn rotate_at_end(tail: &[u8]) -> Option<(Header, &[u8])> {
    (0..tail.len()).map(|at| &tail[at..]).find_map(|event| {
        let is_rotate =
            |header: &Header| header.kind == EventType::ROTATE && header.length as usize == event.len();
        Header::parse(event).filter(is_rotate).zip(event.get(Header::BYTES + NAME_AT..))
    })
}
