//! Where the transaction that the user means stands in a list.

use binlogscope_log::{Filter, Log, Request, SortKey, Transaction, find};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct LocateRequest {
    /// A GTID, `file:offset` for any of its bytes, only the offset if there is one file, `#` and its id plus one,
    /// or a replica's error.
    pub target: String,
    #[serde(default)]
    pub filter: Filter,
    #[serde(default)]
    pub sort: SortKey,
    #[serde(default)]
    pub descending: bool,
}

impl Request for LocateRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Located {
    pub transaction: Transaction,
    /// Its place in the list of that filter and order; null if the filter leaves it out.
    pub rank: Option<usize>,
}

pub fn locate(log: &Log, request: &LocateRequest) -> Result<Located> {
    let id = find(log, &request.target)?;
    let (selection, mut value) =
        (log.select(&request.filter)?, log.index.order(request.sort, request.descending));
    let key = (value(id), id);
    let rank =
        selection.contains(id).then(|| selection.ids().filter(|&other| (value(other), other) < key).count());
    Ok(Located { transaction: Transaction::of(log, id), rank })
}
