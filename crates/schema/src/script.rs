//! Splits a script into statements, as the `mysql` client does, without ever holding its rows.

use binlogscope_encoding::TextFile;
use binlogscope_sql::{SqlMode, Token, Tokens};

/// Longer than any that people use, and short enough to compare at every token.
const MAX_DELIMITER: usize = 32;
/// A longer statement is passed over, as an INSERT is.
const MAX_STATEMENT_BYTES: usize = 16 << 20;

pub(crate) struct Script {
    file: TextFile,
    /// The statement that has not ended yet.
    pending: String,
    delimiter: String,
}

enum Scan {
    /// The statement's length, and where the next begins.
    Ended(usize, usize),
    /// Where its last token starts.
    Unfinished(usize),
}

impl Script {
    pub fn new() -> Self {
        Self { file: TextFile::default(), pending: String::new(), delimiter: ";".into() }
    }

    /// Shows `visit` each statement that ends in these bytes, with the comments before it. No bytes end the script.
    pub fn push(&mut self, bytes: &[u8], mut visit: impl FnMut(&str)) {
        let mut text = String::new();
        self.file.push(bytes, &mut text);
        let mut all = std::mem::take(&mut self.pending);
        all += &text.replace('\r', "\n");
        let mut rest = all.as_str();
        let last_token = loop {
            match self.scan(rest) {
                Scan::Ended(length, next) => {
                    visit(&rest[..length]);
                    rest = &rest[next..];
                }
                Scan::Unfinished(last_token) => break last_token,
            }
        };
        let is_data = Tokens::new(rest.as_bytes(), SqlMode::default()).at_any(&["INSERT", "REPLACE"]);
        if bytes.is_empty() {
            visit(rest);
        } else if (is_data && last_token > 0) || rest.len() > MAX_STATEMENT_BYTES {
            self.pending = format!("INSERT {}", shortened(&rest[last_token..]));
        } else {
            self.pending = rest.into();
        }
    }

    fn scan(&mut self, text: &str) -> Scan {
        let mut tokens = Tokens::new(text.as_bytes(), SqlMode::default());
        if tokens.at("DELIMITER") {
            let span = tokens.span();
            let Some((line, _)) = text[span.end..].split_once('\n') else { return Scan::Unfinished(0) };
            if let Some(word) = line.split_whitespace().next().filter(|word| word.len() <= MAX_DELIMITER) {
                self.delimiter = word.into();
            }
            return Scan::Ended(span.start, span.end + line.len());
        }
        let (delimiter, mut last_token) = (self.delimiter.as_bytes(), 0);
        while tokens.token() != Token::End {
            let span = tokens.span();
            let end = match tokens.token() {
                // `$` is a letter of names, so `END$$` is one word.
                Token::Word => tokens.spelling().ends_with(delimiter).then(|| span.end - delimiter.len()),
                Token::Symbol => tokens.rest().starts_with(delimiter).then_some(span.start),
                _ => None,
            };
            if let Some(end) = end {
                return Scan::Ended(end, end + delimiter.len());
            }
            last_token = span.start;
            tokens.advance();
        }
        Scan::Unfinished(last_token)
    }
}

/// A short text after which the next bytes mean what they mean after `tail`, which is one token and any comments.
fn shortened(tail: &str) -> String {
    const SHORT: usize = 4096;
    if tail.len() <= SHORT {
        return tail.into();
    }
    let tokens = Tokens::new(tail.as_bytes(), SqlMode::default());
    let escapes = tail.bytes().rev().take_while(|&byte| byte == b'\\').count();
    match tokens.token() {
        Token::Unclosed if tail.starts_with("/*") => {
            format!("/* {}", if tail.ends_with('*') { "*" } else { "" })
        }
        Token::Unclosed => format!("{}{}", &tail[..1], "\\".repeat(escapes % 2)),
        _ => tail[tokens.span().end..]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim_start()
            .chars()
            .take(3)
            .collect(),
    }
}
