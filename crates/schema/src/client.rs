//! What the `mysql` client does to a statement on its way to the server.

use binlogscope_sql::{SqlMode, Token, Tokens};

/// Whether the `mysql` client would pass all of a statement to the server: it starts with SQL and not with a
/// command such as `system`, every quote and comment is closed, and no backslash starts a command.
pub fn client_passes_on(text: &str, mode: SqlMode) -> bool {
    const VERBS: &str = "ALTER ANALYZE BEGIN CALL CREATE DELETE DO DROP FLUSH GRANT INSERT INSTALL OPTIMIZE \
        RENAME REPAIR REPLACE REVOKE ROLLBACK SAVEPOINT SELECT SET TRUNCATE UNINSTALL UPDATE WITH";
    let mut tokens = Tokens::new(text.as_bytes(), mode);
    let is_sql = VERBS.split(' ').any(|verb| tokens.at(verb));
    while !matches!(tokens.token(), Token::End | Token::Unclosed) && !tokens.at("\\") {
        tokens.advance();
    }
    is_sql && tokens.token() == Token::End
}

/// The statement with a space in place of each comment, and without the marks of those that the server runs.
pub fn without_comments(text: &str, mode: SqlMode) -> String {
    let (mut tokens, mut plain, mut end) = (Tokens::new(text.as_bytes(), mode), String::new(), 0);
    while tokens.token() != Token::End {
        let (gap, span) = (&text[end..tokens.span().start], tokens.span());
        plain +=
            &if gap.trim().is_empty() { gap.replace("\r\n", "\n").replace('\r', " ") } else { " ".into() };
        plain += &text[span.clone()];
        end = span.end;
        tokens.advance();
    }
    plain.trim().trim_end_matches(';').into()
}

/// Whether the statement defines a routine, a trigger or an event. MySQL cannot prepare those, and their
/// comments are stored with them.
pub fn has_body(text: &str, mode: SqlMode) -> bool {
    let mut tokens = Tokens::new(text.as_bytes(), mode);
    let defines = tokens.take_any(&["CREATE OR REPLACE", "CREATE", "ALTER"]);
    if tokens.take("DEFINER =") {
        tokens.skip();
        if tokens.take("@") || tokens.at("(") {
            tokens.skip();
        }
    }
    defines && tokens.at_any(&["PROCEDURE", "FUNCTION", "AGGREGATE", "TRIGGER", "EVENT", "PACKAGE"])
}
