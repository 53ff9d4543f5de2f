use std::process::ExitCode;

use binlogscope_analyze::limits::MAX_PAGE;
use binlogscope_analyze::typed::{format_bytes, format_count, format_time};
use binlogscope_analyze::{ListRequest, Result, SortKey, Trait, Transaction};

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
    /// Only the transaction with this GTID or at this position (OFFSET or FILE:OFFSET)
    #[arg(long, value_name = "GTID|POSITION")]
    at: Option<String>,
    #[command(flatten)]
    input: Input,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let opened = args.input.open_index().await?;
    let sort = args.sort.unwrap_or_default();
    let descending = !matches!(sort, SortKey::Position | SortKey::Time);
    let mut request =
        ListRequest { filter: opened.filter.clone(), sort, descending, ..ListRequest::default() };
    request.filter.transaction = args.at.map(|target| opened.log.find(&target)).transpose()?;
    loop {
        request.count = Some(args.limit.map_or(MAX_PAGE, |limit| limit - request.start));
        let page = opened.log.list(&request)?.transactions;
        if page.is_empty() {
            return opened.finish();
        }
        if args.json {
            page.iter().try_for_each(|transaction| opened.host.print_json(transaction))?;
        } else {
            opened.host.print(transaction_table(&page, opened.log.files.len() > 1))?;
        }
        request.start += page.len();
    }
}

pub fn transaction_table(transactions: &[Transaction], name_files: bool) -> String {
    let row = |transaction: &Transaction| {
        let Transaction { file, offset, .. } = transaction;
        vec![
            if name_files { format!("{file}:{offset}") } else { offset.to_string() },
            format_time(transaction.time / 1_000_000 * 1_000_000),
            transaction.gtid.clone().unwrap_or_else(|| "-".into()),
            format_bytes(transaction.bytes),
            format_bytes(transaction.uncompressed_bytes),
            format_count(transaction.rows),
            format!("{} s", transaction.duration_micros / 1_000_000),
            contents(transaction),
        ]
    };
    let headings =
        [">Position", "Committed (UTC)", "GTID", ">Size", ">Inflated", ">Rows", ">Ran", "Contents"];
    table(&headings, transactions.iter().map(row))
}

fn contents(transaction: &Transaction) -> String {
    let tables = transaction.tables.iter().take(TABLES_SHOWN);
    let mut parts: Vec<String> = tables.map(|table| format!("{}.{}", table.schema, table.name)).collect();
    if transaction.tables.len() > TABLES_SHOWN {
        parts.push(format!("{} more", transaction.tables.len() - TABLES_SHOWN));
    }
    parts.extend(transaction.traits.iter().filter_map(|&one| label(one)).map(|label| format!("[{label}]")));
    parts.join(" ")
}

fn label(one: Trait) -> Option<&'static str> {
    Some(match one {
        Trait::Ddl => "DDL",
        Trait::Statements => "statements",
        Trait::Savepoints => "savepoints",
        Trait::PartlyRolledBack => "partly rolled back",
        Trait::RolledBack => "rolled back",
        Trait::XaPrepare => "XA prepare",
        Trait::XaCommit => "XA commit",
        Trait::XaRollback => "XA rollback",
        Trait::NonTransactional => "non-transactional",
        Trait::Incident => "incident",
        Trait::Compressed | Trait::MinimalImage | Trait::PartialJson => return None,
    })
}
