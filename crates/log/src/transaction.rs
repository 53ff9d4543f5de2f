//! A transaction as the user sees it.

use binlogscope_index::{Flag, TableChanges};
use binlogscope_text::ranking::sort_rising;
use serde::Serialize;
use ts_rs::TS;

use crate::log::Log;

/// A transaction's rows in one table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Transaction {
    /// Its place among the log's sound transactions, from 0.
    pub id: usize,
    /// The same from 1, which the page and the command show as `#43`.
    pub number: usize,
    pub file: String,
    pub offset: u64,
    /// Its length in the file.
    pub bytes: u64,
    /// The same, with whatever is compressed counted at its inflated size.
    pub uncompressed_bytes: u64,
    pub gtid: Option<String>,
    /// The connection that ran it. MariaDB before 11.5 logs none for row changes.
    pub thread_id: Option<u32>,
    /// The server where it originated.
    pub server_id: u32,
    /// `name@host`, which only statements about accounts and definers log.
    pub user: Option<String>,
    pub rows: u64,
    /// When it committed, in microseconds since 1970.
    pub time: u64,
    /// From its first statement to its commit. The log has this in whole seconds only.
    pub duration_micros: u64,
    pub events: u64,
    pub traits: Vec<Flag>,
    pub tables: Vec<TransactionTable>,
    /// Only on request, as is the next, and where it is logged: its first statement, cut after 1 KiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub statement: Option<String>,
    /// Its changes as its rows tell them, such as `shop.products: set price to 0 in 240 rows`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub description: Option<String>,
}

impl Transaction {
    pub fn of(log: &Log, id: usize) -> Self {
        let record = log.record(id);
        let mut tables: Vec<_> = log.table_changes(id).collect();
        // A table has several maps if its definition or the logged metadata changed within the transaction.
        sort_rising(&mut tables, |changes| log.table_of_map[changes.map as usize].into());
        tables.dedup_by(|later, kept| {
            let same = log.table_of_map[later.map as usize] == log.table_of_map[kept.map as usize];
            same.then(|| kept.add(later)).is_some()
        });
        let tables = tables.into_iter().map(|changes| {
            let map = &log.maps[changes.map as usize];
            let TableChanges { inserted, updated, deleted, bytes, .. } = changes;
            TransactionTable {
                schema: map.schema.clone(),
                name: map.name.clone(),
                inserted,
                updated,
                deleted,
                bytes,
            }
        });
        Self {
            id,
            number: id + 1,
            file: log.files[record.start.file].name.clone(),
            offset: record.start.offset,
            bytes: record.bytes,
            uncompressed_bytes: record.uncompressed_bytes,
            gtid: record.gtid.map(|gtid| gtid.to_string()),
            thread_id: record.thread_id,
            server_id: record.server_id,
            user: log.ddl_in(id).and_then(|ddl| ddl.user.clone()),
            rows: record.rows,
            time: record.time,
            duration_micros: record.duration_micros,
            events: record.events,
            traits: record.flags.iter().collect(),
            tables: tables.collect(),
            statement: None,
            description: None,
        }
    }
}
