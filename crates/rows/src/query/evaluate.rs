//! Evaluates a bound expression on a row.
//!
//! Beside SQL's NULL there is an unknown value, for what the log does not have. It spreads as NULL does, but
//! nothing can be said of it, not even that it is not NULL.

use std::borrow::Cow;

use binlogscope_decode::value::Certainty;
use binlogscope_decode::{Cell, Error, Row};
use binlogscope_schema::expression::{Arithmetic, Comparison, Side};
use binlogscope_schema::{Collation, DescribedColumn};

use super::term::{Reading, Step, Term};
use crate::cell::resolve;
use crate::compare::{Rule, Value, as_characters, extract, is_like, unquote};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Truth {
    Known(bool),
    Null,
    Unknown,
}

pub(crate) struct Evaluator<'a, 'b> {
    pub row: &'b Row<'a>,
    pub columns: &'b [DescribedColumn],
    pub scratch: &'b mut Vec<u8>,
}

/// What an operation gives that has no result for these operands.
fn lacking(left: &Value, right: &Value) -> Truth {
    if matches!(left, Value::Null) || matches!(right, Value::Null) { Truth::Null } else { Truth::Unknown }
}

/// One more operand of OR or AND, which did not settle it.
fn joined(sum: Truth, next: Truth) -> Truth {
    if sum == Truth::Unknown || matches!(next, Truth::Known(_)) { sum } else { next }
}

impl Truth {
    fn into_value<'a>(self) -> Value<'a> {
        match self {
            Self::Known(truth) => Value::of_truth(truth),
            Self::Null => Value::Null,
            Self::Unknown => Value::Unknown,
        }
    }
}

fn compare(left: &Value, (comparison, rule): (Comparison, Rule), right: &Value) -> Truth {
    match (rule.compare(left, right, comparison.needs_order()), left, right) {
        (Some(order), ..) => Truth::Known(comparison.holds(order)),
        _ if comparison != Comparison::Same => lacking(left, right),
        (_, Value::Null, Value::Null) => Truth::Known(true),
        (_, Value::Null, other) | (_, other, Value::Null) if !matches!(other, Value::Unknown) => {
            Truth::Known(false)
        }
        _ => Truth::Unknown,
    }
}

fn compute<'a>(left: &Value, operation: Arithmetic, right: &Value) -> Value<'a> {
    use Arithmetic as A;
    let divides = matches!(operation, A::Divide | A::Quotient | A::Remainder);
    match (left, right) {
        (_, Value::Exact(zero)) if divides && zero.is_zero() => Value::Null,
        (_, Value::Double(0.0)) if divides => Value::Null,
        (Value::Exact(a), Value::Exact(b)) => a.compute(operation, *b).map_or(Value::Unknown, Value::Exact),
        (Value::Double(a), Value::Double(b)) => {
            let number = match operation {
                A::Add => a + b,
                A::Subtract => a - b,
                A::Multiply => a * b,
                A::Divide => a / b,
                A::Quotient => (a / b).trunc(),
                A::Remainder => a % b,
            };
            if number.is_finite() { Value::Double(number) } else { Value::Unknown }
        }
        _ => lacking(left, right).into_value(),
    }
}

fn like(text: Value, pattern: Value, collation: Option<Collation>, escape: Option<char>) -> Truth {
    let rule = collation.map_or(Rule::Bytes, Rule::Text);
    match (&rule.convert(text), &rule.convert(pattern), collation) {
        (Value::Text(text), Value::Text(pattern), Some(it)) => {
            Truth::Known(is_like(text.chars(), pattern.chars(), escape, it))
        }
        (Value::Bytes(text), Value::Bytes(pattern), _) => {
            Truth::Known(is_like(as_characters(text), as_characters(pattern), escape, Collation::BIN))
        }
        (text, pattern, _) => lacking(text, pattern),
    }
}

impl<'a> Evaluator<'a, '_> {
    /// Whether a row meets a condition. `None` if the log does not say.
    #[inline]
    pub fn holds(&mut self, term: &'a Term) -> Result<Option<bool>, Error> {
        Ok(Some(self.truth(term)?)
            .filter(|truth| *truth != Truth::Unknown)
            .map(|truth| truth == Truth::Known(true)))
    }

    /// A byte for each result that a test can have.
    #[inline]
    pub fn outcome(&mut self, term: &'a Term) -> Result<u8, Error> {
        Ok(match self.truth(term)? {
            Truth::Known(truth) => truth.into(),
            Truth::Null => 2,
            Truth::Unknown => 3,
        })
    }

    /// The cell of a term that is only a column.
    #[inline]
    pub fn cell(&self, term: &Term) -> Option<Cell<'a>> {
        let Step::Column(side, index, _) = term.step else { return None };
        self.cell_at(side, index)
    }

    /// The image that an operation lacks is all NULL, and a column that an update's after image lacks is as it was.
    #[inline(always)]
    fn cell_at(&self, side: Option<Side>, index: usize) -> Option<Cell<'a>> {
        let Row { before, after } = self.row;
        let (image, fallback) = match (side, before, after) {
            (Some(Side::Before), None, _) | (Some(Side::After), _, None) => return Some(Cell::Null),
            (Some(Side::Before), ..) | (.., None) => (before.as_ref()?, &None),
            (.., Some(after)) => (after, before),
        };
        if image.has(index) { image } else { fallback.as_ref()? }.cell(index)
    }

    fn column(&mut self, term: &Term, index: usize, reading: Reading) -> Result<Value<'a>, Error> {
        let column = &self.columns[index];
        let certain = |(value, certainty)| if certainty == Certainty::Exact { value } else { Value::Unknown };
        Ok(match (self.cell(term), reading) {
            (None, _) => Value::Unknown,
            (Some(Cell::Null), _) => Value::Null,
            (_, Reading::Presence) => Value::of_truth(true),
            (Some(Cell::Value(bytes)), Reading::Typed) => certain(Value::read(bytes, column, self.scratch)?),
            (Some(cell), _) => {
                let (mut document, mut text) = (Vec::new(), Vec::new());
                let Cell::Value(bytes) = resolve(cell, index, self.row.before.as_ref(), &mut document)?
                else {
                    return Ok(Value::Unknown);
                };
                let certainty = column.format.write(bytes, &mut text)?;
                let text = Cow::Owned(String::from_utf8(text).unwrap_or_default());
                certain((
                    if reading == Reading::Text { Value::Text(text) } else { Value::Json(text) },
                    certainty,
                ))
            }
        })
    }

    pub fn value(&mut self, term: &'a Term) -> Result<Value<'a>, Error> {
        Ok(match &term.step {
            Step::Literal(value) => value.borrowed(),
            &Step::Column(_, index, reading) => self.column(term, index, reading)?,
            &Step::Compute(operation, rule) => {
                let left = rule.convert(self.value(&term.operands[0])?);
                compute(&left, operation, &rule.convert(self.value(&term.operands[1])?))
            }
            &Step::Round(scale) => match self.value(&term.operands[0])? {
                Value::Exact(number) => Value::Exact(number.rounded(scale)),
                other => other,
            },
            Step::JsonExtract(path) => match self.value(&term.operands[0])? {
                Value::Json(text) | Value::Text(text) => {
                    extract(&text, path).map_or(Value::Null, |found| Value::Json(found.to_owned().into()))
                }
                other => lacking(&other, &other).into_value(),
            },
            Step::JsonUnquote => match self.value(&term.operands[0])? {
                Value::Json(text) | Value::Text(text) => Value::Text(unquote(&text).into()),
                other => lacking(&other, &other).into_value(),
            },
            _ => self.truth(term)?.into_value(),
        })
    }

    #[inline]
    fn truth(&mut self, term: &'a Term) -> Result<Truth, Error> {
        match self.quick_answer(term) {
            Some(answer) => Ok(Truth::Known(answer)),
            None => self.evaluate(term),
        }
    }

    /// `None` if the term has no shortcut, or its cell needs the evaluator.
    #[inline(never)]
    fn quick_answer(&self, term: &Term) -> Option<bool> {
        let Step::Quick(side, index, ref shortcut) = term.step else { return None };
        let Cell::Value(bytes) = self.cell_at(side, index)? else { return None };
        shortcut.answer(bytes, &self.columns[index])
    }

    fn evaluate(&mut self, term: &'a Term) -> Result<Truth, Error> {
        use Truth as T;
        let operands = &term.operands;
        Ok(match term.step {
            Step::Quick(side, index, ref shortcut) => {
                let truth = self.test(&operands[0])?;
                if let (T::Known(answer), Some(Cell::Value(bytes))) = (truth, self.cell_at(side, index)) {
                    shortcut.remember(bytes, answer);
                }
                truth
            }
            Step::Not => match self.truth(&operands[0])? {
                T::Known(truth) => T::Known(!truth),
                other => other,
            },
            Step::Logic(settling) => {
                let mut sum = T::Known(!settling);
                for operand in operands {
                    match self.truth(operand)? {
                        T::Known(truth) if truth == settling => return Ok(T::Known(settling)),
                        other => sum = joined(sum, other),
                    }
                }
                sum
            }
            _ => self.test(term)?,
        })
    }

    /// Apart, so that the shortcuts do not pay for its stack.
    #[inline(never)]
    fn test(&mut self, term: &'a Term) -> Result<Truth, Error> {
        use Truth as T;
        let operands = &term.operands;
        Ok(match term.step {
            Step::Compare(ref tests, settling) => {
                let (left, mut sum) = (self.value(&operands[0])?, T::Known(!settling));
                for (&test @ (_, rule), other) in tests.iter().zip(&operands[1..]) {
                    match compare(&rule.convert(left.borrowed()), test, &rule.convert(self.value(other)?)) {
                        T::Known(truth) if truth == settling => return Ok(T::Known(settling)),
                        other => sum = joined(sum, other),
                    }
                }
                sum
            }
            Step::Xor => match (self.truth(&operands[0])?, self.truth(&operands[1])?) {
                (T::Known(a), T::Known(b)) => T::Known(a != b),
                (T::Null, _) | (_, T::Null) => T::Null,
                _ => T::Unknown,
            },
            Step::IsNull => match self.value(&operands[0])? {
                Value::Unknown => T::Unknown,
                value => T::Known(matches!(value, Value::Null)),
            },
            Step::Is(wanted) => match self.truth(&operands[0])? {
                T::Unknown => T::Unknown,
                truth => T::Known(truth == T::Known(wanted)),
            },
            Step::Among(rule, ref keys, has_null) => match rule.convert(self.value(&operands[0])?) {
                value @ (Value::Null | Value::Unknown) => lacking(&value, &value),
                value => {
                    self.scratch.clear();
                    rule.write_key(&value, self.scratch);
                    let is_among = keys.contains(self.scratch);
                    if has_null && !is_among { T::Null } else { T::Known(is_among) }
                }
            },
            Step::Like(collation, escape) => {
                like(self.value(&operands[0])?, self.value(&operands[1])?, collation, escape)
            }
            _ => match self.value(term)? {
                Value::Exact(number) => T::Known(!number.is_zero()),
                Value::Double(number) => T::Known(number != 0.0),
                other => lacking(&other, &other),
            },
        })
    }
}
