//! Transactions as the user sees them, a sorted page at a time.

use serde::{Deserialize, Serialize};

use super::rank::Window;
use super::{Filter, Selection};
use crate::error::Result;
use crate::index::{Column, Trait};
use crate::limits::MAX_PAGE;
use crate::log::Log;

/// A transaction's rows in one table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TransactionTable {
    pub schema: String,
    pub name: String,
    pub inserted: u64,
    pub updated: u64,
    pub deleted: u64,
    /// Of the row images, inflated.
    pub bytes: u64,
}

/// An event group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Transaction {
    /// Its place among the log's sound transactions, from 0.
    pub id: usize,
    pub file: String,
    pub offset: u64,
    /// Its length in the file.
    pub bytes: u64,
    /// The same, with whatever is compressed counted at its inflated size.
    pub uncompressed_bytes: u64,
    pub gtid: Option<String>,
    pub rows: u64,
    /// When it committed, in microseconds since 1970.
    pub time: u64,
    /// From its first statement to its commit. The log has this in whole seconds only.
    pub duration_micros: u64,
    pub events: u64,
    pub traits: Vec<Trait>,
    pub tables: Vec<TransactionTable>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum SortKey {
    #[default]
    Position,
    Time,
    Duration,
    Bytes,
    UncompressedBytes,
    Rows,
}

/// Ties stay in log order.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListRequest {
    pub filter: Filter,
    pub sort: SortKey,
    pub descending: bool,
    pub start: usize,
    /// 100 unless given.
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub count: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TransactionPage {
    /// How many pass the filter.
    pub total: usize,
    pub transactions: Vec<Transaction>,
}

/// The part of a list of `total` entries that a request for a page means.
pub fn page(start: usize, count: Option<usize>, total: usize) -> std::ops::Range<usize> {
    start.min(total)..start.saturating_add(count.unwrap_or(100).min(MAX_PAGE)).min(total)
}

/// The ranks around the last page, so that scrolling needs no pass over the index.
#[derive(Debug)]
pub(super) struct SortedWindow {
    order: (Filter, SortKey, bool),
    window: Window,
}

impl Log {
    pub fn transaction(&self, id: usize) -> Transaction {
        let record = self.record(id);
        let mut touches: Vec<_> = self.touches(id).collect();
        // A table has several maps if its definition or the logged metadata changed within the transaction.
        touches.sort_by_key(|touch| self.table_of_map[touch.map as usize]);
        touches.dedup_by(|later, kept| {
            let same = self.table_of_map[later.map as usize] == self.table_of_map[kept.map as usize];
            same.then(|| kept.add(later)).is_some()
        });
        let tables = touches.into_iter().map(|touch| {
            let map = &self.maps[touch.map as usize];
            let crate::index::Touch { inserted, updated, deleted, bytes, .. } = touch;
            TransactionTable {
                schema: map.schema.clone(),
                name: map.name.clone(),
                inserted,
                updated,
                deleted,
                bytes,
            }
        });
        Transaction {
            id,
            file: self.files[record.start.file].name.clone(),
            offset: record.start.offset,
            bytes: record.bytes,
            uncompressed_bytes: record.uncompressed_bytes,
            gtid: record.gtid.map(|gtid| gtid.to_string()),
            rows: record.rows,
            time: record.time,
            duration_micros: record.duration_micros,
            events: record.events,
            traits: record.traits.iter().collect(),
            tables: tables.collect(),
        }
    }

    /// Turns ids into numbers that rise along a sort order. It is quickest for rising ids.
    pub(super) fn order(&self, sort: SortKey, descending: bool) -> impl FnMut(usize) -> u64 {
        let index = &self.index;
        let column = match sort {
            SortKey::Position => None,
            SortKey::Time => Some(&index.time),
            SortKey::Duration => Some(&index.duration_seconds),
            SortKey::Bytes => Some(&index.bytes),
            SortKey::UncompressedBytes => Some(&index.uncompressed_bytes),
            SortKey::Rows => Some(&index.rows),
        };
        let (mut scan, flip) = (column.map(Column::scan), if descending { u64::MAX } else { 0 });
        move |id| scan.as_mut().map_or(id as u64, |scan| scan.get(id)) ^ flip
    }

    pub fn list(&self, request: &ListRequest) -> Result<TransactionPage> {
        let selection = self.select(&request.filter)?;
        let transactions = self.page_ids(&selection, request).into_iter().map(|id| self.transaction(id));
        Ok(TransactionPage { total: selection.len(), transactions: transactions.collect() })
    }

    fn page_ids(&self, selection: &Selection, request: &ListRequest) -> Vec<usize> {
        let ranks = page(request.start, request.count, selection.len());
        if request.sort == SortKey::Position || ranks.is_empty() {
            let first = if request.descending { selection.len() - ranks.end } else { ranks.start };
            let mut ids: Vec<usize> = selection.ids_from_rank(first).take(ranks.len()).collect();
            if request.descending {
                ids.reverse();
            }
            return ids;
        }
        let order = (request.filter.clone(), request.sort, request.descending);
        let sorted = &mut self.cache.borrow_mut().sorted;
        sorted.take_if(|known| known.order != order || known.window.get(&ranks).is_none());
        let sorted = sorted.get_or_insert_with(|| {
            let value = self.order(request.sort, request.descending);
            SortedWindow { order, window: Window::around(selection, &ranks, value) }
        });
        sorted.window.get(&ranks).unwrap_or_default().iter().map(|&(_, id)| id).collect()
    }
}
