use binlogscope_decode::value::statement_text;
use binlogscope_decode::{Query, Session};
use binlogscope_sql::{SqlMode, Tokens};
use serde::{Deserialize, Serialize};

use crate::definition::TableName;
use crate::destructive::destroys_data;
use crate::parser::Parser;
use crate::statement::statement;

/// A logged statement that is neither a change of rows nor transaction control, with the settings that its
/// meaning depends on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ddl {
    pub transaction: usize,
    /// The default database.
    pub schema: String,
    pub text: String,
    pub sql_mode: Option<u64>,
    pub server_collation: Option<u16>,
}

impl Ddl {
    pub fn of(query: &Query, transaction: usize) -> Self {
        let Session { client_collation, sql_mode, server_collation, .. } = query.session();
        let schema = String::from_utf8_lossy(query.schema).into_owned();
        let text = statement_text(query.text, client_collation).into_owned();
        Self { transaction, schema, text, sql_mode, server_collation }
    }

    pub(crate) fn parser(&self) -> Parser<'_> {
        Parser::new(&self.text, &self.schema, SqlMode(self.sql_mode.unwrap_or(0)))
    }

    /// The tables that the statement creates, alters, renames, empties or drops.
    pub fn tables(&self) -> Vec<TableName> {
        statement(&mut self.parser()).map(|statement| statement.tables()).unwrap_or_default()
    }

    /// Whether it drops or truncates a table, a partition or a column.
    pub fn destroys_data(&self) -> bool {
        destroys_data(self.parser())
    }
}

/// Savepoint names are not case-sensitive, and old servers log them as the client quoted them.
pub fn savepoint_name(spelling: &[u8]) -> String {
    Tokens::new(spelling, SqlMode::default()).name().unwrap_or_default().to_lowercase()
}
