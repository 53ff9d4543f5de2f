//! What the replication models have in common.

use std::ops::RangeInclusive;

use binlogscope_log::{Bound, Filter, Host, Log, Request, Selection};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A few milliseconds of the slowest model.
const RECORDS_BETWEEN_YIELDS: usize = 1 << 13;

pub(super) const COST_MICROS: RangeInclusive<f64> = 0.0..=1e9;
pub(super) const FSYNC_MICROS: RangeInclusive<f64> = 0.001..=1e9;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct ReplicationRequest<Settings> {
    pub filter: Filter,
    pub settings: Settings,
}

/// The settings of one model.
pub trait ModelSettings {
    fn bounds(&self) -> Vec<Bound>;
}

impl<Settings: ModelSettings> Request for ReplicationRequest<Settings> {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn bounds(&self) -> Vec<Bound> {
        self.settings.bounds()
    }
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReplicationReport<Figures> {
    /// One sentence.
    pub answer: String,
    pub assumptions: Vec<String>,
    /// From the first commit to the last.
    pub span_micros: u64,
    pub result: Figures,
}

impl<Figures> ReplicationReport<Figures> {
    pub(super) fn new(
        log: &Log,
        selection: &Selection,
        result: Figures,
        answer: String,
        mut assumptions: Vec<String>,
    ) -> Self {
        let totals = log.index.totals(selection);
        let span_micros = totals.end_time.unwrap_or(0) - totals.start_time.unwrap_or(0);
        if selection.len() < log.len() {
            assumptions.push("Only the transactions that match the filter are counted.".into());
        }
        let answer =
            if selection.is_empty() { "There are no transactions to look at.".into() } else { answer };
        Self { answer, assumptions, span_micros, result }
    }
}

pub(super) async fn visit(
    host: &impl Host,
    selection: &Selection,
    mut each: impl FnMut(usize),
) -> Result<()> {
    for (done, id) in selection.ids().enumerate() {
        if done % RECORDS_BETWEEN_YIELDS == 0 {
            host.progress(done as u64, selection.len() as u64).await?;
        }
        each(id);
    }
    Ok(())
}
