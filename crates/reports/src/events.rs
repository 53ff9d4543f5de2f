//! The events of one transaction, read again from the file.

use binlogscope_decode::{Event, EventData};
use binlogscope_log::{Host, Log, Request, page, visit_events};
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::fields::{DETAIL_BYTES, EventField, event_name, fields, shortened};

/// How much of a statement a list shows.
const LISTED_TEXT_BYTES: usize = 4 << 10;

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct EventsRequest {
    pub transaction: usize,
    #[serde(default)]
    pub start: usize,
    /// 100 unless given.
    #[ts(optional)]
    pub count: Option<usize>,
}

impl Request for EventsRequest {}

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct EventRequest {
    pub transaction: usize,
    #[serde(default)]
    pub index: usize,
}

impl Request for EventRequest {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EventSummary {
    /// Its place in its transaction.
    pub index: usize,
    /// For an event inside a payload, the payload's.
    pub offset: u64,
    /// Where it starts in its inflated payload.
    pub inner_offset: Option<u64>,
    pub code: u8,
    pub name: String,
    pub bytes: u32,
    /// When its statement began, in microseconds since 1970. The log has whole seconds.
    pub time: u64,
    /// `schema.name`
    pub table: Option<String>,
    pub rows: Option<u64>,
    /// Cut after 4 KiB, with an ellipsis.
    pub statement: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct EventPage {
    pub total: usize,
    pub events: Vec<EventSummary>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct EventDetail {
    pub fields: Vec<EventField>,
    /// The first 64 KiB, from the header up to the checksum, as pairs of hex digits with nothing between.
    pub hex: String,
    /// How many bytes there are in all.
    pub bytes: usize,
}

impl EventSummary {
    pub fn of(event: &Event, index: usize) -> Result<Self> {
        let mut summary = Self {
            index,
            offset: event.offset,
            inner_offset: event.inner_offset,
            code: event.header.kind.0,
            name: event_name(event.header.kind),
            bytes: event.header.length,
            time: u64::from(event.header.seconds) * 1_000_000,
            table: None,
            rows: None,
            statement: None,
        };
        match event.data()? {
            EventData::TableMap(map) => summary.table = Some(format!("{}.{}", map.schema, map.name)),
            EventData::Rows(rows) => {
                summary.table = Some(format!("{}.{}", rows.table().schema, rows.table().name));
                summary.rows = Some(rows.total()?);
            }
            EventData::Query(query) => {
                summary.statement =
                    Some(shortened(query.text, query.session().client_collation, LISTED_TEXT_BYTES));
            }
            EventData::RowsQuery(text) => summary.statement = Some(shortened(text, None, LISTED_TEXT_BYTES)),
            _ => {}
        }
        Ok(summary)
    }
}

pub async fn events(log: &Log, host: &impl Host, request: &EventsRequest) -> Result<EventPage> {
    log.select_one(request.transaction)?;
    let total = log.index.events.get(request.transaction) as usize;
    let (wanted, mut seen, mut events) = (page(request.start, request.count, total), 0, Vec::new());
    let mut visit = |event: &Event| {
        if wanted.contains(&seen) {
            events.push(EventSummary::of(event, seen)?);
        }
        seen += 1;
        Ok(events.len() < wanted.len())
    };
    visit_events(log, host, request.transaction, &mut visit).await?;
    Ok(EventPage { total, events })
}

pub async fn event(log: &Log, host: &impl Host, request: &EventRequest) -> Result<EventDetail> {
    let (index, mut seen, mut detail) = (request.index, 0, None);
    let mut visit = |event: &Event| {
        if seen == index {
            let hex = event.bytes.iter().take(DETAIL_BYTES).map(|byte| format!("{byte:02x}")).collect();
            detail = Some(EventDetail { fields: fields(event)?, hex, bytes: event.bytes.len() });
        }
        seen += 1;
        Ok(detail.is_none())
    };
    visit_events(log, host, request.transaction, &mut visit).await?;
    detail.ok_or_else(|| Error::not_found(format!("the transaction has no event with the index {index}")))
}
