use std::io::IsTerminal;
use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_export::{ExportFormat, ExportRequest};
use binlogscope_log::Log;
use binlogscope_reports::recovery::{
    EngineComparison, EngineRequest, FileEnd, GtidGaps, GtidGapsRequest, RestorePoint, RestoreRequest,
    XaReport, XaRequest, XaTransaction,
};
use binlogscope_text::{
    Error, Labelled, Result, counted, format_bytes, format_count, format_logged_duration, format_zoned_time,
};
use serde::Serialize;

use super::rows::write_export;
use crate::filter::or_from_file;
use crate::input::{Input, Opened};
use crate::terminal::{inert, position, table, warn};

#[derive(clap::Args)]
pub struct Args {
    /// The engine's @@gtid_executed (MySQL) or @@gtid_current_pos (MariaDB), to find what must be replayed
    #[arg(long, value_name = "GTIDS|@FILE", value_parser = or_from_file)]
    executed: Option<String>,
    /// Write the transactions to replay to standard output, as a binlog
    #[arg(long, requires = "executed", conflicts_with_all = ["before", "json"])]
    slice: bool,
    /// Show how to restore up to just before this transaction: a GTID, a position, file:position or a time
    #[arg(long, value_name = "TRANSACTION")]
    before: Option<String>,
    /// List this many settled XA transactions, those that stayed prepared longest first
    #[arg(long, value_name = "COUNT", default_value_t = 10)]
    settled: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    answer: String,
    files: Vec<FileEnd>,
    xa: XaReport,
    gtids: GtidGaps,
    engine: Option<EngineComparison>,
    restore_point: Option<RestorePoint>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    if let (true, Some(executed)) = (args.slice, &args.executed) {
        return write_replay(&args.input, executed.clone()).await;
    }
    let opened = args.input.open_index().await?;
    let Opened { log, host, filter } = &opened;
    let ends = registry::file_ends(log, host, &()).await?;
    let mut report = Report {
        answer: ends.answer,
        files: ends.files,
        xa: settled_xa(&opened, args.settled).await?,
        gtids: registry::gtid_gaps(log, host, &GtidGapsRequest { filter: filter.clone() }).await?,
        engine: None,
        restore_point: None,
    };
    if let Some(executed) = args.executed {
        report.engine = Some(registry::compare_engine(log, host, &EngineRequest { executed }).await?);
    }
    if let Some(before) = args.before {
        report.restore_point = Some(registry::restore_point(log, host, &RestoreRequest { before }).await?);
    }
    if args.json {
        host.print_json(&report)?;
    } else {
        let asked = [report.engine.as_ref().map(comparison), report.restore_point.as_ref().map(restore)];
        let always = [files(&report), xa(log, &report.xa), gtids(log, &report.gtids)];
        host.print(asked.into_iter().flatten().chain(always).collect::<Vec<_>>().join("\n"))?;
    }
    opened.finish()
}

async fn write_replay(input: &Input, executed: String) -> Result<ExitCode> {
    if std::io::stdout().is_terminal() {
        return Err(Error::bad_request("the slice is a binlog, not text", "Redirect the output to a file."));
    }
    if !input.filter.is_empty() {
        let remedy = "Write all of it, and then narrow that file with the slice command.";
        return Err(Error::bad_request("the transactions to replay cannot be filtered", remedy));
    }
    let opened = input.open().await?;
    let engine = registry::compare_engine(&opened.log, &opened.host, &EngineRequest { executed }).await?;
    let (filter, warning) = engine.replay_filter()?;
    warning.inspect(|warning| warn(warning));
    let request = ExportRequest { format: ExportFormat::Binlog, ..ExportRequest::default() };
    write_export(Opened { filter, ..opened }, request).await
}

/// The engine gives a page at a time.
async fn settled_xa(Opened { log, host, filter }: &Opened, wanted: usize) -> Result<XaReport> {
    let page = |start| XaRequest { filter: filter.clone(), start, count: Some(wanted - start) };
    let mut report = registry::xa(log, host, &page(0)).await?;
    while report.settled.len() < wanted.min(report.settled_count) {
        report.settled.extend(registry::xa(log, host, &page(report.settled.len())).await?.settled);
    }
    Ok(report)
}

fn line(text: &str) -> String {
    inert(text) + "\n"
}

/// The facts that have a value.
fn facts<const N: usize>(facts: [(&str, String); N]) -> String {
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    known.map(|(name, value)| line(&format!("  {name:<24}{value}"))).collect()
}

fn files(report: &Report) -> String {
    let rows = report.files.iter().map(|file| {
        let tail = if file.tail_bytes > 0 { format_bytes(file.tail_bytes) } else { "-".into() };
        let gtid = file.tail_gtid.clone().unwrap_or_default();
        vec![file.file.clone(), file.ending.label().into(), file.valid_position.to_string(), tail, gtid]
    });
    line(&report.answer) + &table(&["File", "State", ">Valid up to", ">Tail", ""], rows)
}

fn xa(log: &Log, report: &XaReport) -> String {
    let row = |xa: &XaTransaction| {
        let [prepare, outcome] =
            [xa.prepare, xa.outcome].map(|id| id.map_or("-".into(), |id| position(log, id)));
        let prepared_for = xa.prepared_micros.map_or("-".into(), format_logged_duration);
        let state = if xa.may_be_settled { "Outcome may be missing" } else { xa.state.label() };
        vec![xa.name.clone(), state.into(), prepare, outcome, prepared_for]
    };
    let mut text = line(&report.answer);
    if report.in_doubt.len() + report.settled.len() > 0 {
        let rows = report.in_doubt.iter().chain(&report.settled).map(row);
        text += &table(&["XA id", "State", ">Prepare", ">Outcome", ">Prepared for"], rows);
    }
    if report.settled_count > report.settled.len() {
        text += &format!("and {} more (see --settled)\n", report.settled_count - report.settled.len());
    }
    let mut surely = report.in_doubt.iter().filter(|xa| !xa.may_be_settled).peekable();
    if surely.peek().is_some() {
        text += "Ask the transaction manager, confirm with XA RECOVER, and run one of each pair:\n";
        for xa in surely {
            text += &format!("  {}  or  {}\n", xa.commit_statement, xa.rollback_statement);
        }
    }
    text
}

fn gtids(log: &Log, report: &GtidGaps) -> String {
    let gaps = report.gaps.iter().map(|gap| {
        vec![
            gap.gtids.clone(),
            position(log, gap.transaction),
            format!("{}: {}", gap.cause.label(), format_count(gap.count)),
        ]
    });
    let duplicates = report.duplicates.iter().map(|repeat| {
        let first =
            repeat.first.map_or("before these files".into(), |id| format!("at {}", position(log, id)));
        vec![repeat.gtid.clone(), position(log, repeat.transaction), format!("first used {first}")]
    });
    let rows: Vec<_> = gaps.chain(duplicates).collect();
    let listed = if rows.is_empty() { String::new() } else { table(&["GTIDs", ">Position", ""], rows) };
    line(&report.answer) + &listed
}

fn comparison(engine: &EngineComparison) -> String {
    let replay = &engine.replay;
    let size = format!("{} in {}", counted(replay.rows, "row"), format_bytes(replay.bytes));
    line(&engine.answer)
        + &facts([
            ("Needed from other files", engine.not_in_these_files.clone()),
            ("Needed but damaged", engine.unreadable.clone()),
            ("Only in the engine", engine.only_in_engine.clone()),
            ("To replay", replay.gtids.clone()),
            (
                "",
                if replay.transactions > 0 {
                    size + "; --slice writes them as a binlog"
                } else {
                    String::new()
                },
            ),
        ])
}

fn restore(point: &RestorePoint) -> String {
    let gtid = point.gtid.as_deref().unwrap_or("a transaction without a GTID");
    line(&point.answer)
        + &point.warnings.iter().map(|warning| line(&format!("  Warning: {warning}"))).collect::<String>()
        + &facts([
            ("First one left out", format!("{gtid}, committed {}", format_zoned_time(point.time))),
            (
                if point.warnings.is_empty() { "GTID set there" } else { "The source's GTID set" },
                point.gtid_set.clone(),
            ),
            ("To skip it, resume at", format!("{} in {}", point.resume_position, point.resume_file)),
            ("XA left prepared", point.prepared_xids.join("  ")),
            ("Command", point.command.replace(" &&\n ", " &&").replace(":\n#", ":")),
            ("On a replica", point.replica_statement.clone().unwrap_or_default()),
        ])
}
