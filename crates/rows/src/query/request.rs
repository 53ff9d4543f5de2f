//! What a request says about the rows that it wants.

use std::sync::OnceLock;

use binlogscope_schema::expression::{Expression, parse_condition};
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const MAX_KEYS: usize = 1_000_000;

/// A row matches if either of its images does. Values are compared by their column's type and collation.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RowSearch {
    /// As `rows` shows it, or as SQL spells it without quotes. With a column, `NULL` also finds SQL NULL.
    pub value: String,
    /// Look only in the column of this name, or at this position, such as `@2`.
    pub column: Option<String>,
    /// Look only at the primary key, with commas between the values of its columns, in the key's order.
    pub key: Option<bool>,
    /// Find the value inside longer ones too, whatever the case and the accents.
    pub contains: Option<bool>,
}

/// A row must meet all that is given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RowQuery {
    pub(super) search: Option<RowSearch>,
    pub(super) keys: Option<Vec<Vec<String>>>,
    condition: Option<String>,
    #[serde(skip)]
    parsed: OnceLock<Result<Expression, String>>,
}

/// `what` cannot be parsed, for this reason.
pub(crate) fn unreadable(what: &str, reason: &str) -> Error {
    let remedy = "Use columns, literals, comparisons, AND, OR, NOT, IN, BETWEEN, LIKE, IS NULL, arithmetic and JSON paths.";
    Error::bad_request(format!("{what} cannot be read: {reason}"), remedy)
}

impl RowQuery {
    /// `None` if nothing is given.
    pub fn new(
        search: &Option<RowSearch>,
        keys: &Option<Vec<Vec<String>>>,
        condition: &Option<String>,
    ) -> Option<Self> {
        (search.is_some() || keys.is_some() || condition.is_some()).then(|| Self {
            search: search.clone(),
            keys: keys.clone(),
            condition: condition.clone(),
            parsed: OnceLock::new(),
        })
    }

    pub(super) fn condition(&self) -> Option<&Result<Expression, String>> {
        self.condition.as_deref().map(|text| self.parsed.get_or_init(|| parse_condition(text)))
    }

    /// Whether it chooses all changes of some keys.
    pub(crate) fn is_by_key(&self) -> bool {
        self.condition.is_none() && self.search.as_ref().is_none_or(|search| search.key == Some(true))
    }

    pub fn check(&self) -> Result<()> {
        if self.search.as_ref().is_some_and(|search| search.column.is_some() && search.key == Some(true)) {
            let message = "search.column and search.key name two places to look";
            return Err(Error::bad_request(message, "Give one of them."));
        }
        if let Some(keys) = &self.keys {
            if keys.is_empty() || keys.iter().any(Vec::is_empty) {
                return Err(Error::bad_request(
                    "the list of keys is empty, or one of its keys",
                    "Give a key.",
                ));
            }
            if keys.len() > MAX_KEYS {
                return Err(Error::new("limitExceeded", "the list has over a million keys", "Split it."));
            }
        }
        self.condition()
            .map_or(Ok(()), |it| it.as_ref().map(drop).map_err(|it| unreadable("the condition", it)))
    }
}
