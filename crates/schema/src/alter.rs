//! Reads ALTER TABLE.

use crate::alteration::{Action, Alteration, ColumnChange};
use crate::column::column_clause;
use crate::definition::MAX_COLUMNS;
use crate::key::{Constraint, at_constraint, constraint};
use crate::parser::Parser;

/// Clauses that leave columns and keys alone.
const TABLE_OPTIONS: &str = "ALGORITHM LOCK FORCE ENGINE AUTO_INCREMENT COMMENT ROW_FORMAT KEY_BLOCK_SIZE \
    AVG_ROW_LENGTH MAX_ROWS MIN_ROWS PACK_KEYS CHECKSUM DELAY_KEY_WRITE COMPRESSION ENCRYPTION ENCRYPTED \
    ENCRYPTION_KEY_ID STATS_PERSISTENT STATS_AUTO_RECALC STATS_SAMPLE_PAGES TABLESPACE AUTOEXTEND_SIZE \
    SECONDARY_ENGINE SECONDARY_LOAD SECONDARY_UNLOAD ENGINE_ATTRIBUTE PAGE_COMPRESSED PAGE_CHECKSUM \
    PAGE_COMPRESSION_LEVEL TRANSACTIONAL INSERT_METHOD UNION CONNECTION ENABLE DISABLE \
    WITH WITHOUT DEFAULT CHARACTER CHARSET COLLATE";

/// Clauses that end the statement and leave columns and keys alone. They may hold commas.
const LAST_CLAUSES: &[&str] = &[
    "ORDER BY",
    "PARTITION BY",
    "REMOVE PARTITIONING",
    "UPGRADE PARTITIONING",
    "ADD PARTITION",
    "COALESCE PARTITION",
    "REORGANIZE PARTITION",
    "ANALYZE PARTITION",
    "CHECK PARTITION",
    "OPTIMIZE PARTITION",
    "REBUILD PARTITION",
    "REPAIR PARTITION",
];

/// The same, but rows come or go.
const ROW_CLAUSES: &[&str] = &["DROP PARTITION", "TRUNCATE PARTITION", "DISCARD", "IMPORT"];

/// Reads what follows the table's name. `None` if any clause is not understood.
pub(crate) fn alteration(parser: &mut Parser) -> Option<Alteration> {
    let mut alteration = Alteration::default();
    while !parser.at_end() && !parser.take_any(LAST_CLAUSES) {
        if parser.take_any(ROW_CLAUSES) {
            return Some(Alteration { replaces_rows: true, ..alteration });
        }
        if parser.at("EXCHANGE") || parser.clone().take_any(&["CONVERT PARTITION", "CONVERT TABLE"]) {
            parser.skip_past("TABLE");
            return Some(Alteration { replaces_rows: true, partner: parser.table_name(), ..alteration });
        }
        read_clause(&mut alteration, parser)?;
        let ended = parser.take(",") || parser.at_end() || parser.at_any(&["PARTITION", "REMOVE"]);
        if !ended || alteration.columns.len() > MAX_COLUMNS {
            return None;
        }
    }
    Some(alteration)
}

fn change(all: &mut Alteration, name: String, action: Action, optional: bool) {
    all.columns.push(ColumnChange { name, action, optional });
}

fn read_clause(all: &mut Alteration, parser: &mut Parser) -> Option<()> {
    if parser.take("ADD") {
        read_add(all, parser)
    } else if parser.take("DROP") {
        read_drop(all, parser)
    } else if parser.take("RENAME") {
        read_rename(all, parser)
    } else if parser.at_any(&["MODIFY", "CHANGE"]) {
        let renames = parser.at("CHANGE");
        parser.skip();
        parser.take("COLUMN");
        let optional = parser.take("IF EXISTS");
        let name = if renames { parser.column_name()? } else { parser.clone().column_name()? };
        change(all, name, Action::Redefine(column_clause(parser)?), optional);
        Some(())
    } else if parser.take("ALTER") {
        parser.take("COLUMN");
        parser.take("IF EXISTS");
        let name = parser.column_name()?;
        let invisible = parser.take("SET INVISIBLE");
        if invisible || parser.take("SET VISIBLE") {
            change(all, name, Action::SetInvisible(invisible), false);
        }
        parser.skip_element();
        Some(())
    } else {
        let converts = parser.take("CONVERT TO");
        let known = converts || TABLE_OPTIONS.split(' ').any(|option| parser.at(option));
        while !parser.at_element_end() {
            if !parser.take_charset(&mut all.charset, &mut all.collation) {
                parser.skip();
            }
        }
        all.converts |= converts;
        (known && (!converts || all.charset.is_some())).then_some(())
    }
}

fn read_add(all: &mut Alteration, parser: &mut Parser) -> Option<()> {
    if parser.take("SYSTEM VERSIONING") {
        all.versioned = Some(true);
        return Some(());
    }
    parser.take("COLUMN");
    let optional = parser.take("IF NOT EXISTS");
    let listed = parser.take("(");
    loop {
        if at_constraint(parser) {
            match constraint(parser)? {
                Constraint::Key(key) => all.added_keys.push(key),
                Constraint::Reference(reference) => all.references.push(reference),
                Constraint::Other => {}
            }
        } else {
            let clause = column_clause(parser)?;
            change(all, clause.column.name.clone(), Action::Add(clause), optional);
        }
        if !listed {
            return Some(());
        }
        if !parser.take(",") {
            return parser.expect(")");
        }
    }
}

fn read_drop(all: &mut Alteration, parser: &mut Parser) -> Option<()> {
    if parser.take("PRIMARY KEY") {
        all.dropped_keys.push("PRIMARY".to_owned());
    } else if parser.take_any(&["INDEX", "KEY"]) {
        parser.take("IF EXISTS");
        all.dropped_keys.push(parser.column_name()?);
    } else if parser.take("CONSTRAINT") {
        parser.take("IF EXISTS");
        all.dropped_constraints.push(parser.name()?);
    } else if parser.take("SYSTEM VERSIONING") {
        all.versioned = Some(false);
    } else if parser.take("FOREIGN KEY") {
        parser.take("IF EXISTS");
        all.dropped_references.push(parser.name()?);
    } else if parser.take_any(&["CHECK", "PERIOD FOR", "PERIOD IF EXISTS"]) {
        parser.skip_element();
    } else {
        parser.take("COLUMN");
        let optional = parser.take("IF EXISTS");
        change(all, parser.column_name()?, Action::Drop, optional);
        parser.take_any(&["RESTRICT", "CASCADE"]);
    }
    Some(())
}

fn read_rename(all: &mut Alteration, parser: &mut Parser) -> Option<()> {
    let column = parser.take("COLUMN");
    if !column && !parser.take_any(&["INDEX", "KEY"]) {
        parser.take_any(&["TO", "AS", "="]);
        all.new_name = Some(parser.table_name()?);
        return Some(());
    }
    let optional = parser.take("IF EXISTS");
    let old = parser.name()?;
    parser.expect("TO")?;
    let new = parser.name()?;
    if column {
        change(all, old, Action::Rename(new), optional);
    } else {
        all.renamed_keys.push((old, new));
    }
    Some(())
}
