//! SQL tokens, as far as table definitions and the `mysql` client's statement splitting need them.

use logos::{FilterResult, Lexer, Logos};

/// The parts of `sql_mode` that change how text is split into tokens and what types mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SqlMode(pub u64);

impl SqlMode {
    pub(super) fn real_as_float(self) -> bool {
        self.0 & 1 != 0
    }

    fn ansi_quotes(self) -> bool {
        self.0 & (1 << 2) != 0
    }

    pub(super) fn backslash_escapes(self) -> bool {
        self.0 & (1 << 20) == 0
    }
}

/// Lexing fails only at a quote or comment that is never closed.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(extras = SqlMode)]
#[logos(skip r"[ \t\r\n\x0B\x0C\u{FEFF}]+")]
// The server runs what a version comment holds, so only its marks are skipped.
#[logos(skip r"/\*M?![0-9]*")]
#[logos(skip r"\*/")]
pub(super) enum Token {
    /// A keyword, a bare name or digits.
    #[regex(r"[0-9A-Za-z_$\u{80}-\u{FEFE}\u{FF00}-\u{10FFFF}]+")]
    Word,
    #[token("`", |lexer| close_quote(lexer, b'`', false))]
    QuotedName,
    #[token("'", |lexer| close_string(lexer, b'\''))]
    #[token("\"", close_double_quote)]
    String,
    #[regex(r"[\x00-\x7F]", priority = 0)]
    #[token("#", skip_line)]
    #[token("--", skip_dashes)]
    #[token("/*", skip_comment)]
    // MariaDB's dumps open with a comment for a version that never comes, holding a client command.
    #[token("/*M!999999", skip_comment)]
    #[token("/*!999999", skip_comment)]
    Symbol,
}

fn close_quote(lexer: &mut Lexer<Token>, quote: u8, escapes: bool) -> bool {
    let rest = lexer.remainder().as_bytes();
    let escape = if escapes { b'\\' } else { quote };
    let mut at = 0;
    while let Some(found) = rest.get(at..).and_then(|tail| memchr::memchr2(quote, escape, tail)) {
        at += found;
        if rest[at] == quote && rest.get(at + 1) != Some(&quote) {
            lexer.bump(at + 1);
            return true;
        }
        at += 2;
    }
    lexer.bump(rest.len());
    false
}

fn close_string(lexer: &mut Lexer<Token>, quote: u8) -> bool {
    close_quote(lexer, quote, lexer.extras.backslash_escapes())
}

fn close_double_quote(lexer: &mut Lexer<Token>) -> Result<Token, ()> {
    if lexer.extras.ansi_quotes() {
        close_quote(lexer, b'"', false).then_some(Token::QuotedName).ok_or(())
    } else {
        close_string(lexer, b'"').then_some(Token::String).ok_or(())
    }
}

fn skip_line(lexer: &mut Lexer<Token>) -> FilterResult<(), ()> {
    let rest = lexer.remainder();
    lexer.bump(rest.find('\n').unwrap_or(rest.len()));
    FilterResult::Skip
}

/// Two dashes open a comment only before white space: `1--1` is arithmetic.
fn skip_dashes(lexer: &mut Lexer<Token>) -> FilterResult<(), ()> {
    match lexer.remainder().bytes().next() {
        Some(next) if next > b' ' => FilterResult::Emit(()),
        _ => skip_line(lexer),
    }
}

fn skip_comment(lexer: &mut Lexer<Token>) -> FilterResult<(), ()> {
    let rest = lexer.remainder();
    match rest.find("*/") {
        Some(end) => {
            lexer.bump(end + 2);
            FilterResult::Skip
        }
        None => {
            lexer.bump(rest.len());
            FilterResult::Error(())
        }
    }
}

/// The content of a quoted name or string.
pub(super) fn unquote(quoted: &str, escapes: bool) -> String {
    let mut characters = quoted.chars();
    let quote = characters.next();
    characters.next_back();
    let mut text = String::with_capacity(quoted.len());
    while let Some(character) = characters.next() {
        if Some(character) == quote {
            text.extend(characters.next());
        } else if character == '\\' && escapes {
            match characters.next() {
                Some('0') => text.push('\0'),
                Some('b') => text.push('\x08'),
                Some('n') => text.push('\n'),
                Some('r') => text.push('\r'),
                Some('t') => text.push('\t'),
                Some('Z') => text.push('\x1A'),
                Some(wildcard @ ('%' | '_')) => text.extend(['\\', wildcard]),
                other => text.extend(other),
            }
        } else {
            text.push(character);
        }
    }
    text
}

/// The first word of a statement, if the `mysql` client would pass all of it to the server:
/// every quote and comment is closed, and no backslash starts a client command.
pub fn plain_statement_verb(text: &str, mode: SqlMode) -> Option<&str> {
    let mut lexer = Token::lexer_with_extras(text, mode);
    let verb = (lexer.next()? == Ok(Token::Word)).then(|| lexer.slice())?;
    while let Some(token) = lexer.next() {
        if token.ok()? == Token::Symbol && lexer.slice() == "\\" {
            return None;
        }
    }
    Some(verb)
}
