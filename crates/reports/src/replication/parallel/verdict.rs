//! The result of parallel apply in words.

use binlogscope_simulate::replication::{ParallelResult, ParallelSettings, SpeedUp};
use binlogscope_text::{counted, counted_with_verb, format_decimal, format_duration, format_share};

use super::records::SECOND;
use super::request::ParallelRequest;
use super::scans::Scans;

/// A gain of less than this factor is not worth more workers.
pub(super) const WORTHWHILE: f64 = 1.1;

/// How many transactions have each kind of dependency, and which times the log has.
#[derive(Default)]
pub(super) struct Evidence {
    pub logical_clock: u64,
    pub commit_ids: u64,
    pub unknown: u64,
    pub whole_seconds: bool,
    pub statements: bool,
}

pub(super) fn answer(
    result: &ParallelResult,
    settings: &ParallelSettings,
    evidence: &Evidence,
    scans: &Scans,
) -> String {
    let gain = |point: &SpeedUp| {
        point.unordered.filter(|_| !settings.preserve_commit_order).unwrap_or(point.ordered)
    };
    let now = result.curve.iter().find(|point| point.workers == settings.workers).map_or(1.0, gain);
    let best = result.curve.iter().map(gain).fold(1.0, f64::max);
    let lag = format_duration(result.lag.max as f64);
    let present = match settings.workers {
        1 => format!("One worker would lag by up to {lag}"),
        workers if now < WORTHWHILE => {
            format!("{workers} workers would be hardly faster than one and lag by up to {lag}")
        }
        workers => {
            format!(
                "{workers} workers would be {}× as fast as one and lag by up to {lag}",
                format_decimal(now)
            )
        }
    };

    let unsized_tables = scans.tables.iter().filter(|table| !table.is_size_given);
    if let Some(table) = unsized_tables.max_by_key(|table| table.scans) {
        let more = format_duration(table.scans as f64 * scans.scan_micros(1_000_000));
        return format!(
            "{present} if {}, which has no key, held only {}; each million rows in it add {more} of scanning, so give its size.",
            table.table,
            counted(table.rows, "row")
        );
    }
    let scanning =
        scans.tables.iter().map(|it| ((it.scans as f64 * scans.scan_micros(it.rows)) as u64, &it.table));
    if let Some((micros, table)) =
        scanning.max().filter(|it| result.lag.max >= SECOND && it.0 > result.one_worker_micros / 2)
    {
        let share = format_share(micros, result.one_worker_micros);
        return format!("{present}; {share} of the work is scanning {table}, so give that table a key.");
    }

    let enough = result.curve.iter().find(|point| gain(point) * WORTHWHILE >= best);
    let backlog = enough.filter(|_| now * WORTHWHILE < best).map(|point| {
        format!("{} would clear a backlog {}× as fast as one", point.workers, format_decimal(gain(point)))
    });
    let longest_alone = result.serial_transactions.first().map_or(0, |longest| longest.alone_micros);
    let outlook = if result.lag.max < SECOND {
        "that keeps up with the source".into()
    } else if result.least_lag_micros as f64 * WORTHWHILE < result.lag.max as f64 {
        format!("more would lower that, to {} at best", format_duration(result.least_lag_micros as f64))
    } else if backlog.is_some() {
        "more would not lower that".into()
    } else if evidence.unknown == result.transactions {
        "more would not help, as the log does not say which transactions are independent".into()
    } else if longest_alone >= result.apply_micros / 4 {
        let share = format_share(longest_alone, result.apply_micros);
        format!("more would not help, as one transaction runs alone for {share} of the time")
    } else {
        "more would not help, as the transactions wait for each other".into()
    };
    match backlog {
        Some(backlog) => format!("{present}; {outlook}, and {backlog}."),
        None => format!("{present}; {outlook}."),
    }
}

pub(super) fn assumptions(request: &ParallelRequest, evidence: &Evidence, scans: &Scans) -> Vec<String> {
    let settings = &request.settings;
    let scanned = if scans.by_event { "event, as in MySQL 8" } else { "row, as in MariaDB and MySQL 5" };
    let (row, commit) = (format_duration(settings.row_micros), format_duration(settings.fsync_micros));
    let order = if settings.preserve_commit_order { "in log order" } else { "in any order" };
    let unknown = counted_with_verb(evidence.unknown, "transaction", ["has", "have"]);
    let assumptions = [
        (true, format!("A row takes {row} and a commit {commit}. Workers never slow each other down.")),
        (
            !scans.tables.is_empty(),
            format!(
                "Where a table has no index, half of it is scanned for each {scanned}, at {} µs a row. Any index is taken to be as good as a key.",
                format_decimal(request.scan_row_micros())
            ),
        ),
        (
            scans.unknown_tables > 0,
            format!(
                "{} updates or deletes and unknown keys, and a key is assumed. Without one the lag is far greater: add a schema dump, or give the table's size.",
                counted_with_verb(scans.unknown_tables as u64, "table", ["has", "have"])
            ),
        ),
        (
            evidence.logical_clock > 0,
            format!("MySQL's logical clock schedules, with the dependencies as logged, and commits are {order}."),
        ),
        (
            evidence.commit_ids > 0,
            "MariaDB's conservative mode schedules, with all domains as one and commits always in log order. \
             Its optimistic mode can do better."
                .into(),
        ),
        (evidence.unknown > 0, format!("{unknown} no logged dependencies, and can only run alone.")),
        (
            evidence.statements,
            "DDL or a change in statement format costs one row, and its time on the source if that was 2 s or more."
                .into(),
        ),
        (true, "For the lag, the replica starts level and gets each transaction as it commits.".into()),
        (evidence.whole_seconds, "The log has whole seconds, so the commits of a second are spread over it.".into()),
    ];
    assumptions.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}
