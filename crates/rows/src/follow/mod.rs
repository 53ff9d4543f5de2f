//! Follows the rows of some chosen changes through all later ones: through new keys, DDL and swapped tables.
//!
//! Workers turn row changes into compact [`Change`]s. A [`Follower`] meets them in log order, and gives each
//! chosen row a number that all its later changes get too.

mod change;
mod chosen;
mod fingerprint;
mod follower;
mod keys;
mod logged;
mod table;
mod tables;
mod task;

use binlogscope_log::{Host, Log, Pipeline};
use binlogscope_text::Result;

pub use change::{Change, changes};
pub use chosen::Chosen;
pub use fingerprint::{Fingerprint, FingerprintMap, Fingerprinter, write_comparable};
pub use follower::Follower;
pub use logged::Logged;
pub(crate) use logged::read_cell;
pub use table::{FollowedTable, Key, KeyKind, Referrer, TableVersion};
pub use tables::{FollowedTables, ReplacedTable};
pub use task::{FollowTask, REPAIR_SAVEPOINT};

/// How many changes that are not chosen come to a row after a chosen one did.
pub async fn count_later_changes(log: &Log, host: &impl Host, chosen: &Chosen<'_>) -> Result<u64> {
    let tables = FollowedTables::new(log, chosen, false);
    let is_whole = chosen.query.is_none() && chosen.filter.operations.as_ref().is_none_or(Vec::is_empty);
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
