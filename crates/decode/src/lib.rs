//! Decodes MySQL and MariaDB binary logs and relay logs, from MySQL 5.0 and MariaDB 5.5 on.
//!
//! # Count the rows of each transaction
//!
//! ```
//! use binlogscope_decode::{Decoder, EventData, Item};
//!
//! # let file = include_bytes!("../../../tests/fixtures/mysql84-boundaries.binlog");
//! let mut decoder = Decoder::new();
//! let mut rows = 0;
//! for chunk in file.chunks(4096) {
//!     let mut items = decoder.push(chunk);
//!     while let Some(item) = items.next() {
//!         match item {
//!             Item::Begin(_) => rows = 0,
//!             Item::Event(event) => {
//!                 if let EventData::Rows(changed) = event.data()? {
//!                     rows += changed.total()?;
//!                 }
//!             }
//!             Item::End(group) => println!("{rows} rows at offset {}", group.offset),
//!             Item::Damage(error) => eprintln!("{error}. {}", error.kind().remedy()),
//!         }
//!     }
//! }
//! // Reports a file that is cut short.
//! assert!(decoder.finish().next().is_none());
//! # Ok::<(), binlogscope_decode::Error>(())
//! ```
//!
//! # Map
//!
//! | To | Use |
//! |---|---|
//! | read a log | [`Decoder`], which yields [`Item`]s |
//! | look into an event | [`Event::data`] |
//! | walk changed rows | [`Rows`], [`Image`], [`TableMap`] |
//! | show a value as `SELECT` does | [`value`] |
//! | work with GTIDs | [`Gtid`], [`GtidSet`] |
//! | decode on several threads | [`pipeline`] |
//!
//! No input makes the decoder panic or hang. It reports damage as an item and goes on at the next sound group.
#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod column;
mod cursor;
mod decoder;
mod error;
mod event;
mod gtid;
mod gtid_set;
pub mod limits;
mod magic;
mod read;
mod split;
pub mod value;

pub use column::{Column, ColumnType, TypeCode, Width};
pub use decoder::{Decoder, Items};
pub use error::{Error, ErrorKind};
pub use event::{
    Cell, Cells, Event, EventData, EventType, Format, FormatDescription, Group, GtidEvent, Header, Image,
    Operation, Payload, Query, QueryKind, Row, Rows, Session, StatementStart, TableMap, UserValue, Variable,
    XaId, XaPrepare,
};
pub use gtid::{Gtid, GtidSource, Tag};
pub use gtid_set::GtidSet;
pub use magic::MAGIC;
pub use read::Item;

/// The two stages of a [`Decoder`], for callers who run the second on several threads.
///
/// One [`Splitter`](pipeline::Splitter) cuts the input into a [`Batch`](pipeline::Batch) per chunk, and any
/// [`Reader`](pipeline::Reader) can take a batch that [`hand_over`](pipeline::Splitter::hand_over) started.
/// A reader cannot know that another found damage in the same group, so whoever merges their items must drop
/// the rest of a group after its first damage.
pub mod pipeline {
    pub use crate::event::digits::FractionalDigits;
    pub use crate::event::rotate::rotate_at_end;
    pub use crate::read::Reader;
    pub use crate::split::{Batch, Splitter};
}
