use binlogscope_log::{Filter, Selection};

use crate::query::RowQuery;

/// The changes whose rows are followed, and those among which they are followed.
pub struct Chosen<'a> {
    pub transactions: &'a Selection,
    /// These two choose among the transactions' rows.
    pub filter: &'a Filter,
    pub query: Option<&'a RowQuery>,
    /// Every transaction that counts, the chosen ones too.
    pub among: &'a Selection,
}
