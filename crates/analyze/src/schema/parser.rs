//! A cursor over the tokens of one statement.

use binlogscope_decode::value::Charset;
use logos::{Lexer, Logos};

use super::definition::TableName;
use super::lexer::{SqlMode, Token, unquote};

#[derive(Clone)]
pub(crate) struct Parser<'a> {
    /// Stands on `token`.
    lexer: Lexer<'a, Token>,
    token: Option<Token>,
    /// The database that unqualified names belong to.
    database: &'a str,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str, database: &'a str, mode: SqlMode) -> Self {
        let mut parser = Self { lexer: Token::lexer_with_extras(text, mode), token: None, database };
        parser.advance();
        parser
    }

    pub(super) fn mode(&self) -> SqlMode {
        self.lexer.extras
    }

    pub(super) fn database(&self) -> &'a str {
        self.database
    }

    fn advance(&mut self) {
        self.token = self.lexer.next().and_then(Result::ok);
    }

    pub(crate) fn at_end(&self) -> bool {
        self.token.is_none() || self.at(";")
    }

    /// Whether an element of a comma-separated list ends here.
    pub(super) fn at_element_end(&self) -> bool {
        self.at_end() || self.at(",") || self.at(")")
    }

    /// Whether the next token is this keyword or symbol.
    pub(crate) fn at(&self, word: &str) -> bool {
        matches!(self.token, Some(Token::Word | Token::Symbol))
            && self.lexer.slice().eq_ignore_ascii_case(word)
    }

    pub(crate) fn at_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.at(word))
    }

    /// Takes the keywords or symbols of `phrase`, which spaces separate, if they all come next.
    pub(crate) fn take(&mut self, phrase: &str) -> bool {
        let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
        if !self.at(first) {
            return false;
        }
        let mut ahead = self.clone();
        ahead.advance();
        let matches = rest.is_empty() || ahead.take(rest);
        if matches {
            *self = ahead;
        }
        matches
    }

    pub(crate) fn take_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.take(phrase))
    }

    pub(super) fn expect(&mut self, phrase: &str) -> Option<()> {
        self.take(phrase).then_some(())
    }

    /// Passes over one token, or a whole parenthesis.
    pub(crate) fn skip(&mut self) {
        let mut depth = 0_usize;
        while self.token.is_some() {
            if self.at("(") {
                depth += 1;
            } else if self.at(")") {
                depth = depth.saturating_sub(1);
            }
            self.advance();
            if depth == 0 {
                break;
            }
        }
    }

    pub(crate) fn skip_element(&mut self) {
        while !self.at_element_end() {
            self.skip();
        }
    }

    pub(super) fn name(&mut self) -> Option<String> {
        let name = match self.token? {
            Token::Word => self.lexer.slice().to_owned(),
            // A dump made under ANSI_QUOTES has its names in double quotes, and does not say so.
            Token::QuotedName | Token::String => unquote(self.lexer.slice(), false),
            Token::Symbol => return None,
        };
        self.advance();
        Some(name)
    }

    pub(super) fn table_name(&mut self) -> Option<TableName> {
        let first = self.name()?;
        Some(if self.take(".") {
            TableName { schema: first, name: self.name()? }
        } else {
            TableName { schema: self.database.to_owned(), name: first }
        })
    }

    pub(super) fn string(&mut self) -> Option<String> {
        if self.token? != Token::String {
            return None;
        }
        let text = unquote(self.lexer.slice(), self.mode().backslash_escapes());
        self.advance();
        Some(text)
    }

    pub(super) fn number(&mut self) -> Option<u32> {
        let number = self.token.and_then(|_| self.lexer.slice().parse().ok())?;
        self.advance();
        Some(number)
    }

    /// Takes `CHARACTER SET name` or `COLLATE name` if one comes next, and notes the set that it names.
    pub(super) fn take_charset(&mut self, charset: &mut Option<Charset>) -> bool {
        if !self.take_any(&["CHARACTER SET", "CHAR SET", "CHARSET", "COLLATE"]) {
            return false;
        }
        self.take("=");
        // A collation's name starts with its set's. MariaDB's `uca1400_ai_ci` belongs to whichever applies.
        let name = self.name().unwrap_or_default();
        *charset = name.split('_').next().and_then(Charset::from_name).or(*charset);
        true
    }
}
