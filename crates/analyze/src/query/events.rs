//! The events of one transaction, read again from the file.

use std::ops::Range;

use binlogscope_decode::value::statement_text;
use binlogscope_decode::{Event, EventData, Item};
use serde::{Deserialize, Serialize};

use super::fields::{EventField, fields};
use super::summary::event_name;
use super::{Selection, page};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::log::Log;
use crate::pipeline::{Pipeline, Task};

/// How much of a statement a list shows, and how much of an event its detail does.
const LISTED_TEXT_BYTES: usize = 4 << 10;
pub(super) const DETAIL_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EventsRequest {
    pub transaction: usize,
    pub start: usize,
    /// 100 unless given.
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub count: Option<usize>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EventRequest {
    pub transaction: usize,
    pub index: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EventPage {
    pub total: usize,
    pub events: Vec<EventSummary>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EventDetail {
    pub fields: Vec<EventField>,
    /// The first 64 KiB, from the header up to the checksum, as pairs of hex digits with nothing between.
    pub hex: String,
    /// How many bytes there are in all.
    pub bytes: usize,
}

pub(super) fn shortened(text: &[u8], collation: Option<u16>, limit: usize) -> String {
    let mut shown = statement_text(&text[..text.len().min(limit)], collation).into_owned();
    if text.len() > limit {
        shown.push('…');
    }
    shown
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

impl EventDetail {
    fn of(event: &Event) -> Result<Self> {
        let hex = event.bytes.iter().take(DETAIL_BYTES).map(|byte| format!("{byte:02x}")).collect();
        Ok(Self { fields: fields(event)?, hex, bytes: event.bytes.len() })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct EventsTask {
    wanted: Range<usize>,
    detailed: bool,
    seen: usize,
    found: Vec<(EventSummary, Option<EventDetail>)>,
}

impl Task for EventsTask {
    type Piece = Vec<(EventSummary, Option<EventDetail>)>;

    fn item(&mut self, item: &Item) -> Result<()> {
        if let Item::Event(event) = item
            && event.group().is_some()
        {
            if self.wanted.contains(&self.seen) {
                let detail = self.detailed.then(|| EventDetail::of(event)).transpose()?;
                self.found.push((EventSummary::of(event, self.seen)?, detail));
            }
            self.seen += 1;
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.seen >= self.wanted.end && !self.found.is_empty()
    }

    fn take(&mut self) -> Self::Piece {
        std::mem::take(&mut self.found)
    }
}

impl Log {
    /// The selection of one transaction, if the log has it.
    pub fn select_one(&self, id: usize) -> Result<Selection> {
        if id >= self.len() {
            return Err(Error::not_found(format!("the log has no transaction with the id {id}")));
        }
        Ok(Selection::of_range(id..id + 1))
    }

    pub async fn events(&self, host: &impl Host, request: &EventsRequest) -> Result<EventPage> {
        let selection = self.select_one(request.transaction)?;
        let total = self.index.events.get(request.transaction) as usize;
        let task = EventsTask { wanted: page(request.start, request.count, total), ..EventsTask::default() };
        let found = self.find_events(host, &selection, task).await?;
        Ok(EventPage { total, events: found.into_iter().map(|(summary, _)| summary).collect() })
    }

    pub async fn event(&self, host: &impl Host, request: &EventRequest) -> Result<EventDetail> {
        let (selection, index) = (self.select_one(request.transaction)?, request.index);
        let task =
            EventsTask { wanted: index..index.saturating_add(1), detailed: true, ..EventsTask::default() };
        let detail = self.find_events(host, &selection, task).await?.pop().and_then(|(_, detail)| detail);
        detail.ok_or_else(|| Error::not_found(format!("the transaction has no event with the index {index}")))
    }

    async fn find_events(
        &self,
        host: &impl Host,
        selection: &Selection,
        task: EventsTask,
    ) -> Result<<EventsTask as Task>::Piece> {
        let (wanted, mut found) = (task.wanted.len(), Vec::new());
        let mut pieces = Pipeline::new(self, host, selection, task).in_one_task();
        while found.len() < wanted
            && let Some(piece) = pieces.next().await?
        {
            found.extend(piece);
        }
        Ok(found)
    }
}
