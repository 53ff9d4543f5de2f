//! Reads ALTER TABLE, and applies it to a definition in the order that the server does.

use std::sync::Arc;

use binlogscope_decode::value::Charset;

use crate::column::{ColumnClause, Place, column_clause};
use crate::definition::{
    ColumnDefinition, Definition, Key, MAX_COLUMNS, Reference, SqlType, TableName, same_name,
};
use crate::key::{Constraint, at_constraint, constraint};
use crate::parser::Parser;

enum Action {
    Add(ColumnClause),
    Redefine(ColumnClause),
    Rename(String),
    SetInvisible(bool),
    Drop,
}

struct ColumnChange {
    /// The column as it was called before the statement, or the added one.
    name: String,
    action: Action,
    /// MariaDB's IF EXISTS and IF NOT EXISTS.
    optional: bool,
}

#[derive(Default)]
pub(crate) struct Alteration {
    pub new_name: Option<TableName>,
    columns: Vec<ColumnChange>,
    dropped_keys: Vec<String>,
    renamed_keys: Vec<(String, String)>,
    added_keys: Vec<Key>,
    references: Vec<Reference>,
    charset: Option<Charset>,
    converts: bool,
    versioned: Option<bool>,
}

/// Clauses that leave columns and keys alone.
const TABLE_OPTIONS: &str = "ALGORITHM LOCK FORCE ENGINE AUTO_INCREMENT COMMENT ROW_FORMAT KEY_BLOCK_SIZE \
    AVG_ROW_LENGTH MAX_ROWS MIN_ROWS PACK_KEYS CHECKSUM DELAY_KEY_WRITE COMPRESSION ENCRYPTION ENCRYPTED \
    ENCRYPTION_KEY_ID STATS_PERSISTENT STATS_AUTO_RECALC STATS_SAMPLE_PAGES TABLESPACE AUTOEXTEND_SIZE \
    SECONDARY_ENGINE SECONDARY_LOAD SECONDARY_UNLOAD ENGINE_ATTRIBUTE PAGE_COMPRESSED PAGE_CHECKSUM \
    PAGE_COMPRESSION_LEVEL TRANSACTIONAL INSERT_METHOD UNION CONNECTION ENABLE DISABLE DISCARD IMPORT \
    WITH WITHOUT DEFAULT CHARACTER CHARSET COLLATE";

/// Clauses that end the statement and leave columns and keys alone. They may hold commas.
const LAST_CLAUSES: &[&str] = &[
    "ORDER BY",
    "PARTITION BY",
    "REMOVE PARTITIONING",
    "UPGRADE PARTITIONING",
    "ADD PARTITION",
    "DROP PARTITION",
    "TRUNCATE PARTITION",
    "COALESCE PARTITION",
    "REORGANIZE PARTITION",
    "EXCHANGE PARTITION",
    "ANALYZE PARTITION",
    "CHECK PARTITION",
    "OPTIMIZE PARTITION",
    "REBUILD PARTITION",
    "REPAIR PARTITION",
    "DISCARD PARTITION",
    "IMPORT PARTITION",
    "CONVERT PARTITION",
];

/// Reads what follows the table's name. `None` if any clause is not understood.
pub(crate) fn alteration(parser: &mut Parser) -> Option<Alteration> {
    let mut alteration = Alteration::default();
    while !parser.at_end() && !parser.take_any(LAST_CLAUSES) {
        alteration.read_clause(parser)?;
        let ended = parser.take(",") || parser.at_end() || parser.at_any(&["PARTITION", "REMOVE"]);
        if !ended || alteration.columns.len() > MAX_COLUMNS {
            return None;
        }
    }
    Some(alteration)
}

impl Alteration {
    pub(crate) fn adding_key(key: Key) -> Self {
        Self { added_keys: vec![key], ..Self::default() }
    }

    pub(crate) fn dropping_key(name: String) -> Self {
        Self { dropped_keys: vec![name], ..Self::default() }
    }

    fn change(&mut self, name: String, action: Action, optional: bool) {
        self.columns.push(ColumnChange { name, action, optional });
    }

    fn read_clause(&mut self, parser: &mut Parser) -> Option<()> {
        if parser.take("ADD") {
            self.read_add(parser)
        } else if parser.take("DROP") {
            self.read_drop(parser)
        } else if parser.take("RENAME") {
            self.read_rename(parser)
        } else if parser.at_any(&["MODIFY", "CHANGE"]) {
            let renames = parser.at("CHANGE");
            parser.skip();
            parser.take("COLUMN");
            let optional = parser.take("IF EXISTS");
            let name = if renames { parser.name()? } else { parser.clone().name()? };
            self.change(name, Action::Redefine(column_clause(parser)?), optional);
            Some(())
        } else if parser.take("ALTER") {
            parser.take("COLUMN");
            let name = parser.name()?;
            let invisible = parser.take("SET INVISIBLE");
            if invisible || parser.take("SET VISIBLE") {
                self.change(name, Action::SetInvisible(invisible), false);
            }
            parser.skip_element();
            Some(())
        } else {
            let converts = parser.take("CONVERT TO");
            let known = converts || TABLE_OPTIONS.split(' ').any(|option| parser.at(option));
            while !parser.at_element_end() {
                if !parser.take_charset(&mut self.charset) {
                    parser.skip();
                }
            }
            self.converts |= converts;
            (known && (!converts || self.charset.is_some())).then_some(())
        }
    }

    fn read_add(&mut self, parser: &mut Parser) -> Option<()> {
        if parser.take("SYSTEM VERSIONING") {
            self.versioned = Some(true);
            return Some(());
        }
        parser.take("COLUMN");
        let optional = parser.take("IF NOT EXISTS");
        let listed = parser.take("(");
        loop {
            if at_constraint(parser) {
                match constraint(parser)? {
                    Constraint::Key(key) => self.added_keys.push(key),
                    Constraint::Reference(reference) => self.references.push(reference),
                    Constraint::Other => {}
                }
            } else {
                let clause = column_clause(parser)?;
                self.change(clause.column.name.clone(), Action::Add(clause), optional);
            }
            if !listed {
                return Some(());
            }
            if !parser.take(",") {
                return parser.expect(")");
            }
        }
    }

    fn read_drop(&mut self, parser: &mut Parser) -> Option<()> {
        if parser.take("PRIMARY KEY") {
            self.dropped_keys.push("PRIMARY".to_owned());
        } else if parser.take_any(&["INDEX", "KEY", "CONSTRAINT"]) {
            parser.take("IF EXISTS");
            self.dropped_keys.push(parser.name()?);
        } else if parser.take("SYSTEM VERSIONING") {
            self.versioned = Some(false);
        } else if parser.take_any(&["FOREIGN KEY", "CHECK", "PERIOD FOR"]) {
            parser.skip_element();
        } else {
            parser.take("COLUMN");
            let optional = parser.take("IF EXISTS");
            self.change(parser.name()?, Action::Drop, optional);
            parser.take_any(&["RESTRICT", "CASCADE"]);
        }
        Some(())
    }

    fn read_rename(&mut self, parser: &mut Parser) -> Option<()> {
        let column = parser.take("COLUMN");
        if !column && !parser.take_any(&["INDEX", "KEY"]) {
            parser.take_any(&["TO", "AS", "="]);
            self.new_name = Some(parser.table_name()?);
            return Some(());
        }
        let optional = parser.take("IF EXISTS");
        let old = parser.name()?;
        parser.expect("TO")?;
        let new = parser.name()?;
        if column {
            self.change(old, Action::Rename(new), optional);
        } else {
            self.renamed_keys.push((old, new));
        }
        Some(())
    }

    /// Whether the statement says where an existing column goes.
    pub(crate) fn moves_columns(&self) -> bool {
        self.columns
            .iter()
            .any(|change| matches!(&change.action, Action::Redefine(clause) if clause.place.is_some()))
    }

    /// The definition after the statement, or `None` if the server would have refused it on `old`.
    ///
    /// Clauses do not run one after another: old names are all looked up first, so that two columns can
    /// swap names, and then columns are added and placed, by their new names.
    pub(crate) fn apply(&self, old: &Definition) -> Option<Definition> {
        let mut new = old.clone();
        new.charset = self.charset.or(old.charset);
        new.versioned = self.versioned.unwrap_or(old.versioned);
        new.references
            .extend(self.references.iter().filter(|added| !old.references.contains(added)).cloned());

        let mut kept: Vec<_> = old.columns.iter().cloned().map(Some).collect();
        let mut clauses = Vec::new();
        for change in &self.columns {
            if let Action::Add(clause) = &change.action {
                clauses.push((clause, Some(change.optional)));
                continue;
            }
            let Some(index) = old.position(&change.name) else {
                change.optional.then_some(())?;
                continue;
            };
            let column = old.columns[index].as_ref();
            kept[index] = match &change.action {
                Action::Redefine(clause) => {
                    clauses.push((clause, None));
                    Some(new.adopt(clause.column.clone()))
                }
                Action::Rename(name) => {
                    Some(Arc::new(ColumnDefinition { name: name.clone(), ..column.clone() }))
                }
                &Action::SetInvisible(invisible) => {
                    Some(Arc::new(ColumnDefinition { invisible, ..column.clone() }))
                }
                Action::Drop | Action::Add(_) => None,
            };
        }
        self.carry_keys(old, &kept, &mut new);
        new.columns = kept.into_iter().flatten().collect();

        for (clause, added_optionally) in clauses {
            place(&mut new, clause, added_optionally)?;
        }
        for key in &self.added_keys {
            new.add_key(key.clone())?;
        }
        if self.converts {
            convert(&mut new);
        }
        (new.columns.len() <= MAX_COLUMNS).then_some(new)
    }

    /// Drops and renames keys, and lets the others follow their columns.
    fn carry_keys(&self, old: &Definition, kept: &[Option<Arc<ColumnDefinition>>], new: &mut Definition) {
        for name in &self.dropped_keys {
            new.drop_key(name);
        }
        for key in &mut new.keys {
            if let Some((_, name)) = self.renamed_keys.iter().find(|(from, _)| same_name(from, &key.name)) {
                key.name.clone_from(name);
            }
            let survivors = key.columns.iter().filter_map(|name| kept[old.position(name)?].as_ref());
            key.columns = survivors.map(|column| column.name.clone()).collect();
        }
        new.keys.retain(|key| !key.columns.is_empty() || key.expressions > 0);
    }
}

/// Adds or moves a column. `added_optionally` is `None` for one that the table has already.
fn place(table: &mut Definition, clause: &ColumnClause, added_optionally: Option<bool>) -> Option<()> {
    let current = table.position(&clause.column.name);
    let (column, stay) = match (added_optionally, current) {
        (Some(optional), Some(_)) => return optional.then_some(()),
        (Some(_), None) => (table.adopt(clause.column.clone()), table.columns.len()),
        (None, current) => (table.columns.remove(current?), current?),
    };
    let index = match &clause.place {
        None => stay,
        Some(Place::First) => 0,
        Some(Place::After(name)) => table.position(name)? + 1,
    };
    table.columns.insert(index, column);
    table.references.extend(clause.reference.clone());
    clause.key().map_or(Some(()), |key| table.add_key(key))
}

/// CONVERT TO CHARACTER SET, which leaves binary columns alone.
fn convert(table: &mut Definition) {
    for column in &mut table.columns {
        if column.kind.has_charset() && column.charset != Some(Charset::BINARY) {
            let column = Arc::make_mut(column);
            column.charset = table.charset;
            if let SqlType::Text { length_bytes } = &mut column.kind {
                *length_bytes = None;
            }
        }
    }
}
