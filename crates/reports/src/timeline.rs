//! Throughput over time. A transaction counts in the second of its commit.

use binlogscope_index::busy_seconds;
use binlogscope_log::limits::MAX_BUCKETS;
use binlogscope_log::{Bound, Filter, Log, Request, Selection};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const MICROS: u64 = 1_000_000;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct TimelineRequest {
    pub filter: Filter,
    /// The most points wanted; 600 unless given.
    #[ts(optional)]
    pub buckets: Option<usize>,
}

impl Request for TimelineRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn bounds(&self) -> Vec<Bound> {
        vec![Bound("buckets", bucket_count(self.buckets) as f64, 1.0..=Bound::LARGEST)]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Rate {
    /// The mean of each bucket.
    pub per_second: Vec<f64>,
    /// The busiest second of each bucket.
    pub peak_per_second: Vec<u64>,
    /// The busiest second of all, and when it began.
    pub peak: u64,
    pub peak_time: u64,
    pub mean: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// When the first bucket begins, in microseconds since 1970.
    pub start_time: u64,
    pub step_seconds: u64,
    pub transactions: Rate,
    pub rows: Rate,
    /// Bytes in the file.
    pub bytes: Rate,
}

pub(crate) fn bucket_count(wanted: Option<usize>) -> usize {
    wanted.unwrap_or(600).min(MAX_BUCKETS)
}

pub fn timeline(log: &Log, request: &TimelineRequest) -> Result<Timeline> {
    Ok(timeline_of(log, &*log.select(&request.filter)?, bucket_count(request.buckets)))
}

pub(crate) fn timeline_of(log: &Log, selection: &Selection, buckets: usize) -> Timeline {
    let seconds = busy_seconds(&log.index, selection);
    let (Some(&(first, _)), Some(&(last, _))) = (seconds.first(), seconds.last()) else {
        return Timeline { step_seconds: 1, ..Timeline::default() };
    };
    let span = last - first + 1;
    let step = span.div_ceil(buckets as u64);
    let rate = |series: usize| {
        let buckets = span.div_ceil(step) as usize;
        let mut rate =
            Rate { peak_per_second: vec![0; buckets], peak_time: first * MICROS, ..Rate::default() };
        let mut sums = vec![0; buckets];
        for &(second, values) in &seconds {
            let (bucket, value) = (((second - first) / step) as usize, values[series]);
            sums[bucket] += value;
            rate.peak_per_second[bucket] = rate.peak_per_second[bucket].max(value);
            if value > rate.peak {
                (rate.peak, rate.peak_time) = (value, second * MICROS);
            }
        }
        let width = |bucket: u64| step.min(span - bucket * step) as f64;
        rate.per_second = (0..).zip(&sums).map(|(bucket, &sum)| sum as f64 / width(bucket)).collect();
        rate.mean = sums.iter().sum::<u64>() as f64 / span as f64;
        rate
    };
    Timeline {
        start_time: first * MICROS,
        step_seconds: step,
        transactions: rate(0),
        rows: rate(1),
        bytes: rate(2),
    }
}
