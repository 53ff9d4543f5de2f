use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_export::{ExportFormat, ExportRequest};
use binlogscope_log::Request;
use binlogscope_text::{Result, parse_size};

use super::rows::write_export;
use crate::filter::parsed_by;
use crate::input::Input;
use crate::search::{Query, SearchArgs};

#[derive(clap::Args)]
pub struct Args {
    /// Write the inverse changes, last first
    #[arg(long)]
    undo: bool,
    /// Join rows into multi-row statements, and small transactions into larger ones
    #[arg(long)]
    batch: bool,
    /// The largest joined statement; keep it below the server's max_allowed_packet [default: 1MiB]
    #[arg(long, value_name = "SIZE", requires = "batch", value_parser = parsed_by(parse_size))]
    packet_size: Option<u64>,
    /// Write to this new file, which appears only once the script is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    search: SearchArgs,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let Query { search, keys, condition } = args.search.into_query()?;
    let request = ExportRequest {
        format: if args.undo { ExportFormat::UndoSql } else { ExportFormat::ReplaySql },
        search,
        keys,
        condition,
        batch: Some(args.batch),
        packet_bytes: args.packet_size,
        ..ExportRequest::default()
    };
    request.check()?;
    let opened = args.input.open().await?;
    if let Some(path) = &args.output {
        opened.host.redirect(path)?;
    }
    write_export(opened, request).await
}
