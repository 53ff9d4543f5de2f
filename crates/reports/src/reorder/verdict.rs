//! A run's result, in words.

use binlogscope_log::Filter;
use binlogscope_simulate::reorder::Counters;
use binlogscope_text::{counted, counted_with_verb, format_bytes, format_count, format_share};

use super::assumptions::Gaps;
use super::request::ReorderRequest;

pub(super) fn of(request: &ReorderRequest, counters: &Counters, no_spill_limit: u64, gaps: Gaps) -> String {
    let mut verdict = if counters.queued_bytes > 0 {
        evicted(request, counters, no_spill_limit)
    } else if request.filter == Filter::default() {
        "There are no row changes to model.".into()
    } else {
        "There are no row changes to model under this filter.".into()
    };
    if gaps.with_statements > 0 {
        verdict += &format!(
            " {} changes logged as statements, which are left out: only binlog_format=ROW logs their rows.",
            counted_with_verb(gaps.with_statements, "transaction", ["has", "have"])
        );
    }
    if gaps.unfinished_rows > 0 {
        verdict += &format!(
            " A file ends inside a transaction, which is left out with its {} so far.",
            counted(gaps.unfinished_rows, "row")
        );
    }
    verdict
}

fn evicted(request: &ReorderRequest, counters: &Counters, no_spill_limit: u64) -> String {
    // Rounded up, so that a limit of what is shown does stop the evictions.
    let (shift, unit) = if no_spill_limit > 10 << 20 { (20, "MiB") } else { (10, "KiB") };
    let enough = format!("{} {unit}", format_count(no_spill_limit.div_ceil(1 << shift)));
    let limit = format_bytes(request.memory);
    let fate = if request.streaming { "is streamed" } else { "spills to disk" };
    if counters.evictions == 0 {
        return format!("With {limit}, nothing {fate}: {enough} would be enough.");
    }
    let all = counters.spill_bytes + counters.stream_bytes;
    let parts = match counters.commit_bytes {
        0 => String::new(),
        rest => format!(": {} before commit and {} at commit", format_bytes(all - rest), format_bytes(rest)),
    };
    let (bytes, share) = (format_bytes(all), format_share(all, counters.queued_bytes));
    format!("With {limit}, {bytes} {fate}, {share} of all changes{parts}. A limit of {enough} would stop it.")
}
