//! The levels of the server's grammar, from the loosest operator to the tightest.

use std::ops::Range;

use winnow::Parser;
use winnow::combinator::{alt, cut_err, delimited, fail, opt, preceded, repeat, separated};
use winnow::error::{ContextError, ErrMode};
use winnow::token::any;

use super::lexeme::Lexeme;
use super::tree::{Arithmetic as A, Comparison as C, Expression, Operator as O, Side, TOO_DEEP};

type Input<'a> = &'a [Lexeme<'a>];
type Fault = ErrMode<ContextError<&'static str>>;
type Parsed<T = Expression> = Result<T, Fault>;
type Level = for<'a> fn(&mut Input<'a>) -> Parsed;

fn word<'a>(word: &'static str) -> impl Parser<Input<'a>, (), Fault> {
    any.verify(move |it: &Lexeme| it.spelling.eq_ignore_ascii_case(word)).void()
}

fn takes(input: &mut Input, wanted: &'static str) -> bool {
    word(wanted).parse_next(input).is_ok()
}

fn refuse<T>(input: &mut Input, reason: &'static str) -> Parsed<T> {
    cut_err(fail).context(reason).parse_next(input)
}

fn node(input: &mut Input, operator: O, operands: Vec<Expression>) -> Parsed {
    Expression::new(operator, operands).map_or_else(|| refuse(input, TOO_DEEP), Ok)
}

fn negated_if(input: &mut Input, negated: bool, operand: Expression) -> Parsed {
    if negated { node(input, O::Not, vec![operand]) } else { Ok(operand) }
}

fn operator(input: &mut Input, all: &[(&'static str, O)]) -> Option<O> {
    all.iter().find(|(spelling, _)| takes(input, spelling)).map(|(_, operator)| operator.clone())
}

/// Operands with operators between them, joined from the left.
fn chain(input: &mut Input, operand: Level, operators: &[(&'static str, O)]) -> Parsed {
    let mut operands = vec![operand(input)?];
    while let Some(operator) = operator(input, operators) {
        operands.push(cut_err(operand).parse_next(input)?);
        let goes_on =
            matches!(operator, O::And | O::Or) && self::operator(&mut { *input }, operators).is_some();
        if !goes_on {
            operands = vec![node(input, operator, operands)?];
        }
    }
    Ok(operands.swap_remove(0))
}

pub(super) fn list(input: &mut Input) -> Parsed<Vec<(Expression, Range<usize>)>> {
    let spanned = cut_err(disjunction).with_taken().map(|(expression, taken): (_, Input)| {
        (expression, taken.first().map_or(0, |it| it.start)..taken.last().map_or(0, Lexeme::end))
    });
    let semicolon = (word(";"), winnow::combinator::eof);
    delimited(opt(word("WHERE")), separated(1.., spanned, word(",")), opt(semicolon)).parse_next(input)
}

fn disjunction(input: &mut Input) -> Parsed {
    chain(input, |input| chain(input, conjunction, &[("XOR", O::Xor)]), &[("OR", O::Or), ("||", O::Or)])
}

fn conjunction(input: &mut Input) -> Parsed {
    chain(input, negation, &[("AND", O::And), ("&&", O::And)])
}

fn negation(input: &mut Input) -> Parsed {
    let count: usize = repeat(0.., word("NOT")).parse_next(input)?;
    let operand = comparison(input)?;
    (0..count).try_fold(operand, |operand, _| negated_if(input, true, operand))
}

fn comparison(input: &mut Input) -> Parsed {
    const COMPARISONS: [(&str, O); 8] = [
        ("=", O::Compare(C::Equal)),
        ("<>", O::Compare(C::NotEqual)),
        ("!=", O::Compare(C::NotEqual)),
        ("<", O::Compare(C::Less)),
        ("<=", O::Compare(C::AtMost)),
        (">", O::Compare(C::Greater)),
        (">=", O::Compare(C::AtLeast)),
        ("<=>", O::Compare(C::Same)),
    ];
    const TESTS: [(&str, O); 4] =
        [("NULL", O::IsNull), ("UNKNOWN", O::IsNull), ("TRUE", O::Is(true)), ("FALSE", O::Is(false))];
    let mut left = predicate(input)?;
    loop {
        left = if takes(input, "IS") {
            let negated = takes(input, "NOT");
            let Some(test) = operator(input, &TESTS) else { return cut_err(fail).parse_next(input) };
            node(input, test, vec![left]).and_then(|tested| negated_if(input, negated, tested))?
        } else if let Some(comparison) = operator(input, &COMPARISONS) {
            let right = cut_err(predicate).parse_next(input)?;
            node(input, comparison, vec![left, right])?
        } else {
            return Ok(left);
        };
    }
}

fn predicate(input: &mut Input) -> Parsed {
    let mut operands = vec![sum(input)?];
    let negated = takes(input, "NOT");
    let operator = if takes(input, "IN") {
        let items = separated(1.., cut_err(disjunction), word(","));
        let items: Vec<_> = cut_err(delimited(word("("), items, word(")"))).parse_next(input)?;
        operands.extend(items);
        O::In
    } else if takes(input, "BETWEEN") {
        let (least, (), most) = cut_err((sum, word("AND"), sum)).parse_next(input)?;
        operands.extend([least, most]);
        O::Between
    } else if takes(input, "LIKE") {
        operands.push(cut_err(unary).parse_next(input)?);
        match opt(preceded(word("ESCAPE"), cut_err(text))).parse_next(input)? {
            Some(escape) if escape.chars().count() > 1 => return refuse(input, "ESCAPE takes one character"),
            escape => O::Like(escape.map_or(Some('\\'), |it| it.chars().next())),
        }
    } else if negated {
        return cut_err(fail).parse_next(input);
    } else {
        return Ok(operands.swap_remove(0));
    };
    node(input, operator, operands).and_then(|tested| negated_if(input, negated, tested))
}

fn sum(input: &mut Input) -> Parsed {
    chain(input, product, &[("+", O::Compute(A::Add)), ("-", O::Compute(A::Subtract))])
}

fn product(input: &mut Input) -> Parsed {
    const OPERATORS: [(&str, O); 5] = [
        ("*", O::Compute(A::Multiply)),
        ("/", O::Compute(A::Divide)),
        ("DIV", O::Compute(A::Quotient)),
        ("MOD", O::Compute(A::Remainder)),
        ("%", O::Compute(A::Remainder)),
    ];
    chain(input, unary, &OPERATORS)
}

fn unary(input: &mut Input) -> Parsed {
    let sign = alt((word("-").value('-'), word("+").value('+'), word("!").value('!')));
    let signs: Vec<char> = repeat(0.., sign).parse_next(input)?;
    let operand = primary(input)?;
    signs.into_iter().rev().try_fold(operand, |operand, sign| match (sign, &operand.operator) {
        ('-', O::Number(digits)) if !digits.starts_with('-') => {
            node(input, O::Number(format!("-{digits}")), vec![])
        }
        ('-', _) => {
            let zero = node(input, O::Number("0".into()), vec![])?;
            node(input, O::Compute(A::Subtract), vec![zero, operand])
        }
        _ => negated_if(input, sign == '!', operand),
    })
}

fn leaf(input: &mut Input) -> Parsed<O> {
    any.verify_map(|it: Lexeme| it.leaf).parse_next(input)
}

fn text(input: &mut Input) -> Parsed<String> {
    leaf.verify_map(|leaf| if let O::Text(text) = leaf { Some(text) } else { None }).parse_next(input)
}

fn primary(input: &mut Input) -> Parsed {
    let enclosed = || cut_err((disjunction, word(")"))).map(|(inner, ())| inner);
    if takes(input, "(") {
        enclosed().parse_next(input)
    } else if takes(input, "JSON_UNQUOTE") {
        let operand = preceded(cut_err(word("(")), enclosed()).parse_next(input)?;
        node(input, O::JsonUnquote, vec![operand])
    } else if takes(input, "JSON_EXTRACT") {
        let arguments = delimited(word("("), (disjunction, preceded(word(","), text)), word(")"));
        let (document, path) = cut_err(arguments).parse_next(input)?;
        node(input, O::JsonExtract(path), vec![document])
    } else {
        match leaf(input)? {
            O::Column(_, name) => column(input, name),
            literal => node(input, literal, vec![]),
        }
    }
}

fn column(input: &mut Input, first: String) -> Parsed {
    let side = match &*first.to_ascii_lowercase() {
        // `DATE '2024-02-29'` is compared as its text would be.
        "date" | "time" | "timestamp" if text(&mut { *input }).is_ok() => return primary(input),
        _ if !takes(input, ".") => None,
        "before" => Some(Side::Before),
        "after" => Some(Side::After),
        _ => return refuse(input, "only before. or after. can stand in front of a column"),
    };
    let name = leaf.verify_map(|leaf| if let O::Column(_, name) = leaf { Some(name) } else { None });
    let name = if side.is_some() { cut_err(name).parse_next(input)? } else { first };
    let column = node(input, O::Column(side, name), vec![])?;
    let unquotes = takes(input, "->>");
    if !unquotes && !takes(input, "->") {
        return Ok(column);
    }
    let path = cut_err(text).parse_next(input)?;
    let value = node(input, O::JsonExtract(path), vec![column])?;
    if unquotes { node(input, O::JsonUnquote, vec![value]) } else { Ok(value) }
}
