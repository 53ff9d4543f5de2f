//! Follows the rows of some chosen changes through all later ones: through new keys, DDL and swapped tables.
//!
//! Workers turn row changes into compact [`Change`]s. A [`Follower`] meets them in log order, and gives each
//! chosen row a number that all its later changes get too.

mod change;
mod fingerprint;
mod follower;
mod keys;
mod tables;
mod task;

use binlogscope_log::{Filter, Host, Log, Pipeline, Selection};
use binlogscope_text::Result;

use crate::matching::RowSearch;

pub use change::{Change, Logged, changes};
pub use fingerprint::{Fingerprint, FingerprintMap, Fingerprinter, write_comparable};
pub use follower::Follower;
pub use keys::{Key, KeyKind, Referrer};
pub use tables::{FollowedTable, FollowedTables, ReplacedTable, TableVersion};
pub use task::{FollowTask, REPAIR_SAVEPOINT};

/// The changes whose rows are followed, and those among which they are followed.
pub struct Chosen<'a> {
    pub transactions: &'a Selection,
    /// These two choose among the transactions' rows.
    pub filter: &'a Filter,
    pub search: Option<&'a RowSearch>,
    /// Every transaction that counts, the chosen ones too.
    pub among: &'a Selection,
}

/// How many changes that are not chosen come to a row after a chosen one did.
pub async fn count_later_changes(log: &Log, host: &impl Host, chosen: &Chosen<'_>) -> Result<u64> {
    let tables = FollowedTables::new(log, chosen, false);
    let is_whole = chosen.search.is_none() && chosen.filter.operations.as_ref().is_none_or(Vec::is_empty);
    let mut selection = tables.transactions.clone();
    let last_other = selection.ids().filter(|&id| !is_whole || !chosen.transactions.contains(id)).last();
    selection.retain(|id| Some(id) <= last_other);

    let task = FollowTask::new(log, chosen, &tables, false);
    let (mut follower, mut count) = (Follower::default(), 0);
    let mut pieces = Pipeline::new(log, host, &selection, task);
    while let Some(piece) = pieces.next().await? {
        for change in changes(&piece.changes) {
            let row = follower.follow(&change, tables.table_of(&change));
            count += u64::from(row.is_some() && !change.is_chosen());
        }
    }
    Ok(count)
}
