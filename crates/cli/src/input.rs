//! The arguments that every command has, and the log that they open.

use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_log::{Filter, Log, SchemaTime, find_statements, open};
use binlogscope_reports::filter_warnings::filter_warnings;
use binlogscope_text::Result;

use crate::filter::{FilterArgs, by_name};
use crate::host::NativeHost;
use crate::terminal;

#[derive(clap::Args, Clone, Debug)]
pub struct Input {
    /// Binlogs or relay logs in any order, plain, gzip or zstd; folders of them; or - for standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The output of mysqldump --no-data, or mydumper's folder, for column names and keys; may be repeated
    #[arg(long, value_name = "DUMP")]
    pub schema: Vec<PathBuf>,
    /// When the dump was made, if the log and the dump leave that open: before or after the log
    #[arg(long, value_name = "WHEN", requires = "schema", value_parser = by_name::<SchemaTime>)]
    pub schema_time: Option<SchemaTime>,
    /// Threads that decode [default: up to one per core, at most 8]
    #[arg(long, value_name = "COUNT")]
    pub workers: Option<u32>,
    #[command(flatten)]
    pub filter: FilterArgs,
}

pub struct Opened {
    pub host: NativeHost,
    pub log: Log,
    pub filter: Filter,
}

impl Input {
    /// Opens the log for a command that reads transactions again, so that a pipe is copied to a temporary file.
    pub async fn open(&self) -> Result<Opened> {
        self.open_with(NativeHost::new(&self.files, &self.schema, self.workers, true)?).await
    }

    /// Opens the log for a command that needs only the index.
    pub async fn open_index(&self) -> Result<Opened> {
        self.open_with(NativeHost::new(
            &self.files,
            &self.schema,
            self.workers,
            self.filter.statement.is_some(),
        )?)
        .await
    }

    async fn open_with(&self, host: NativeHost) -> Result<Opened> {
        // A mistyped time is told at once, and not after a long read.
        self.filter.times()?;
        let mut log = open(&host, self.schema_time, &|_| ()).await?;
        for file in &mut log.files {
            file.path = host.path(file.source).map(|path| path.to_string_lossy().into_owned());
        }
        let filter = self.filter.to_filter(&log)?;
        find_statements(&log, &host, &filter).await?;
        host.hide_progress();
        if let Some(problem) = log.problems.first() {
            host.end_closed_pipe_with(problem.clone().into());
        }
        Ok(Opened { filter, host, log })
    }
}

impl Opened {
    /// Ends the output, tells of the log's notices and problems, and gives the exit status.
    pub fn finish(self) -> Result<ExitCode> {
        self.host.finish()?;
        filter_warnings(&self.log, &self.filter)?.iter().for_each(|warning| terminal::warn(warning));
        for (label, problems) in [("note", &self.log.notices), ("error", &self.log.problems)] {
            problems.iter().for_each(|problem| terminal::complain_of(label, problem));
        }
        Ok(if self.log.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
