use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_log::{Filter, Log, Metric, SortKey};
use binlogscope_reports::list::ListRequest;
use binlogscope_reports::sizes::SizesRequest;
use binlogscope_reports::summary::{FileSummary, Summary};
use binlogscope_reports::timeline::{Rate, TimelineRequest};
use binlogscope_text::{
    Result, format_bytes, format_count, format_decimal, format_share, format_time, format_zoned_time,
    time_zone_name,
};

use super::transactions::transaction_table;
use crate::findings::{FailOn, finding_text};
use crate::host::NativeHost;
use crate::input::{Input, Opened};
use crate::terminal::table;

const LARGEST_SHOWN: usize = 5;
const TABLES_SHOWN: usize = 20;
const GTID_SET_CHARACTERS: usize = 400;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    input: Input,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    args.fail_on.refuse_value_codes()?;
    let opened = match args.input.open_index().await {
        Ok(opened) => opened,
        // A script gets its object even then, with the cause among the problems.
        Err(error) if args.json => {
            let host = NativeHost::new(Default::default(), None);
            let mut log = Log::default();
            log.problems.push(error.clone().into());
            host.print_json(&registry::summary(&log, &host, &Filter::default()).await?)?;
            host.flush()?;
            return Err(error);
        }
        Err(error) => return Err(error),
    };
    let Opened { log, host, filter } = &opened;
    let summary = registry::summary(log, host, filter).await?;
    if args.json {
        opened.host.print_json(&summary)?;
        return Ok(args.fail_on.status(&summary.findings, opened.finish()?));
    }
    let mut sections: Vec<String> = summary.findings.iter().map(|one| finding_text(log, one)).collect();
    sections.extend([files(&summary.files), totals(&summary)]);
    if summary.totals.transactions > 0 {
        sections.extend([throughput(&opened).await?, sizes(&opened).await?, largest(&opened).await?]);
    }
    sections.extend(tables(&summary));
    sections.push(
        "No values were read. The command workload finds hot rows, unchanged columns and statements.\n"
            .into(),
    );
    opened.host.print(sections.join("\n"))?;
    Ok(args.fail_on.status(&summary.findings, opened.finish()?))
}

fn files(files: &[FileSummary]) -> String {
    let row = |file: &FileSummary| {
        let facts = [
            (file.relay, "relay log"),
            (file.encrypted, "encrypted"),
            (file.in_use, "not closed"),
            (!file.checksums, "no checksums"),
        ];
        let facts: Vec<&str> = facts.into_iter().filter_map(|(holds, fact)| holds.then_some(fact)).collect();
        let server = file.server_version.clone().unwrap_or_else(|| "unknown".into());
        vec![
            file.name.clone(),
            format_bytes(file.bytes),
            server,
            format_count(file.transactions as u64),
            facts.join(", "),
        ]
    };
    table(&["File", ">Size", "Server", ">Transactions", ""], files.iter().map(row))
}

fn totals(summary: &Summary) -> String {
    let partial = if summary.partial { " (partial: the log is damaged)" } else { "" };
    let mut lines = vec![
        ("Transactions", format!("{}{partial}", format_count(summary.totals.transactions as u64))),
        ("Rows changed", format_count(summary.matching_rows)),
        ("Size", format_bytes(summary.totals.bytes)),
    ];
    let compression = summary.compression;
    if compression.transactions > 0 {
        let (from, to) = (format_bytes(compression.bytes), format_bytes(compression.uncompressed_bytes));
        let ratio = compression.uncompressed_bytes as f64 / compression.bytes as f64;
        let count = format_count(compression.transactions as u64);
        lines.push((
            "Compressed",
            format!("{count} of them: {from} inflate to {to} ({}×)", format_decimal(ratio)),
        ));
    }
    if let (Some(start), Some(end)) = (summary.totals.start_time, summary.totals.end_time) {
        lines.push(("Committed", format!("{} to {}", format_time(start), format_zoned_time(end))));
    }
    match summary.gtid_set.char_indices().nth(GTID_SET_CHARACTERS) {
        _ if summary.gtid_set.is_empty() => {}
        Some((cut, _)) => lines.push(("GTIDs", format!("{}… (--json has all)", &summary.gtid_set[..cut]))),
        None => lines.push(("GTIDs", summary.gtid_set.clone())),
    }
    table(&["", ""], lines.into_iter().map(|(name, value)| vec![name.into(), value]))
}

async fn throughput(Opened { log, host, filter }: &Opened) -> Result<String> {
    let timeline =
        registry::timeline(log, host, &TimelineRequest { filter: filter.clone(), buckets: Some(1) }).await?;
    let row = |name: &str, rate: &Rate, format: fn(u64) -> String| {
        let mean =
            if rate.mean < 10.0 { format_decimal(rate.mean) } else { format(rate.mean.round() as u64) };
        vec![name.into(), mean, format(rate.peak), format_time(rate.peak_time)]
    };
    let rows = [
        row("Transactions", &timeline.transactions, format_count),
        row("Rows", &timeline.rows, format_count),
        row("Bytes", &timeline.bytes, format_bytes),
    ];
    Ok(table(&["Per second", ">Mean", ">Peak", &format!("Peak at ({})", time_zone_name())], rows))
}

async fn sizes(Opened { log, host, filter }: &Opened) -> Result<String> {
    let mut rows = Vec::new();
    for (name, metric) in
        [("Size", Metric::Bytes), ("Inflated", Metric::UncompressedBytes), ("Rows", Metric::Rows)]
    {
        let sizes =
            registry::sizes(log, host, &SizesRequest { filter: filter.clone(), metric, buckets: Some(1) })
                .await?;
        let format = if metric == Metric::Rows { format_count } else { format_bytes };
        rows.push(vec![name.into(), format(sizes.p50), format(sizes.p99), format(sizes.max)]);
    }
    Ok(table(&["Per transaction", ">p50", ">p99", ">Max"], rows))
}

async fn largest(Opened { log, host, filter }: &Opened) -> Result<String> {
    let (sort, count) = (SortKey::UncompressedBytes, Some(LARGEST_SHOWN));
    let page = registry::list(
        log,
        host,
        &ListRequest { filter: filter.clone(), sort, descending: true, count, ..ListRequest::default() },
    )
    .await?;
    Ok(format!("Largest transactions\n{}", transaction_table(log, &page.transactions)))
}

fn tables(summary: &Summary) -> Option<String> {
    let all_bytes: u64 = summary.tables.iter().map(|table| table.bytes).sum();
    let rows = summary.tables.iter().take(TABLES_SHOWN).map(|table| {
        let mut row = vec![format!("{}.{}", table.schema, table.name)];
        row.extend([table.inserted, table.updated, table.deleted].map(format_count));
        row.push(format_bytes(table.bytes));
        row.push(format_share(table.bytes, all_bytes));
        row
    });
    let mut text = table(&["Table", ">Inserted", ">Updated", ">Deleted", ">Row bytes", ">Share"], rows);
    if summary.tables.len() > TABLES_SHOWN {
        text += &format!("and {} more (--json has all)\n", summary.tables.len() - TABLES_SHOWN);
    }
    (!summary.tables.is_empty()).then_some(text)
}
