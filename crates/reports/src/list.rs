//! Transactions as the user sees them, a sorted page at a time.

use binlogscope_log::{Filter, Log, Request, SortKey, Transaction, page};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Ties stay in log order.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct ListRequest {
    pub filter: Filter,
    pub sort: SortKey,
    pub descending: bool,
    pub start: usize,
    /// 100 unless given.
    #[ts(optional)]
    pub count: Option<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TransactionPage {
    /// How many pass the filter.
    pub total: usize,
    pub transactions: Vec<Transaction>,
}

impl Request for ListRequest {}

pub fn list(log: &Log, request: &ListRequest) -> Result<TransactionPage> {
    let total = log.select(&request.filter)?.len();
    let order = (request.filter.clone(), request.sort, request.descending);
    let ids = log.ranked(order, page(request.start, request.count, total))?;
    Ok(TransactionPage { total, transactions: ids.into_iter().map(|id| Transaction::of(log, id)).collect() })
}
