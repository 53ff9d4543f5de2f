//! Feeds a log to the replication models, and puts their results into words.

mod batched;
mod groups;
mod lag;
mod parallel;
mod payload;
mod pipeline;
mod row_sizes;
mod steps;

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use batched::batched_apply;
pub use groups::{CommitGroups, commit_groups, group_commit};
pub use lag::{LagRequest, replica_lag};
pub use parallel::parallel_apply;
pub use payload::payload_memory;
pub use pipeline::staged_pipeline;
pub use steps::StepsTask;

use crate::{Error, Filter, Host, Log, Result, Selection};

/// A few milliseconds of the slowest model.
const RECORDS_BETWEEN_YIELDS: usize = 1 << 13;

const COST_MICROS: RangeInclusive<f64> = 0.0..=1e9;
const FSYNC_MICROS: RangeInclusive<f64> = 0.001..=1e9;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ReplicationRequest<Settings> {
    pub filter: Filter,
    pub settings: Settings,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ReplicationReport<Figures> {
    /// One sentence.
    pub answer: String,
    pub assumptions: Vec<String>,
    /// From the first commit to the last.
    pub span_micros: u64,
    pub result: Figures,
}

impl<Figures> ReplicationReport<Figures> {
    fn new(
        log: &Log,
        selection: &Selection,
        result: Figures,
        answer: String,
        mut assumptions: Vec<String>,
    ) -> Self {
        let totals = log.totals(selection);
        let span_micros = totals.end_time.unwrap_or(0) - totals.start_time.unwrap_or(0);
        if selection.len() < log.len() {
            assumptions.push("Only the transactions that match the filter are counted.".into());
        }
        let answer =
            if selection.is_empty() { "There are no transactions to look at.".into() } else { answer };
        Self { answer, assumptions, span_micros, result }
    }
}

async fn visit(host: &impl Host, selection: &Selection, mut each: impl FnMut(usize)) -> Result<()> {
    for (done, id) in selection.ids().enumerate() {
        if done % RECORDS_BETWEEN_YIELDS == 0 {
            host.progress(done as u64, selection.len() as u64).await?;
        }
        each(id);
    }
    Ok(())
}

fn check<T: PartialOrd + Display>(what: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let remedy = format!("Give a number from {} to {}.", range.start(), range.end());
    Err(Error::bad_request(format!("{what} cannot be {value}"), remedy))
}
