use super::curve::ratio;

const MAX_POINTS: usize = 600;

/// A quantity over time, at a resolution that fits a chart.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Trend {
    /// The largest value.
    pub max: u64,
    /// The first transaction with the largest value. `None` if nothing was recorded.
    pub max_transaction: Option<u64>,
    /// The mean of all values.
    pub mean: f64,
    /// The length of the stretch that one point stands for.
    pub step_micros: u64,
    /// At most 600 points in order of time. A stretch without values has none.
    pub points: Vec<TrendPoint>,
}

/// The values of one stretch of a [`Trend`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TrendPoint {
    /// When the stretch's first value was recorded.
    pub time: u64,
    /// The largest value.
    pub max: u64,
    /// The mean value.
    pub mean: f64,
    /// The first transaction with the largest value.
    pub transaction: u64,
}

/// Builds a [`Trend`] without knowing beforehand how long it will be.
///
/// # Chart the lag that a replica's own log records
///
/// ```
/// use binlogscope_simulate::replication::TrendRecorder;
///
/// let mut lag = TrendRecorder::new();
/// for (transaction, on_source, on_replica) in [(0, 1_000, 3_000), (1, 2_000, 9_000)] {
///     lag.record(transaction, on_replica, on_replica - on_source);
/// }
/// let lag = lag.finish();
/// assert_eq!((lag.max, lag.max_transaction, lag.mean), (7_000, Some(1), 4_500.0));
/// ```
#[derive(Debug, Clone, Default)]
pub struct TrendRecorder {
    /// A stretch is `1 << shift` microseconds long.
    shift: u32,
    stretches: Vec<Stretch>,
}

#[derive(Debug, Clone, Copy)]
struct Stretch {
    time: u64,
    count: u64,
    sum: f64,
    max: u64,
    transaction: u64,
}

impl Stretch {
    fn absorb(&mut self, later: &Stretch) {
        self.count += later.count;
        self.sum += later.sum;
        if later.max > self.max {
            (self.max, self.transaction) = (later.max, later.transaction);
        }
    }
}

impl TrendRecorder {
    /// A recorder without values.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a value. One whose time runs backwards counts towards the latest stretch.
    pub fn record(&mut self, transaction: u64, time: u64, value: u64) {
        let next = Stretch { time, count: 1, sum: value as f64, max: value, transaction };
        match self.stretches.last_mut() {
            Some(last) if time >> self.shift <= last.time >> self.shift => last.absorb(&next),
            _ => self.stretches.push(next),
        }
        while self.stretches.len() > MAX_POINTS {
            self.halve_resolution();
        }
    }

    fn halve_resolution(&mut self) {
        self.shift += 1;
        let shift = self.shift;
        self.stretches.dedup_by(|later, earlier| {
            let same = later.time >> shift == earlier.time >> shift;
            if same {
                earlier.absorb(later);
            }
            same
        });
    }

    /// The trend of all that was recorded.
    pub fn finish(self) -> Trend {
        let whole = self.stretches.iter().copied().reduce(|mut whole, stretch| {
            whole.absorb(&stretch);
            whole
        });
        let Some(whole) = whole else { return Trend::default() };
        let point = |stretch: &Stretch| TrendPoint {
            time: stretch.time,
            max: stretch.max,
            mean: ratio(stretch.sum, stretch.count as f64),
            transaction: stretch.transaction,
        };
        Trend {
            max: whole.max,
            max_transaction: Some(whole.transaction),
            mean: point(&whole).mean,
            step_micros: 1 << self.shift,
            points: self.stretches.iter().map(point).collect(),
        }
    }
}
