use binlogscope_decode::{GtidEvent, GtidSource};
use binlogscope_log::{Bound, Flag, Host, Log, Record, Selection};
use binlogscope_simulate::replication::{
    ApplyRecord, Dependency, ParallelApply, ParallelResult, ParallelSettings, SpeedUp,
};
use binlogscope_text::{Result, counted_with_verb, format_decimal, format_duration, format_share};

use super::model::{COST_MICROS, FSYNC_MICROS, ModelSettings, ReplicationReport, ReplicationRequest, visit};
use crate::findings::keyless_changes;

const SECOND: u64 = 1_000_000;

/// Logged running times are differences of whole seconds, so one second may have been a moment.
const LEAST_TRUSTED_MICROS: u64 = 2 * SECOND;

/// A gain of less than this factor is not worth more workers.
const WORTHWHILE: f64 = 1.1;

#[inline]
fn has_commit_ids(record: &Record) -> bool {
    record.gtid.is_some_and(|gtid| matches!(gtid.source, GtidSource::MariaDb { .. }))
}

#[inline]
fn dependency(record: &Record) -> Dependency {
    if has_commit_ids(record) {
        return Dependency::CommitId {
            id: record.commit_id,
            ddl: record.gtid_flags & GtidEvent::MARIADB_DDL != 0,
        };
    }
    match (record.last_committed, record.sequence_number) {
        (Some(last_committed), Some(sequence_number)) => {
            Dependency::LogicalClock { last_committed, sequence_number }
        }
        _ => Dependency::Unknown,
    }
}

/// Spreads the commits of a log with whole seconds over their second, so that they do not arrive as a burst.
#[derive(Default)]
struct Arrivals {
    second: u64,
    count: u64,
    taken: u64,
}

impl Arrivals {
    fn next(&mut self, log: &Log, selection: &Selection, id: usize) -> u64 {
        if self.taken == self.count {
            let second = log.index.time.get(id);
            let count =
                selection.ids_from(id).take_while(|&later| log.index.time.get(later) == second).count();
            *self = Self { second, count: count as u64, taken: 0 };
        }
        self.taken += 1;
        self.second + (self.taken - 1) * SECOND / self.count
    }
}

/// How many transactions have each kind of dependency, and which times the log has.
#[derive(Default)]
struct Evidence {
    logical_clock: u64,
    commit_ids: u64,
    unknown: u64,
    whole_seconds: bool,
    statements: bool,
    /// The table without a primary key that has the most updates and deletes.
    keyless: Option<String>,
}

impl ModelSettings for ParallelSettings {
    fn bounds(&self) -> Vec<Bound> {
        vec![
            Bound("settings.workers", self.workers as f64, 1.0..=ParallelSettings::MAX_WORKERS as f64),
            Bound("settings.rowMicros", self.row_micros, COST_MICROS),
            Bound("settings.fsyncMicros", self.fsync_micros, FSYNC_MICROS),
        ]
    }
}

pub async fn parallel_apply(
    log: &Log,
    host: &impl Host,
    request: &ReplicationRequest<ParallelSettings>,
) -> Result<ReplicationReport<ParallelResult>> {
    let settings = &request.settings;
    let selection = log.select(&request.filter)?;

    let (mut model, mut arrivals, mut evidence) =
        (ParallelApply::new(settings), Arrivals::default(), Evidence::default());
    let mut unseen = selection.first_from(0).unwrap_or(0);
    visit(host, &selection, |id| {
        (unseen..id).for_each(|skipped| model.skip(dependency(&log.record(skipped))));
        unseen = id + 1;
        let record = log.record(id);
        let is_statement = record.flags.has(Flag::Ddl) || record.flags.has(Flag::Statements);
        let ran_long = is_statement && record.duration_micros >= LEAST_TRUSTED_MICROS;
        let apply = ApplyRecord {
            transaction: id as u64,
            time: if record.exact_time { record.time } else { arrivals.next(log, &selection, id) },
            rows: record.rows.max(is_statement.into()),
            bytes: record.uncompressed_bytes,
            statement_micros: if ran_long { record.duration_micros } else { 0 },
            dependency: dependency(&record),
        };
        model.push(&apply);
        match apply.dependency {
            Dependency::LogicalClock { .. } => evidence.logical_clock += 1,
            Dependency::CommitId { .. } => evidence.commit_ids += 1,
            _ => evidence.unknown += 1,
        }
        evidence.whole_seconds |= !record.exact_time;
        evidence.statements |= is_statement;
    })
    .await?;

    evidence.keyless = keyless_changes(log, &selection).and_then(|finding| finding.tables.into_iter().next());
    let result = model.finish();
    let (answer, assumptions) = (answer(&result, settings, &evidence), assumptions(settings, &evidence));
    Ok(ReplicationReport::new(log, &selection, result, answer, assumptions))
}

fn answer(result: &ParallelResult, settings: &ParallelSettings, evidence: &Evidence) -> String {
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

    if let Some(table) = &evidence.keyless {
        return format!(
            "{present} if every row had a key; {table} has none, so the real lag can be far greater."
        );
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

fn assumptions(settings: &ParallelSettings, evidence: &Evidence) -> Vec<String> {
    let (row, commit) = (format_duration(settings.row_micros), format_duration(settings.fsync_micros));
    let order = if settings.preserve_commit_order { "in log order" } else { "in any order" };
    let unknown = counted_with_verb(evidence.unknown, "transaction", ["has", "have"]);
    let assumptions = [
        (true, format!("A row takes {row} and a commit {commit}. Workers never slow each other down.")),
        (true, "Each row is found by a key. Scans of a table without one are not modelled.".into()),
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
