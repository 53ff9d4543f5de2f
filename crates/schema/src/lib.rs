//! Table definitions, from a schema dump and from the log's own DDL, and their fit to table maps.
//!
//! Most logs name no columns, and older ones do not even say which are unsigned. A [`Catalog`] follows each
//! table through the log, and [`Catalog::describe`] merges what it knows with what a table map says.

mod alter;
mod cache;
mod catalog;
mod column;
mod ddl;
mod definition;
mod destructive;
mod fit;
mod history;
mod key;
mod parser;
mod script;
mod statement;
mod table;
#[cfg(test)]
mod tests;

pub use cache::TableCache;
pub use catalog::Catalog;
pub use ddl::{Ddl, savepoint_name};
pub use definition::{Definition, Reference, TableName};
pub use script::client_passes_on;
pub use table::{DescribedColumn, DescribedTable, NameSource};
