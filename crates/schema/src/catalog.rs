//! Follows tables through a dump and then through the log's statements.

use std::sync::Arc;

use binlogscope_decode::TableMap;
use binlogscope_decode::pipeline::FractionalDigits;
use binlogscope_decode::value::Charset;
use binlogscope_sql::SqlMode;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::alter::Alteration;
use crate::ddl::Ddl;
use crate::definition::{Definition, SqlType, TableName};
use crate::fit::misfit;
use crate::history::{Histories, State};
use crate::parser::Parser;
use crate::script::{Script, heading_database};
use crate::statement::{Statement, TableBody, statement};
use crate::table::{DescribedTable, NameSource};

/// What is known of each table at each transaction. Add dumps first, then the log's statements in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    pub(crate) tables: Histories,
    /// By the number of a dump's table: the last transaction that the dump has proved to be newer than.
    pub(crate) dumped_after: Vec<usize>,
    /// The transactions that may have changed a table, in order.
    changes: Vec<usize>,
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
            match statement(&mut Parser::new(text, &schema, SqlMode::default())) {
                Some(Statement::Use(name)) => schema = name,
                Some(statement @ (Statement::CreateTable { .. } | Statement::AlterTable { .. })) => {
                    let tables = statement.tables();
                    self.run(statement, &Ddl::default());
                    tables.into_iter().for_each(|table| self.mark_dumped(table));
                }
                Some(statement) => self.run(statement, &Ddl::default()),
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
    pub fn apply(&mut self, logged: &Ddl) {
        if let Some(statement) = statement(&mut logged.parser()) {
            self.changes.push(logged.transaction);
            self.run(statement, logged);
        }
    }

    /// Two transactions of the same epoch see the same definitions, so descriptions can be cached by it.
    pub fn epoch(&self, transaction: usize) -> usize {
        self.changes.partition_point(|&change| change <= transaction)
    }

    fn run(&mut self, statement: Statement, logged: &Ddl) {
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
    fn replace(&mut self, table: TableName, at: usize, state: Option<State>) {
        let in_dump = matches!(self.tables.latest(&table), Some(State::Defined { dumped: Some(_), .. }));
        if state.is_some() || !in_dump {
            self.tables.set(table, at, state.unwrap_or(State::Unknown));
        }
    }

    fn rename(&mut self, from: TableName, to: TableName, at: usize) {
        let state = self.existing(&from);
        self.tables.set(self.tables.resolve(from), at, State::Dropped);
        self.replace(to, at, state);
    }

    fn alter(&mut self, table: TableName, alteration: Option<&Alteration>, at: usize) {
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
        at: usize,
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

    fn fitting(
        &self,
        map: &TableMap,
        transaction: usize,
    ) -> Result<Option<(Arc<Definition>, NameSource)>, String> {
        let Some(version) = self.tables.at(&map.schema, &map.name, transaction) else { return Ok(None) };
        let (definition, dumped) = match &version.state {
            State::Defined { definition, dumped } => (definition, *dumped),
            State::Dropped => return Ok(None),
            State::Unknown => {
                return Err(
                    "an earlier statement changed the table in a way that could not be followed".into()
                );
            }
        };
        let (source, place) =
            if dumped.is_some() { (NameSource::Dump, "dump") } else { (NameSource::Ddl, "log") };
        if let Some(reason) = misfit(definition, map) {
            return Err(format!("the definition in the {place} does not fit: {reason}"));
        }
        if dumped.and_then(|number| self.dumped_after.get(number)).is_some_and(|&after| version.from < after)
        {
            return Err("the dump was made after a later ALTER TABLE changed the table's columns".into());
        }
        Ok(Some((definition.clone(), source)))
    }

    /// All that is known of a map's table at a transaction.
    pub fn describe(&self, map: &TableMap, transaction: usize) -> DescribedTable {
        DescribedTable::new(map, self.fitting(map, transaction))
    }

    /// A copy for workers, which can describe only the tables of these maps.
    pub fn narrowed(&self, maps: &[TableMap]) -> Self {
        let names: FxHashSet<String> = maps.iter().map(|map| map.name.to_lowercase()).collect();
        let tables = self.tables.narrowed(|name| names.contains(name));
        Self {
            tables,
            dumped_after: self.dumped_after.clone(),
            changes: self.changes.clone(),
            ..Self::default()
        }
    }

    /// Adds the digits of each table that has a time column.
    pub fn note_fractional_digits(&self, known: &mut FractionalDigits) {
        for (table, definition) in self.tables.definitions() {
            let digits = definition.columns.iter().map(|column| match column.kind {
                SqlType::Time { digits } | SqlType::DateTime { digits } | SqlType::Timestamp { digits } => {
                    Some(digits.min(6) as u8)
                }
                _ => None,
            });
            if digits.clone().any(|digits| digits.is_some()) {
                known.insert(
                    &table.schema,
                    &table.name,
                    &digits.map(Option::unwrap_or_default).collect::<Vec<_>>(),
                );
            }
        }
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
