//! The arguments that every command has, and the log that they open.

use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_log::{FileRole, Filter, Log, SchemaTime, find_statements, map_database, open};
use binlogscope_reports::filter_warnings::filter_warnings;
use binlogscope_reports::schema_fit::{DatabaseMatch, schema_fit};
use binlogscope_text::Result;

use crate::filter::{FilterArgs, by_name};
use crate::host::{Files, NativeHost};
use crate::terminal;

#[derive(clap::Args, Clone, Debug)]
pub struct Input {
    /// Binlogs or relay logs in any order, plain, gzip or zstd; folders, tar or zip archives of them; or - for standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The output of mysqldump --no-data, or mydumper's folder, for column names and keys; may be repeated
    #[arg(long, value_name = "DUMP")]
    pub schema: Vec<PathBuf>,
    /// When the dump was made, if the log and the dump leave that open: before or after the log
    #[arg(long, value_name = "WHEN", requires = "schema", value_parser = by_name::<SchemaTime>)]
    pub schema_time: Option<SchemaTime>,
    /// Take the dump's database FROM as the log's database TO; may be repeated
    #[arg(long, value_name = "FROM=TO", requires = "schema", value_parser = database_pair)]
    pub schema_database: Vec<(String, String)>,
    /// The server's key file, for encrypted logs; may be repeated
    #[arg(long, value_name = "FILE")]
    pub keyring: Vec<PathBuf>,
    /// A file with the passphrase of MariaDB's key file
    #[arg(long, value_name = "FILE")]
    pub keyring_passphrase_file: Option<PathBuf>,
    /// Threads that decode [default: up to one per core, at most 8]
    #[arg(long, value_name = "COUNT")]
    pub workers: Option<u32>,
    #[command(flatten)]
    pub filter: FilterArgs,
}

fn database_pair(text: &str) -> Result<(String, String), &'static str> {
    let (from, to) = text.split_once('=').ok_or("Write it like staging=shop.")?;
    Ok((from.into(), to.into()))
}

/// A dump of other tables would else be taken in silence.
fn warn_of_unused_dump(log: &Log) {
    let fit = schema_fit(log);
    if fit.dumped == 0 && fit.tables > 0 {
        let offer = fit.matches.first().map(|DatabaseMatch { from, to, .. }| {
            format!(" If its database {from} is the log's {to}, say so with --schema-database.")
        });
        terminal::warn(&(fit.answer + &offer.unwrap_or_default()));
    }
}

pub struct Opened {
    pub host: NativeHost,
    pub log: Log,
    pub filter: Filter,
}

impl Input {
    /// Opens the log for a command that reads transactions again, so that a pipe is copied to a temporary file.
    pub async fn open(&self) -> Result<Opened> {
        self.open_with(self.host(true)?).await
    }

    /// Opens the log for a command that needs only the index.
    pub async fn open_index(&self) -> Result<Opened> {
        self.open_with(self.host(false)?).await
    }

    async fn open_with(&self, host: NativeHost) -> Result<Opened> {
        let (log, filter) = self.read(&host, &|_| ()).await?;
        Ok(Opened { filter, host, log })
    }

    pub fn host(&self, reads_again: bool) -> Result<NativeHost> {
        // A mistyped time is told at once, and not after a long read.
        self.filter.times()?;
        let mut files = Files::default();
        self.files.iter().try_for_each(|path| files.add(path, FileRole::Log))?;
        if reads_again || self.filter.statement.is_some() {
            files.keep_pipes()?;
        }
        self.schema.iter().try_for_each(|path| files.add(path, FileRole::Dump))?;
        self.keyring.iter().try_for_each(|path| files.add(path, FileRole::Keyring))?;
        self.keyring_passphrase_file.iter().try_for_each(|path| files.add(path, FileRole::Passphrase))?;
        Ok(NativeHost::new(files, self.workers))
    }

    pub async fn read(&self, host: &NativeHost, watch: &dyn Fn(&Log)) -> Result<(Log, Filter)> {
        let mut log = open(host, self.schema_time, watch).await?;
        self.schema_database.iter().try_for_each(|(from, to)| map_database(&mut log, from, to))?;
        for file in &mut log.files {
            file.path = host.files.path(file.stack.file).map(|path| path.to_string_lossy().into_owned());
        }
        let filter = self.filter.to_filter(&log)?;
        find_statements(&log, host, &filter).await?;
        host.hide_progress();
        if !self.schema.is_empty() {
            warn_of_unused_dump(&log);
        }
        if let Some(problem) = log.problems.first() {
            host.end_closed_pipe_with(problem.clone().into());
        }
        Ok((log, filter))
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
