use std::io::IsTerminal;
use std::process::ExitCode;

use binlogscope_analyze::{Error, Result};
use binlogscope_export::{ExportFormat, ExportRequest, mysqlbinlog_command};

use super::rows::write_export;
use crate::input::Input;

#[derive(clap::Args)]
pub struct Args {
    /// Print the mysqlbinlog command that reads the same transactions from the original files
    #[arg(long)]
    command: bool,
    #[command(flatten)]
    input: Input,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    if args.command {
        let opened = args.input.open_index().await?;
        opened.host.print(mysqlbinlog_command(&opened.log, &opened.filter)? + "\n")?;
        return opened.finish();
    }
    if std::io::stdout().is_terminal() {
        return Err(Error::bad_request("a binlog is not text", "Redirect the output to a file."));
    }
    let opened = args.input.open().await?;
    write_export(opened, ExportRequest { format: ExportFormat::Binlog, ..ExportRequest::default() }).await
}
