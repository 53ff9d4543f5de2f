use binlogscope_decode::value::{Charset, statement_text};
use binlogscope_decode::{Event, Header, Query, Session};
use binlogscope_sql::{SqlMode, Token, Tokens};
use serde::{Deserialize, Serialize};

use crate::alteration::{Action, ColumnChange};
use crate::definition::{TableName, same_name};
use crate::destructive::destroys_data;
use crate::parser::Parser;
use crate::statement::{IfExists, Statement, statement};

/// A logged statement that is neither a change of rows nor transaction control, with the settings that its
/// meaning depends on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ddl {
    pub transaction: usize,
    /// The default database.
    pub schema: String,
    pub text: String,
    pub sql_mode: u64,
    pub server_collation: Option<u16>,
    pub thread_id: u32,
    /// `name@host`, where it is logged.
    pub user: Option<String>,
    /// Whether it may be about a temporary table.
    pub is_thread_specific: bool,
    /// Whether it is known to have changed something.
    pub has_xid: bool,
}

/// What a statement does to a whole database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DatabaseChange {
    /// With its default character set, unless it may have existed.
    Create(Option<Charset>),
    Alter,
    Drop,
}

/// How the server that logged a statement read its text.
pub fn sql_mode(event: &Event, session: &Session) -> SqlMode {
    SqlMode(
        session.sql_mode.unwrap_or(0) | if event.format().is_mariadb() { 0 } else { SqlMode::FOR_MYSQL.0 },
    )
}

impl Ddl {
    pub fn of(event: &Event, query: &Query, transaction: usize) -> Self {
        let session = query.session();
        Self {
            transaction,
            schema: String::from_utf8_lossy(query.schema).into_owned(),
            text: statement_text(query.text, session.client_collation).into_owned(),
            sql_mode: sql_mode(event, &session).0,
            server_collation: session.server_collation,
            thread_id: query.thread_id,
            user: (session.invoker.filter(|(name, _)| !name.is_empty()))
                .map(|(name, host)| String::from_utf8_lossy(&[name, host].join(&b'@')).into_owned()),
            is_thread_specific: event.header.flags & Header::THREAD_SPECIFIC != 0,
            has_xid: session.has_xid,
        }
    }

    pub(crate) fn parser(&self) -> Parser<'_> {
        Parser::new(&self.text, &self.schema, SqlMode(self.sql_mode))
    }

    /// The tables that the statement creates, alters, renames, empties or drops.
    pub fn tables(&self) -> Vec<TableName> {
        statement(&mut self.parser()).map(|statement| statement.tables()).unwrap_or_default()
    }

    /// The pairs of names between which rows pass: by a rename, or with a partition.
    pub fn handovers(&self) -> Vec<(TableName, TableName)> {
        match statement(&mut self.parser()) {
            Some(Statement::RenameTables(pairs)) => pairs,
            Some(Statement::AlterTable { table, alteration: Some(alteration) }) => alteration
                .new_name
                .into_iter()
                .chain(alteration.partner)
                .map(|other| (table.clone(), other))
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn database_change(&self) -> Option<(String, DatabaseChange)> {
        match statement(&mut self.parser())? {
            Statement::CreateDatabase { name, charset, if_exists, .. } => {
                let is_new = if_exists != IfExists::Keep || self.has_xid;
                let charset = charset.or(self.server_collation.and_then(Charset::from_collation));
                Some((name, DatabaseChange::Create(charset.filter(|_| is_new))))
            }
            Statement::AlterDatabase { name, .. } => Some((name, DatabaseChange::Alter)),
            Statement::DropDatabase(name) => Some((name, DatabaseChange::Drop)),
            _ => None,
        }
    }

    /// Whether none of the table's rows is left afterwards.
    pub fn empties(&self, table: &TableName) -> bool {
        match statement(&mut self.parser()) {
            Some(Statement::Truncate(own)) => own == *table && !self.is_thread_specific,
            Some(Statement::DropTables { tables, temporary }) => !temporary && tables.contains(table),
            Some(Statement::CreateTable { table: own, if_exists, temporary, .. }) => {
                own == *table && if_exists == IfExists::Replace && !temporary
            }
            Some(Statement::DropDatabase(name)) => name == table.schema,
            _ => false,
        }
    }

    /// Whether it may change the table's rows, their shape or their place, with no row change in the log.
    pub fn disturbs(&self, table: &TableName) -> bool {
        let alters = |it: Statement| {
            matches!(it, Statement::AlterTable { .. } | Statement::RenameTables(_) | Statement::Truncate(_))
                && it.tables().contains(table)
        };
        self.empties(table) || statement(&mut self.parser()).is_some_and(alters)
    }

    /// The table to which it gives a column of a new name.
    pub fn table_with_new_column(&self) -> Option<TableName> {
        let Statement::AlterTable { table, alteration } = statement(&mut self.parser())? else { return None };
        let is_new = |change: &ColumnChange| match &change.action {
            Action::Add(_) | Action::Rename(_) => true,
            Action::Redefine(clause) => !same_name(&clause.column.name, &change.name),
            Action::SetInvisible(_) | Action::Drop => false,
        };
        alteration?.columns.iter().any(is_new).then_some(table)
    }

    pub fn truncates(&self) -> bool {
        matches!(statement(&mut self.parser()), Some(Statement::Truncate(_)))
    }

    /// Whether it drops or truncates a table or a partition.
    pub fn destroys_rows(&self) -> bool {
        let keeps_rows =
            |it| matches!(it, Statement::AlterTable { alteration: Some(it), .. } if !it.replaces_rows);
        self.destroys_data() && !statement(&mut self.parser()).is_some_and(keeps_rows)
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

/// Whether a statement has a word or a quoted name for which `is_sought` holds.
pub fn has_name(text: &[u8], mode: SqlMode, is_sought: impl Fn(&str) -> bool) -> bool {
    let mut tokens = Tokens::new(text, mode);
    while tokens.token() != Token::End {
        if !matches!(tokens.token(), Token::Word | Token::QuotedName) {
            tokens.advance();
        } else if tokens.name().is_some_and(|name| is_sought(&name)) {
            return true;
        }
    }
    false
}
