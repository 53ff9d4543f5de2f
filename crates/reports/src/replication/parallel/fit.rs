//! The costs under which the model does what a real replica did, from that replica's own log.
//!
//! The log has each commit's time on the source and on the replica. The scheduler's rules then tell when each
//! transaction started, and so how long it took. Those times are split among commits, rows and scans.

use std::collections::VecDeque;

use binlogscope_log::{Host, Log, Record};
use binlogscope_simulate::replication::{Dependency, ParallelApply, Trend, TrendRecorder};
use binlogscope_text::{Result, counted, format_count, format_duration};
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use super::records::{Arrivals, SECOND, dependency, is_statement};
use super::request::{ParallelRequest, TableRows};
use super::scans::Scans;
use crate::replication::model::{COST_MICROS, FSYNC_MICROS, ReplicationReport, visit};

/// A transaction without scans that takes a second more than this for each row has waited for something else.
const SLOWEST_ROW_MICROS: u64 = 2000;
const ROUNDS: usize = 2000;

#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReplicaFit {
    /// The transactions that another server committed first. With none, nothing is fitted.
    pub transactions: u64,
    pub row_micros: f64,
    pub fsync_micros: f64,
    /// The sizes at which scans would take as long as they did.
    pub table_rows: Vec<TableRows>,
    /// The time in which the replica stood still, which the model is given as it is.
    pub stalled_micros: u64,
    /// The lag, by the time of the commit on the source.
    pub real: Trend,
    pub modelled: Trend,
}

/// What one transaction took.
#[derive(Clone, Copy)]
enum Took {
    Work(u64),
    /// In all, and since the commit before.
    Stall(u64, u64),
    /// It may have waited for a larger one to commit, or has no costs of the model's kinds.
    Unknown,
}

struct Running {
    sequence_number: u64,
    committed: u64,
    rows: u64,
    scans: u64,
    is_statement: bool,
}

/// The scheduler, run on real commit times.
struct Schedule {
    workers: usize,
    latest: VecDeque<Running>,
    last_start: u64,
}

fn source_time(record: &Record) -> Option<u64> {
    record.original_time.filter(|&time| record.exact_time && time > 0 && time != record.time)
}

impl Schedule {
    fn new(request: &ParallelRequest) -> Self {
        Self { workers: request.settings.workers as usize, latest: VecDeque::new(), last_start: 0 }
    }

    fn took(&mut self, record: &Record, arrival: u64, scans: u64) -> Took {
        let (last_committed, sequence_number) = match dependency(record) {
            Dependency::LogicalClock { last_committed, sequence_number } => (last_committed, sequence_number),
            _ => (0, 0),
        };
        let last = self.latest.back().map_or((0, 0), |last| (last.sequence_number, last.committed));
        let follows = last_committed > 0 && last.0 < sequence_number;
        let mut start = arrival.max(self.last_start);
        while let Some(first) = self.latest.front()
            && (self.latest.len() >= self.workers
                || !follows
                || first.sequence_number <= last_committed
                || first.committed <= start)
        {
            start = start.max(first.committed);
            self.latest.pop_front();
        }
        let is_held_up = self
            .latest
            .iter()
            .any(|it| it.is_statement || it.rows > 4 * record.rows + 8 || it.scans > 2 * scans);
        let (rows, is_statement) = (record.rows, is_statement(record));
        self.latest.push_back(Running { sequence_number, committed: record.time, rows, scans, is_statement });
        self.last_start = start;
        let micros = record.time.saturating_sub(start);
        match micros {
            _ if is_held_up => Took::Unknown,
            _ if scans == 0 && micros > SECOND + rows * SLOWEST_ROW_MICROS => {
                Took::Stall(micros, record.time.saturating_sub(start.max(last.1)))
            }
            _ if is_statement => Took::Unknown,
            _ => Took::Work(micros),
        }
    }
}

/// Transactions of about one size: the sums of their commits, rows and scans, and of their time.
#[derive(Default)]
struct Class {
    amounts: [f64; 3],
    micros: f64,
}

/// By the magnitudes of rows and scans, and the place of the scans' cost.
type Classes = FxHashMap<(u32, u32, usize), Class>;

/// Scales each cost by how far the classes in which it counts are off, until their totals agree. Costs that the
/// log cannot tell apart keep their proportion.
fn solve(classes: &Classes, costs: &mut [f64]) {
    for _ in 0..ROUNDS {
        let mut sums = vec![[0.0; 2]; costs.len()];
        for (&(_, _, scan_cost), class) in classes {
            let parts = [0, 1, scan_cost].into_iter().zip(class.amounts);
            let factor = class.micros / parts.clone().map(|(cost, amount)| costs[cost] * amount).sum::<f64>();
            for (cost, amount) in parts {
                sums[cost] = [sums[cost][0] + factor * amount, sums[cost][1] + amount];
            }
        }
        for (cost, [scaled, amount]) in costs.iter_mut().zip(sums).filter(|(_, sums)| sums[1] > 0.0) {
            *cost = (*cost * scaled / amount).clamp(*FSYNC_MICROS.start(), *COST_MICROS.end());
        }
    }
}

/// Three digits, which is more than a fit can promise.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

pub async fn fit_replica(
    log: &Log,
    host: &impl Host,
    request: &ParallelRequest,
) -> Result<ReplicationReport<ReplicaFit>> {
    let mut selection = log.select(&request.filter)?.as_ref().clone();
    selection.retain(|id| source_time(&log.record(id)).is_some());
    if selection.is_empty() {
        let answer =
            "There is nothing to fit: only the own binlog of a MySQL 8 replica has both commit times.".into();
        return Ok(ReplicationReport {
            answer,
            assumptions: vec![],
            span_micros: 0,
            result: ReplicaFit::default(),
        });
    }
    let mut scans = Scans::of(log, host, &selection, request).await?;
    let most_scans = |scans: &Scans, id| scans.of_transaction(id).max_by_key(|it| it.1).unwrap_or_default();

    let mut settings = request.settings.clone();
    let mut costs = vec![settings.fsync_micros, settings.row_micros.max(*FSYNC_MICROS.start())];
    costs.resize(2 + scans.tables.len().max(1), 1.0);
    let (mut schedule, mut classes) = (Schedule::new(request), Classes::default());
    visit(host, &selection, |id| {
        let (record, (table, count)) = (log.record(id), most_scans(&scans, id));
        if let Took::Work(micros) = schedule.took(&record, source_time(&record).unwrap_or_default(), count) {
            let class =
                classes.entry((record.rows.leading_zeros(), count.leading_zeros(), 2 + table)).or_default();
            let [commits, rows, scanned] = class.amounts;
            class.amounts = [commits + 1.0, rows + record.rows as f64, scanned + count as f64];
            class.micros += micros as f64;
        }
    })
    .await?;
    // Where every transaction scans, the scans are what takes the time.
    for (&(_, _, cost), class) in classes.iter().filter(|(_, class)| class.amounts[2] > 0.0) {
        costs[cost] = costs[cost].max(class.micros / class.amounts[2]);
    }
    solve(&classes, &mut costs);
    (settings.fsync_micros, settings.row_micros) = (rounded(costs[0]), rounded(costs[1]));
    let row_in_scan = scans.scan_micros(1);
    scans
        .tables
        .iter_mut()
        .zip(&costs[2..])
        .for_each(|(table, cost)| table.rows = rounded(cost / row_in_scan) as u64);

    let (mut model, mut schedule, mut arrivals) =
        (ParallelApply::new(&settings), Schedule::new(request), Arrivals::default());
    let (mut real, mut latest_arrival, mut stalled_micros, mut least_lag) =
        (TrendRecorder::new(), 0, 0, u64::MAX);
    let mut unseen = selection.first_from(0).unwrap_or(0);
    visit(host, &selection, |id| {
        (unseen..id).for_each(|skipped| model.skip(dependency(&log.record(skipped))));
        unseen = id + 1;
        let record = log.record(id);
        let mut apply = arrivals.apply_record(log, &selection, id, &record);
        apply.statement_micros = scans.micros_of(id);
        if let Took::Stall(micros, alone) = schedule.took(&record, apply.time, most_scans(&scans, id).1) {
            (apply.statement_micros, stalled_micros) = (micros, stalled_micros + alone);
        }
        model.push(&apply);
        let lag = record.time.saturating_sub(apply.time);
        (latest_arrival, least_lag) = (apply.time.max(latest_arrival), least_lag.min(lag));
        real.record(id as u64, latest_arrival, lag);
    })
    .await?;

    let fit = ReplicaFit {
        transactions: selection.len() as u64,
        row_micros: settings.row_micros,
        fsync_micros: settings.fsync_micros,
        table_rows: scans
            .tables
            .iter()
            .map(|it| TableRows { table: it.table.clone(), rows: it.rows })
            .collect(),
        stalled_micros,
        real: real.finish(),
        modelled: model.finish().lag,
    };
    let (answer, assumptions) = (answer(&fit, &scans), assumptions(&fit, settings.workers, least_lag));
    Ok(ReplicationReport::new(log, &*log.select(&request.filter)?, fit, answer, assumptions))
}

fn answer(fit: &ReplicaFit, scans: &Scans) -> String {
    let [commit, row] = [fit.fsync_micros, fit.row_micros].map(format_duration);
    let [real, modelled] = [&fit.real, &fit.modelled].map(|lag| format_duration(lag.max as f64));
    let scan = scans.tables.iter().max_by_key(|table| table.scans.saturating_mul(table.rows)).map(|table| {
        format!(", and a scan of {} {}", table.table, format_duration(scans.scan_micros(table.rows)))
    });
    format!(
        "If a commit takes {commit} and a row {row}{}, the model lags by up to {modelled}; the replica did by {real}.",
        scan.unwrap_or_default()
    )
}

fn assumptions(fit: &ReplicaFit, workers: u32, least_lag: u64) -> Vec<String> {
    let assumptions = [
        Some(format!(
            "The replica had {} and kept the commit order. The dependencies are those that it logged itself.",
            counted(workers.into(), "worker")
        )),
        Some(format!(
            "The costs are fitted to {} of its commits, and hold for work of the same kind. They include the way from the source.",
            format_count(fit.transactions)
        )),
        Some("Its clock agrees with its source's, and it has no SOURCE_DELAY.".into()),
        (least_lag >= SECOND && fit.transactions > 1).then(|| {
            format!("It was never less than {} behind. If that is a delay or its clock, the fit is wrong.", format_duration(least_lag as f64))
        }),
        (fit.stalled_micros > 0).then(|| {
            format!(
                "No cost explains {} of its time, which the model is given as it is: it was stopped, ran DDL, waited \
                 for a lock, or scanned a table that is not known to lack a key.",
                format_duration(fit.stalled_micros as f64)
            )
        }),
    ];
    assumptions.into_iter().flatten().collect()
}
