//! The one filter that every view and export takes.

use std::collections::BTreeSet;

use binlogscope_decode::{GtidSet, Operation};
use binlogscope_index::Metric;
use binlogscope_schema::{Ddl, TableName};
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A kind of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FilterOperation {
    Insert,
    Update,
    Delete,
    Ddl,
    /// A change of rows in statement format.
    Statement,
}

impl From<Operation> for FilterOperation {
    fn from(operation: Operation) -> Self {
        match operation {
            Operation::Insert => Self::Insert,
            Operation::Update => Self::Update,
            Operation::Delete => Self::Delete,
        }
    }
}

/// Both bounds are inclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct SizeRange {
    pub metric: Metric,
    pub min: Option<u64>,
    pub max: Option<u64>,
}

/// Chooses whole transactions: those that meet every field given. An empty list is as none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Filter {
    /// Committed at or after this, in microseconds since 1970.
    pub start_time: Option<u64>,
    /// Committed before this.
    pub stop_time: Option<u64>,
    /// Starting at or after this offset of the first file, or in a later file.
    pub start_position: Option<u64>,
    /// Starting before this offset of the last file, or in an earlier file.
    pub stop_position: Option<u64>,
    pub include_gtids: Option<String>,
    pub exclude_gtids: Option<String>,
    /// This and the next two also choose among a transaction's rows.
    pub databases: Option<Vec<String>>,
    /// Each is `schema.name` or `name`.
    pub tables: Option<Vec<String>>,
    pub operations: Option<Vec<FilterOperation>>,
    pub size: Option<SizeRange>,
    /// Run by the connection with this id, where the log says which it was.
    pub thread_id: Option<u32>,
    /// From the server with this id.
    pub server_id: Option<u32>,
    /// With a statement that has this text, whatever its letter case, spacing and backticks.
    pub statement: Option<String>,
    /// Only the transaction with this id.
    pub transaction: Option<usize>,
    /// Only the transactions from this id on, such as those that a growing log has gained.
    pub from_transaction: Option<usize>,
}

fn allows<T>(list: &Option<Vec<T>>, matches: impl FnMut(&T) -> bool) -> bool {
    list.as_ref().is_none_or(|list| list.is_empty() || list.iter().any(matches))
}

impl Filter {
    /// Whether it says nothing at all.
    pub fn is_empty(&self) -> bool {
        let size = self.size.filter(|size| size.min.or(size.max).is_some());
        let rest = Self { databases: None, tables: None, operations: None, size, ..self.clone() };
        self.keeps_transactions_whole() && rest == Self::default()
    }

    /// Only its times and positions.
    #[must_use]
    pub fn bounds_alone(&self) -> Self {
        let Self { start_time, stop_time, start_position, stop_position, .. } = *self;
        Self { start_time, stop_time, start_position, stop_position, ..Self::default() }
    }

    /// Whether the rows of this table pass.
    pub fn admits_table(&self, schema: &str, name: &str) -> bool {
        let names_it = |given: &String| {
            let given = if given == name { given.clone() } else { given.replace('`', "") };
            given == name || given.strip_prefix(schema).and_then(|rest| rest.strip_prefix('.')) == Some(name)
        };
        allows(&self.databases, |given| given == schema) && allows(&self.tables, names_it)
    }

    /// Whether changes of this kind pass.
    pub fn admits_operation(&self, operation: impl Into<FilterOperation>) -> bool {
        let operation = operation.into();
        allows(&self.operations, |&given| given == operation)
    }

    /// Whether it names tables, so that only some of a database passes.
    pub fn names_tables(&self) -> bool {
        !allows(&self.tables, |_| false)
    }

    /// Whether changes in statement format can pass. Their tables are not known.
    pub fn admits_statements(&self) -> bool {
        self.admits_operation(FilterOperation::Statement) && !self.names_tables()
    }

    /// Whether a DDL statement passes: by the tables that it names, by the database that it is about, or else by
    /// its default database. `passing` is from [`Log::tables_of`](crate::Log::tables_of).
    pub fn admits_ddl(&self, ddl: &Ddl, passing: &BTreeSet<TableName>) -> bool {
        if !self.admits_operation(FilterOperation::Ddl) {
            return false;
        }
        if self.has_no_names() {
            return true;
        }
        if let Some((name, _)) = ddl.database_change() {
            let first = passing.range(TableName { schema: name.clone(), name: String::new() }..).next();
            return first.is_some_and(|table| table.schema == name) || self.admits_table(&name, "");
        }
        let tables = ddl.tables();
        tables.iter().any(|table| self.admits_table(&table.schema, &table.name))
            || (tables.is_empty() && self.admits_table(&ddl.schema, ""))
    }

    /// Whether the filter lets every row and statement of a chosen transaction pass.
    pub fn keeps_transactions_whole(&self) -> bool {
        self.has_no_names() && allows(&self.operations, |_| false)
    }

    fn has_no_names(&self) -> bool {
        allows(&self.databases, |_| false) && allows(&self.tables, |_| false)
    }

    pub(crate) fn gtids(text: &Option<String>) -> Result<Option<GtidSet>> {
        let parse = |text: &String| {
            let refuse = |error: binlogscope_decode::Error| {
                Error::new(error.kind().code(), error.cause(), error.kind().remedy())
            };
            text.parse::<GtidSet>().map_err(refuse)
        };
        text.as_ref().map(parse).transpose()
    }
}
