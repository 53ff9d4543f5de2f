//! The limits at which to sample spilled bytes.

/// The lowest `logical_decoding_work_mem` that PostgreSQL accepts.
pub const SMALLEST_LIMIT: u64 = 64 * 1024;

/// Up to `count` rising limits in whole KiB, evenly spaced on a log scale. The last is the first at which
/// nothing is evicted, given the `peak_memory` of an [unlimited](super::Buffer::unlimited) buffer.
///
/// ```
/// use binlogscope_simulate::reorder::curve_limits;
///
/// assert_eq!(curve_limits((1 << 20) - 1, 3), [64 << 10, 256 << 10, 1 << 20]);
/// ```
pub fn curve_limits(peak_memory: u64, count: usize) -> Vec<u64> {
    let highest = (peak_memory / 1024 + 1) as f64;
    // A trace that fits in the smallest real limit still gets a curve, below it.
    let lowest = if peak_memory < 2 * SMALLEST_LIMIT { 1.0 } else { (SMALLEST_LIMIT / 1024) as f64 };
    let steps = count.saturating_sub(1).max(1) as f64;
    let mut limits: Vec<u64> = (0..count)
        .rev()
        .map(|step| highest * (lowest / highest).powf(step as f64 / steps))
        .map(|kib| (kib.round() as u64).saturating_mul(1024))
        .collect();
    limits.dedup();
    limits
}
