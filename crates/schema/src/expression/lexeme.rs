//! Joins tokens into the numbers and operators of expressions, and refuses by name what is not supported.

use binlogscope_sql::{SqlMode, Token, Tokens};

use super::tree::{MAX_DEPTH, Operator, TOO_DEEP};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lexeme<'a> {
    pub spelling: &'a str,
    pub start: usize,
    /// A literal, or a name that may be a column's. Keywords and symbols have none.
    pub leaf: Option<Operator>,
}

const LONG_SYMBOLS: [&str; 11] = ["<=>", "->>", "<=", ">=", "<>", "!=", "->", "&&", "||", "<<", ">>"];
const KEYWORDS: &[&str] = &["AND", "OR", "XOR", "NOT", "IS", "IN", "LIKE", "BETWEEN", "DIV", "MOD", "WHERE"];
const FUNCTIONS: &[&str] = &["JSON_EXTRACT", "JSON_UNQUOTE"];
/// The words are reserved, so that no column has such a name without backticks.
const UNSUPPORTED: &str = "REGEXP RLIKE CASE INTERVAL SELECT EXISTS COLLATE BINARY MEMBER CURRENT_DATE CURRENT_TIME \
    CURRENT_TIMESTAMP UTC_DATE UTC_TIME UTC_TIMESTAMP LOCALTIME LOCALTIMESTAMP & | ^ ~ << >>";

/// The length of the number that `text` starts with. A name can start with digits too.
fn number_length(text: &[u8]) -> Option<usize> {
    let digits = |from: usize| from + text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits(0);
    if text.get(end) == Some(&b'.') && (end > 0 || digits(1) > 1) {
        end = digits(end + 1);
    }
    if let (1.., [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..]) =
        (end, &text[end..])
    {
        end = digits(end + 2);
    }
    let goes_on =
        text.get(end).is_some_and(|&byte| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'$' | 0x80..));
    (end > 0 && !goes_on).then_some(end)
}

/// `0x1F`, `X'1F'`, `0b101` or `B'101'` at the start of `text`: its length and its bytes.
fn bytes_literal(text: &str, word: &str) -> Option<(usize, Vec<u8>)> {
    let (length, radix, digits) = match word {
        "x" | "X" | "b" | "B" => {
            let digits = text[1..].strip_prefix('\'')?.split_once('\'')?.0;
            (digits.len() + 3, word, digits)
        }
        _ => (word.len(), word.strip_prefix('0')?.get(..1)?, word.get(2..).filter(|it| !it.is_empty())?),
    };
    let (radix, per_byte) = match radix {
        "x" | "X" => (16, 2),
        "b" | "B" => (2, 8),
        _ => return None,
    };
    let byte = |digits: &[u8]| {
        digits.iter().try_fold(0, |sum, &digit| Some(sum * radix + char::from(digit).to_digit(radix)?))
    };
    let bytes = digits.as_bytes().rchunks(per_byte).rev().map(|digits| byte(digits).map(|it| it as u8));
    Some((length, bytes.collect::<Option<_>>()?))
}

/// The length and the meaning of the lexeme that starts with this token.
fn next(mut tokens: Tokens, text: &str) -> Result<(usize, Option<Operator>), String> {
    let (token, word) = (tokens.token(), &text[..tokens.span().len()]);
    if let Some(length) = number_length(text.as_bytes()) {
        return Ok((length, Some(Operator::Number(text[..length].into()))));
    }
    if let Some((length, bytes)) = bytes_literal(text, word) {
        return Ok((length, Some(Operator::Bytes(bytes))));
    }
    let word = LONG_SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)).unwrap_or(word);
    if UNSUPPORTED.split(' ').any(|known| known.eq_ignore_ascii_case(word)) {
        return Err(format!("{} is not supported", word.to_uppercase()));
    }
    let leaf = match token {
        Token::Unclosed => return Err("a quote or a comment is not closed".into()),
        Token::Word if word.starts_with(['‘', '’', '“', '„']) => {
            return Err(format!("{word} has curly quotes, where SQL has straight ones"));
        }
        Token::String => tokens.string().map(Operator::Text),
        Token::Symbol if word == "@" => {
            let length = 1 + text[1..].bytes().take_while(u8::is_ascii_digit).count();
            return Ok((length, (length > 1).then(|| Operator::Column(None, text[..length].into()))));
        }
        Token::Symbol => None,
        _ if tokens.at_any(KEYWORDS) || tokens.at_any(FUNCTIONS) => None,
        _ if tokens.at("NULL") => Some(Operator::Null),
        _ if tokens.at_any(&["TRUE", "FALSE"]) => Some(Operator::Boolean(tokens.at("TRUE"))),
        _ => match tokens.name() {
            Some(name) if tokens.at("(") => {
                return Err(format!("{}() is not supported", name.to_uppercase()));
            }
            name => name.map(|name| Operator::Column(None, name)),
        },
    };
    Ok((word.len(), leaf))
}

pub(super) fn read(text: &str) -> Result<Vec<Lexeme<'_>>, String> {
    let (mut lexemes, mut start, mut depth) = (Vec::<Lexeme>::new(), 0, 0_usize);
    loop {
        // Web pages and chats put no-break spaces into what is copied from them.
        start = text.len() - text[start..].trim_start().len();
        let tokens = Tokens::new(&text.as_bytes()[start..], SqlMode::default());
        if tokens.token() == Token::End {
            return Ok(lexemes);
        }
        let follows_name = tokens.span().start == 0
            && lexemes
                .last()
                .is_some_and(|it| matches!(it.leaf, Some(Operator::Column(..))) && it.end() == start);
        start += tokens.span().start;
        let (length, leaf) =
            if follows_name && tokens.at(".") { (1, None) } else { next(tokens, &text[start..])? };
        let spelling = &text[start..start + length];
        depth = (depth + usize::from(spelling == "(")).saturating_sub((spelling == ")").into());
        if depth > MAX_DEPTH {
            return Err(TOO_DEEP.into());
        }
        lexemes.push(Lexeme { spelling, start, leaf });
        start += length;
    }
}

impl Lexeme<'_> {
    pub fn end(&self) -> usize {
        self.start + self.spelling.len()
    }
}
