use binlogscope_index::{Sizes, size_distribution};
use binlogscope_log::{Log, Metric, Selection, Totals};
use serde::Serialize;
use ts_rs::TS;

use crate::timeline::{Timeline, timeline_of};

const BUCKETS: usize = 240;

/// What is known of a log that is still being read.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Preview {
    pub totals: Totals,
    pub timeline: Timeline,
    pub sizes: Sizes,
}

impl Preview {
    pub fn of(log: &Log) -> Self {
        let all = Selection::of_range(0..log.len());
        let (timeline, sizes) =
            (timeline_of(log, &all, BUCKETS), size_distribution(&log.index, &all, Metric::Bytes, BUCKETS));
        Self { totals: log.index.totals(&all), timeline, sizes }
    }
}
