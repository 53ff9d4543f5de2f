//! Reads keys and constraints.

use crate::definition::{Key, KeyKind, MAX_KEY_PARTS, Reference, ReferenceAction};
use crate::parser::Parser;

pub(crate) enum Constraint {
    Key(Key),
    Reference(Reference),
    /// A CHECK or a period, which row images do not show.
    Other,
}

const OPENINGS: &[&str] = &["PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "KEY", "INDEX", "FULLTEXT", "SPATIAL"];

pub(crate) fn at_constraint(parser: &Parser) -> bool {
    parser.at("CONSTRAINT")
        || parser.at_any(OPENINGS)
        // These two are not reserved, so they can also be a column's name.
        || parser.clone().take_any(&["PERIOD FOR", "PERIOD IF NOT EXISTS", "VECTOR KEY", "VECTOR INDEX", "VECTOR ("])
}

/// Reads a key or constraint up to the comma or parenthesis that ends it.
pub(crate) fn constraint(parser: &mut Parser) -> Option<Constraint> {
    let mut name = String::new();
    if parser.take("CONSTRAINT") {
        parser.take("IF NOT EXISTS");
        if !parser.at_any(OPENINGS) {
            name = parser.name()?;
        }
    }
    let constraint = if parser.at_any(&["CHECK", "PERIOD"]) {
        Constraint::Other
    } else if parser.take("FOREIGN") {
        while !parser.at_element_end() && !parser.at("(") {
            parser.skip();
        }
        let columns = column_list(parser)?;
        parser.expect("REFERENCES")?;
        Constraint::Reference(Reference { name, ..reference(parser, columns)? })
    } else {
        let kind = key_kind(parser);
        parser.take_any(&["KEY", "INDEX"]);
        let optional = parser.take("IF NOT EXISTS");
        if !parser.at_any(&["(", "USING"]) {
            name = parser.name()?;
        }
        Constraint::Key(Key { optional, ..key_parts(parser, name, kind)? })
    };
    parser.skip_element();
    Some(constraint)
}

pub(crate) fn key_kind(parser: &mut Parser) -> KeyKind {
    if parser.take("PRIMARY") {
        KeyKind::Primary
    } else if parser.take("UNIQUE") {
        KeyKind::Unique
    } else {
        parser.take_any(&["FULLTEXT", "SPATIAL", "VECTOR"]);
        KeyKind::Plain
    }
}

pub(crate) fn skip_key_type(parser: &mut Parser) {
    if parser.take_any(&["USING", "TYPE"]) {
        parser.skip();
    }
}

pub(crate) fn key_parts(parser: &mut Parser, name: String, kind: KeyKind) -> Option<Key> {
    let hashed = parser.take("USING HASH");
    skip_key_type(parser);
    parser.expect("(")?;
    let mut key = Key { name, kind, hashed, ..Key::default() };
    for _ in 0..MAX_KEY_PARTS {
        if parser.at("(") {
            key.expressions += 1;
        } else {
            let name = parser.name()?;
            if parser.take("WITHOUT OVERLAPS") {
                key.has_period = true;
            } else {
                key.columns.push(name);
            }
        }
        parser.skip_element();
        if !parser.take(",") {
            parser.expect(")")?;
            key.hashed |= parser.take("USING HASH");
            return Some(key);
        }
    }
    None
}

fn column_list(parser: &mut Parser) -> Option<Vec<String>> {
    Some(key_parts(parser, String::new(), KeyKind::Plain)?.columns)
}

/// Reads what follows REFERENCES.
pub(crate) fn reference(parser: &mut Parser, columns: Vec<String>) -> Option<Reference> {
    let parent = parser.table_name()?;
    let parent_columns = if parser.at("(") { column_list(parser)? } else { Vec::new() };
    if parser.take("MATCH") {
        parser.skip();
    }
    let (mut on_delete, mut on_update) = (ReferenceAction::Restrict, ReferenceAction::Restrict);
    loop {
        let action = if parser.take("ON DELETE") {
            &mut on_delete
        } else if parser.take("ON UPDATE") {
            &mut on_update
        } else {
            return Some(Reference {
                name: String::new(),
                columns,
                parent,
                parent_columns,
                on_delete,
                on_update,
            });
        };
        if parser.take("CASCADE") {
            *action = ReferenceAction::Cascade;
        } else if parser.take_any(&["SET NULL", "SET DEFAULT"]) {
            *action = ReferenceAction::Clear;
        }
        parser.take_any(&["RESTRICT", "NO ACTION"]);
    }
}
