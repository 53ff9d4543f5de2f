use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_export::{ExportFormat, ExportRequest};
use binlogscope_text::{Error, Result};

use super::rows::write_export;
use crate::input::Input;

#[derive(clap::Args)]
pub struct Args {
    /// Write to this new file, which appears only once the slice is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the mysqlbinlog command that reads the same transactions from the original files
    #[arg(long, conflicts_with = "output")]
    command: bool,
    #[command(flatten)]
    input: Input,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    if args.command {
        let opened = args.input.open_index().await?;
        if opened.log.files.iter().any(|file| file.path.is_none()) {
            return Err(Error::bad_request("a pipe cannot be read again", "Save the log to a file."));
        }
        opened
            .host
            .print(registry::mysqlbinlog_command(&opened.log, &opened.host, &opened.filter).await? + "\n")?;
        return opened.finish();
    }
    if args.output.is_none() && std::io::stdout().is_terminal() {
        return Err(Error::bad_request(
            "a binlog is not text",
            "Give --output FILE, or redirect the output.",
        ));
    }
    let opened = args.input.open().await?;
    if let Some(path) = &args.output {
        opened.host.redirect(path)?;
    }
    write_export(opened, ExportRequest { format: ExportFormat::Binlog, ..ExportRequest::default() }).await
}
