//! An expression that is bound to one table: its columns are found, and its types and rules settled.

use binlogscope_schema::Collation;
use binlogscope_schema::expression::{Arithmetic, Comparison, Side};
use rustc_hash::FxHashSet;

use super::shortcut::Shortcut;
use crate::compare::{Kind, Rule, Value};

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(super) step: Step,
    pub kind: Kind,
    pub(super) operands: Vec<Term>,
}

/// How much of a cell is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Typed,
    /// As `rows` shows it, for LIKE on a number or a date.
    Text,
    /// Only whether it is NULL.
    Presence,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Literal(Value<'static>),
    Column(Option<Side>, usize, Reading),
    Not,
    /// OR if true, AND if false: one operand of this truth settles it.
    Logic(bool),
    Xor,
    IsNull,
    Is(bool),
    /// The first operand against each of the others, joined as by `Logic`.
    Compare(Vec<(Comparison, Rule)>, bool),
    /// IN with a list of literals: their keys, and whether NULL is among them.
    Among(Rule, FxHashSet<Vec<u8>>, bool),
    /// Without a collation it matches bytes.
    Like(Option<Collation>, Option<char>),
    Compute(Arithmetic, Rule),
    /// To so many digits after the point.
    Round(u32),
    JsonExtract(String),
    JsonUnquote,
    /// Its one operand is a test whose own first operand is this column.
    Quick(Option<Side>, usize, Shortcut),
}

impl Term {
    pub(super) fn literal(&self) -> Option<&Value<'static>> {
        if let Step::Literal(value) = &self.step { Some(value) } else { None }
    }

    /// The column's place, if the term is only a column.
    pub(crate) fn column(&self) -> Option<usize> {
        if let Step::Column(_, index, _) = self.step { Some(index) } else { None }
    }

    pub(super) fn read_as(&mut self, wanted: Reading) {
        if let Step::Column(_, _, reading) = &mut self.step {
            *reading = wanted;
        }
    }
}
