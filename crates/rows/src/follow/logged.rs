//! A cell of a row image, and its compact form.

use binlogscope_decode::Cell;

/// A cell starts with its length if that is below these, or else with one of them.
const LONG: u8 = 251;
const NULL: u8 = 252;
const ABSENT: u8 = 253;
const UNKNOWN: u8 = 254;

/// What a row image says of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logged<'a> {
    /// The image lacks the column. In an update's after image: it has not changed.
    Absent,
    /// It is a partial update of a document that the log lacks.
    Unknown,
    Null,
    Value(&'a [u8]),
}

impl<'a> From<Option<Cell<'a>>> for Logged<'a> {
    fn from(cell: Option<Cell<'a>>) -> Self {
        match cell {
            None => Self::Absent,
            Some(Cell::JsonDiff(_)) => Self::Unknown,
            Some(Cell::Null) => Self::Null,
            Some(Cell::Value(value)) => Self::Value(value),
        }
    }
}

impl Logged<'_> {
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        if self == Self::Absent { other } else { self }
    }

    pub(crate) fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Absent => out.push(ABSENT),
            Self::Unknown => out.push(UNKNOWN),
            Self::Null => out.push(NULL),
            Self::Value(value) => {
                out.push(value.len().min(LONG.into()) as u8);
                if value.len() >= LONG.into() {
                    out.extend((value.len() as u32).to_le_bytes());
                }
                out.extend_from_slice(value);
            }
        }
    }
}

pub(crate) fn read_cell<'a>(bytes: &mut &'a [u8]) -> Option<Logged<'a>> {
    let length = match *bytes.split_off_first()? {
        ABSENT => return Some(Logged::Absent),
        UNKNOWN => return Some(Logged::Unknown),
        NULL => return Some(Logged::Null),
        LONG => u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?) as usize,
        short => short.into(),
    };
    bytes.split_off(..length).map(Logged::Value)
}
