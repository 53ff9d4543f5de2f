use super::ranking::Ranking;
use super::trend::{Trend, TrendRecorder};

/// The curve's thresholds are the powers of two from 64 KiB to 4 GiB.
const CURVE_EXPONENTS: std::ops::RangeInclusive<u32> = 16..=32;

/// The reader of [`PayloadMemory`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PayloadSettings {
    /// A payload that inflates to more than this is streamed. Default: 128 MiB.
    pub threshold_bytes: u64,
    /// The history that a streaming decompressor keeps. Default: 2 MiB, zstd's window at level 3.
    pub window_bytes: u64,
    /// What a streaming decompressor needs besides. Default: 5 MiB, as measured in Vitess.
    pub decoder_bytes: u64,
    /// How far garbage lets the heap outgrow what is in use, as Go's `GOGC`. Default: 100.
    pub garbage_percent: u64,
}

impl Default for PayloadSettings {
    fn default() -> Self {
        Self {
            threshold_bytes: 128 << 20,
            window_bytes: 2 << 20,
            decoder_bytes: 5 << 20,
            garbage_percent: 100,
        }
    }
}

/// One compressed transaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct PayloadRecord {
    /// The caller's number for the transaction.
    pub transaction: u64,
    /// When it committed.
    pub time: u64,
    /// The size of its payload as stored.
    pub compressed_bytes: u64,
    /// The size of the events in the payload.
    pub inflated_bytes: u64,
    /// The size of the one event that a streaming reader holds at a time.
    pub event_bytes: u64,
}

/// What [`PayloadMemory`] found.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PayloadResult {
    /// The number of payloads.
    pub payloads: u64,
    /// The number of payloads above the threshold.
    pub streamed_payloads: u64,
    /// The bytes held by a reader that inflates each payload whole.
    pub buffering: Trend,
    /// The bytes held by a reader that streams the payloads above the threshold.
    pub streaming: Trend,
    /// The largest payloads above the threshold, largest first.
    pub largest: Vec<LargePayload>,
    /// The peak at thresholds from 64 KiB to 4 GiB.
    pub curve: Vec<ThresholdPeak>,
}

/// A payload above the threshold.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LargePayload {
    /// The caller's number for its transaction.
    pub transaction: u64,
    /// Its size once inflated.
    pub inflated_bytes: u64,
    /// The bytes held if it is inflated whole.
    pub buffered_bytes: u64,
    /// The bytes held if it is streamed.
    pub streamed_bytes: u64,
}

/// A streaming reader's peak memory at one threshold.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ThresholdPeak {
    /// The threshold.
    pub threshold_bytes: u64,
    /// The peak.
    pub peak_bytes: u64,
}

/// The memory that a reader of compressed transactions needs, after Vitess's VStreamer.
///
/// The reader holds the compressed payload whole. Beside it is either the whole inflated payload, or a
/// decompressor and one event. Each event is copied out and dropped, so garbage fills the heap up to the
/// collector's limit.
///
/// # Compare buffering with streaming
///
/// ```
/// use binlogscope_simulate::replication::{PayloadMemory, PayloadRecord, PayloadSettings};
///
/// const MIB: u64 = 1 << 20;
/// let mut model = PayloadMemory::new(&PayloadSettings::default());
/// model.push(&PayloadRecord {
///     transaction: 0,
///     time: 0,
///     compressed_bytes: 60 * MIB,
///     inflated_bytes: 5000 * MIB,
///     event_bytes: MIB,
/// });
/// let result = model.finish();
/// assert_eq!((result.buffering.max, result.streaming.max), (2 * 5060 * MIB, 2 * 68 * MIB));
/// ```
#[derive(Debug, Clone)]
pub struct PayloadMemory {
    settings: PayloadSettings,
    payloads: u64,
    streamed_payloads: u64,
    buffering: TrendRecorder,
    streaming: TrendRecorder,
    largest: Ranking<LargePayload>,
    curve: Vec<ThresholdPeak>,
}

impl PayloadMemory {
    /// A reader that has seen no payload.
    pub fn new(settings: &PayloadSettings) -> Self {
        let point = |exponent: u32| ThresholdPeak { threshold_bytes: 1 << exponent, peak_bytes: 0 };
        Self {
            settings: settings.clone(),
            payloads: 0,
            streamed_payloads: 0,
            buffering: TrendRecorder::new(),
            streaming: TrendRecorder::new(),
            largest: Ranking::new(),
            curve: CURVE_EXPONENTS.map(point).collect(),
        }
    }

    /// Reads the next payload.
    pub fn push(&mut self, payload: &PayloadRecord) {
        let &PayloadRecord { transaction, time, compressed_bytes, inflated_bytes, event_bytes } = payload;
        let PayloadSettings { window_bytes, decoder_bytes, garbage_percent, .. } = self.settings;
        let heap = |beside: u64| {
            let in_use = compressed_bytes.saturating_add(beside);
            in_use.saturating_add(in_use.saturating_mul(garbage_percent) / 100)
        };
        let decompressor_bytes = window_bytes.saturating_add(decoder_bytes).saturating_add(event_bytes);
        let (buffered_bytes, streamed_bytes) =
            (heap(inflated_bytes), heap(decompressor_bytes.min(inflated_bytes)));
        let held = |threshold| if inflated_bytes > threshold { streamed_bytes } else { buffered_bytes };

        self.payloads += 1;
        self.buffering.record(transaction, time, buffered_bytes);
        self.streaming.record(transaction, time, held(self.settings.threshold_bytes));
        for point in &mut self.curve {
            point.peak_bytes = point.peak_bytes.max(held(point.threshold_bytes));
        }
        if inflated_bytes > self.settings.threshold_bytes {
            self.streamed_payloads += 1;
            let large = LargePayload { transaction, inflated_bytes, buffered_bytes, streamed_bytes };
            self.largest.offer(inflated_bytes, large);
        }
    }

    /// The result for all payloads read.
    pub fn finish(self) -> PayloadResult {
        PayloadResult {
            payloads: self.payloads,
            streamed_payloads: self.streamed_payloads,
            buffering: self.buffering.finish(),
            streaming: self.streaming.finish(),
            largest: self.largest.finish(),
            curve: self.curve,
        }
    }
}
