use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_log::limits::MAX_PAGE;
use binlogscope_log::{Flag, Log, SortKey, Transaction};
use binlogscope_reports::list::ListRequest;
use binlogscope_text::{
    Labelled, Result, excerpt, format_bytes, format_count, format_logged_duration, format_second,
    time_zone_name,
};

use crate::filter::by_name;
use crate::follow::answer_as_it_comes;
use crate::input::{Input, Opened};
use crate::terminal::{position, table};

const TABLES_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Print a line of JSON per transaction
    #[arg(long)]
    json: bool,
    /// List the largest first, by bytes, uncompressed-bytes, rows or duration; or in order of time
    #[arg(long, value_name = "KEY", value_parser = by_name::<SortKey>)]
    sort: Option<SortKey>,
    /// List at most this many
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    /// Read each transaction again, for its first statement and a description of its changes
    #[arg(long)]
    statements: bool,
    /// Wait for more, also in the files that the server goes on with, until a signal comes
    #[arg(long, conflicts_with_all = ["sort"])]
    follow: bool,
    #[command(flatten)]
    input: Input,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let mut printed = 0;
    if args.sort.is_none() {
        return answer_as_it_comes(&args.input, args.follow, args.statements, async |opened| {
            print(&args, opened, &mut printed).await
        })
        .await;
    }
    let opened = if args.statements { args.input.open().await? } else { args.input.open_index().await? };
    print(&args, &opened, &mut printed).await?;
    opened.finish()
}

/// Returns whether the limit leaves room for more.
async fn print(args: &Args, opened: &Opened, printed: &mut usize) -> Result<bool> {
    let sort = args.sort.unwrap_or_default();
    let descending = !matches!(sort, SortKey::Position | SortKey::Time);
    let mut request = ListRequest {
        filter: opened.filter.clone(),
        sort,
        descending,
        statements: Some(args.statements),
        ..ListRequest::default()
    };
    loop {
        request.count = Some(args.limit.map_or(MAX_PAGE, |limit| limit - *printed));
        let page = registry::list(&opened.log, &opened.host, &request).await?.transactions;
        if page.is_empty() {
            return Ok(args.limit != Some(*printed));
        }
        if args.json {
            page.iter().try_for_each(|transaction| opened.host.print_json(transaction))?;
        } else {
            let table = transaction_table(&opened.log, &page);
            let headless = table.split_once('\n').filter(|_| args.follow && *printed > 0);
            opened.host.print(headless.map_or(&*table, |(_, lines)| lines))?;
        }
        (request.start, *printed) = (request.start + page.len(), *printed + page.len());
    }
}

/// As the page names it.
pub fn transaction_name(id: usize) -> String {
    format!("#{}", format_count(id as u64 + 1))
}

pub fn transaction_table(log: &Log, transactions: &[Transaction]) -> String {
    let row = |transaction: &Transaction| {
        vec![
            transaction_name(transaction.id),
            position(log, transaction.id),
            format_second(transaction.time),
            transaction.gtid.clone().unwrap_or_else(|| "-".into()),
            transaction.thread_id.map_or("-".into(), |id| id.to_string()),
            format_bytes(transaction.bytes),
            format_bytes(transaction.uncompressed_bytes),
            format_count(transaction.rows),
            format_logged_duration(transaction.duration_micros),
            contents(log, transaction),
        ]
    };
    let committed = format!("Committed ({})", time_zone_name());
    let headings = [
        ">No.",
        ">Position",
        &committed,
        "GTID",
        ">Connection",
        ">Size",
        ">Inflated",
        ">Rows",
        ">Ran",
        "Contents",
    ];
    table(&headings, transactions.iter().map(row))
}

fn contents(log: &Log, transaction: &Transaction) -> String {
    let tables = transaction.tables.iter().take(TABLES_SHOWN);
    let mut parts: Vec<String> = tables.map(|table| format!("{}.{}", table.schema, table.name)).collect();
    if transaction.tables.len() > TABLES_SHOWN {
        parts.push(format!("{} more", transaction.tables.len() - TABLES_SHOWN));
    }
    if let Some(description) = transaction.description.as_ref().filter(|_| transaction.statement.is_none()) {
        parts = vec![description.clone()];
    }
    let is_notable =
        |flag: &&Flag| !matches!(flag, Flag::Compressed | Flag::MinimalImage | Flag::PartialJson);
    parts.extend(transaction.traits.iter().filter(is_notable).map(|flag| format!("[{}]", flag.label())));
    parts.extend(transaction.user.iter().map(|user| format!("[by {user}]")));
    let statement = log.ddl_in(transaction.id).map(|ddl| &ddl.text).or(transaction.statement.as_ref());
    parts.extend(statement.map(|text| excerpt(text)));
    parts.join(" ")
}
