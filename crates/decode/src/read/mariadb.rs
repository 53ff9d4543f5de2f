//! MariaDB's compressed and fragmented events, rebuilt as plain ones.

use std::io::Read;

use crate::cursor::Cursor;
use crate::error::{Error, ErrorKind, Result};
use crate::event::rows::RowsHead;
use crate::event::{Format, Header, Query};
use crate::limits::MAX_EVENT_BYTES;

/// Writes `event`, given without its checksum, to `plain` with its text or rows inflated.
pub(super) fn inflate(header: Header, event: &[u8], format: Format, plain: &mut Vec<u8>) -> Result<()> {
    let body = &event[Header::BYTES..];
    let mut input = Cursor::new(body);
    if let Some(operation) = header.kind.operation() {
        input.take(format.table_id_bytes.into())?;
        RowsHead::read(&mut input, header.kind, operation)?;
    } else {
        input = Cursor::new(Query::parse(header.kind, body)?.text);
    }
    plain.clear();
    plain.extend_from_slice(&event[..event.len() - input.rest().len()]);

    let width = input.u8()? & 7;
    let declared = input.uint_be(width.into())?;
    if declared > u64::from(MAX_EVENT_BYTES) {
        return Err(Error::past_limit("an event's length", declared, MAX_EVENT_BYTES.into()));
    }
    let cause = match flate2::bufread::ZlibDecoder::new(input.rest()).take(declared + 1).read_to_end(plain) {
        Ok(inflated) if inflated as u64 == declared => return Ok(()),
        Ok(_) => format!("a compressed event does not inflate to its declared {declared} bytes"),
        Err(error) if error.kind() == std::io::ErrorKind::OutOfMemory => {
            return Err(Error::out_of_memory(declared as usize));
        }
        Err(error) => format!("a compressed event does not inflate: {error}"),
    };
    Err(Error::new(ErrorKind::BadCompression, 0, cause))
}

/// Joins the `Partial_row_data` events that MariaDB 12.3 cuts a huge rows event into.
#[derive(Default)]
pub(super) struct Fragments {
    /// The rows event so far, from its own header on.
    pub event: Vec<u8>,
    /// The number of the last fragment, while more are due.
    taken: u32,
}

impl Fragments {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn are_due(&self) -> bool {
        self.taken > 0
    }

    /// Adds a fragment, and returns the header of the rows event if that completes it.
    pub fn push(&mut self, body: &[u8]) -> Result<Option<Header>> {
        const HAS_ORIGINAL_SIZE: u8 = 1;

        let mut input = Cursor::new(body);
        let (total, number, flags) = (input.u32()?, input.u32()?, input.u8()?);
        if flags & HAS_ORIGINAL_SIZE != 0 {
            input.u64()?;
        }
        if number.checked_sub(1) != Some(self.taken) || number > total {
            return Err(Error::malformed("the fragments of a rows event are out of order"));
        }
        if number == 1 {
            self.event.clear();
        }
        let data = input.rest();
        self.event.try_reserve(data.len()).map_err(|_| Error::out_of_memory(self.event.len()))?;
        self.event.extend_from_slice(data);
        self.taken = number % total;
        if self.are_due() {
            return Ok(None);
        }
        let header = Header::parse(&self.event).filter(|header| header.kind.operation().is_some());
        header.map(Some).ok_or_else(|| Error::malformed("fragments do not join up to a rows event"))
    }
}
