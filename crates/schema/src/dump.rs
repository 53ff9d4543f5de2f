//! The tables of a dump, and what it says of its own place in a log.

use std::sync::Arc;

use binlogscope_decode::pipeline::FractionalDigits;
use binlogscope_decode::value::Charset;
use binlogscope_sql::SqlMode;
use rustc_hash::FxHashMap;

use crate::ddl::Ddl;
use crate::definition::{Definition, Reference, TableName};
use crate::forward::follow_shapes;
use crate::lineage::Lineage;
use crate::parser::Parser;
use crate::script::Script;
use crate::statement::{IfExists, Statement, statement};

/// When a dump was made, as a number of the log's transactions that it has seen.
#[derive(Clone, Copy, Debug, Default)]
pub enum DumpPoint {
    #[default]
    Unknown,
    /// By its own GTID set or position. That is set aside if its tables contradict it.
    Marked(usize),
    /// By the user.
    Stated(usize),
}

/// What a dump says of the log at the time when it was made.
#[derive(Clone, Debug, Default)]
pub struct DumpMarks {
    /// MySQL's executed GTIDs, or a MariaDB position.
    pub gtids: Option<String>,
    pub file: Option<String>,
    pub offset: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Dump {
    pub marks: DumpMarks,
    pub point: DumpPoint,
    /// `None` for a table whose definition is not understood. An empty database stands for any.
    pub(crate) tables: FxHashMap<TableName, Option<Arc<Definition>>>,
    /// Those that it creates, with their default character sets.
    pub(crate) databases: FxHashMap<String, Option<Charset>>,
    /// Whether it has all the tables of these databases, as far as one can tell.
    pub(crate) is_whole: bool,
    pub(crate) triggers: FxHashMap<TableName, Option<TableName>>,
    pub(crate) references: Vec<(TableName, Reference)>,
}

impl Dump {
    pub fn table_count(&self) -> usize {
        self.tables.values().flatten().count()
    }

    pub fn note_fractional_digits(&self, known: &mut FractionalDigits) {
        for (name, definition) in &self.tables {
            definition.iter().for_each(|definition| definition.note_fractional_digits(name, known));
        }
    }

    pub(crate) fn definition(&self, name: &TableName) -> Option<&Arc<Definition>> {
        let in_any = || self.tables.get(&TableName { schema: String::new(), name: name.name.clone() });
        self.tables.get(name).or_else(in_any)?.as_ref()
    }

    /// The tables that it defines. An empty database stands for any.
    pub fn names(&self) -> impl Iterator<Item = &TableName> {
        self.tables.keys()
    }

    /// Takes what it has for one database as another's. Its position and GTIDs then no longer date it.
    pub fn map_database(&mut self, from: &str, to: &str) {
        let rename = |name: &mut TableName| {
            if name.schema == from {
                name.schema = to.into();
            }
        };
        let moved: Vec<_> = self.tables.extract_if(|name, _| name.schema == from).collect();
        if moved.is_empty() {
            return;
        }
        self.tables.retain(|name, _| name.schema != to);
        for (mut name, mut table) in moved {
            rename(&mut name);
            let references = table.iter_mut().flat_map(|table| &mut Arc::make_mut(table).references);
            references.for_each(|reference| rename(&mut reference.parent));
            self.tables.insert(name, table);
        }
        if let Some(charset) = self.databases.remove(from) {
            self.databases.insert(to.into(), charset);
        }
        self.triggers.values_mut().flatten().for_each(rename);
        self.references.iter_mut().flat_map(|(child, it)| [child, &mut it.parent]).for_each(rename);
        self.marks = DumpMarks::default();
    }

    pub(crate) fn to_lowercase(&self) -> Self {
        Self {
            tables: self.tables.iter().map(|(name, table)| (name.to_lowercase(), table.clone())).collect(),
            databases: self.databases.iter().map(|(name, charset)| (name.to_lowercase(), *charset)).collect(),
            ..self.clone()
        }
    }
}

/// What the name of one of mydumper's files says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MydumperFile<'a> {
    Metadata,
    Database(&'a str),
    /// Tables, triggers or sequences of this database.
    Schema(&'a str),
}

impl<'a> MydumperFile<'a> {
    pub fn of(name: &'a str) -> Option<Self> {
        let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
        let of_table = ["-schema.sql", "-schema-triggers.sql", "-schema-sequence.sql"];
        let table = of_table.iter().find_map(|suffix| name.strip_suffix(suffix)?.split_once('.'));
        let database = name.strip_suffix("-schema-create.sql").map(Self::Database);
        table
            .map(|(database, _)| Self::Schema(database))
            .or(database)
            .or((name == "metadata").then_some(Self::Metadata))
    }
}

/// Reads the output of `mysqldump`, any other SQL script, or mydumper's files one after another.
pub struct DumpReader {
    script: Script,
    contents: Contents,
}

#[derive(Default)]
struct Contents {
    lineage: Lineage,
    marks: DumpMarks,
    schema: String,
    is_mydumper: bool,
    /// mydumper puts a stand-in for an unusual name in its files' names.
    real_names: FxHashMap<String, String>,
}

impl Default for DumpReader {
    fn default() -> Self {
        Self { script: Script::new(), contents: Contents::default() }
    }
}

impl DumpReader {
    /// Starts one of mydumper's files. They must come in their order.
    pub fn begin(&mut self, file: MydumperFile) {
        let contents = &mut self.contents;
        contents.is_mydumper = true;
        if let MydumperFile::Database(name) | MydumperFile::Schema(name) = file {
            contents.schema = contents.real_names.get(name).map_or(name, String::as_str).into();
        }
    }

    /// Takes a file's next bytes. No bytes end the file.
    pub fn push(&mut self, bytes: &[u8]) {
        self.script.push(bytes, |text| self.contents.read(text));
        if bytes.is_empty() {
            self.script = Script::new();
        }
    }

    pub fn finish(self) -> Dump {
        let Contents { lineage, marks, is_mydumper, .. } = self.contents;
        let mut definitions = Vec::new();
        follow_shapes(&lineage, &mut definitions, |_| None, |_| None);
        let held = lineage.names.into_iter().filter_map(|(name, spans)| Some((name, spans.last()?.holder?)));
        let created = held.filter(|(_, holder)| lineage.tables[holder.table].is_created);
        let databases = lineage.databases.into_iter().filter(|(_, database)| database.is_created);
        Dump {
            marks,
            point: DumpPoint::Unknown,
            tables: created.map(|(name, holder)| (name, definitions[holder.shape].clone())).collect(),
            databases: databases.map(|(name, database)| (name, database.charset)).collect(),
            is_whole: !is_mydumper,
            triggers: lineage.triggers,
            references: lineage.references,
        }
    }
}

impl Contents {
    fn read(&mut self, text: &str) {
        if let Some(name) = heading_database(text) {
            name.clone_into(&mut self.schema);
        }
        let mut parser = Parser::new(text, &self.schema, SqlMode::default());
        self.marks.note(if parser.at_any(&["INSERT", "REPLACE", "CREATE"]) {
            &text[..parser.span().start]
        } else {
            text
        });
        let Some(mut statement) = statement(&mut parser) else { return };
        // A script runs on an empty server, so what it has not made does not exist.
        let is_new = match &mut statement {
            Statement::Use(name) => return name.clone_into(&mut self.schema),
            Statement::CreateDatabase { name, if_exists, .. } => {
                if self.is_mydumper {
                    self.real_names.insert(self.schema.clone(), name.clone());
                }
                let is_known = self.lineage.databases.get(name).is_some_and(|database| database.is_created);
                !is_known || *if_exists != IfExists::Keep
            }
            Statement::CreateTable { table, .. } => self.lineage.spans(table).len() == 1,
            _ => false,
        };
        self.lineage.follow(statement, &Ddl { has_xid: is_new, ..Ddl::default() });
    }
}

impl DumpMarks {
    /// Tools write these in statements, in comments and in mydumper's `metadata`. The first of each counts.
    fn note(&mut self, text: &str) {
        let after = |labels: &[&str]| {
            let rest = labels.iter().find_map(|label| Some(text.split_once(label)?.1))?;
            let rest = rest.trim_start_matches("/*!80000 '+'*/").trim_start_matches([' ', '\t']);
            let value = match rest.strip_prefix(['\'', '"']) {
                Some(quoted) => quoted.split(['\'', '"']).next(),
                // A set of GTIDs goes on after a comma at the end of a line.
                None => rest.get(
                    ..rest
                        .match_indices('\n')
                        .find(|&(at, _)| !rest[..at].ends_with(','))
                        .map_or(rest.len(), |it| it.0),
                ),
            };
            Some(value?.trim().trim_end_matches(';').to_owned()).filter(|value| !value.is_empty())
        };
        let gtids =
            ["GTID_PURGED=", "gtid_slave_pos=", "Executed_Gtid_Set =", "executed_gtid_set =", "\tGTID:"];
        self.gtids = self.gtids.take().or_else(|| after(&gtids));
        self.file = self.file.take().or_else(|| after(&["_LOG_FILE=", "_LOG_FILE =", "\nFile =", "\tLog:"]));
        self.offset = self
            .offset
            .or_else(|| after(&["_LOG_POS=", "_LOG_POS =", "\nPosition =", "\tPos:"])?.parse().ok());
    }
}

/// The database in mysqldump's heading, `-- Host: localhost    Database: shop`.
/// A dump of one database names it nowhere else.
fn heading_database(statement: &str) -> Option<&str> {
    let mut comments = statement.lines().take(40).filter(|line| line.starts_with("-- Host:"));
    let (_, name) = comments.next()?.split_once("Database:")?;
    Some(name.trim()).filter(|name| !name.is_empty())
}
