use std::io::IsTerminal;
use std::process::ExitCode;

use binlogscope_export::write_plain_copy;
use binlogscope_text::{Error, Result};

use crate::input::Input;
use crate::terminal::warn;

pub async fn run(input: Input) -> Result<ExitCode> {
    if std::io::stdout().is_terminal() {
        return Err(Error::bad_request("a binlog is not text", "Redirect the output."));
    }
    if !input.filter.is_empty() {
        return Err(Error::bad_request("decrypt copies the whole file", "Use slice for a part of it."));
    }
    let opened = input.open().await?;
    write_plain_copy(&opened.log, &opened.host).await?;
    opened.log.plain_export_warning().iter().for_each(|warning| warn(warning));
    opened.finish()
}
