use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_export::{ExportFormat, ExportRequest};
use binlogscope_rows::RowSearch;
use binlogscope_text::Result;

use crate::input::{Input, Opened};
use crate::terminal::warn;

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
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// Only rows that have this value, before or after the change
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, group = "sought")]
    find: Option<String>,
    /// Only rows with this primary key; commas separate the values of its columns
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, group = "sought")]
    key: Option<String>,
    /// Find the value only in this column: a name, or a position such as @2
    #[arg(long, value_name = "NAME", requires = "find")]
    column: Option<String>,
    /// Find the value inside longer ones too
    #[arg(long, requires = "sought")]
    contains: bool,
}

impl SearchArgs {
    pub fn into_search(self) -> Option<RowSearch> {
        let key = Some(self.key.is_some());
        Some(RowSearch {
            value: self.find.or(self.key)?,
            column: self.column,
            key,
            contains: Some(self.contains),
        })
    }
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let format = match (args.json, args.csv) {
        (true, _) => ExportFormat::RowsJson,
        (_, true) => ExportFormat::RowsCsv,
        _ => ExportFormat::RowsText,
    };
    let request = ExportRequest {
        format,
        search: args.search.into_search(),
        statements: Some(args.statements),
        ..ExportRequest::default()
    };
    write_export(args.input.open().await?, request).await
}

/// Exports what the command's filter chooses, and ends the command.
pub async fn write_export(opened: Opened, request: ExportRequest) -> Result<ExitCode> {
    let request = ExportRequest { filter: opened.filter.clone(), ..request };
    let report = registry::export(&opened.log, &opened.host, &request).await?;
    opened.host.flush()?;
    report.warnings.iter().for_each(|warning| warn(warning));
    opened.finish()
}
