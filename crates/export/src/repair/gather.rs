//! The pass over the log, which gathers the changes of the mistake's rows.

use binlogscope_decode::Operation;
use binlogscope_log::{Host, Log, Pipeline};
use binlogscope_rows::follow::{Change, Chosen, FollowTask, FollowedTables, Follower, changes};
use binlogscope_text::{Error, Result};

use super::buckets::{Buckets, Entry};
use super::claims::Claims;
use super::limits::Cascading;
use crate::naming::name_transaction;

pub(super) struct Gathered {
    pub buckets: Buckets,
    pub claims: Claims,
    /// The transactions that earlier repairs ran.
    pub repairs: Vec<usize>,
    /// By table.
    pub cascading: Vec<Cascading>,
}

/// An inserted row without a key cannot be told from a deleted one that has come back.
#[derive(Default)]
struct KeylessInserts {
    follows_delete: bool,
    transactions: Vec<usize>,
}

impl KeylessInserts {
    fn add(&mut self, change: &Change) {
        match (change.operation(), change.is_chosen()) {
            (Operation::Delete, true) => self.follows_delete = true,
            (Operation::Insert, false)
                if self.follows_delete && self.transactions.last() != Some(&change.transaction()) =>
            {
                self.transactions.push(change.transaction());
            }
            _ => {}
        }
    }

    fn check(&self, log: &Log, repairs: &[usize]) -> Result<()> {
        let Some(&id) = repairs.iter().find(|id| self.transactions.binary_search(id).is_ok()) else {
            return Ok(());
        };
        let message = format!(
            "a repair, {}, has inserted rows without a key, which may be those that the mistake deleted",
            name_transaction(log, id)
        );
        Err(Error::new("sqlRefused", message, "Leave the deletes of that table out of the filter."))
    }
}

pub(super) async fn gather(
    log: &Log,
    host: &impl Host,
    chosen: &Chosen<'_>,
    tables: &FollowedTables,
) -> Result<Gathered> {
    let (mut buckets, mut claims, mut repairs) = (Buckets::default(), Claims::new(tables), Vec::new());
    let (mut follower, mut keyless) = (Follower::default(), KeylessInserts::default());
    let mut cascading = vec![Cascading::default(); tables.tables.len()];
    let mut pieces =
        Pipeline::new(log, host, &tables.transactions, FollowTask::new(log, chosen, tables, true));
    while let Some(piece) = pieces.next().await? {
        for change in changes(&piece.changes) {
            let place = tables.versions[change.version()].table;
            let table = &tables.tables[place];
            let row = follower.follow(&change, table).map(|row| row as u32);
            claims.record(&change, table, row);
            if let Some(row) = row {
                buckets.push(Entry { row, cascades_before: claims.cascade_count, change });
            }
            if !table.has_key {
                keyless.add(&change);
            }
            if change.is_chosen() && change.may_cascade() {
                let changes_key =
                    || (0..table.keys.len()).map(|key| change.key(key)).any(|[old, new]| old != new);
                cascading[place].deletes |= change.operation() == Operation::Delete;
                cascading[place].changes_keys |= change.operation() == Operation::Update && changes_key();
            }
        }
        repairs.extend(piece.repairs);
        buckets.spill_if_full(host).await?;
    }
    keyless.check(log, &repairs)?;
    Ok(Gathered { buckets, claims, repairs, cascading })
}
