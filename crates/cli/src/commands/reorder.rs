use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_log::{Filter, Log};
use binlogscope_reports::reorder::{
    ChangeCost, EvictionPolicy, Interleaving, ReorderInput, ReorderReport, ReorderRequest, ReorderRun,
    Subtransactions, WorkloadInput,
};
use binlogscope_simulate::reorder::{Eviction, Recording, Spiller};
use binlogscope_text::{Error, Result, format_bytes, format_count, format_second, parse_count, parse_size};

use super::transactions::transaction_name;
use crate::filter::{by_name, parsed_by};
use crate::host::{Files, NativeHost};
use crate::input::Input;
use crate::terminal::table;
use binlogscope_log::FileRole;

const SCENARIO_MEMORY: u64 = 4 << 20;
const SPILLERS_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(false).required_unless_present_any(["trace", "scenario"])))]
pub struct Args {
    /// Run a trace in JSON Lines instead of a log
    #[arg(long, value_name = "TRACE", conflicts_with_all = ["files", "schema", "LogOptions"])]
    trace: Option<PathBuf>,
    /// Run one transaction of this many one-row subtransactions instead of a log [default: 100000]
    #[arg(long, value_name = "COUNT", num_args = 0..=1, default_missing_value = "100000", value_parser = parsed_by(parse_count))]
    #[arg(conflicts_with_all = ["files", "schema", "LogOptions", "trace"])]
    scenario: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the trace as JSON Lines instead of running it
    #[arg(long)]
    export_trace: bool,
    #[command(flatten)]
    buffer: BufferOptions,
    #[command(flatten)]
    log: LogOptions,
    #[command(flatten, next_help_heading = None)]
    input: Input,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Buffer")]
struct BufferOptions {
    /// The memory limit, as logical_decoding_work_mem [default: 64MB, or 4MB for the scenario]
    #[arg(long, value_name = "SIZE", value_parser = parsed_by(parse_size))]
    memory: Option<u64>,
    /// scan, heap, three-lists, good-enough or batch; list several to compare them
    #[arg(long, default_value = "heap", value_delimiter = ',', value_parser = by_name::<EvictionPolicy>)]
    policy: Vec<EvictionPolicy>,
    /// Stream the largest transaction downstream instead of spilling
    #[arg(long)]
    streaming: bool,
    /// The share of the limit that good-enough accepts [default: 10%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    good_enough_share: Option<f64>,
    /// The share of the limit that batch frees [default: 50%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    batch_share: Option<f64>,
    /// Also run this many limits, up to the one at which nothing spills [default: 12]
    #[arg(long, value_name = "COUNT", num_args = 0..=1, default_missing_value = "12")]
    curve: Option<u32>,
    /// Also run these limits, such as 1MB,16MB,256MB
    #[arg(long, value_name = "SIZES", value_delimiter = ',', value_parser = parsed_by(parse_size), conflicts_with = "curve")]
    limits: Vec<u64>,
    /// Show this many evictions, with the victim and the reason
    #[arg(long, value_name = "COUNT")]
    evictions: Option<u32>,
    /// The first of them, counted from 0
    #[arg(long, value_name = "NUMBER", default_value = "0", value_parser = parsed_by(parse_count), requires = "evictions")]
    first_eviction: u64,
    /// Add memory over time and the transactions that spill most to the JSON
    #[arg(long)]
    record: bool,
    /// In the JSON too, list among the evictions what a commit spills or streams
    #[arg(long)]
    record_commits: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Assumptions about a log")]
struct LogOptions {
    /// How transactions overlap: logged (not at all, the default), recorded (by their times) or clients
    #[arg(long, value_name = "MODE", value_parser = by_name::<Interleaving>)]
    interleaving: Option<Interleaving>,
    /// This many clients run at once; implies --interleaving clients [default: 8]
    #[arg(long, value_name = "COUNT")]
    clients: Option<u32>,
    /// none, savepoints (the log's, the default), or one per statement or row
    #[arg(long, value_name = "MODE", value_parser = by_name::<Subtransactions>)]
    subtransactions: Option<Subtransactions>,
    /// What a change weighs: postgres (the default), postgres-full (replica identity full) or binlog
    #[arg(long, value_parser = by_name::<ChangeCost>)]
    cost: Option<ChangeCost>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.trim().parse().ok().map(|number: f64| number / whole);
    share
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("Write it like 25% or 0.25, above 0 and up to 100%.")
}

impl Args {
    fn request(&self, filter: Filter) -> Result<ReorderRequest> {
        let (Self { buffer, log, .. }, defaults) = (self, ReorderRequest::default());
        let interleaving = match (log.interleaving, log.clients) {
            (None | Some(Interleaving::Clients), Some(_)) => Interleaving::Clients,
            (Some(_), Some(_)) => {
                return Err(Error::bad_request(
                    "--clients needs --interleaving clients",
                    "Leave out one of the two.",
                ));
            }
            (chosen, None) => chosen.unwrap_or_default(),
        };
        Ok(ReorderRequest {
            filter,
            interleaving,
            clients: log.clients.unwrap_or(defaults.clients),
            subtransactions: log.subtransactions.unwrap_or_default(),
            cost: log.cost.unwrap_or_default(),
            memory: buffer.memory.or(self.scenario.map(|_| SCENARIO_MEMORY)).unwrap_or(defaults.memory),
            streaming: buffer.streaming,
            policies: buffer.policy.clone(),
            good_enough_share: buffer.good_enough_share.unwrap_or(defaults.good_enough_share),
            batch_share: buffer.batch_share.unwrap_or(defaults.batch_share),
            limits: buffer.limits.clone(),
            curve: buffer.curve.unwrap_or(0),
            record: buffer.record || buffer.evictions.is_some() || !self.json,
            eviction_count: buffer.evictions.unwrap_or(0),
            first_eviction: buffer.first_eviction,
            record_commits: buffer.record_commits || !self.json,
        })
    }

    async fn answer(
        &self,
        log: &Log,
        host: &NativeHost,
        workload: WorkloadInput,
        filter: Filter,
    ) -> Result<()> {
        let subtransactions = self.scenario.unwrap_or(0).try_into().unwrap_or(u32::MAX);
        let input = ReorderInput { workload, subtransactions, request: self.request(filter)? };
        if self.export_trace {
            return registry::export_trace(log, host, &input).await;
        }
        let report = registry::reorder(log, host, &input).await?;
        if self.json { host.print_json(&report) } else { host.print(readable(&report, workload)) }
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let workload = match (&args.trace, args.scenario) {
        (Some(path), _) if path.is_dir() => {
            return Err(Error::unreadable("it is a folder").in_file(&path.to_string_lossy()));
        }
        (Some(_), _) => WorkloadInput::Trace,
        (_, Some(_)) => WorkloadInput::Scenario,
        (None, None) => {
            let opened = args.input.open().await?;
            args.answer(&opened.log, &opened.host, WorkloadInput::Log, opened.filter.clone()).await?;
            return opened.finish();
        }
    };
    let mut files = Files::default();
    args.trace.iter().try_for_each(|path| files.add(path, FileRole::Log))?;
    files.keep_pipes()?;
    let (host, log) = (NativeHost::new(files, None), Log::default());
    args.answer(&log, &host, workload, args.input.filter.to_filter(&log)?).await?;
    host.flush().map(|()| ExitCode::SUCCESS)
}

/// An enum of the engine by its name in JSON.
fn name(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

type TxnName = fn(u64) -> String;

fn readable(report: &ReorderReport, workload: WorkloadInput) -> String {
    let txn_name: TxnName = match workload {
        WorkloadInput::Log => |txn| transaction_name(txn as usize),
        _ => |txn| txn.to_string(),
    };
    let mut sections = vec![
        format!("Modelled, under the {} policy: {}\n", name(report.run.policy), report.answer),
        counters(&report.run),
    ];
    if report.policies.len() > 1 {
        sections.push(runs("Policy", &report.policies, |run| name(run.policy)));
    }
    if !report.curve.is_empty() {
        sections.push(runs(">Limit", &report.curve, |run| format_bytes(run.memory)));
    }
    if let Some(recording) = &report.recording {
        sections.extend((!recording.spillers.is_empty()).then(|| spillers(report, recording, txn_name)));
        sections.extend(
            (!recording.evictions.is_empty()).then(|| evictions(&report.run, &recording.evictions, txn_name)),
        );
    }
    let assumptions = report.assumptions.iter().map(|assumption| format!("- {assumption}\n"));
    sections.push(format!("Assumptions\n{}", assumptions.collect::<String>()));
    sections.join("\n")
}

fn counters(run: &ReorderRun) -> String {
    let counters = &run.counters;
    let lines = [
        ("spill_txns", counters.spill_txns),
        ("spill_count", counters.spill_count),
        ("spill_bytes", counters.spill_bytes),
        ("stream_txns", counters.stream_txns),
        ("stream_count", counters.stream_count),
        ("stream_bytes", counters.stream_bytes),
        ("total_txns", counters.total_txns),
        ("total_bytes", counters.total_bytes),
        ("Peak memory, bytes", counters.peak_memory),
        ("Evictions at the limit", counters.evictions),
        ("Evictions at commit", counters.commit_evictions),
        ("Entries visited", counters.entries_visited),
    ];
    table(&["Counter", ">Value"], lines.map(|(name, value)| vec![name.into(), format_count(value)]))
}

fn evicted_heading(run: &ReorderRun) -> &'static str {
    if run.streaming { ">Streamed" } else { ">Spilled" }
}

fn runs(heading: &str, runs: &[ReorderRun], label: fn(&ReorderRun) -> String) -> String {
    let row = |run: &ReorderRun| {
        let counters = &run.counters;
        let mut row = vec![label(run), format_bytes(counters.spill_bytes + counters.stream_bytes)];
        let times = counters.spill_count + counters.stream_count;
        row.extend([times, counters.evictions, counters.entries_visited].map(format_count));
        row
    };
    table(
        &[heading, evicted_heading(&runs[0]), ">Times", ">Evictions", ">Entries visited"],
        runs.iter().map(row),
    )
}

fn spillers(report: &ReorderReport, recording: &Recording, txn_name: TxnName) -> String {
    let committed = format!("Committed ({})", binlogscope_text::time_zone_name());
    let mut headings = vec![">Txn", ">Size", evicted_heading(&report.run), ">Times"];
    if !report.transactions.is_empty() {
        headings.extend(["Position", &committed, "GTID"]);
    }
    let row = |(rank, spiller): (usize, &Spiller)| {
        let mut row = vec![txn_name(spiller.txn), format_bytes(spiller.bytes)];
        row.push(format_bytes(spiller.spill_bytes + spiller.stream_bytes));
        row.push(format_count(spiller.spill_count + spiller.stream_count));
        if let Some(transaction) = report.transactions.get(rank) {
            row.push(format!("{}:{}", transaction.file, transaction.offset));
            row.push(format_second(transaction.time));
            row.push(transaction.gtid.clone().unwrap_or_else(|| "-".into()));
        }
        row
    };
    table(&headings, recording.spillers.iter().take(SPILLERS_SHOWN).enumerate().map(row))
}

fn evictions(run: &ReorderRun, evictions: &[Eviction], txn_name: TxnName) -> String {
    let row = |eviction: &Eviction| {
        vec![
            eviction.number.to_string(),
            format_count(eviction.changes),
            txn_name(eviction.victim.txn),
            eviction.victim.sub.to_string(),
            format_bytes(eviction.evicted_bytes),
            format_count(eviction.visited),
            if eviction.at_commit { "commit".into() } else { name(eviction.reason) },
        ]
    };
    table(
        &[">Eviction", ">After change", ">Txn", ">Sub", evicted_heading(run), ">Visited", "Reason"],
        evictions.iter().map(row),
    )
}
