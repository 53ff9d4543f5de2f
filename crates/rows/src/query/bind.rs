//! Binds an expression to a table.

use binlogscope_decode::TypeCode;
use binlogscope_decode::value::{Charset, ValueFormat};
use binlogscope_schema::expression::{Arithmetic, Comparison, Expression, Operator};
use binlogscope_schema::{Collation, DescribedColumn, DescribedTable};
use binlogscope_text::{excerpt, time_zone_name};

use super::misfit::{Doubts, Misfit};
use super::readings::{doubt_collation, readings};
use super::rounding::round_sides;
use super::shortcut::Shortcut;
use super::term::{Reading, Step, Term};
use crate::compare::{Kind, Rule, Value, address_bytes, is_plain_path};

type Bound<T = Term> = Result<T, Misfit>;

struct Binder<'a> {
    table: &'a DescribedTable,
    doubts: &'a mut Doubts,
}

pub(crate) fn bind(expression: &Expression, table: &DescribedTable, doubts: &mut Doubts) -> Bound {
    Binder { table, doubts }.term(expression).map(|term| with_shortcuts(term, table))
}

fn shortcut(term: &Term, table: &DescribedTable) -> Option<Shortcut> {
    let (first, others) = term.operands.split_first()?;
    let Step::Column(_, index, Reading::Typed) = first.step else { return None };
    let (column, literals) =
        (&table.columns[index], others.iter().map(Term::literal).collect::<Option<Vec<_>>>()?);
    match (&term.step, &column.format, &literals[..]) {
        (Step::Compare(..) | Step::Among(..) | Step::Like(..), ValueFormat::Enum(_), _) => {
            Some(Shortcut::remembering())
        }
        (Step::Compare(tests, settling), ..) if matches!(first.kind, Kind::Exact | Kind::Date) => {
            let tests: Vec<_> = tests.iter().map(|test| test.0).zip(literals).collect();
            Shortcut::of_comparisons(column, &tests, *settling)
        }
        (
            &Step::Like(Some(collation), escape),
            ValueFormat::String { charset, compressed: false, .. },
            [Value::Text(pattern)],
        ) => charset
            .is_none_or(Charset::is_utf8)
            .then(|| Shortcut::Like(pattern.to_string(), escape, collation)),
        _ => None,
    }
}

fn with_shortcuts(mut term: Term, table: &DescribedTable) -> Term {
    if let Some(shortcut) = shortcut(&term, table)
        && let Step::Column(side, index, _) = term.operands[0].step
    {
        return test(Step::Quick(side, index, shortcut), vec![term]);
    }
    term.operands = term.operands.into_iter().map(|operand| with_shortcuts(operand, table)).collect();
    term
}

fn unsupported<T>(reason: String) -> Bound<T> {
    Err(Misfit::Unsupported(reason))
}

fn test(step: Step, operands: Vec<Term>) -> Term {
    Term { step, kind: Kind::Truth, operands }
}

/// A literal as the type of the other side reads it, if that can.
fn literal_for(value: &Value<'static>, own: Kind, other: Kind, rule: Rule) -> Option<Value<'static>> {
    let value = match (value, rule) {
        (Value::Text(text), Rule::Exact | Rule::Double) => Value::of_number(text.trim())?,
        (Value::Text(text), _) if matches!(other, Kind::Address | Kind::Uuid) => {
            Value::Bytes(address_bytes(text)?.into())
        }
        (Value::Bytes(bytes), Rule::Exact | Rule::Double) if bytes.len() <= 8 => {
            Value::Exact(bytes.iter().fold(0, |sum, &byte| sum << 8 | i128::from(byte)).into())
        }
        (Value::Exact(number), Rule::Json) if own == Kind::Truth => {
            Value::Json((!number.is_zero()).to_string().into())
        }
        _ => value.clone(),
    };
    let value = match (&value, other) {
        // The server reads two digits as a year from 1970 to 2069.
        (Value::Exact(number), Kind::Year) => match number.whole() {
            Some(year @ 1..100) => Value::Exact((year + if year < 70 { 2000 } else { 1900 }).into()),
            _ => value,
        },
        _ => value,
    };
    Some(rule.convert(value)).filter(|value| !matches!(value, Value::Unknown))
}

fn mirrored(comparison: Comparison) -> Comparison {
    use Comparison as C;
    match comparison {
        C::Less => C::Greater,
        C::AtMost => C::AtLeast,
        C::Greater => C::Less,
        C::AtLeast => C::AtMost,
        same => same,
    }
}

impl<'a> Binder<'a> {
    fn column_of(&self, term: &Term) -> Option<&'a DescribedColumn> {
        term.column().map(|index| &self.table.columns[index])
    }

    /// `price (a number)`
    fn name(&self, term: &Term) -> String {
        match (self.column_of(term), term.literal()) {
            (Some(column), _) => format!("{} ({})", column.name, term.kind.name()),
            (_, Some(Value::Text(text))) => format!("'{}'", excerpt(text)),
            _ => term.kind.name().into(),
        }
    }

    fn term(&mut self, expression: &Expression) -> Bound {
        use Operator as O;
        let mut operands = expression.operands.iter().map(|it| self.term(it)).collect::<Bound<Vec<_>>>()?;
        let literal = |value, kind| Term { step: Step::Literal(value), kind, operands: Vec::new() };
        Ok(match &expression.operator {
            O::Null => literal(Value::Null, Kind::Null),
            &O::Boolean(truth) => literal(Value::of_truth(truth), Kind::Truth),
            O::Number(text) => match Value::of_number(text) {
                Some(number @ Value::Exact(_)) => literal(number, Kind::Exact),
                Some(number) => literal(number, Kind::Double),
                None => return unsupported(format!("{} is too large", excerpt(text))),
            },
            O::Text(text) => literal(Value::Text(text.clone().into()), Kind::Text(None)),
            O::Bytes(bytes) => literal(Value::Bytes(bytes.clone().into()), Kind::Hex),
            O::Column(side, name) => {
                let index = self.table.position(name).ok_or_else(|| Misfit::NoColumn(name.clone()))?;
                let column = &self.table.columns[index];
                if matches!(column.format, ValueFormat::Integer { unsigned: None, .. }) {
                    self.doubts.push(format!(
                        "{name} may be unsigned, so a value with its top bit set is not known"
                    ));
                }
                Term { step: Step::Column(*side, index, Reading::Typed), kind: Kind::of(column), operands }
            }
            O::Not => self.logic(Step::Not, operands)?,
            O::And => self.logic(Step::Logic(false), operands)?,
            O::Or => self.logic(Step::Logic(true), operands)?,
            O::Xor => self.logic(Step::Xor, operands)?,
            &O::Is(truth) => self.logic(Step::Is(truth), operands)?,
            O::IsNull => {
                operands[0].read_as(Reading::Presence);
                test(Step::IsNull, operands)
            }
            &O::Compare(comparison) => {
                round_sides(&mut operands, self.table);
                self.compare(operands, &[comparison], true)?
            }
            O::Between => self.compare(operands, &[Comparison::AtLeast, Comparison::AtMost], false)?,
            O::In => {
                round_sides(&mut operands, self.table);
                self.compare(operands, &[Comparison::Equal], true).map(among)?
            }
            &O::Like(escape) => self.like(operands, escape)?,
            &O::Compute(operation) => self.compute(operands, operation)?,
            O::JsonExtract(path) if !is_plain_path(path) => {
                return unsupported(format!(
                    "the path '{}' is not supported: it must name one value",
                    excerpt(path)
                ));
            }
            O::JsonExtract(_) | O::JsonUnquote if !matches!(operands[0].kind, Kind::Json | Kind::Text(_)) => {
                return unsupported(format!("{} is not JSON", self.name(&operands[0])));
            }
            O::JsonExtract(path) => {
                Term { step: Step::JsonExtract(path.clone()), kind: Kind::Json, operands }
            }
            O::JsonUnquote => {
                Term { step: Step::JsonUnquote, kind: Kind::Text(Some(Collation::BIN)), operands }
            }
        })
    }

    fn logic(&self, step: Step, operands: Vec<Term>) -> Bound {
        match operands.iter().find(|it| !it.kind.is_number() && it.kind != Kind::Null) {
            Some(other) => unsupported(format!("{} is neither true nor false", self.name(other))),
            None => Ok(test(step, operands)),
        }
    }

    /// The first operand against each other one, with the comparisons in turn.
    fn compare(&mut self, mut operands: Vec<Term>, comparisons: &[Comparison], any: bool) -> Bound {
        let (first, others) = (operands.remove(0), operands);
        if first.literal().is_some() && others.iter().any(|other| other.literal().is_none()) {
            let pairs = others.into_iter().zip(comparisons.iter().cycle());
            let each =
                pairs.map(|(other, &it)| self.compare(vec![other, first.clone()], &[mirrored(it)], any));
            return Ok(test(Step::Logic(any), each.collect::<Bound<_>>()?));
        }
        let (mut tests, mut operands) = (Vec::new(), vec![first]);
        for (mut other, &comparison) in others.into_iter().zip(comparisons.iter().cycle()) {
            tests.push((comparison, self.rule(&operands[0], &mut other, comparison)?));
            operands.push(other);
        }
        Ok(test(Step::Compare(tests, any), operands))
    }

    /// Converts a literal on the right, once for all rows.
    fn rule(&mut self, left: &Term, right: &mut Term, comparison: Comparison) -> Bound<Rule> {
        let is_json_of_test =
            |a: &Term, b: &Term| a.kind == Kind::Json && b.kind == Kind::Truth && b.literal().is_none();
        let rule = match (left.kind.rule_with(right.kind), right.literal()) {
            // A text with an exponent is a double, even beside an exact number.
            (Some(Rule::Exact), Some(Value::Text(text))) if text.contains(['e', 'E']) => Some(Rule::Double),
            _ if is_json_of_test(left, right) || is_json_of_test(right, left) => None,
            _ if left.kind == Kind::Uuid && comparison.needs_order() => {
                return unsupported(format!("the order of {} is not supported", self.name(left)));
            }
            (rule, _) => rule,
        };
        let literal =
            rule.zip(right.literal()).map(|(rule, value)| literal_for(value, right.kind, left.kind, rule));
        let (Some(rule), None | Some(Some(_))) = (rule, &literal) else {
            let both_texts = left.kind.collation().is_some() && right.kind.collation().is_some();
            let cause = if both_texts { ", whose collation is another" } else { "" };
            return unsupported(format!(
                "{} cannot be compared with {}{cause}",
                self.name(left),
                self.name(right)
            ));
        };
        if let Some(value) = literal.flatten() {
            right.step = Step::Literal(value);
        }
        self.doubt(left, right, comparison, rule);
        Ok(rule)
    }

    fn doubt(&mut self, left: &Term, right: &Term, comparison: Comparison, rule: Rule) {
        let Some(column @ DescribedColumn { name, .. }) = self.column_of(left) else { return };
        if let Rule::Text(_) = rule {
            self.doubts.extend(doubt_collation(column));
        }
        let is_timestamp = matches!(column.kind.code, TypeCode::TIMESTAMP | TypeCode::TIMESTAMP2);
        let is_no_label = |text: &str| readings(text, column).is_empty();
        self.doubts.extend(match (&column.format, right.literal()) {
            (ValueFormat::Enum(None) | ValueFormat::Set(None), _) if rule != Rule::Exact => Some(format!(
                "the labels of {name} are not known, so it can be compared only with their numbers"
            )),
            (ValueFormat::Enum(_), Some(Value::Text(text)))
                if !comparison.needs_order() && is_no_label(text) =>
            {
                Some(format!("{name} has no label '{}'", excerpt(text)))
            }
            (ValueFormat::Float, Some(&Value::Double(it)))
                if !comparison.needs_order() && f64::from(it as f32) != it =>
            {
                Some(format!(
                    "{name} is a FLOAT, which as on the server equals few decimal fractions; try BETWEEN"
                ))
            }
            (_, Some(_)) if is_timestamp && time_zone_name() != "UTC" => {
                Some(format!("{name} is compared in UTC"))
            }
            _ => None,
        });
    }

    fn like(&mut self, mut operands: Vec<Term>, escape: Option<char>) -> Bound {
        for operand in &mut operands {
            let is_string =
                matches!(operand.kind, Kind::Text(_) | Kind::Label(_) | Kind::Hex | Kind::Bytes | Kind::Null);
            if operand.kind == Kind::Json {
                operand.kind = Kind::Text(Some(Collation::BIN));
            } else if !is_string && operand.column().is_some() {
                operand.read_as(Reading::Text);
                operand.kind = Kind::Text(None);
            } else if !is_string {
                return unsupported(format!("LIKE takes a column or text, and not {}", self.name(operand)));
            } else if let Some(column) = self.column_of(operand).filter(|_| operand.kind != Kind::Bytes) {
                self.doubts.extend(doubt_collation(column));
            }
        }
        match operands[0].kind.rule_with(operands[1].kind) {
            Some(Rule::Text(collation)) => Ok(test(Step::Like(Some(collation), escape), operands)),
            Some(_) => Ok(test(Step::Like(None, escape), operands)),
            None => unsupported("the two sides of LIKE have different collations".into()),
        }
    }

    fn compute(&self, operands: Vec<Term>, operation: Arithmetic) -> Bound {
        let mut rule = Rule::Exact;
        for operand in &operands {
            match operand.kind {
                Kind::Null | Kind::Truth | Kind::Exact | Kind::Year => {}
                Kind::Double | Kind::Text(_) | Kind::Label(_) | Kind::Json => rule = Rule::Double,
                _ => return unsupported(format!("arithmetic on {} is not supported", self.name(operand))),
            }
        }
        let kind = if rule == Rule::Exact { Kind::Exact } else { Kind::Double };
        Ok(Term { step: Step::Compute(operation, rule), kind, operands })
    }
}

/// Makes a set of an IN list of literals, so that its length does not matter.
fn among(mut term: Term) -> Term {
    let Step::Compare(tests, _) = &term.step else { return term };
    let (rule, mut keys, mut has_null) = (tests[0].1, rustc_hash::FxHashSet::default(), false);
    for (other, test) in term.operands[1..].iter().zip(tests) {
        match other.literal().filter(|_| test.1 == rule && rule != Rule::Json) {
            Some(Value::Null) => has_null = true,
            Some(value) => {
                let mut key = Vec::new();
                rule.write_key(value, &mut key);
                keys.insert(key);
            }
            None => return term,
        }
    }
    term.operands.truncate(1);
    Term { step: Step::Among(rule, keys, has_null), ..term }
}
