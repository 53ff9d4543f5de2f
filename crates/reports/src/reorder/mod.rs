//! Runs a log, a trace file or the built-in scenario through reorder buffers.
//!
//! Workers turn rows into costs ([`ReorderTask`]). The request's own thread nests them in subtransactions,
//! interleaves them, and hands the trace in small batches to every buffer of the pass.

mod assumptions;
mod cost;
mod log_trace;
mod nesting;
mod request;
mod schedule;
mod sink;
mod task;
mod trace_text;
mod verdict;
mod workload;

use binlogscope_log::{Host, Log, Transaction};
use binlogscope_simulate::reorder::{Buffer, Counters, Recording, Run, curve_limits};
use binlogscope_text::Result;
use serde::Serialize;
use ts_rs::TS;

use sink::{MAX_ENTRIES, Sink};
use workload::Trace;

pub use request::{
    ChangeCost, EvictionPolicy, Interleaving, ReorderInput, ReorderRequest, Subtransactions, WorkloadInput,
};
pub use task::ReorderTask;

/// The counters of one policy at one limit.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ReorderRun {
    pub policy: EvictionPolicy,
    /// The limit.
    pub memory: u64,
    pub streaming: bool,
    #[serde(flatten)]
    pub counters: Counters,
}

/// A modelled result. Its own counters are those of the first policy at the request's limit.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReorderReport {
    /// What is evicted, and which limit would stop it.
    pub answer: String,
    #[serde(flatten)]
    pub run: ReorderRun,
    /// The smallest limit at which nothing is evicted, under any policy.
    pub no_spill_limit: u64,
    pub assumptions: Vec<String>,
    /// Every policy of the request, in its order.
    pub policies: Vec<ReorderRun>,
    /// The first policy at other limits.
    pub curve: Vec<ReorderRun>,
    /// For a log, a `txn` in here is a transaction's id.
    pub recording: Option<Recording>,
    /// For each of the recording's samples, the commit time that the log had reached.
    pub sample_times: Vec<Option<u64>>,
    /// For a log, the recording's spillers, in their order.
    pub transactions: Vec<Transaction>,
}

/// Runs buffers side by side, in one pass over the trace unless their entries would not fit in memory together.
struct Passes<'a> {
    trace: Trace<'a>,
    request: &'a ReorderRequest,
    runs_per_pass: usize,
    done: usize,
    recording: Option<Recording>,
    assumptions: Vec<String>,
}

impl Passes<'_> {
    /// The counters of each of `runs`. `later` more runs will follow.
    async fn run(&mut self, host: &impl Host, mut runs: Vec<Run>, later: usize) -> Result<Vec<Counters>> {
        let total = self.done + runs.len().div_ceil(self.runs_per_pass) + later.div_ceil(self.runs_per_pass);
        let mut counters = Vec::new();
        while !runs.is_empty() {
            let now = runs.drain(..self.runs_per_pass.min(runs.len())).collect();
            let mut sink = Sink::running(now, self.done, total);
            self.assumptions = self.trace.feed(host, self.request, &mut sink).await?;
            self.done += 1;
            for run in sink.runs {
                counters.push(*run.buffer().counters());
                self.recording = self.recording.take().or(run.into_recording());
            }
        }
        Ok(counters)
    }
}

fn runs_per_pass(entries: u64) -> usize {
    (MAX_ENTRIES / 2 / entries.max(1)).max(1) as usize
}

/// Simulates a reorder buffer under each of the request's policies and limits.
pub async fn simulate(log: &Log, host: &impl Host, input: &ReorderInput) -> Result<ReorderReport> {
    let (trace, request) = (Trace::new(log, input)?, &input.request);
    let runs_per_pass = runs_per_pass(trace.entries_estimate()?);
    let mut passes =
        Passes { trace, request, runs_per_pass, done: 0, recording: None, assumptions: Vec::new() };
    let at_limit = |&limit: &u64| (request.policies[0], limit);
    let start = |&(policy, limit): &(EvictionPolicy, u64)| Run::new(request.buffer(policy, limit));

    let mut settings: Vec<_> = request.policies.iter().map(|&policy| (policy, request.memory)).collect();
    settings.extend(request.limits.iter().map(at_limit));
    let mut runs: Vec<Run> = settings.iter().map(start).collect();
    if request.record {
        let evictions =
            request.first_eviction..request.first_eviction.saturating_add(request.eviction_count.into());
        let run = Run::recorded(request.buffer(request.policies[0], request.memory), evictions);
        runs[0] = if request.record_commits { run.with_commit_evictions() } else { run };
    }
    runs.push(Run::new(Buffer::unlimited()));
    let points = if request.limits.is_empty() { request.curve as usize } else { 0 };
    let mut counters = passes.run(host, runs, points).await?;
    let unlimited = counters.pop().unwrap_or_default();

    let curve: Vec<_> = curve_limits(unlimited.peak_memory, points).iter().map(at_limit).collect();
    passes.runs_per_pass = self::runs_per_pass(unlimited.peak_entries);
    counters.extend(passes.run(host, curve.iter().map(start).collect(), 0).await?);

    let streaming = request.streaming;
    let result = |((policy, memory), counters)| ReorderRun { policy, memory, streaming, counters };
    let mut policies: Vec<_> = settings.into_iter().chain(curve).zip(counters).map(result).collect();
    let Passes { trace, recording, mut assumptions, .. } = passes;
    assumptions.extend(assumptions::of_buffer(request));
    let (sample_times, transactions) = match (input.workload, &recording) {
        (WorkloadInput::Log, Some(recording)) => (sample_times(log, recording), spillers(log, recording)),
        _ => Default::default(),
    };
    Ok(ReorderReport {
        answer: verdict::of(request, &policies[0].counters, unlimited.peak_memory + 1, trace.gaps()),
        run: policies[0].clone(),
        no_spill_limit: unlimited.peak_memory + 1,
        assumptions,
        curve: policies.split_off(request.policies.len()),
        policies,
        recording,
        sample_times,
        transactions,
    })
}

/// Writes the trace that [`simulate`] would run to the host, as JSON Lines.
pub async fn export_trace(log: &Log, host: &impl Host, input: &ReorderInput) -> Result<()> {
    Trace::new(log, input)?.feed(host, &input.request, &mut Sink::writing()).await.map(drop)
}

fn sample_times(log: &Log, recording: &Recording) -> Vec<Option<u64>> {
    // An XA transaction goes by the id of its prepare, whose time lies behind when it ends.
    let mut reached = None;
    let time = |txn: Option<u64>| {
        reached = reached.max(txn.map(|id| log.record(id as usize).time));
        reached
    };
    recording.samples.iter().map(|sample| sample.last_ended).map(time).collect()
}

fn spillers(log: &Log, recording: &Recording) -> Vec<Transaction> {
    recording.spillers.iter().map(|spiller| Transaction::of(log, spiller.txn as usize)).collect()
}
