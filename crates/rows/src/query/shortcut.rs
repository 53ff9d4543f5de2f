//! Most tests are of one column against literals. Those are answered from the cell's bytes, several times as fast.

use std::cell::Cell;

use binlogscope_decode::value::{ValueFormat, decimal_rank, decimal_rank_of};
use binlogscope_schema::expression::Comparison;
use binlogscope_schema::{Collation, DescribedColumn};

use crate::compare::{Value, as_characters, is_like, ordinal};

#[derive(Clone, Debug)]
pub(super) enum Shortcut {
    /// Each comparison with the [`ordinal`] of its literal, or a DECIMAL's rank, and the truth of one that settles it.
    Ordinals(Vec<(Comparison, i128)>, bool),
    /// On a column in UTF-8.
    Like(String, Option<char>, Collation),
    /// For an ENUM: what each number has given before.
    Remembered(Vec<Cell<Option<bool>>>),
}

impl Shortcut {
    /// `None` unless each literal is a value of the column's type.
    pub fn of_comparisons(
        column: &DescribedColumn,
        tests: &[(Comparison, &Value)],
        settling: bool,
    ) -> Option<Self> {
        let ordinal = |&(comparison, literal): &(_, &Value)| match (literal, &column.format) {
            (Value::Exact(number), &ValueFormat::Decimal { precision, scale, .. }) => {
                let units = number.units_at(scale.into())?.try_into().ok()?;
                Some((comparison, decimal_rank_of(units, precision, scale)?.into()))
            }
            (Value::Exact(number), _) => Some((comparison, number.units_at(0)?.try_into().ok()?)),
            (&Value::Time(rank), _) => Some((comparison, rank.into())),
            _ => None,
        };
        Some(Self::Ordinals(tests.iter().map(ordinal).collect::<Option<_>>()?, settling))
    }

    pub fn remembering() -> Self {
        Self::Remembered(vec![Cell::new(None); 256])
    }

    /// `None` if the cell needs the evaluator.
    #[inline(always)]
    pub fn answer(&self, bytes: &[u8], column: &DescribedColumn) -> Option<bool> {
        match (self, bytes) {
            (Self::Ordinals(tests, settling), _) => {
                let own = match column.format {
                    ValueFormat::Decimal { .. } => decimal_rank(bytes)?.into(),
                    _ => ordinal(bytes, column)?,
                };
                for (comparison, other) in tests {
                    if comparison.holds(own.cmp(other)) == *settling {
                        return Some(*settling);
                    }
                }
                Some(!settling)
            }
            (Self::Like(pattern, escape, collation), _) if bytes.is_ascii() && pattern.is_ascii() => {
                Some(is_like(as_characters(bytes), as_characters(pattern.as_bytes()), *escape, *collation))
            }
            (Self::Like(pattern, escape, collation), _) => {
                Some(is_like(str::from_utf8(bytes).ok()?.chars(), pattern.chars(), *escape, *collation))
            }
            (Self::Remembered(answers), &[number]) => answers[usize::from(number)].get(),
            _ => None,
        }
    }

    pub fn remember(&self, bytes: &[u8], answer: bool) {
        if let (Self::Remembered(answers), &[number]) = (self, bytes) {
            answers[usize::from(number)].set(Some(answer));
        }
    }
}
