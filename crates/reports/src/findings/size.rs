//! Transactions that are too large or too long.

use binlogscope_log::{Flag, Log, Selection};
use binlogscope_text::{
    counted, counted_with_verb, format_bytes, format_count, format_duration, format_share,
};

use super::finding::{Finding, FindingCode, Offenders};
use crate::cached_bytes::{DEFAULT_CACHE_BYTES, cached_bytes};

/// All that a replica's workers can queue, by the default `replica_pending_jobs_size_max`.
const HUGE_BYTES: u64 = 128 << 20;
const HUGE_ROWS: u64 = 1_000_000;
const LONG_SECONDS: u64 = 60;

const POSITION_LIMIT: u64 = 1 << 32;

pub(super) fn findings(log: &Log, selection: &Selection) -> impl Iterator<Item = Finding> {
    [huge, long, past_cache, past_position_limit].into_iter().filter_map(|check| check(log, selection))
}

fn huge(log: &Log, selection: &Selection) -> Option<Finding> {
    let mut huge = Offenders::default();
    let bytes = &log.index.uncompressed_bytes;
    let by_rows_alone =
        log.index.rows.at_least(selection, HUGE_ROWS).filter(|&id| bytes.get(id) < HUGE_BYTES);
    for id in bytes.at_least(selection, HUGE_BYTES).chain(by_rows_alone) {
        huge.add(id, bytes.get(id));
    }
    let largest = log.record(huge.worst()?);
    let inflated = if largest.flags.has(Flag::Compressed) { " once inflated" } else { "" };
    let (rows, bytes) = (counted(largest.rows, "row"), format_bytes(largest.uncompressed_bytes));
    Some(huge.finding(
        FindingCode::HugeTransaction,
        counted(huge.count, "huge transaction"),
        format!("{} changes {rows} in {bytes}{inflated}.", huge.subject("The largest")),
        "A replica applies it on one worker while the rest wait, and a CDC reader may buffer it whole. \
         Split such work into batches of a few thousand rows.",
    ))
}

fn long(log: &Log, selection: &Selection) -> Option<Finding> {
    let mut long = Offenders::default();
    for id in log.index.duration_seconds.at_least(selection, LONG_SECONDS) {
        long.add(id, log.index.duration_seconds.get(id));
    }
    let longest = log.record(long.worst()?);
    let (subject, time) = (long.subject("The longest"), format_duration(longest.duration_micros as f64));
    let (evidence, advice) = if longest.flags.has(Flag::Ddl) {
        (
            format!("{subject} is DDL that ran for {time}."),
            "A replica runs it for as long, and applies nothing else meanwhile. Use an online schema change tool.",
        )
    } else {
        (
            format!(
                "{subject} committed {time} after its first change, with {}.",
                counted(longest.rows, "row")
            ),
            "It held its locks and kept undo from being purged all that time. Look for a session that \
             waits inside a transaction, or for a statement to split.",
        )
    };
    Some(long.finding(
        FindingCode::LongTransaction,
        counted(long.count, "long-running transaction"),
        evidence,
        advice,
    ))
}

fn past_cache(log: &Log, selection: &Selection) -> Option<Finding> {
    let (mut spilled, mut spilled_bytes, bytes) = (Offenders::default(), 0, &log.index.uncompressed_bytes);
    for id in bytes
        .at_least(selection, DEFAULT_CACHE_BYTES + 1)
        .filter(|&id| cached_bytes(log, id) > Some(DEFAULT_CACHE_BYTES))
    {
        spilled.add(id, bytes.get(id));
        spilled_bytes += bytes.get(id);
    }
    let largest = format_bytes(log.record(spilled.worst()?).uncompressed_bytes);
    let all_bytes = bytes.sum(selection);
    // A stray large transaction is ordinary, and costs nothing that anyone would notice.
    let transactions = selection.len() as u64;
    if spilled.count * 100 < transactions && spilled_bytes < all_bytes / 10 {
        return None;
    }
    let (count_share, bytes_share) =
        (format_share(spilled.count, transactions), format_share(spilled_bytes, all_bytes));
    let subject = counted_with_verb(spilled.count, "transaction", ["outgrows", "outgrow"]);
    Some(spilled.finding(
        FindingCode::PastBinlogCache,
        format!("{subject} the default binlog cache"),
        format!("{count_share} of transactions, with {bytes_share} of the bytes, are above 32 KiB, up to {largest}."),
        "Unless binlog_cache_size is larger, each went through a temporary file. Compare \
         Binlog_cache_disk_use with Binlog_cache_use, and raise the size if that is common.",
    ))
}

fn past_position_limit(log: &Log, selection: &Selection) -> Option<Finding> {
    let large_files = (0..log.files.len()).filter(|&file| log.files[file].bytes >= POSITION_LIMIT);
    let ids = large_files.flat_map(|file| log.ids_in(file));
    let beyond =
        Offenders::in_order(ids.filter(|&id| selection.contains(id) && log.end(id).offset >= POSITION_LIMIT));
    let end = log.end(beyond.worst()?);
    let (name, wrapped) = (&log.files[end.file].name, format_count(end.offset % POSITION_LIMIT));
    Some(beyond.finding(
        FindingCode::PositionsPast4GiB,
        "Positions pass 4 GiB and wrap around".into(),
        format!(
            "A transaction ends at {} in {name}, which its header gives as {wrapped}.",
            format_count(end.offset)
        ),
        "A reader that resumes by file and position can fail or read events again here. Resume by GTID, or \
         from the start of the next file. The positions shown here are the true ones.",
    ))
}
