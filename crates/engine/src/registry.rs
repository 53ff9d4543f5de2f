//! The one list of requests.

use binlogscope_export::{ExportReport, ExportRequest, ParquetRequest, RepairPlan, RepairRequest, SqlTask};
use binlogscope_log::{
    Filter, Host, IndexTask, Log, Profile, Request, StatementSearchTask, Task, find_statements,
};
use binlogscope_records::RowsTask;
use binlogscope_records::columns::ColumnsTask;
use binlogscope_reports::replication::{
    LagRequest, ReplicationReport as Report, ReplicationRequest as Model,
};
use binlogscope_reports::*;
use binlogscope_rows::follow::FollowTask;
use binlogscope_rows::{
    CountRequest, CountTask, DigestTask, GridTable, RowCounts, SearchRequest, SearchResult, SearchTask,
};
use binlogscope_simulate::replication::*;
use binlogscope_text::{Error, Result};
use ts_rs::TS;
use {binlogscope_export as export, binlogscope_rows as rows, binlogscope_text as text};

use crate::input;

/// Is shown all that the registry lists.
pub trait Visitor {
    fn request<Input: Request + Default + TS + 'static, Output: TS + 'static>(&mut self, _name: &str) {}

    /// A task that some request runs on workers.
    fn task<T: Task>(&mut self) {}
}

macro_rules! requests {
    (
        |$log:ident, $host:ident, $input:ident|
        $($name:ident($Input:ty) -> $Output:ty = $answer:expr $(, $Task:ty)*;)*
    ) => {
        $(
            #[allow(unused_variables)]
            pub async fn $name($log: &Log, $host: &impl Host, $input: &$Input) -> Result<$Output> {
                input::check($input)?;
                if let Some(filter) = $input.filter() {
                    find_statements($log, $host, filter).await?;
                }
                $answer
            }
        )*

        /// Answers the request of this name, in JSON.
        pub async fn answer(name: &str, log: &Log, host: &impl Host, json: &str) -> Result<String> {
            let answer = match name {
                $(stringify!($name) => serde_json::to_string(&$name(log, host, &input::read(json)?).await?),)*
                _ => {
                    let remedy = "Use a worker and wasm of one release.";
                    return Err(Error::bad_request(format!("the engine has no request {name}"), remedy));
                }
            };
            answer.map_err(Error::unwritable)
        }

        pub fn visit(visitor: &mut impl Visitor) {
            visitor.task::<IndexTask>();
            visitor.task::<StatementSearchTask>();
            $(visitor.request::<$Input, $Output>(stringify!($name)); $(visitor.task::<$Task>();)*)*
        }
    };
}

// Each is: name(Input) -> Output = the call that answers it, and then the tasks that it runs on workers.
requests! {
    |log, host, input|

    summary(Filter) -> summary::Summary = summary::summary(log, input);
    timeline(timeline::TimelineRequest) -> timeline::Timeline = timeline::timeline(log, input);
    sizes(sizes::SizesRequest) -> sizes::Sizes = sizes::sizes(log, input);
    list(list::ListRequest) -> list::TransactionPage = list::list(log, host, input).await, DigestTask;
    locate(locate::LocateRequest) -> locate::Located = locate::locate(log, input);
    ddl(ddl::DdlRequest) -> ddl::DdlPage = ddl::ddl_page(log, input);
    events(events::EventsRequest) -> events::EventPage = events::events(log, host, input).await;
    event(events::EventRequest) -> events::EventDetail = events::event(log, host, input).await;
    databases(()) -> Vec<String> = Ok(log.databases());
    schema_fit(()) -> schema_fit::SchemaFit = Ok(schema_fit::schema_fit(log));
    profile(()) -> Profile = Ok(log.profile);

    workload(Filter) -> workload::Workload = workload::workload(log, host, input).await, workload::WorkloadTask;
    compare(workload::CompareRequest) -> workload::Comparison = Ok(workload::compare(input));

    row_page(row_page::RowPageRequest) -> row_page::RowPage = row_page::row_page(log, host, input).await;
    search(SearchRequest) -> SearchResult = rows::search(log, host, input).await, SearchTask;
    count_rows(CountRequest) -> RowCounts = rows::count_rows(log, host, input).await, CountTask;
    row_tables(Filter) -> Vec<GridTable> = rows::row_tables(log, input);
    column_batches(ParquetRequest) -> ExportReport = export::write_batches(log, host, input).await, ColumnsTask;
    export(ExportRequest) -> ExportReport = export::export(log, host, input).await, RowsTask, SqlTask, SearchTask;
    check_export(ExportRequest) -> ExportReport = export::check_export(log, host, input).await, SqlTask, FollowTask;
    repair(RepairRequest) -> RepairPlan = export::repair(log, host, input).await, FollowTask;
    plan_repair(RepairRequest) -> RepairPlan = export::plan_repair(log, host, input).await, FollowTask;
    explain_error(export::ExplainRequest) -> export::Explanation = export::explain_error(log, host, input).await, SearchTask;
    mysqlbinlog_command(Filter) -> String = export::mysqlbinlog_command(log, input);

    reorder(reorder::ReorderInput) -> reorder::ReorderReport =
        reorder::simulate(log, host, input).await, reorder::ReorderTask;
    export_trace(reorder::ReorderInput) -> () = reorder::export_trace(log, host, input).await, reorder::ReorderTask;

    group_commit(Model<GroupSettings>) -> Report<GroupResult> = replication::group_commit(log, host, input).await;
    binlog_cache(Model<replication::CacheSettings>) -> Report<replication::CacheResult> =
        replication::binlog_cache(log, host, input).await;
    parallel_apply(replication::ParallelRequest) -> Report<replication::ReplicaResult> =
        replication::parallel_apply(log, host, input).await, replication::ApplyTask;
    fit_replica(replication::ParallelRequest) -> Report<replication::ReplicaFit> =
        replication::fit_replica(log, host, input).await, replication::ApplyTask;
    replica_lag(LagRequest) -> Report<Trend> = replication::replica_lag(log, host, input).await;
    batched_apply(Model<BatchSettings>) -> Report<BatchedResult> =
        replication::batched_apply(log, host, input).await, replication::StepsTask;
    payload_memory(Model<PayloadSettings>) -> Report<PayloadResult> =
        replication::payload_memory(log, host, input).await;
    staged_pipeline(Model<PipelineSettings>) -> Report<PipelineResult> =
        replication::staged_pipeline(log, host, input).await, replication::StepsTask;
    cdc(replication::CdcRequest) -> Report<replication::CdcResult> =
        replication::cdc(log, host, input).await, replication::TrafficTask;

    file_ends(()) -> recovery::FileEnds = Ok(recovery::file_ends(log));
    xa(recovery::XaRequest) -> recovery::XaReport = recovery::xa(log, input);
    gtid_gaps(recovery::GtidGapsRequest) -> recovery::GtidGaps = recovery::gtid_gaps(log, input);
    compare_engine(recovery::EngineRequest) -> recovery::EngineComparison = recovery::compare_engine(log, input);
    restore_point(recovery::RestoreRequest) -> recovery::RestorePoint = recovery::restore_point(log, input);

    parse_size(String) -> u64 = text::parse_size(input);
    parse_time(String) -> u64 = text::parse_time(input);
}
