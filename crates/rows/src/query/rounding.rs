//! Where the server rounds a number before it compares or groups it.

use binlogscope_decode::value::ValueFormat;
use binlogscope_schema::DescribedTable;
use binlogscope_schema::expression::Arithmetic;

use super::term::{Step, Term};
use crate::compare::{DIVISION_DIGITS, Kind, Rule, Value};

/// The digits after the point with which the server shows an exact number. It computes a quotient with more.
fn shown_scale(term: &Term, table: &DescribedTable) -> u32 {
    let of = |operand: usize| shown_scale(&term.operands[operand], table);
    let scale = match term.step {
        Step::Literal(Value::Exact(number)) => number.scale(),
        Step::Column(_, index, _) => match table.columns[index].format {
            ValueFormat::Decimal { scale, .. } => scale.into(),
            _ => 0,
        },
        Step::Compute(Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Remainder, _) => of(0).max(of(1)),
        Step::Compute(Arithmetic::Multiply, _) => of(0) + of(1),
        Step::Compute(Arithmetic::Divide, _) => of(0) + DIVISION_DIGITS,
        _ => 0,
    };
    scale.min(if table.mariadb { 38 } else { 30 })
}

/// Rounds the result of exact arithmetic to the digits that are shown.
pub(crate) fn round_as_shown(term: &mut Term, table: &DescribedTable) {
    if matches!(term.step, Step::Compute(_, Rule::Exact)) {
        let step = Step::Round(shown_scale(term, table));
        let computed = std::mem::replace(term, Term { step, kind: Kind::Exact, operands: Vec::new() });
        term.operands.push(computed);
    }
}

/// A FLOAT(M,D) equals a decimal literal from which it differs only past their digits.
fn round_to_float(term: &mut Term, float_scale: u8) {
    let Some(&Value::Exact(number)) = term.literal() else { return };
    let (exact, digits) = (number.to_double(), number.scale().max(float_scale.into()));
    let stored = f64::from(exact as f32);
    if (stored - exact).abs() < 0.5 / 10f64.powi(digits as i32) {
        (term.step, term.kind) = (Step::Literal(Value::Double(stored)), Kind::Double);
    }
}

/// For the two sides of a plain comparison, or of IN with one value. BETWEEN and longer lists round nothing.
pub(super) fn round_sides(sides: &mut [Term], table: &DescribedTable) {
    let [left, right] = sides else { return };
    let is_rounded = table.mariadb && left.kind.rule_with(right.kind) == Some(Rule::Exact);
    let float_scale = sides.iter().find_map(|side| table.columns[side.column()?].float_scale);
    for side in sides {
        match float_scale {
            Some(scale) => round_to_float(side, scale),
            None if is_rounded => round_as_shown(side, table),
            None => {}
        }
    }
}
