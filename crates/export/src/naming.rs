//! How messages name what they are about.

use std::collections::HashSet;

use binlogscope_log::{Filter, Flag, Log};
use binlogscope_text::Result;

const SHOWN: usize = 3;

/// Names a transaction in a message: `transaction GTID at FILE:OFFSET`.
pub(crate) fn name_transaction(log: &Log, id: usize) -> String {
    let record = log.record(id);
    let place = format!("{}:{}", log.files[record.start.file].name, record.start.offset);
    match record.gtid {
        Some(gtid) => format!("transaction {gtid} at {place}"),
        None => format!("the transaction at {place}"),
    }
}

/// The first few names, and how many more there are.
pub(crate) fn name_some(names: impl IntoIterator<Item = String>) -> Option<String> {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => Some(shown).filter(|shown| !shown.is_empty()),
        more => Some(format!("{shown} and {more} more")),
    }
}

/// For tables, of which the user must act on each.
pub(crate) fn name_all(names: impl IntoIterator<Item = String>) -> Option<String> {
    Some(Vec::from_iter(names).join(", ")).filter(|names| !names.is_empty())
}

pub(crate) fn name_transactions(log: &Log, ids: impl Iterator<Item = usize>) -> Option<String> {
    name_some(
        ids.enumerate()
            .map(|(rank, id)| if rank < SHOWN { name_transaction(log, id) } else { String::new() }),
    )
}

/// Some of the transactions that pass the filter and have this flag.
pub(crate) fn name_those_with(log: &Log, filter: &Filter, one: Flag) -> Result<Option<String>> {
    Ok(name_transactions(log, log.index.with_flag(&*log.select(filter)?, one)))
}

/// Some of the changes in statement format that may concern the filter's rows. Their tables are not known.
pub(crate) fn name_statements(log: &Log, filter: &Filter) -> Result<Option<String>> {
    name_those_with(log, &Filter { tables: None, operations: None, ..filter.clone() }, Flag::Statements)
}

/// Distinct texts in the order in which they came.
#[derive(Default)]
pub(crate) struct Distinct {
    seen: HashSet<String>,
    pub texts: Vec<String>,
}

impl Distinct {
    pub(crate) fn add(&mut self, text: String) {
        if self.seen.insert(text.clone()) {
            self.texts.push(text);
        }
    }
}
