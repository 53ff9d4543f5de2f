//! A parsed expression.

use std::cmp::Ordering;

/// Of operators within operators, and of parentheses. A run of AND or of OR is one level.
pub(super) const MAX_DEPTH: usize = 64;
pub(super) const TOO_DEEP: &str = "it is nested more than 64 levels deep";

/// One of a row change's two images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// `<=>`, under which NULL equals NULL.
    Same,
}

impl Comparison {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal | Self::Same => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    pub fn needs_order(self) -> bool {
        !matches!(self, Self::Equal | Self::Same | Self::NotEqual)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `DIV`
    Quotient,
    /// `MOD` and `%`
    Remainder,
}

/// What an expression does with its operands. Literals and columns have none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operator {
    Null,
    Boolean(bool),
    /// As it is spelled.
    Number(String),
    Text(String),
    /// A literal in hex or in bits.
    Bytes(Vec<u8>),
    Column(Option<Side>, String),
    Not,
    And,
    Or,
    Xor,
    IsNull,
    /// `IS TRUE` or `IS FALSE`.
    Is(bool),
    Compare(Comparison),
    Between,
    In,
    /// With its escape character.
    Like(Option<char>),
    Compute(Arithmetic),
    /// With its path.
    JsonExtract(String),
    JsonUnquote,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    pub operator: Operator,
    pub operands: Vec<Expression>,
    depth: usize,
}

impl Expression {
    /// `None` past the greatest depth.
    pub(super) fn new(operator: Operator, operands: Vec<Self>) -> Option<Self> {
        let depth = operands.iter().map(|operand| operand.depth + 1).max().unwrap_or(0);
        (depth <= MAX_DEPTH).then_some(Self { operator, operands, depth })
    }
}
