//! Splits a dump into statements, as the `mysql` client does.

use logos::Logos;

use super::lexer::Token;

/// The statements of a script, each with the comments before it.
pub(super) struct Script<'a> {
    rest: &'a str,
    delimiter: &'a str,
}

/// Longer than any that people use, and short enough to compare at every token.
const MAX_DELIMITER: usize = 32;

impl<'a> Script<'a> {
    pub(super) fn new(text: &'a str) -> Self {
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
        let mut lexer = Token::lexer(text);
        let mut first = true;
        while let Some(token) = lexer.next() {
            let span = lexer.span();
            let end = match token {
                Ok(Token::Word) if first && lexer.slice().eq_ignore_ascii_case("delimiter") => {
                    self.change_delimiter(span.end);
                    return Some(&text[..span.start]);
                }
                // `$` is a letter of names, so `END$$` is one word.
                Ok(Token::Word) => {
                    lexer.slice().strip_suffix(self.delimiter).map(|word| span.start + word.len())
                }
                Ok(Token::Symbol) => text[span.start..].starts_with(self.delimiter).then_some(span.start),
                _ => None,
            };
            if let Some(end) = end {
                self.rest = &text[end + self.delimiter.len()..];
                return Some(&text[..end]);
            }
            first = false;
        }
        Some(std::mem::take(&mut self.rest))
    }
}

/// The database in mysqldump's heading, `-- Host: localhost    Database: shop`.
/// A dump of one database names it nowhere else.
pub(super) fn heading_database(statement: &str) -> Option<&str> {
    let mut comments = statement.lines().take(20).filter(|line| line.starts_with("-- Host:"));
    let (_, name) = comments.next()?.split_once("Database:")?;
    Some(name.trim()).filter(|name| !name.is_empty())
}
