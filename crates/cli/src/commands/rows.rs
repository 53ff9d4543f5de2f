use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_export::{ExportFormat, ExportRequest, ParquetRequest};
use binlogscope_log::Request;
use binlogscope_text::{Result, counted};

use crate::follow::answer_as_it_comes;
use crate::input::{Input, Opened};
use crate::parquet_folder::ParquetFolder;
use crate::search::{Query, SearchArgs};
use crate::terminal::{say, warn};

#[derive(clap::Args)]
pub struct Args {
    /// Print a line of JSON per row change
    #[arg(long)]
    json: bool,
    /// Print a CSV record per row image
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Add each row's connection and statement, which JSON always has
    #[arg(long)]
    statements: bool,
    /// Write typed Parquet files to DIR/SCHEMA/TABLE
    #[arg(long, value_name = "DIR", conflicts_with_all = ["csv", "count_by", "changed_only"])]
    parquet: Option<PathBuf>,
    /// In place of rows, print how many there are for each value of these columns or expressions
    #[arg(long, value_name = "COLUMN,...", conflicts_with_all = ["columns", "changed_only"])]
    count_by: Option<String>,
    /// Only these columns
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// Of an update, only the key and the columns that it changes
    #[arg(long)]
    changed_only: bool,
    /// Wait for more, also in the files that the server goes on with, until a signal comes
    #[arg(long, conflicts_with_all = ["csv", "parquet", "count_by"])]
    follow: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    search: SearchArgs,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let Query { search, keys, condition } = args.search.into_query()?;
    let format = match (args.json, args.csv) {
        (true, _) => ExportFormat::RowsJson,
        (_, true) => ExportFormat::RowsCsv,
        _ => ExportFormat::RowsText,
    };
    let columns =
        args.columns.map(|names| names.iter().map(|name| name.trim().trim_matches('`').into()).collect());
    let request = ExportRequest {
        format,
        search,
        keys,
        condition,
        columns,
        changed_only: Some(args.changed_only),
        count_by: args.count_by,
        statements: Some(args.statements),
        ..ExportRequest::default()
    };
    // A mistyped condition is told at once, and not after a long read.
    request.check()?;
    // The others begin with what only the whole log tells.
    if args.parquet.is_none() && !args.csv && request.count_by.is_none() {
        let print = async |opened: &Opened| export(opened, &request).await.map(|()| true);
        return answer_as_it_comes(&args.input, args.follow, true, print).await;
    }
    let opened = args.input.open().await?;
    match args.parquet {
        Some(path) => write_parquet(opened, request, path).await,
        None => write_export(opened, request).await,
    }
}

async fn write_parquet(opened: Opened, request: ExportRequest, path: PathBuf) -> Result<ExitCode> {
    let ExportRequest { search, keys, condition, columns, .. } = request;
    let request = ParquetRequest { filter: opened.filter.clone(), search, keys, condition, columns };
    let folder = ParquetFolder::new(path.clone())?;
    opened.host.send_output_to(folder.clone());
    let report = registry::column_batches(&opened.log, &opened.host, &request).await?;
    opened.host.flush()?;
    say(&format!("Wrote {} under {}.", counted(folder.finish()? as u64, "Parquet file"), path.display()));
    report.warnings.iter().for_each(|warning| warn(warning));
    opened.finish()
}

/// Exports what the command's filter chooses, and ends the command.
pub async fn write_export(opened: Opened, request: ExportRequest) -> Result<ExitCode> {
    export(&opened, &request).await?;
    opened.finish()
}

async fn export(opened: &Opened, request: &ExportRequest) -> Result<()> {
    let request = ExportRequest { filter: opened.filter.clone(), ..request.clone() };
    let report = registry::export(&opened.log, &opened.host, &request).await?;
    opened.host.flush()?;
    report.warnings.iter().for_each(|warning| warn(warning));
    Ok(())
}
