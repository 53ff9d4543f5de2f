//! Splits a dump into statements, as the `mysql` client does.

use binlogscope_sql::{SqlMode, Token, Tokens};

/// The statements of a script, each with the comments before it.
pub(crate) struct Script<'a> {
    rest: &'a str,
    delimiter: &'a str,
}

/// Longer than any that people use, and short enough to compare at every token.
const MAX_DELIMITER: usize = 32;

impl<'a> Script<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { rest: text, delimiter: ";" }
    }

    /// Takes a `DELIMITER` line, whose first word ends at `after_word`.
    fn change_delimiter(&mut self, after_word: usize) {
        let tail = &self.rest[after_word..];
        let (line, rest) = tail.split_once('\n').unwrap_or((tail, ""));
        if let Some(delimiter) = line.split_whitespace().next().filter(|word| word.len() <= MAX_DELIMITER) {
            self.delimiter = delimiter;
        }
        self.rest = rest;
    }
}

impl<'a> Iterator for Script<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let text = self.rest;
        let (mut tokens, mut first) = (Tokens::new(text.as_bytes(), SqlMode::default()), true);
        while tokens.token() != Token::End {
            let span = tokens.span();
            let end = match tokens.token() {
                Token::Word if first && tokens.at("DELIMITER") => {
                    self.change_delimiter(span.end);
                    return Some(&text[..span.start]);
                }
                // `$` is a letter of names, so `END$$` is one word.
                Token::Word => {
                    text[span.clone()].strip_suffix(self.delimiter).map(|word| span.start + word.len())
                }
                Token::Symbol => text[span.start..].starts_with(self.delimiter).then_some(span.start),
                _ => None,
            };
            if let Some(end) = end {
                self.rest = &text[end + self.delimiter.len()..];
                return Some(&text[..end]);
            }
            first = false;
            tokens.advance();
        }
        Some(std::mem::take(&mut self.rest))
    }
}

/// The database in mysqldump's heading, `-- Host: localhost    Database: shop`.
/// A dump of one database names it nowhere else.
pub(crate) fn heading_database(statement: &str) -> Option<&str> {
    let mut comments = statement.lines().take(20).filter(|line| line.starts_with("-- Host:"));
    let (_, name) = comments.next()?.split_once("Database:")?;
    Some(name.trim()).filter(|name| !name.is_empty())
}

/// Whether the `mysql` client would pass all of a statement to the server: it starts with SQL and not with a
/// command such as `system`, every quote and comment is closed, and no backslash starts a command.
pub fn client_passes_on(text: &str, sql_mode: Option<u64>) -> bool {
    const VERBS: &str = "ALTER ANALYZE BEGIN CALL CREATE DELETE DO DROP FLUSH GRANT INSERT INSTALL OPTIMIZE \
        RENAME REPAIR REPLACE REVOKE ROLLBACK SAVEPOINT SELECT SET TRUNCATE UNINSTALL UPDATE WITH";
    let mut tokens = Tokens::new(text.as_bytes(), SqlMode(sql_mode.unwrap_or(0)));
    let is_sql = VERBS.split(' ').any(|verb| tokens.at(verb));
    while !matches!(tokens.token(), Token::End | Token::Unclosed) && !tokens.at("\\") {
        tokens.advance();
    }
    is_sql && tokens.token() == Token::End
}
