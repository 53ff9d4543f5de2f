//! Table definitions through time, from dumps and from the log's own DDL, and their fit to table maps.
//!
//! Most logs name no columns, and older ones do not even say which are unsigned. [`History::of`] follows each
//! table through the log, finds where a dump lies, and runs its definitions backwards and forwards from there.
//! [`Catalog::describe`] merges the result with what a table map says.

mod alter;
mod alteration;
mod cache;
mod catalog;
mod client;
mod collation;
mod column;
mod combine;
mod databases;
mod ddl;
mod definition;
mod destructive;
mod dump;
pub mod expression;
mod fate;
mod fit;
mod forward;
mod history;
mod key;
mod later;
mod lineage;
mod parser;
mod placing;
mod readings;
mod revert;
mod script;
mod sequence;
mod shape;
mod statement;
mod stream;
mod table;
#[cfg(test)]
mod tests;

pub use binlogscope_sql::SqlMode;
pub use cache::TableCache;
pub use catalog::Catalog;
pub use client::{client_passes_on, has_body, without_comments};
pub use collation::{Alphabet, Collation};
pub use databases::changed_databases;
pub use ddl::{DatabaseChange, Ddl, has_name, savepoint_name, sql_mode};
pub use definition::{Definition, Reference, ReferenceAction, TableName, same_name};
pub use dump::{Dump, DumpMarks, DumpPoint, DumpReader, MydumperFile};
pub use fate::{Conversion, Fate, LastColumn, LastTable};
pub use history::{History, TableRecord};
pub use later::{LastNames, LaterDdl};
pub use shape::StatementShape;
pub use stream::StreamCatalog;
pub use table::{DescribedColumn, DescribedTable, NameSource};
