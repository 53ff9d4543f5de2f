//! SQL expressions over the columns of a row, as people type them after WHERE and GROUP BY.
//!
//! The grammar is written with `winnow`, over the project's one tokenizer.

mod grammar;
mod lexeme;
mod tree;

use winnow::Parser;

pub use tree::{Arithmetic, Comparison, Expression, Operator, Side};

/// Linux passes no longer argument to a program.
pub const MAX_BYTES: usize = 128 << 10;

/// The expressions of a list with commas, each with its text. An error is a clause that says what is wrong.
pub fn parse_list(text: &str) -> Result<Vec<(Expression, &str)>, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("it is longer than {} KiB", MAX_BYTES >> 10));
    }
    let lexemes = lexeme::read(text)?;
    let list = grammar::list.parse(&lexemes[..]).map_err(|error| {
        let place = |at: usize| text[..at].chars().count() + 1;
        match (error.inner().context().next(), lexemes.get(error.offset())) {
            (Some(reason), _) => (*reason).to_owned(),
            (None, Some(next)) => {
                format!("{} is not expected at character {}", next.spelling, place(next.start))
            }
            (None, None) => "it ends too early".into(),
        }
    })?;
    Ok(list.into_iter().map(|(expression, span)| (expression, &text[span])).collect())
}

/// A condition, which may have been pasted with its WHERE and its semicolon.
pub fn parse_condition(text: &str) -> Result<Expression, String> {
    let mut list = parse_list(text)?;
    let several = "it has a comma, where conditions are joined by AND or OR";
    list.pop().filter(|_| list.is_empty()).map(|(expression, _)| expression).ok_or(several.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_bind_as_on_the_server() {
        for (short, bracketed) in [
            ("a OR b AND NOT c = 1", "a OR (b AND (NOT (c = 1)))"),
            ("a || b && c XOR d", "a OR ((b AND c) XOR d)"),
            ("-a * 2 + b % 3 - 1 < 4", "((((-a) * 2) + (b MOD 3)) - 1) < 4"),
            ("a = b IS NOT NULL", "NOT ((a = b) IS NULL)"),
            ("a = b NOT IN (1, 2)", "a = (NOT (b IN (1, 2)))"),
            ("a BETWEEN 1 AND 2 AND !b != 3", "(a BETWEEN 1 AND 2) AND ((NOT b) <> 3)"),
            ("where `d`->>'$.a' + 1 > .5e1;", "(JSON_UNQUOTE(JSON_EXTRACT(d, \"$.a\")) + 1) > .5e1"),
            ("BEFORE.`1a` <=> x'0A' -- note", "before.1a <=> 0x0a"),
        ] {
            assert_eq!(parse_condition(short).unwrap(), parse_condition(bracketed).unwrap(), "{short}");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let deep = |step: &str| step.repeat(5000) + "1";
        for (text, cause) in [
            ("lower(a) = 'x'", "LOWER() is not supported"),
            ("a REGEXP 'x'", "REGEXP is not supported"),
            ("a > b - INTERVAL 1 DAY", "INTERVAL is not supported"),
            ("a IN (SELECT 1)", "SELECT is not supported"),
            ("a & 1", "& is not supported"),
            ("a = 'x", "a quote or a comment is not closed"),
            ("a = ‘x’", "‘x’ has curly quotes"),
            ("a == 1", "= is not expected at character 4"),
            ("a = 1; b", "; is not expected"),
            ("orders.id = 1", "only before. or after."),
            ("a = 1 AND", "ends too early"),
            ("", "ends too early"),
            (&deep("("), "nested"),
            (&deep("NOT "), "nested"),
            (&deep("1+"), "nested"),
            (&"a".repeat(MAX_BYTES + 1), "longer than 128 KiB"),
        ] {
            let error = parse_condition(text).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
        assert!(parse_condition(&deep("a = 1 OR ")).is_ok());
    }
}
