//! The event that a pasted text is about, and its rows.

use binlogscope_decode::{Event, EventType};
use binlogscope_log::{EventPlace, Filter, Found, Host, Log, NamedPosition, Pasted, visit_events};
use binlogscope_rows::{CELL_BYTES, GridBuilder, GridRow, GridTable, RowChooser};
use binlogscope_schema::TableName;
use binlogscope_text::{Error, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::naming::name_transaction;

const ROWS_SHOWN: usize = 100;

#[derive(Clone, Debug, Serialize, TS)]
pub struct FailingEvent {
    /// Its place in its transaction.
    pub index: usize,
    /// In the open file. For an event inside a payload, the payload's.
    pub offset: u64,
    /// As in `SHOW BINLOG EVENTS`.
    pub name: String,
}

#[derive(Default)]
pub(super) struct Failing {
    pub event: Option<FailingEvent>,
    /// The rows event that has failed, if that is known.
    pub place: Option<EventPlace>,
    pub total: u64,
    pub rows: Vec<GridRow>,
    pub tables: Vec<GridTable>,
}

/// The first event that ends or starts where the text says.
async fn event_at(
    log: &Log,
    host: &impl Host,
    id: usize,
    pasted: &Pasted,
) -> Result<Option<(FailingEvent, Option<EventPlace>, EventType)>> {
    let is_relayed = log.files[log.index.start(id).file].relay;
    let offset_of = |position: &Option<NamedPosition>| position.as_ref().map(|it| it.offset as u32);
    let (wanted_end, wanted_start) = (offset_of(&pasted.event_end), offset_of(&pasted.start));
    let (mut index, mut found) = (0, None);
    let mut visit = |event: &Event| {
        let header = event.header;
        let end =
            if is_relayed { header.end_position } else { (event.offset + u64::from(header.length)) as u32 };
        let is_it = match wanted_end {
            Some(wanted) => wanted == end && end > 0,
            None => index > 0 && wanted_start == Some(end.wrapping_sub(header.length)),
        };
        if is_it && event.inner_offset.is_none() {
            let name = header.kind.name().unwrap_or("unknown").into();
            let place = header.kind.operation().map(|_| EventPlace::of(event));
            found = Some((FailingEvent { index, offset: event.offset, name }, place, header.kind));
        }
        index += 1;
        Ok(found.is_none())
    };
    visit_events(log, host, id, &mut visit).await?;
    Ok(found)
}

/// Whether the row has a key that the server would print as this entry.
fn has_entry(row: &GridRow, keys: &[Vec<usize>], entry: &str) -> bool {
    let text = |column: &usize| row.after.as_ref()?[*column].as_ref()?.text.as_deref();
    keys.iter()
        .any(|key| key.iter().map(text).collect::<Option<Vec<_>>>().is_some_and(|it| it.join("-") == entry))
}

pub(super) async fn find(log: &Log, host: &impl Host, pasted: &Pasted, found: &Found) -> Result<Failing> {
    let id = found.id;
    let misfit = |what: &str| {
        let message = format!("the text leads to {}, but {what}", name_transaction(log, id));
        Error::new("notFound", message, "Open the source's own binlog, or the replica's relay logs.")
    };
    let at = event_at(log, host, id, pasted).await?;
    if found.is_by_event_end && at.is_none() {
        return Err(misfit("no event ends at its position"));
    }
    // Where the text has the table, that also tells the right log from another with the same positions.
    let at = at.filter(|(_, place, kind)| {
        found.is_by_event_end
            || pasted.table.is_none()
            || place.is_some() && kind.operation() == pasted.operation
    });
    let (mut event, place) = at.map_or((None, None), |(event, place, _)| (Some(event), place));

    let mut chooser = RowChooser::new(log, &log.select_one(id)?, &Filter::default(), None);
    let (mut builder, mut duplicates) = (GridBuilder::new(CELL_BYTES), Vec::new());
    let (mut index, mut seen, mut total, mut events) = (0, 0, 0, Vec::new());
    let mut visit = |each: &Event| {
        index += 1;
        let Some(chosen) = chooser.choose(each, GridTable::new)? else { return Ok(true) };
        let (first, count, here) = (seen, chosen.rows.total()?, EventPlace::of(each));
        seen += count;
        let is_named = pasted
            .table
            .as_ref()
            .is_none_or(|it| it.eq_ignore_ascii_case(&TableName::of(chosen.rows.table()).to_string()))
            && pasted.operation.is_none_or(|operation| operation == chosen.rows.operation());
        if is_named && place.is_none_or(|place| place == here) {
            total += count;
            if events.len() < 2 {
                let name = each.header.kind.name().unwrap_or_default().into();
                events.push((FailingEvent { index: index - 1, offset: each.offset, name }, here));
            }
            chosen.table.prepared.place_in(&mut builder.tables);
            let keys = chosen.table.described.unique_keys();
            for (index, row) in (first..).zip(chosen.rows.clone()) {
                if builder.rows.len() >= ROWS_SHOWN && pasted.duplicate.is_none() {
                    break;
                }
                builder.push(each, &chosen, &row?, (index, None))?;
                let is_duplicate = |row: &&GridRow| {
                    pasted.duplicate.as_ref().is_some_and(|(entry, _)| has_entry(row, &keys, entry))
                };
                if duplicates.is_empty() {
                    duplicates.extend(builder.rows.last().filter(is_duplicate).cloned());
                }
                builder.rows.truncate(ROWS_SHOWN);
            }
        }
        Ok(place != Some(here))
    };
    visit_events(log, host, id, &mut visit).await?;
    if let (Some(table), 0) = (&pasted.table, total) {
        return Err(misfit(&format!("that has no such change of {table}")));
    }

    let mut place = place;
    if let ([(only, here)], true) = (&events[..], pasted.table.is_some()) {
        (event, place) = (Some(only.clone()), Some(*here));
    }
    let (total, rows) = if duplicates.is_empty() { (total, builder.rows) } else { (1, duplicates) };
    Ok(Failing { event, place, total, rows, tables: builder.tables })
}
