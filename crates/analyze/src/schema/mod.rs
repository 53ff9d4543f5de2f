//! Table definitions, from a schema dump and from the log's own DDL, and their fit to table maps.
//!
//! Most logs name no columns, and older ones do not even say which are unsigned. A [`Catalog`] follows each
//! table through the log, and [`Catalog::describe`] merges what it knows with what a table map says.

mod alter;
mod cache;
mod catalog;
mod column;
mod definition;
mod fit;
mod history;
mod key;
mod lexer;
pub(crate) mod parser;
mod script;
mod statement;
mod table;
#[cfg(test)]
mod tests;

pub use cache::TableCache;
pub use catalog::{Catalog, LoggedStatement};
pub use definition::{Definition, Reference, TableName};
pub use lexer::{SqlMode, plain_statement_verb};
pub use table::{DescribedColumn, DescribedTable, NameSource};
