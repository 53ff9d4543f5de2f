mod args;
mod parallel;
mod tables;

use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_log::Filter;
use binlogscope_reports::replication::{CacheSettings, ReplicationRequest};
use binlogscope_simulate::replication::{BatchSettings, GroupSettings, PayloadSettings, PipelineSettings};
use binlogscope_text::{Result, parse_size};

use crate::filter::parsed_by;
use args::ApplyCosts;
pub use args::Run;

#[derive(clap::Subcommand)]
pub enum Model {
    /// Group commit: how many commits share a sync, and what commit rate that allows
    GroupCommit(GroupArgs),
    /// The source's binlog cache: how many transactions go through a temporary file
    BinlogCache(CacheArgs),
    /// A replica's parallel apply: whether more workers would help
    ParallelApply(parallel::Args),
    /// Vitess's VPlayer: whether batching would help an applier catch up
    BatchedApply(BatchArgs),
    /// Vitess's VStreamer: the memory that compressed transactions take in a reader
    PayloadMemory(PayloadArgs),
    /// canal's staged pipeline: which stage limits it, and how much it holds
    StagedPipeline(PipelineArgs),
}

#[derive(clap::Args)]
pub struct GroupArgs {
    /// The time of one sync to disk
    #[arg(long, value_name = "MICROS", default_value_t = GroupSettings::default().fsync_micros)]
    fsync_micros: f64,
    /// MySQL's commit timestamps further apart than this are in different groups
    #[arg(long, value_name = "MICROS", default_value_t = GroupSettings::default().gap_micros)]
    gap_micros: u64,
    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
pub struct CacheArgs {
    /// binlog_cache_size [default: 32KiB]
    #[arg(long, value_name = "SIZE", value_parser = parsed_by(parse_size))]
    cache_size: Option<u64>,
    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
pub struct BatchArgs {
    /// The time of one round trip to the target
    #[arg(long, value_name = "MICROS", default_value_t = BatchSettings::default().round_trip_micros)]
    round_trip_micros: f64,
    /// The time to parse and plan one statement
    #[arg(long, value_name = "MICROS", default_value_t = BatchSettings::default().statement_micros)]
    statement_micros: f64,
    #[command(flatten)]
    costs: ApplyCosts,
    /// The most SQL that is sent at once: the target's max_allowed_packet [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = parsed_by(parse_size))]
    batch_size: Option<u64>,
    /// The size of the relay log, whose transactions are merged [default: 250000]
    #[arg(long, value_name = "SIZE", value_parser = parsed_by(parse_size))]
    relay_size: Option<u64>,
    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
pub struct PayloadArgs {
    /// Stream the payloads that inflate to more than this [default: 128MiB]
    #[arg(long, value_name = "SIZE", value_parser = parsed_by(parse_size))]
    threshold: Option<u64>,
    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
pub struct PipelineArgs {
    /// The pipeline's threads that parse rows
    #[arg(long, value_name = "COUNT", default_value_t = PipelineSettings::default().threads)]
    threads: u32,
    /// The slots of the ring, one for each event
    #[arg(long, value_name = "COUNT", default_value_t = PipelineSettings::default().ring_slots)]
    ring_slots: u32,
    /// The most entries in the store
    #[arg(long, value_name = "COUNT", default_value_t = PipelineSettings::default().store_entries)]
    store_entries: u32,
    /// The size from which the store takes no more [default: 16MiB]
    #[arg(long, value_name = "SIZE", value_parser = parsed_by(parse_size))]
    store_size: Option<u64>,
    /// How fast the log is received [default: 117]
    #[arg(long, value_name = "MB/S")]
    receive_speed: Option<f64>,
    /// How fast one thread makes entries [default: 60]
    #[arg(long, value_name = "MB/S")]
    parse_speed: Option<f64>,
    /// How fast the sink takes entries [default: 500]
    #[arg(long, value_name = "MB/S")]
    sink_speed: Option<f64>,
    #[command(flatten)]
    run: Run,
}

pub async fn run(model: Model) -> Result<ExitCode> {
    match model {
        Model::GroupCommit(args) => group_commit(args).await,
        Model::BinlogCache(args) => binlog_cache(args).await,
        Model::ParallelApply(args) => parallel::run(args).await,
        Model::BatchedApply(args) => batched_apply(args).await,
        Model::PayloadMemory(args) => payload_memory(args).await,
        Model::StagedPipeline(args) => staged_pipeline(args).await,
    }
}

fn request<Settings>(filter: &Filter, settings: Settings) -> ReplicationRequest<Settings> {
    ReplicationRequest { filter: filter.clone(), settings }
}

async fn group_commit(args: GroupArgs) -> Result<ExitCode> {
    let mut settings = GroupSettings::default();
    (settings.fsync_micros, settings.gap_micros) = (args.fsync_micros, args.gap_micros);
    let opened = args.run.input.open_index().await?;
    let report =
        registry::group_commit(&opened.log, &opened.host, &request(&opened.filter, settings)).await?;
    args.run.print(opened, &report, &tables::groups(&report.result))
}

async fn binlog_cache(args: CacheArgs) -> Result<ExitCode> {
    let settings =
        args.cache_size.map_or_else(CacheSettings::default, |cache_bytes| CacheSettings { cache_bytes });
    let opened = args.run.input.open_index().await?;
    let report =
        registry::binlog_cache(&opened.log, &opened.host, &request(&opened.filter, settings)).await?;
    args.run.print(opened, &report, &[tables::cache(&report.result)])
}

async fn batched_apply(args: BatchArgs) -> Result<ExitCode> {
    let mut settings = BatchSettings::default();
    (settings.round_trip_micros, settings.statement_micros) = (args.round_trip_micros, args.statement_micros);
    (settings.row_micros, settings.fsync_micros) = (args.costs.row_micros, args.costs.fsync_micros);
    settings.batch_bytes = args.batch_size.unwrap_or(settings.batch_bytes);
    settings.relay_bytes = args.relay_size.unwrap_or(settings.relay_bytes);
    let opened = args.run.input.open().await?;
    let report =
        registry::batched_apply(&opened.log, &opened.host, &request(&opened.filter, settings)).await?;
    args.run.print(opened, &report, &[tables::batched(&report.result)])
}

async fn payload_memory(args: PayloadArgs) -> Result<ExitCode> {
    let mut settings = PayloadSettings::default();
    settings.threshold_bytes = args.threshold.unwrap_or(settings.threshold_bytes);
    let opened = args.run.input.open_index().await?;
    let report =
        registry::payload_memory(&opened.log, &opened.host, &request(&opened.filter, settings)).await?;
    let tables = tables::payloads(&opened.log, &report.result);
    args.run.print(opened, &report, &tables)
}

async fn staged_pipeline(args: PipelineArgs) -> Result<ExitCode> {
    let mut settings = PipelineSettings::default();
    (settings.threads, settings.ring_slots) = (args.threads, args.ring_slots);
    settings.store_entries = args.store_entries;
    settings.store_bytes = args.store_size.unwrap_or(settings.store_bytes);
    for (given, speed) in [
        (args.receive_speed, &mut settings.receive_bytes_per_second),
        (args.parse_speed, &mut settings.parse_bytes_per_second),
        (args.sink_speed, &mut settings.sink_bytes_per_second),
    ] {
        *speed = given.map_or(*speed, |megabytes| megabytes * tables::BYTES_PER_MEGABYTE);
    }
    let opened = args.run.input.open().await?;
    let report =
        registry::staged_pipeline(&opened.log, &opened.host, &request(&opened.filter, settings)).await?;
    let tables = tables::pipeline(&opened.log, &report.result);
    args.run.print(opened, &report, &tables)
}
