//! Transactions as the user sees them, a sorted page at a time.

use binlogscope_log::{Filter, Host, Log, Request, SortKey, Transaction, page};
use binlogscope_rows::tell_transactions;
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
    /// Read the page's transactions again, for their `statement` and `description`.
    #[ts(optional)]
    pub statements: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TransactionPage {
    /// How many pass the filter.
    pub total: usize,
    pub transactions: Vec<Transaction>,
}

impl Request for ListRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }
}

pub async fn list(log: &Log, host: &impl Host, request: &ListRequest) -> Result<TransactionPage> {
    let total = log.select(&request.filter)?.len();
    let order = (request.filter.clone(), request.sort, request.descending);
    let ids = log.ranked(order, page(request.start, request.count, total))?;
    let mut transactions: Vec<_> = ids.into_iter().map(|id| Transaction::of(log, id)).collect();
    if request.statements == Some(true) {
        tell_transactions(log, host, &mut transactions).await?;
    }
    Ok(TransactionPage { total, transactions })
}
