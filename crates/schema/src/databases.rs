//! The databases that a change in statement format belongs to.

use binlogscope_decode::Query;
use binlogscope_sql::{SqlMode, Token, Tokens};

/// Those that its event lists. Without a list, those of the tables that it names before its values or conditions.
pub fn changed_databases(query: &Query) -> Vec<String> {
    let session = query.session();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let mut names: Vec<String> = session.databases().map(text).collect();
    if names.is_empty() {
        let tokens = Tokens::new(query.text, SqlMode(session.sql_mode.unwrap_or(0)));
        names =
            qualifiers(tokens).into_iter().map(|name| name.unwrap_or_else(|| text(query.schema))).collect();
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The database before each table, or `None` for the default one. There is always at least one.
fn qualifiers(mut tokens: Tokens) -> Vec<Option<String>> {
    const MODIFIERS: &[&str] =
        &["LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE", "INTO", "TABLE", "FROM"];
    tokens.skip_statement_settings();
    if tokens.take("LOAD") {
        tokens.skip_past("INTO");
    } else if !tokens.take_any(&["INSERT", "REPLACE", "UPDATE", "DELETE", "SELECT"]) {
        return vec![None];
    }
    let (mut found, mut expects_table) = (Vec::new(), true);
    while !tokens.at_end() && !tokens.at_any(&["SET", "VALUES", "VALUE", "SELECT", "WHERE", "ORDER"]) {
        if tokens.at_any(&[",", "JOIN", "FROM"]) || (expects_table && tokens.at_any(MODIFIERS)) {
            expects_table = true;
        } else if std::mem::take(&mut expects_table) && tokens.token() != Token::Symbol {
            let name = tokens.name();
            found.push(name.filter(|_| tokens.at(".")));
            continue;
        }
        tokens.skip();
    }
    if found.is_empty() { vec![None] } else { found }
}

#[test]
fn a_statement_belongs_to_the_databases_of_its_targets() {
    for (text, expected) in [
        ("INSERT IGNORE INTO a.t (x, y) SELECT x, y FROM b.t", "a"),
        ("UPDATE t JOIN `b`.u ON t.id = u.id SET u.x = c.f()", "- b"),
        ("DELETE FROM a.t WHERE x IN (SELECT x FROM u) ORDER BY x, y", "a"),
        ("SELECT `a`.`f`(1)", "a"),
        ("DO 1", "-"),
    ] {
        let found = qualifiers(Tokens::new(text.as_bytes(), SqlMode::default()));
        assert_eq!(
            found.iter().map(|name| name.as_deref().unwrap_or("-")).collect::<Vec<_>>().join(" "),
            expected
        );
    }
}
