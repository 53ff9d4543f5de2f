use std::ops::Range;

use crate::mode::SqlMode;
use crate::quote::{quoted_length, unquote};

/// A kind of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// A keyword, a bare name or digits.
    Word,
    QuotedName,
    String,
    Symbol,
    /// A quote or a comment that runs to the end of the text.
    Unclosed,
    End,
}

/// A cursor over the tokens of SQL text. Copy it to look ahead.
#[derive(Clone, Copy, Debug)]
pub struct Tokens<'a> {
    text: &'a [u8],
    mode: SqlMode,
    token: Token,
    start: usize,
    end: usize,
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The token at the front of `text` and its length. White space and comments are `None`.
fn scan(text: &[u8], mode: SqlMode) -> (Option<Token>, usize) {
    let closed = |token, length: Option<usize>| {
        length.map_or((Some(Token::Unclosed), text.len()), |length| (token, length))
    };
    let comment = || closed(None, memchr::memmem::find(&text[2..], b"*/").map(|end| end + 4));
    match text {
        [] => (Some(Token::End), 0),
        [b' ' | b'\t'..=b'\r', ..] => (None, 1),
        [0xEF, 0xBB, 0xBF, ..] => (None, 3),
        // Two dashes open a comment only before white space: `1--1` is arithmetic.
        [b'#', ..] | [b'-', b'-'] | [b'-', b'-', ..=b' ', ..] => {
            (None, memchr::memchr(b'\n', text).unwrap_or(text.len()))
        }
        [b'/', b'*', b'M', ..] if mode.has(SqlMode::FOR_MYSQL) => comment(),
        // The server runs what a version comment holds, so only its marks are skipped. MariaDB's dumps open
        // with one for a version that never comes.
        [b'/', b'*', b'!', rest @ ..] | [b'/', b'*', b'M', b'!', rest @ ..]
            if !rest.starts_with(b"999999") =>
        {
            (None, text.len() - rest.len() + rest.iter().take_while(|byte| byte.is_ascii_digit()).count())
        }
        [b'/', b'*', ..] => comment(),
        [b'*', b'/', ..] => (None, 2),
        [b'`', ..] => closed(Some(Token::QuotedName), quoted_length(text, false)),
        [b'"', ..] if mode.has(SqlMode::ANSI_QUOTES) => {
            closed(Some(Token::QuotedName), quoted_length(text, false))
        }
        [b'\'' | b'"', ..] => {
            closed(Some(Token::String), quoted_length(text, !mode.has(SqlMode::NO_BACKSLASH_ESCAPES)))
        }
        [first, ..] if is_word_byte(first) => {
            (Some(Token::Word), text.iter().take_while(|byte| is_word_byte(byte)).count())
        }
        _ => (Some(Token::Symbol), 1),
    }
}

impl<'a> Tokens<'a> {
    /// A cursor on the first token.
    pub fn new(text: &'a [u8], mode: SqlMode) -> Self {
        let mut tokens = Self { text, mode, token: Token::End, start: 0, end: 0 };
        tokens.advance();
        tokens
    }

    pub fn advance(&mut self) {
        loop {
            let (token, length) = scan(&self.text[self.end..], self.mode);
            (self.start, self.end) = (self.end, self.end + length);
            if let Some(token) = token {
                return self.token = token;
            }
        }
    }

    pub fn mode(&self) -> SqlMode {
        self.mode
    }

    pub fn token(&self) -> Token {
        self.token
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end
    }

    /// The token as it is spelled.
    pub fn spelling(&self) -> &'a [u8] {
        &self.text[self.span()]
    }

    /// The text from the token on.
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.start..]
    }

    pub fn at_end(&self) -> bool {
        matches!(self.token, Token::End | Token::Unclosed) || self.at(";")
    }

    /// Whether an element of a comma-separated list ends here.
    pub fn at_element_end(&self) -> bool {
        self.at_end() || self.at(",") || self.at(")")
    }

    /// Whether the token is this keyword or symbol.
    pub fn at(&self, word: &str) -> bool {
        self.spelling().eq_ignore_ascii_case(word.as_bytes())
    }

    pub fn at_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.at(word))
    }

    /// Takes the keywords or symbols of `phrase`, which spaces separate, if they all come next.
    pub fn take(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let matches = phrase.split(' ').all(|word| ahead.at(word).then(|| ahead.advance()).is_some());
        if matches {
            *self = ahead;
        }
        matches
    }

    pub fn take_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.take(phrase))
    }

    pub fn expect(&mut self, phrase: &str) -> Option<()> {
        self.take(phrase).then_some(())
    }

    /// Passes over one token, or a whole parenthesis.
    pub fn skip(&mut self) {
        let mut depth = 0_usize;
        while self.token != Token::End {
            depth = (depth + usize::from(self.at("("))).saturating_sub(self.at(")").into());
            self.advance();
            if depth == 0 {
                break;
            }
        }
    }

    pub fn skip_element(&mut self) {
        while !self.at_element_end() {
            self.skip();
        }
    }

    pub fn skip_past(&mut self, phrase: &str) {
        while !self.at_end() && !self.take(phrase) {
            self.skip();
        }
    }

    /// Passes over MariaDB's `SET STATEMENT variable = value FOR`, which it logs with the statement.
    pub fn skip_statement_settings(&mut self) {
        if self.take("SET STATEMENT") {
            self.skip_past("FOR");
        }
    }

    pub fn name(&mut self) -> Option<String> {
        let name = match self.token {
            Token::Word => self.spelling().into(),
            // A dump made under ANSI_QUOTES has its names in double quotes, and does not say so.
            Token::QuotedName | Token::String => unquote(self.spelling(), false),
            _ => return None,
        };
        self.advance();
        Some(String::from_utf8_lossy(&name).into_owned())
    }

    pub fn string(&mut self) -> Option<String> {
        let escapes = !self.mode.has(SqlMode::NO_BACKSLASH_ESCAPES);
        let text = (self.token == Token::String).then(|| unquote(self.spelling(), escapes))?;
        self.advance();
        Some(String::from_utf8_lossy(&text).into_owned())
    }

    pub fn number(&mut self) -> Option<u32> {
        let number = str::from_utf8(self.spelling()).ok()?.parse().ok()?;
        self.advance();
        Some(number)
    }
}

#[test]
fn comments_are_skipped_and_quotes_are_whole() {
    let spellings = |text: &str, mode| {
        let mut tokens = Tokens::new(text.as_bytes(), mode);
        let next = || {
            let spelling = String::from_utf8_lossy(tokens.spelling()).into_owned();
            (tokens.token() != Token::End).then(|| tokens.advance()).map(|()| spelling)
        };
        std::iter::from_fn(next).collect::<Vec<_>>().join("|")
    };
    for (text, expected) in [
        ("\u{FEFF}a/*;*/b # c\n é$1 -- d\n1--1", "a|b|é$1|1|-|-|1"),
        ("/*M!999999\\- sandbox */ /*!40101 SET x*/;", "SET|x|;"),
        (r#"`a``b`.'c\'''d'"e""#, r#"`a``b`|.|'c\'''d'|"e""#),
        ("a 'b\\", "a|'b\\"),
        ("a /*/", "a|/*/"),
    ] {
        assert_eq!(spellings(text, SqlMode::default()), expected);
    }
    assert_eq!(spellings(r"'a\' b", SqlMode::NO_BACKSLASH_ESCAPES), r"'a\'|b");
}
