use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_log::limits::MAX_PAGE;
use binlogscope_log::{Flag, Log, SortKey, Transaction};
use binlogscope_reports::list::ListRequest;
use binlogscope_text::{
    Labelled, Result, excerpt, format_bytes, format_count, format_logged_duration, format_second,
};

use crate::filter::by_name;
use crate::input::Input;
use crate::terminal::table;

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
    #[command(flatten)]
    input: Input,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let opened = args.input.open_index().await?;
    let sort = args.sort.unwrap_or_default();
    let descending = !matches!(sort, SortKey::Position | SortKey::Time);
    let mut request =
        ListRequest { filter: opened.filter.clone(), sort, descending, ..ListRequest::default() };
    loop {
        request.count = Some(args.limit.map_or(MAX_PAGE, |limit| limit - request.start));
        let page = registry::list(&opened.log, &opened.host, &request).await?.transactions;
        if page.is_empty() {
            return opened.finish();
        }
        if args.json {
            page.iter().try_for_each(|transaction| opened.host.print_json(transaction))?;
        } else {
            opened.host.print(transaction_table(&opened.log, &page))?;
        }
        request.start += page.len();
    }
}

/// Where a transaction starts, as `--at` takes it.
pub fn position(log: &Log, id: usize) -> String {
    let start = log.record(id).start;
    match log.files.as_slice() {
        [_] => start.offset.to_string(),
        files => format!("{}:{}", files[start.file].name, start.offset),
    }
}

pub fn transaction_table(log: &Log, transactions: &[Transaction]) -> String {
    let row = |transaction: &Transaction| {
        vec![
            position(log, transaction.id),
            format_second(transaction.time),
            transaction.gtid.clone().unwrap_or_else(|| "-".into()),
            format_bytes(transaction.bytes),
            format_bytes(transaction.uncompressed_bytes),
            format_count(transaction.rows),
            format_logged_duration(transaction.duration_micros),
            contents(log, transaction),
        ]
    };
    let headings =
        [">Position", "Committed (UTC)", "GTID", ">Size", ">Inflated", ">Rows", ">Ran", "Contents"];
    table(&headings, transactions.iter().map(row))
}

fn contents(log: &Log, transaction: &Transaction) -> String {
    let tables = transaction.tables.iter().take(TABLES_SHOWN);
    let mut parts: Vec<String> = tables.map(|table| format!("{}.{}", table.schema, table.name)).collect();
    if transaction.tables.len() > TABLES_SHOWN {
        parts.push(format!("{} more", transaction.tables.len() - TABLES_SHOWN));
    }
    let is_notable =
        |flag: &&Flag| !matches!(flag, Flag::Compressed | Flag::MinimalImage | Flag::PartialJson);
    parts.extend(transaction.traits.iter().filter(is_notable).map(|flag| format!("[{}]", flag.label())));
    let ddl = log.ddl.get(log.ddl.partition_point(|ddl| ddl.transaction < transaction.id));
    parts.extend(ddl.filter(|ddl| ddl.transaction == transaction.id).map(|ddl| excerpt(&ddl.text)));
    parts.join(" ")
}
