//! One event, and its body by family.

pub(crate) mod annotation;
pub(crate) mod context;
pub(crate) mod digits;
pub(crate) mod format;
mod gtid;
mod header;
mod layout;
mod payload;
mod query;
pub(crate) mod rotate;
pub(crate) mod rows;
mod session;
mod table_map;
mod table_metadata;
mod variable;
mod xa;

pub use annotation::StatementStart;
pub use context::Group;
pub use format::{Format, FormatDescription};
pub use gtid::GtidEvent;
pub use header::{EventType, Header, Operation};
pub use payload::Payload;
pub use query::{Query, QueryKind};
pub use rows::{Cell, Cells, Image, Row, Rows};
pub use session::Session;
pub use table_map::TableMap;
pub use variable::{UserValue, Variable};
pub use xa::{XaId, XaPrepare};

use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::gtid_set::GtidSet;
use context::Context;
use rows::RowsHead;

/// An event that has passed its checksum. Its body is parsed only by [`data`](Self::data).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The header, as logged.
    pub header: Header,
    /// Where the event starts in its file. For one inside a payload, where the payload does.
    pub offset: u64,
    /// Where the event starts in its inflated payload, if it is inside one.
    pub inner_offset: Option<u64>,
    /// The event from its header up to its checksum. MariaDB's compressed events are inflated; a payload's
    /// data is left out.
    pub bytes: &'a [u8],
    pub(crate) grouped: bool,
    pub(crate) context: &'a Context,
}

/// The body of an event.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum EventData<'a> {
    /// The start of a file.
    FormatDescription(FormatDescription),
    /// The GTIDs logged before this file. MariaDB lists only the last of each domain and server.
    PreviousGtids(GtidSet),
    /// The start of a group.
    Gtid(GtidEvent),
    /// A statement, `LOAD DATA` included.
    Query(Query<'a>),
    /// The statement that caused the rows events after it.
    RowsQuery(&'a [u8]),
    /// The table of the rows events after it.
    TableMap(&'a TableMap),
    /// Changed rows.
    Rows(Rows<'a>),
    /// A commit, with the id that the storage engine knows it by.
    Xid(u64),
    /// The end of an XA transaction's changes.
    XaPrepare(XaPrepare),
    /// The head of a compressed transaction.
    Payload(Payload),
    /// The name of the next file.
    Rotate(&'a [u8]),
    /// The server's message that changes are missing from the log.
    Incident(&'a [u8]),
    /// Any other event, known or not.
    Other,
}

impl<'a> Event<'a> {
    /// The group that the event belongs to. Events about the file itself belong to none.
    #[inline]
    pub fn group(&self) -> Option<&'a Group> {
        self.grouped.then_some(&self.context.group)
    }

    /// For a rows event, the statement that caused it, where the server logs that.
    pub fn statement(&self) -> Option<StatementStart<'a>> {
        self.context.annotation.start()
    }

    /// The layout that the last format description gave.
    pub fn format(&self) -> Format {
        self.context.format
    }

    /// What follows the header in [`bytes`](Self::bytes).
    #[inline]
    pub fn body(&self) -> &'a [u8] {
        &self.bytes[Header::BYTES..]
    }

    /// Parses the body.
    #[inline]
    pub fn data(&self) -> Result<EventData<'a>> {
        self.parse().map_err(|error| error.at(self.offset))
    }

    /// The rows of a rows event. As [`data`](Self::data), but quicker where only rows are wanted.
    #[inline(always)]
    pub fn rows(&self) -> Result<Option<Rows<'a>>> {
        let Some(operation) = self.header.kind.operation() else { return Ok(None) };
        let (mut input, placed) = (Cursor::new(self.body()), |error: Error| error.at(self.offset));
        let table = self.context.table(&mut input).map_err(placed)?;
        let head = RowsHead::read(&mut input, self.header.kind, operation).map_err(placed)?;
        Rows::new(table, head, input, self.offset).map(Some).map_err(placed)
    }

    /// What an `Intvar`, `Rand` or `User_var` event gives to the statement after it.
    pub fn variable(&self) -> Result<Option<Variable<'a>>> {
        Variable::parse(self.header.kind, Cursor::new(self.body())).map_err(|error| error.at(self.offset))
    }

    #[inline]
    fn parse(&self) -> Result<EventData<'a>> {
        use EventType as T;
        let (kind, body) = (self.header.kind, self.body());
        let mut input = Cursor::new(body);
        if let Some(rows) = self.rows()? {
            return Ok(EventData::Rows(rows));
        }
        Ok(match kind {
            T::TABLE_MAP => EventData::TableMap(self.context.table(&mut input)?),
            _ if kind.is_query() => EventData::Query(Query::parse(kind, body)?),
            T::XID => EventData::Xid(input.u64()?),
            _ if kind.is_gtid() => EventData::Gtid(GtidEvent::parse(self.header, body)?),
            T::TRANSACTION_PAYLOAD => EventData::Payload(Payload::read(&mut input)?),
            _ if kind.annotates_rows() => EventData::RowsQuery(annotation::annotation_text(kind, body)),
            T::XA_PREPARE => EventData::XaPrepare(XaPrepare::parse(body)?),
            T::FORMAT_DESCRIPTION => {
                EventData::FormatDescription(FormatDescription::parse(self.header, self.bytes)?)
            }
            T::PREVIOUS_GTIDS => EventData::PreviousGtids(gtid::previous_gtids(body)?),
            T::GTID_LIST => EventData::PreviousGtids(gtid::gtid_list(body)?),
            T::ROTATE => EventData::Rotate(input.take(rotate::NAME_AT).map(|_| input.rest())?),
            T::INCIDENT => EventData::Incident(input.u16().and_then(|_code| input.prefixed(1))?),
            _ => EventData::Other,
        })
    }
}
