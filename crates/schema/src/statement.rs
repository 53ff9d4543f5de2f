//! Reads the statements that create, change and drop tables.

use binlogscope_decode::value::Charset;

use crate::alter::alteration;
use crate::alteration::Alteration;
use crate::collation::Collation;
use crate::column::column_clause;
use crate::definition::{Definition, Key, MAX_COLUMNS, TableName};
use crate::key::{Constraint, at_constraint, constraint, key_kind, key_parts, skip_key_type};
use crate::parser::Parser;
use crate::sequence::sequence;

pub(crate) enum TableBody {
    /// Its columns still lack the database's character set.
    Listed(Definition),
    Like(TableName),
    NotUnderstood,
}

/// What a CREATE does if its object exists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfExists {
    Fail,
    Keep,
    Replace,
}

pub(crate) enum Statement {
    Use(String),
    CreateDatabase {
        name: String,
        if_exists: IfExists,
        charset: Option<Charset>,
        collation: Option<Collation>,
    },
    AlterDatabase {
        name: String,
        charset: Option<Charset>,
        collation: Option<Collation>,
    },
    DropDatabase(String),
    CreateTable {
        table: TableName,
        if_exists: IfExists,
        temporary: bool,
        body: TableBody,
    },
    /// Without an alteration if it was not understood.
    AlterTable {
        table: TableName,
        alteration: Option<Box<Alteration>>,
    },
    RenameTables(Vec<(TableName, TableName)>),
    DropTables {
        tables: Vec<TableName>,
        temporary: bool,
    },
    Truncate(TableName),
    CreateTrigger {
        trigger: TableName,
        table: TableName,
        /// The table that it keeps up to date, if pt-online-schema-change made it.
        shadow: Option<TableName>,
    },
    DropTrigger(TableName),
}

impl Statement {
    /// The tables whose shape or content the statement changes.
    pub(crate) fn tables(&self) -> Vec<TableName> {
        match self {
            Self::CreateTable { table, .. } | Self::Truncate(table) => vec![table.clone()],
            Self::AlterTable { table, alteration } => {
                let others = alteration.iter().flat_map(|it| it.new_name.iter().chain(&it.partner));
                std::iter::once(table).chain(others).cloned().collect()
            }
            Self::RenameTables(pairs) => pairs.iter().flat_map(|(from, to)| [from, to]).cloned().collect(),
            Self::DropTables { tables, .. } => tables.clone(),
            _ => Vec::new(),
        }
    }
}

/// `None` for a statement that has no bearing on any table's definition.
pub(crate) fn statement(parser: &mut Parser) -> Option<Statement> {
    if parser.take("USE") {
        parser.name().map(Statement::Use)
    } else if parser.take("CREATE") {
        create(parser)
    } else if parser.take("ALTER") {
        alter(parser)
    } else if parser.take("DROP") {
        drop(parser)
    } else if parser.take_any(&["RENAME TABLE", "RENAME TABLES"]) {
        rename(parser)
    } else if parser.take_any(&["TRUNCATE TABLE", "TRUNCATE"]) {
        parser.table_name().map(Statement::Truncate)
    } else {
        None
    }
}

/// Reads options to the statement's end, and returns the character set and the collation that they name.
fn charset_options(parser: &mut Parser) -> (Option<Charset>, Option<Collation>) {
    let (mut charset, mut collation) = (None, None);
    while !parser.at_end() {
        if !parser.take_charset(&mut charset, &mut collation) {
            parser.skip();
        }
    }
    (charset, collation)
}

fn create(parser: &mut Parser) -> Option<Statement> {
    let replaces = parser.take("OR REPLACE");
    let if_exists = |parser: &mut Parser| match parser.take("IF NOT EXISTS") {
        true => IfExists::Keep,
        false if replaces => IfExists::Replace,
        false => IfExists::Fail,
    };
    if parser.take_any(&["DATABASE", "SCHEMA"]) {
        let (if_exists, name) = (if_exists(parser), parser.name()?);
        let (charset, collation) = charset_options(parser);
        return Some(Statement::CreateDatabase { name, if_exists, charset, collation });
    }
    let (temporary, is_sequence) = (parser.take("TEMPORARY"), parser.take("SEQUENCE"));
    if is_sequence || parser.take("TABLE") {
        let (if_exists, table) = (if_exists(parser), parser.table_name()?);
        let body = if is_sequence { Some(TableBody::Listed(sequence(parser))) } else { table_body(parser) };
        let body = body.unwrap_or(TableBody::NotUnderstood);
        return Some(Statement::CreateTable { table, if_exists, temporary, body });
    }
    if parser.take("DEFINER =") {
        parser.skip();
        if parser.take("@") || parser.at("(") {
            parser.skip();
        }
    }
    if parser.take("TRIGGER") {
        parser.take("IF NOT EXISTS");
        let trigger = parser.table_name()?;
        parser.skip_past("ON");
        let table = TableName { schema: trigger.schema.clone(), name: parser.table_name()?.name };
        parser.skip_past("REPLACE INTO");
        let shadow = parser.table_name().filter(|_| trigger.name.starts_with("pt_osc_"));
        return Some(Statement::CreateTrigger { trigger, table, shadow });
    }
    create_index(parser)
}

fn create_index(parser: &mut Parser) -> Option<Statement> {
    let kind = key_kind(parser);
    parser.expect("INDEX")?;
    let optional = parser.take("IF NOT EXISTS");
    let name = parser.name()?;
    skip_key_type(parser);
    parser.expect("ON")?;
    let table = parser.table_name()?;
    skip_wait(parser);
    let adding =
        |key| Box::new(Alteration { added_keys: vec![Key { optional, ..key }], ..Alteration::default() });
    let alteration = key_parts(parser, name, kind).map(adding);
    Some(Statement::AlterTable { table, alteration })
}

fn table_body(parser: &mut Parser) -> Option<TableBody> {
    if parser.take_any(&["LIKE", "( LIKE"]) {
        return parser.table_name().map(TableBody::Like);
    }
    parser.expect("(")?;
    let mut definition = Definition::default();
    let mut columns = Vec::new();
    loop {
        if at_constraint(parser) {
            match constraint(parser)? {
                Constraint::Key(key) => definition.add_key(key)?,
                Constraint::Reference(reference) => definition.references.push(reference),
                Constraint::Other => {}
            }
        } else {
            let clause = column_clause(parser).filter(|_| columns.len() < MAX_COLUMNS)?;
            if let Some(key) = clause.key() {
                definition.add_key(key)?;
            }
            definition.references.extend(clause.reference);
            definition.versioned |= clause.versioned;
            columns.push(clause.column);
        }
        if !parser.take(",") {
            break;
        }
    }
    parser.expect(")")?;
    while !parser.at_end() {
        // The query of CREATE TABLE ... SELECT adds columns that the text does not define.
        if parser.at_any(&["SELECT", "AS"]) || parser.clone().take("( SELECT") {
            return None;
        } else if parser.take("WITH SYSTEM VERSIONING") {
            definition.versioned = true;
        } else if !parser.take_charset(&mut definition.charset, &mut definition.collation) {
            parser.skip();
        }
    }
    definition.columns = columns.into_iter().map(|column| definition.adopt(column)).collect();
    Some(TableBody::Listed(definition))
}

/// MariaDB's lock timeout after a table's name.
fn skip_wait(parser: &mut Parser) {
    if parser.take("WAIT") {
        parser.skip();
    }
    parser.take("NOWAIT");
}

fn alter(parser: &mut Parser) -> Option<Statement> {
    if parser.take_any(&["DATABASE", "SCHEMA"]) {
        let unnamed = parser.at_any(&["DEFAULT", "CHARACTER", "CHARSET", "COLLATE"]);
        let name = if unnamed { parser.database.to_owned() } else { parser.name()? };
        let (charset, collation) = charset_options(parser);
        return Some(Statement::AlterDatabase { name, charset, collation });
    }
    while parser.take_any(&["ONLINE", "OFFLINE", "IGNORE"]) {}
    parser.expect("TABLE")?;
    parser.take("IF EXISTS");
    let table = parser.table_name()?;
    skip_wait(parser);
    Some(Statement::AlterTable { table, alteration: alteration(parser).map(Box::new) })
}

fn drop(parser: &mut Parser) -> Option<Statement> {
    if parser.take_any(&["DATABASE", "SCHEMA"]) {
        parser.take("IF EXISTS");
        return parser.name().map(Statement::DropDatabase);
    }
    if parser.take("TRIGGER") {
        parser.take("IF EXISTS");
        return parser.table_name().map(Statement::DropTrigger);
    }
    if parser.take("INDEX") {
        parser.take("IF EXISTS");
        let alteration =
            Some(Box::new(Alteration { dropped_keys: vec![parser.name()?], ..Alteration::default() }));
        parser.expect("ON")?;
        return Some(Statement::AlterTable { table: parser.table_name()?, alteration });
    }
    let temporary = parser.take("TEMPORARY");
    parser.take_any(&["TABLE", "TABLES", "SEQUENCE"]).then_some(())?;
    parser.take("IF EXISTS");
    let mut tables = vec![parser.table_name()?];
    while parser.take(",") {
        tables.extend(parser.table_name());
    }
    Some(Statement::DropTables { tables, temporary })
}

fn rename(parser: &mut Parser) -> Option<Statement> {
    parser.take("IF EXISTS");
    let mut pairs = Vec::new();
    loop {
        let from = parser.table_name()?;
        skip_wait(parser);
        parser.expect("TO")?;
        pairs.push((from, parser.table_name()?));
        if !parser.take(",") {
            return Some(Statement::RenameTables(pairs));
        }
    }
}
