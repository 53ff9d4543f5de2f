//! The models' results for a terminal.

use binlogscope_log::Log;
use binlogscope_reports::replication::{CacheResult, ReplicaResult, ReplicationReport};
use binlogscope_simulate::replication::{
    BatchedResult, GroupResult, ParallelResult, PayloadResult, PipelineResult,
};
use binlogscope_text::{format_bytes, format_count, format_decimal, format_duration, format_share};

use crate::terminal::{inert, position, table};

pub const BYTES_PER_MEGABYTE: f64 = 1e6;
const TRANSACTIONS_SHOWN: usize = 5;

pub fn report<R>(report: &ReplicationReport<R>, tables: &[String]) -> String {
    let assumptions: String = report.assumptions.iter().map(|line| format!("- {}\n", inert(line))).collect();
    let mut sections = vec![format!("{}\n", inert(&report.answer))];
    sections.extend_from_slice(tables);
    sections.push(format!("Modelled, on these assumptions\n{assumptions}"));
    sections.join("\n")
}

/// No table at all if there are no rows.
fn listing(headings: &[&str], rows: impl ExactSizeIterator<Item = Vec<String>>) -> Option<String> {
    (rows.len() > 0).then(|| table(headings, rows))
}

pub fn groups(result: &GroupResult) -> Vec<String> {
    let sizes = result.histogram.iter().map(|bin| {
        let size = if bin.min == bin.max { bin.min.to_string() } else { format!("{}-{}", bin.min, bin.max) };
        vec![size, format_count(bin.groups), format_share(bin.groups, result.groups)]
    });
    let scenarios = result.scenarios.iter().map(|way| {
        vec![
            if way.grouped { "in this log's groups" } else { "one at a time" }.into(),
            if way.engine_synced { "engine and binlog" } else { "binlog alone" }.into(),
            format_decimal(way.syncs_per_transaction),
            format_decimal(way.commits_per_second),
        ]
    });
    let groups = if result.exact { ">Groups" } else { ">Groups (estimated)" };
    let scenarios =
        table(&["Commits", "Synced", ">Syncs per transaction", ">Most commits per second"], scenarios);
    listing(&[">Size", groups, ">Share"], sizes).into_iter().chain([scenarios]).collect()
}

pub fn cache(result: &CacheResult) -> String {
    let rows = result.curve.iter().map(|spill| {
        let (count, share) =
            (format_count(spill.transactions), format_share(spill.transactions, result.transactions));
        vec![format_bytes(spill.cache_bytes), count, share, format_bytes(spill.bytes)]
    });
    table(&[">Cache", ">Transactions on disk", ">Share", ">Their size"], rows)
}

pub fn replica(log: &Log, result: &ReplicaResult) -> Vec<String> {
    let scanned = result.scanned_tables.iter().map(|scanned| {
        let least = if scanned.is_size_given { "" } else { "at least " };
        vec![
            scanned.table.clone(),
            format_count(scanned.scans),
            format!("{least}{}", format_count(scanned.rows)),
        ]
    });
    let mut sections =
        Vec::from_iter(listing(&["Table without a key", ">Scans", ">Rows (--table-rows)"], scanned));
    sections.extend(parallel(log, &result.logged));
    if let Some(write_sets) = &result.write_sets {
        sections.push(format!("{}\n", write_sets.answer));
        sections.extend(parallel(log, &write_sets.result));
    }
    sections
}

fn parallel(log: &Log, result: &ParallelResult) -> Vec<String> {
    let curve = result.curve.iter().map(|point| {
        let factor = |gain: f64| format!("{}×", format_decimal(gain));
        vec![
            point.workers.to_string(),
            factor(point.ordered),
            format_duration(result.one_worker_micros as f64 / point.ordered),
            point.unordered.map_or("-".into(), factor),
        ]
    });
    let serial = result.serial_transactions.iter().take(TRANSACTIONS_SHOWN).map(|serial| {
        let id = serial.transaction as usize;
        vec![
            position(log, id),
            format_count(log.record(id).rows),
            format_duration(serial.alone_micros as f64),
            format_share(serial.alone_micros, result.apply_micros),
        ]
    });
    let curve = table(&[">Workers", ">Speed-up", ">Time to apply", ">Speed-up in any order"], curve);
    let serial = listing(&[">Position", ">Rows", ">Runs alone for", ">Share of the time"], serial);
    [curve].into_iter().chain(serial).collect()
}

pub fn batched(result: &BatchedResult) -> String {
    let ways = [
        ("behind", "off", result.backlog.plain),
        ("behind", "on", result.backlog.batched),
        ("caught up", "off", result.caught_up.plain),
        ("caught up", "on", result.caught_up.batched),
    ];
    let rows = ways.map(|(applier, batching, work)| {
        let mut row = vec![applier.into(), batching.into()];
        row.extend([work.statements, work.round_trips, work.commits].map(format_count));
        row.push(format_duration(work.total_micros));
        row
    });
    table(&["Applier", "Batching", ">Statements", ">Round trips", ">Commits", ">Time"], rows)
}

pub fn payloads(log: &Log, result: &PayloadResult) -> Vec<String> {
    let largest = result.largest.iter().map(|payload| {
        let mut row = vec![position(log, payload.transaction as usize)];
        row.extend(
            [payload.inflated_bytes, payload.buffered_bytes, payload.streamed_bytes].map(format_bytes),
        );
        row
    });
    let mut steps = result.curve.clone();
    steps.dedup_by_key(|point| point.peak_bytes);
    steps.retain(|point| point.peak_bytes > 0);
    let steps = steps.iter().map(|point| [point.threshold_bytes, point.peak_bytes].map(format_bytes).into());
    let largest = listing(&[">Position", ">Inflated", ">Held if buffered", ">Held if streamed"], largest);
    largest.into_iter().chain(listing(&[">Threshold from", ">Peak"], steps)).collect()
}

pub fn pipeline(log: &Log, result: &PipelineResult) -> Vec<String> {
    let curve = result.curve.iter().map(|point| {
        let mut row = vec![point.threads.to_string()];
        row.extend([point.rows_per_second, point.bytes_per_second / BYTES_PER_MEGABYTE].map(format_decimal));
        let loads = [point.load.receive, point.load.shallow_parse, point.load.row_parse, point.load.sink];
        row.extend(loads.map(|load| format!("{:.0}%", 100.0 * load)));
        row
    });
    let memory = &result.memory;
    let buffers =
        [("Ring", memory.ring), ("Transaction buffer", memory.transaction_buffer), ("Store", memory.store)];
    let buffers = buffers.map(|(name, held)| {
        let at = held.transaction.map_or("-".into(), |id| position(log, id as usize));
        vec![name.into(), format_bytes(held.bytes), at]
    });
    let headings =
        [">Threads", ">Rows/s", ">MB/s", ">Busy: receive", ">shallow parse", ">row parse", ">sink"];
    vec![table(&headings, curve), table(&["Buffer", ">Peak", ">Most at once from"], buffers)]
}
