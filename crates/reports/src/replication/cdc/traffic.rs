//! The second pass: a reader's messages, and the hazards that only the rows tell.

use std::collections::BTreeMap;

use binlogscope_decode::{EventData, EventType, Item, Operation, Rows, TableMap};
use binlogscope_log::{Filter, Host, Log, Pipeline, Selection, Task};
use binlogscope_rows::visit_tables;
use binlogscope_schema::{Catalog, DescribedTable, TableCache, TableName};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::super::row_sizes::{SAMPLED_ROWS, TableCosts};
use super::debezium_sizes::DebeziumSizes;
use super::hazards::{Found, Hazard};
use super::request::{CdcReader, CdcRequest};

/// Kafka's default `max.request.size`.
const LARGEST_MESSAGE_BYTES: u64 = 1 << 20;
/// A longer row is measured even if it is not among the first of its event.
const LONG_ROW_BYTES: u64 = 16 << 10;
const NOTES_PER_PIECE: usize = 1 << 14;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Traffic {
    pub messages: u64,
    pub bytes: u64,
    /// For Debezium, with the converters' `schemas.enable=false`. Otherwise the same as `bytes`.
    pub bytes_without_schemas: u64,
    pub largest_message_bytes: u64,
}

impl Traffic {
    fn add(&mut self, other: Self) {
        self.messages += other.messages;
        self.bytes += other.bytes;
        self.bytes_without_schemas += other.bytes_without_schemas;
        self.largest_message_bytes = self.largest_message_bytes.max(other.largest_message_bytes);
    }

    fn send(&mut self, schema_bytes: u64, payload_bytes: u64) {
        let bytes = schema_bytes + payload_bytes;
        self.add(Self {
            messages: 1,
            bytes,
            bytes_without_schemas: payload_bytes,
            largest_message_bytes: bytes,
        });
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct TrafficPiece {
    traffic: Traffic,
    /// Each with its transaction, and a size if it has one.
    hazards: Vec<(Hazard, usize, u64)>,
}

#[derive(Clone)]
struct Table {
    costs: TableCosts,
    sizes: DebeziumSizes,
    passes: bool,
    cascades: [bool; 2],
    is_keyless: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TrafficTask {
    reader: CdcReader,
    filter: Filter,
    catalog: Catalog,
    /// The tables from which a foreign key cascades: on a delete, and on a change of key.
    parents: BTreeMap<TableName, [bool; 2]>,
    #[serde(skip)]
    tables: TableCache<Table>,
    #[serde(skip)]
    text: Vec<u8>,
    #[serde(skip)]
    traffic: Traffic,
    #[serde(skip)]
    hazards: Vec<(Hazard, usize, u64)>,
}

/// Debezium's messages for an event, and how many of its rows change their key. The counts are exact.
fn debezium_messages(table: &Table, rows: &Rows, text: &mut Vec<u8>) -> Result<(Traffic, u64)> {
    let DebeziumSizes { key_schema, value_schema, envelope, .. } = table.sizes;
    let (mut traffic, mut key_changes, mut growth) = (Traffic::default(), 0, [(0, 0); 2]);
    for (place, row) in (0..).zip(rows.clone()) {
        let row = row?;
        let mut measure = |side: usize| {
            let image = [row.before, row.after][side]?;
            let stored = image.bytes() as u64;
            if place >= SAMPLED_ROWS && stored < LONG_ROW_BYTES {
                return Some((stored + growth[side].0, growth[side].1));
            }
            let (all, key) = table.sizes.image(&image, text);
            if stored < LONG_ROW_BYTES {
                growth[side] = (all.saturating_sub(stored), key);
            }
            Some((all, key))
        };
        let (mut before, after) = (measure(0), measure(1));
        let changes_key =
            row.before.zip(row.after).is_some_and(|(old, new)| table.costs.key_differs(&old, &new));
        key_changes += u64::from(changes_key);
        if let Some((image, key)) = before.take_if(|_| changes_key || after.is_none()) {
            traffic.send(key_schema + value_schema, key + envelope + image);
            traffic.send(key_schema, key);
        }
        if let Some((image, key)) = after {
            traffic.send(key_schema + value_schema, key + envelope + image + before.map_or(0, |it| it.0));
        }
    }
    Ok((traffic, key_changes))
}

impl TrafficTask {
    fn rows(&mut self, rows: &Rows, kind: EventType, transaction: usize) -> Result<()> {
        let (map, operation): (&TableMap, _) = (rows.table(), rows.operation());
        let table = self.tables.get(&self.catalog, map, transaction, |described: DescribedTable| {
            let costs = TableCosts::new(map, &described);
            Table {
                sizes: DebeziumSizes::new(map, &described, &costs.key()),
                passes: self.filter.admits_table(&map.schema, &map.name),
                cascades: self.parents.get(&TableName::of(map)).copied().unwrap_or_default(),
                is_keyless: costs.key().is_empty(),
                costs,
            }
        });
        if !table.passes || !self.filter.admits_operation(operation) {
            return Ok(());
        }
        let (messages, key_changes) = debezium_messages(table, rows, &mut self.text)?;
        match self.reader {
            CdcReader::Debezium if kind == EventType::PARTIAL_UPDATE_ROWS => {}
            CdcReader::Debezium => self.traffic.add(messages),
            CdcReader::Vitess => {
                self.traffic.send(0, table.costs.measure(rows, &mut self.text)?.0.value_bytes.into())
            }
            CdcReader::Canal => self.traffic.send(0, table.costs.measure(rows, &mut self.text)?.1),
        }
        let cascades_unseen = rows.flags() & (Rows::CASCADES_LOGGED | Rows::NO_FOREIGN_KEY_CHECKS) == 0;
        let (largest, [on_delete, on_update]) = (messages.largest_message_bytes, table.cascades);
        for (holds, hazard, bytes) in [
            (key_changes > 0, Hazard::KeyChange, 0),
            (table.is_keyless && operation != Operation::Insert, Hazard::NoPrimaryKey, 0),
            (
                cascades_unseen
                    && ((on_delete && operation == Operation::Delete) || (on_update && key_changes > 0)),
                Hazard::Cascade,
                0,
            ),
            (largest > LARGEST_MESSAGE_BYTES, Hazard::LargeMessage, largest),
        ] {
            self.hazards.extend(holds.then_some((hazard, transaction, bytes)));
        }
        Ok(())
    }
}

impl Task for TrafficTask {
    type Piece = TrafficPiece;

    fn item(&mut self, item: &Item) -> Result<()> {
        if let Item::Event(event) = item
            && event.header.kind.operation().is_some()
            && let (EventData::Rows(rows), Some(group)) = (event.data()?, event.group())
        {
            self.rows(&rows, event.header.kind, group.number as usize)?;
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.hazards.len() >= NOTES_PER_PIECE
    }

    fn take(&mut self) -> TrafficPiece {
        TrafficPiece {
            traffic: std::mem::take(&mut self.traffic),
            hazards: std::mem::take(&mut self.hazards),
        }
    }
}

pub(super) async fn read(
    log: &Log,
    host: &impl Host,
    selection: &Selection,
    request: &CdcRequest,
    found: &mut Found,
) -> Result<Traffic> {
    let mut parents = BTreeMap::new();
    visit_tables(log, selection, &request.filter, |map, _, id| {
        let cascades = log.history.cascades(map, id);
        if cascades != [false; 2] {
            parents.insert(TableName::of(map), cascades);
        }
    });
    let task = TrafficTask {
        reader: request.reader,
        filter: request.filter.clone(),
        catalog: log.catalog.narrowed(&log.maps),
        parents,
        tables: TableCache::default(),
        text: Vec::new(),
        traffic: Traffic::default(),
        hazards: Vec::new(),
    };
    let (mut pieces, mut traffic) = (Pipeline::new(log, host, selection, task), Traffic::default());
    // The hazards of the latest transaction, which may go on in the next piece.
    let mut open: Vec<(Hazard, usize, u64)> = Vec::new();
    let mut close = |open: &mut Vec<_>| {
        open.drain(..).for_each(|(hazard, id, bytes)| found.entry(hazard).or_default().add(id, bytes))
    };
    while let Some(piece) = pieces.next().await? {
        traffic.add(piece.traffic);
        for note @ (hazard, id, bytes) in piece.hazards {
            if open.first().is_some_and(|it| it.1 != id) {
                close(&mut open);
            }
            match open.iter_mut().find(|it| it.0 == hazard) {
                Some(known) => known.2 = known.2.max(bytes),
                None => open.push(note),
            }
        }
    }
    close(&mut open);
    Ok(traffic)
}
