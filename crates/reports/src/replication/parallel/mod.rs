//! Models a replica that applies the log with several workers.

mod fit;
mod records;
mod request;
mod scans;
mod task;
mod verdict;
mod write_sets;

use binlogscope_log::{Host, Log, Selection};
use binlogscope_simulate::replication::{ApplyRecord, Dependency, ParallelApply, ParallelResult};
use binlogscope_text::{Result, counted, counted_with_verb, format_count, format_decimal, format_duration};
use serde::Serialize;
use ts_rs::TS;

use super::model::{ReplicationReport, visit};
use records::{Arrivals, dependency, is_statement};
use scans::Scans;
use verdict::{Evidence, WORTHWHILE};

pub use fit::{ReplicaFit, fit_replica};
pub use request::{ParallelRequest, TableRows};
pub use scans::ScannedTable;
pub use task::ApplyTask;
pub use write_sets::{WriteSetClock, write_set_clocks};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReplicaResult {
    #[serde(flatten)]
    pub logged: ParallelResult,
    pub scanned_tables: Vec<ScannedTable>,
    /// Only on request.
    pub write_sets: Option<WriteSetResult>,
}

/// The same replica, if its source tracked write sets.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WriteSetResult {
    /// One sentence.
    pub answer: String,
    /// The transactions that would wait for less, and those whose keys alone give the logged `last_committed`.
    pub freed: u64,
    pub matching: u64,
    pub result: ParallelResult,
}

fn apply_record(
    log: &Log,
    selection: &Selection,
    scans: &Scans,
    arrivals: &mut Arrivals,
    id: usize,
) -> ApplyRecord {
    let apply = arrivals.apply_record(log, selection, id, &log.record(id));
    ApplyRecord { statement_micros: apply.statement_micros.saturating_add(scans.micros_of(id)), ..apply }
}

pub async fn parallel_apply(
    log: &Log,
    host: &impl Host,
    request: &ParallelRequest,
) -> Result<ReplicationReport<ReplicaResult>> {
    let selection = log.select(&request.filter)?;
    let scans = Scans::of(log, host, &selection, request).await?;
    let (mut model, mut arrivals, mut evidence) =
        (ParallelApply::new(&request.settings), Arrivals::default(), Evidence::default());
    let mut unseen = selection.first_from(0).unwrap_or(0);
    visit(host, &selection, |id| {
        (unseen..id).for_each(|skipped| model.skip(dependency(&log.record(skipped))));
        unseen = id + 1;
        let (apply, record) = (apply_record(log, &selection, &scans, &mut arrivals, id), log.record(id));
        model.push(&apply);
        match apply.dependency {
            Dependency::LogicalClock { .. } => evidence.logical_clock += 1,
            Dependency::CommitId { .. } => evidence.commit_ids += 1,
            _ => evidence.unknown += 1,
        }
        evidence.whole_seconds |= !record.exact_time;
        evidence.statements |= is_statement(&record);
    })
    .await?;

    let logged = model.finish();
    let answer = verdict::answer(&logged, &request.settings, &evidence, &scans);
    let (mut assumptions, mut write_sets) = (verdict::assumptions(request, &evidence, &scans), None);
    if request.write_sets == Some(true) {
        write_sets = Some(with_write_sets(log, host, request, &scans, &logged).await?);
        assumptions.push(format!(
            "Write sets are MySQL's, with a history of {} keys. Keys conflict if their values are equal, whatever the \
             collation. Without a schema dump, only primary keys are known.",
            format_count(write_sets::history_size(log) as u64)
        ));
    }
    let result = ReplicaResult { logged, scanned_tables: scans.tables, write_sets };
    Ok(ReplicationReport::new(log, &selection, result, answer, assumptions))
}

async fn with_write_sets(
    log: &Log,
    host: &impl Host,
    request: &ParallelRequest,
    scans: &Scans,
    logged: &ParallelResult,
) -> Result<WriteSetResult> {
    let selection = log.select(&request.filter)?;
    let (mut model, mut arrivals) = (ParallelApply::new(&request.settings), Arrivals::default());
    let (mut freed, mut matching, mut unknown, mut last) = (0, 0, 0, 0);
    let mut apply = |clock: WriteSetClock| {
        let WriteSetClock { transaction, sequence_number, .. } = clock;
        let at = |sequence_number| Dependency::LogicalClock {
            last_committed: clock.last_committed(),
            sequence_number,
        };
        // A filter makes no holes in the clock.
        let skipped = (transaction - std::mem::replace(&mut last, transaction)).saturating_sub(1) as u64;
        (sequence_number.saturating_sub(skipped)..sequence_number).for_each(|number| model.skip(at(number)));
        let record = apply_record(log, &selection, scans, &mut arrivals, transaction);
        model.push(&ApplyRecord { dependency: at(sequence_number), ..record });
        freed += u64::from(clock.by_keys < clock.logged);
        matching += u64::from(clock.by_keys == clock.logged && !clock.has_unknown_keys);
        unknown += u64::from(clock.has_unknown_keys);
    };
    write_set_clocks(log, host, &selection, &mut apply).await?;

    let result = model.finish();
    let gain = logged.apply_micros as f64 / result.apply_micros.max(1) as f64;
    let [before, after] = [logged, &result].map(|it| format_duration(it.lag.max as f64));
    let workers = counted(request.settings.workers.into(), "worker");
    let effect = match freed {
        0 if unknown > 0 => "The keys that are known free no transaction".into(),
        0 => "Write sets would free no transaction: the source tracks them already, or the keys conflict"
            .into(),
        _ if gain < WORTHWHILE => {
            format!("Write sets would free {}, but hardly speed {workers} up", counted(freed, "transaction"))
        }
        _ => format!(
            "Write sets would free {}: {workers} would clear a backlog {}× as fast, and lag by up to {after} instead of {before}",
            counted(freed, "transaction"),
            format_decimal(gain)
        ),
    };
    let answer = match unknown {
        0 => format!("{effect}."),
        _ => format!(
            "{effect}; {} tables whose keys are not known, so add a schema dump.",
            counted_with_verb(unknown, "transaction", ["changes", "change"])
        ),
    };
    Ok(WriteSetResult { answer, freed, matching, result })
}
