//! How messages name what they are about.

use binlogscope_analyze::Log;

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
    const SHOWN: usize = 3;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => Some(shown).filter(|shown| !shown.is_empty()),
        more => Some(format!("{shown} and {more} more")),
    }
}
