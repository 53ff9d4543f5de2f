use std::process::ExitCode;

use binlogscope_analyze::{Error, Result};

use crate::input::Input;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    args.input.open().await?;
    Err(Error::bad_request("this command is not built yet", "Use summary or transactions."))
}
