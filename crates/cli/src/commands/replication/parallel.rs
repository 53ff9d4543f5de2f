use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_reports::replication::{
    LagRequest, ParallelRequest, ReplicaFit, ReplicaResult, ReplicationReport, TableRows,
};
use binlogscope_simulate::replication::Trend;
use binlogscope_text::{Error, Result, parse_count};
use serde::Serialize;

use super::args::{ApplyCosts, Run};
use super::tables;
use crate::filter::{FilterArgs, parsed_by};
use crate::input::{Input, Opened};

// Nobody who asks about parallel apply means the decoder's threads by --workers.
#[derive(clap::Args)]
#[command(mut_arg("workers", |workers| workers.help("The replica's workers [default: 4]")))]
pub struct Args {
    /// Let workers commit in any order, as with replica_preserve_commit_order=OFF
    #[arg(long)]
    any_commit_order: bool,
    #[command(flatten)]
    costs: ApplyCosts,
    /// The size of a table that has no key, which the replica scans; may be repeated
    #[arg(long, value_name = "TABLE=ROWS", value_parser = parsed_by(parse_table_rows))]
    table_rows: Vec<TableRows>,
    /// The time to pass one row in a scan [default: 1]
    #[arg(long, value_name = "MICROS")]
    scan_row_micros: Option<f64>,
    /// Also show what would change if the source tracked write sets
    #[arg(long)]
    write_sets: bool,
    /// Take the costs from this own binlog of a MySQL 8 replica, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE", conflicts_with_all = ["row_micros", "fsync_micros"])]
    fit_to: Vec<PathBuf>,
    /// The workers that that replica had [default: as --workers]
    #[arg(long, value_name = "COUNT", requires = "fit_to")]
    fit_workers: Option<u32>,
    #[command(flatten)]
    run: Run,
}

fn parse_table_rows(text: &str) -> Result<TableRows> {
    let refusal =
        || Error::bad_request("the number of rows is missing", "Give it as in shop.visits=2000000.");
    let (table, rows) = text.rsplit_once('=').ok_or_else(refusal)?;
    Ok(TableRows { table: table.trim().into(), rows: parse_count(rows)? })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Output<'a> {
    #[serde(flatten)]
    report: &'a ReplicationReport<ReplicaResult>,
    /// Null unless this is a replica's own log.
    replica_lag: Option<&'a ReplicationReport<Trend>>,
    /// To the log of `--fit-to`, or to this one if it is a replica's own.
    fit: Option<&'a ReplicationReport<ReplicaFit>>,
}

/// Fits the costs to another log, and puts them into the request.
async fn fit_to(
    args: &Args,
    opened: &Opened,
    request: &mut ParallelRequest,
) -> Result<ReplicationReport<ReplicaFit>> {
    let input = Input { files: args.fit_to.clone(), filter: FilterArgs::default(), ..args.run.input.clone() };
    let replica = input.open().await?;
    let has = |opened: &Opened, size: &TableRows| {
        opened.log.maps.iter().any(|map| size.names(&map.schema, &map.name))
    };
    let (table_rows, mut settings) =
        (args.table_rows.iter().filter(|size| has(&replica, size)), request.settings.clone());
    settings.workers = args.fit_workers.unwrap_or(settings.workers);
    let table_rows = Some(table_rows.cloned().collect());
    let of_replica =
        ParallelRequest { filter: replica.filter.clone(), settings, table_rows, ..request.clone() };
    let fit = registry::fit_replica(&replica.log, &replica.host, &of_replica).await?;
    replica.finish()?;
    if fit.result.transactions == 0 {
        let message = "the log of --fit-to has no commit times of a source";
        return Err(Error::bad_request(message, "Give the own binlog of a MySQL 8 replica."));
    }
    (request.settings.row_micros, request.settings.fsync_micros) =
        (fit.result.row_micros, fit.result.fsync_micros);
    let fitted = fit.result.table_rows.iter().filter(|size| has(opened, size));
    request.table_rows = Some(fitted.chain(&args.table_rows).cloned().collect());
    Ok(fit)
}

pub async fn run(mut args: Args) -> Result<ExitCode> {
    let mut request = ParallelRequest {
        table_rows: Some(args.table_rows.clone()),
        scan_row_micros: args.scan_row_micros,
        write_sets: Some(args.write_sets),
        ..ParallelRequest::default()
    };
    let settings = &mut request.settings;
    settings.workers = args.run.input.workers.take().unwrap_or(settings.workers);
    settings.preserve_commit_order = !args.any_commit_order;
    (settings.row_micros, settings.fsync_micros) = (args.costs.row_micros, args.costs.fsync_micros);
    let opened = args.run.input.open().await?;
    let Opened { log, host, filter } = &opened;
    request.filter = filter.clone();

    let fit = if args.fit_to.is_empty() {
        registry::fit_replica(log, host, &request).await?
    } else {
        fit_to(&args, &opened, &mut request).await?
    };
    let report = registry::parallel_apply(log, host, &request).await?;
    let lag = registry::replica_lag(log, host, &LagRequest { filter: filter.clone() }).await?;
    let (replica_lag, fit) =
        (lag.result.max_transaction.map(|_| &lag), Some(&fit).filter(|it| it.result.transactions > 0));
    if args.run.json {
        host.print_json(&Output { report: &report, replica_lag, fit })?;
        return opened.finish();
    }
    if let Some(lag) = replica_lag {
        host.print(format!("From the log: {}\n\n", lag.answer))?;
    }
    if let Some(fit) = fit {
        let hint = args
            .fit_to
            .is_empty()
            .then(|| "To use these costs below, name this log in --fit-to too.\n".to_owned());
        host.print(format!("Fitted: {}\n", tables::report(fit, hint.as_slice())))?;
    }
    host.print(tables::report(&report, &tables::replica(log, &report.result)))?;
    opened.finish()
}
