//! The flags that several models have.

use std::process::ExitCode;

use binlogscope_reports::replication::ReplicationReport;
use binlogscope_simulate::replication::ParallelSettings;
use binlogscope_text::Result;
use serde::Serialize;

use super::tables;
use crate::input::{Input, Opened};

#[derive(clap::Args)]
pub struct Run {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub input: Input,
}

impl Run {
    pub fn print<R: Serialize>(
        &self,
        opened: Opened,
        report: &ReplicationReport<R>,
        tables: &[String],
    ) -> Result<ExitCode> {
        if self.json {
            opened.host.print_json(report)?;
        } else {
            opened.host.print(tables::report(report, tables))?;
        }
        opened.finish()
    }
}

#[derive(clap::Args)]
pub struct ApplyCosts {
    /// The time to apply one row
    #[arg(long, value_name = "MICROS", default_value_t = ParallelSettings::default().row_micros)]
    pub row_micros: f64,
    /// The time to commit, which is mostly one sync to disk
    #[arg(long, value_name = "MICROS", default_value_t = ParallelSettings::default().fsync_micros)]
    pub fsync_micros: f64,
}
