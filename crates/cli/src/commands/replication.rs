use std::process::ExitCode;

use binlogscope_analyze::Result;

#[derive(clap::Subcommand)]
pub enum Model {}

pub async fn run(model: Model) -> Result<ExitCode> {
    match model {}
}
