//! The request for the distribution of transaction sizes.

pub use binlogscope_index::Sizes;
use binlogscope_index::size_distribution;
use binlogscope_log::{Bound, Filter, Log, Metric, Request};
use binlogscope_text::Result;
use serde::Deserialize;
use ts_rs::TS;

use crate::timeline::bucket_count;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct SizesRequest {
    pub filter: Filter,
    pub metric: Metric,
    /// The most points wanted across the plot over time; 600 unless given.
    #[ts(optional)]
    pub buckets: Option<usize>,
}

impl Request for SizesRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn bounds(&self) -> Vec<Bound> {
        vec![Bound("buckets", bucket_count(self.buckets) as f64, 1.0..=Bound::LARGEST)]
    }
}

pub fn sizes(log: &Log, request: &SizesRequest) -> Result<Sizes> {
    let selection = log.select(&request.filter)?;
    Ok(size_distribution(&log.index, &selection, request.metric, bucket_count(request.buckets)))
}
