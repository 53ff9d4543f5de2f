//! Follows tables through a dump and then through the log's statements.

use std::sync::Arc;

use binlogscope_decode::value::Charset;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::alter::Alteration;
use super::definition::{Definition, SqlType, TableName};
use super::history::{Histories, State};
use super::lexer::SqlMode;
use super::parser::Parser;
use super::script::{Script, heading_database};
use super::statement::{Statement, TableBody, statement};

/// A statement of the log, with the settings that its meaning depends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoggedStatement<'a> {
    pub transaction: u64,
    /// The default database.
    pub schema: &'a str,
    pub text: &'a str,
    pub sql_mode: Option<u64>,
    pub server_collation: Option<u16>,
}

impl LoggedStatement<'_> {
    fn parse(&self) -> Option<Statement> {
        statement(&mut Parser::new(self.text, self.schema, SqlMode(self.sql_mode.unwrap_or(0))))
    }

    /// The tables that the statement creates, alters, renames, empties or drops.
    pub fn tables(&self) -> Vec<TableName> {
        self.parse().map(|statement| statement.tables()).unwrap_or_default()
    }
}

/// What is known of each table at each transaction. Add dumps first, then the log's statements in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    pub(super) tables: Histories,
    /// By the number of a dump's table: the last transaction that the dump has proved to be newer than.
    pub(super) dumped_after: Vec<u64>,
    /// The transactions that may have changed a table, in order.
    changes: Vec<u64>,
    #[serde(skip)]
    dumped: Vec<Arc<Definition>>,
    #[serde(skip)]
    databases: FxHashMap<String, Option<Charset>>,
    /// The table of each trigger.
    #[serde(skip)]
    triggers: FxHashMap<TableName, String>,
}

impl Catalog {
    /// Reads the output of `mysqldump` or any other SQL script, and returns how many tables it defines.
    pub fn add_dump(&mut self, bytes: &[u8]) -> usize {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let before = self.dumped.len();
        let mut schema = String::new();
        for text in Script::new(&text) {
            if let Some(name) = heading_database(text) {
                name.clone_into(&mut schema);
            }
            let logged = LoggedStatement { schema: &schema, text, ..LoggedStatement::default() };
            match logged.parse() {
                Some(Statement::Use(name)) => schema = name,
                Some(statement @ (Statement::CreateTable { .. } | Statement::AlterTable { .. })) => {
                    let tables = statement.tables();
                    self.run(statement, &logged);
                    tables.into_iter().for_each(|table| self.mark_dumped(table));
                }
                Some(statement) => self.run(statement, &logged),
                None => {}
            }
        }
        self.dumped.len() - before
    }

    fn mark_dumped(&mut self, table: TableName) {
        if let Some(State::Defined { definition, .. }) = self.tables.latest(&table).cloned() {
            let dumped = Some(self.dumped.len());
            self.dumped.push(definition.clone());
            self.dumped_after.push(0);
            self.tables.set(self.tables.resolve(table), 0, State::Defined { definition, dumped });
        }
    }

    /// Applies a statement of the log. Most change nothing here.
    pub fn apply(&mut self, logged: &LoggedStatement) {
        if let Some(statement) = logged.parse() {
            self.changes.push(logged.transaction);
            self.run(statement, logged);
        }
    }

    /// Two transactions of the same epoch see the same definitions, so descriptions can be cached by it.
    pub fn epoch(&self, transaction: u64) -> usize {
        self.changes.partition_point(|&change| change <= transaction)
    }

    fn run(&mut self, statement: Statement, logged: &LoggedStatement) {
        let at = logged.transaction;
        match statement {
            Statement::CreateDatabase { name, if_not_exists: false, charset } => {
                let default = logged.server_collation.and_then(Charset::from_collation);
                self.databases.insert(name, charset.or(default));
            }
            // It may have existed, with another default than the server's.
            Statement::CreateDatabase { name, charset, .. } => {
                _ = self.databases.entry(name).or_insert(charset)
            }
            Statement::AlterDatabase { name, charset } => _ = self.databases.insert(name, Some(charset)),
            Statement::DropDatabase(name) => {
                self.databases.remove(&name);
                self.tables.drop_database(&name, at);
            }
            Statement::CreateTable { table, if_not_exists, body } => {
                // Servers log CREATE TABLE IF NOT EXISTS even when it did nothing.
                if !if_not_exists || matches!(self.tables.latest(&table), None | Some(State::Dropped)) {
                    let state = self.created(&table, body);
                    self.replace(table, at, state);
                }
            }
            Statement::AlterTable { table, alteration } => self.alter(table, alteration.as_deref(), at),
            Statement::RenameTables(pairs) => {
                pairs.into_iter().for_each(|(from, to)| self.rename(from, to, at))
            }
            Statement::DropTables(tables) => {
                for table in tables {
                    self.tables.set(self.tables.resolve(table), at, State::Dropped);
                }
            }
            Statement::CreateTrigger { trigger, table } => _ = self.triggers.insert(trigger, table),
            Statement::DropTrigger(trigger) => _ = self.triggers.remove(&trigger),
            Statement::Use(_) | Statement::Truncate(_) => {}
        }
    }

    fn created(&self, table: &TableName, body: TableBody) -> Option<State> {
        match body {
            TableBody::Listed(mut definition) => {
                definition.charset =
                    definition.charset.or(self.databases.get(&table.schema).copied().flatten());
                let columns =
                    definition.columns.iter().map(|column| definition.adopt(column.as_ref().clone()));
                definition.columns = columns.collect();
                Some(State::Defined { definition: Arc::new(definition), dumped: None })
            }
            TableBody::Like(model) => self.existing(&model),
            TableBody::NotUnderstood => None,
        }
    }

    fn existing(&self, table: &TableName) -> Option<State> {
        self.tables.latest(table).filter(|state| **state != State::Dropped).cloned()
    }

    /// Brings a table into being. If nothing is known of it but the dump has that name, the dump is newer.
    fn replace(&mut self, table: TableName, at: u64, state: Option<State>) {
        let in_dump = matches!(self.tables.latest(&table), Some(State::Defined { dumped: Some(_), .. }));
        if state.is_some() || !in_dump {
            self.tables.set(table, at, state.unwrap_or(State::Unknown));
        }
    }

    fn rename(&mut self, from: TableName, to: TableName, at: u64) {
        let state = self.existing(&from);
        self.tables.set(self.tables.resolve(from), at, State::Dropped);
        self.replace(to, at, state);
    }

    fn alter(&mut self, table: TableName, alteration: Option<&Alteration>, at: u64) {
        if let Some(State::Defined { definition, dumped }) = self.existing(&table)
            && let Some(state) = self.altered(&definition, dumped, alteration, at)
        {
            self.tables.set(self.tables.resolve(table.clone()), at, state);
        }
        if let Some(new_name) = alteration.and_then(|alteration| alteration.new_name.clone()) {
            self.rename(table, new_name, at);
        }
    }

    /// The table's state after ALTER TABLE; `None` if it is the same.
    ///
    /// Nothing says when a dump was made. If a statement cannot be applied to its table, or moves a column
    /// to where it already is, the dump came after it: it holds from here on, and did not before.
    fn altered(
        &mut self,
        old: &Definition,
        dumped: Option<usize>,
        alteration: Option<&Alteration>,
        at: u64,
    ) -> Option<State> {
        let Some(alteration) = alteration else { return Some(State::Unknown) };
        let new = alteration.apply(old);
        let already_done =
            new.as_ref().is_none_or(|new| alteration.moves_columns() && new.columns == old.columns);
        match (new, dumped) {
            (_, Some(number)) if already_done => {
                self.dumped_after[number] = at;
                Some(State::Defined { definition: self.dumped[number].clone(), dumped })
            }
            (Some(new), _) => (new != *old).then(|| State::Defined { definition: Arc::new(new), dumped }),
            (None, _) => Some(State::Unknown),
        }
    }

    /// A copy for workers, which can describe only the tables of these names.
    pub fn narrowed<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: FxHashSet<String> = names.into_iter().map(str::to_lowercase).collect();
        let tables = self.tables.narrowed(|name| names.contains(name));
        Self {
            tables,
            dumped_after: self.dumped_after.clone(),
            changes: self.changes.clone(),
            ..Self::default()
        }
    }

    /// For each table with a time column, the fractional digits of all its columns.
    /// The schema is empty if the dump names none, and then stands for any.
    pub fn fractional_digits(&self) -> Vec<(TableName, Vec<u8>)> {
        let digits_of = |kind| match kind {
            SqlType::Time { digits } | SqlType::DateTime { digits } | SqlType::Timestamp { digits } => {
                Some(digits.min(6) as u8)
            }
            _ => None,
        };
        let with_times =
            |(_, table): &(_, &Definition)| table.columns.iter().any(|c| digits_of(c.kind).is_some());
        let all_digits =
            |table: &Definition| table.columns.iter().map(|c| digits_of(c.kind).unwrap_or(0)).collect();
        self.tables
            .definitions()
            .filter(with_times)
            .map(|(name, table)| (name.clone(), all_digits(table)))
            .collect()
    }

    /// The tables that have a trigger after the last statement.
    pub fn tables_with_triggers(&self) -> impl Iterator<Item = TableName> {
        self.triggers
            .iter()
            .map(|(trigger, table)| TableName { schema: trigger.schema.clone(), name: table.clone() })
    }

    /// The tables from which a delete deletes or changes rows of others, through a foreign key.
    pub fn tables_with_cascades(&self) -> impl Iterator<Item = TableName> {
        let references = self.tables.definitions().flat_map(|(_, definition)| &definition.references);
        references.filter(|reference| reference.acts_on_delete).map(|reference| reference.parent.clone())
    }
}
