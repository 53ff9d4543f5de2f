//! The `binlogscope` command: a thin face of the engine for terminals and scripts.

mod commands;
mod filter;
mod findings;
mod follow;
mod host;
mod input;
mod parquet_folder;
mod search;
mod terminal;
mod text_file;
mod zone;

use std::process::ExitCode;

use binlogscope_text::{Error, Result, set_time_zone};
use clap::{Parser, Subcommand};

use commands::{
    cdc, decrypt, explain, recovery, reorder, repair, replication, rows, slice, sql, summary, transactions,
    workload,
};

/// See what a MySQL or MariaDB binary log holds, and what it does downstream.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 for a sound log, 1 for a damaged or unreadable one, 2 for wrong usage, 3 for --fail-on."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The zone of typed and printed times: Europe/Berlin, +05:30 or local. Row values stay in UTC [default: UTC]
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true, value_parser = zone::parse_zone)]
    time_zone: Option<(jiff::tz::TimeZone, String)>,
}

#[derive(Subcommand)]
enum Command {
    /// Show findings, totals, throughput, sizes and tables
    Summary(summary::Args),
    /// Show where the bytes go, who wrote them, and what grew; with the findings that need values
    Workload(Box<workload::Args>),
    /// List transactions
    Transactions(transactions::Args),
    /// List row changes with their values
    Rows(rows::Args),
    /// Write SQL that takes a mistake out and keeps all later work; the filter chooses the mistake
    Repair(repair::Args),
    /// Write SQL that replays or undoes the changes
    Sql(sql::Args),
    /// Write a binlog that holds only the chosen transactions
    Slice(slice::Args),
    /// Write a plain copy of an encrypted log, which mysqlbinlog can read
    Decrypt(input::Input),
    /// Go from a replica's or a CDC reader's error to the failing rows, and to SQL that lets a replica go on
    Explain(explain::Args),
    /// Show what would stop a CDC reader or make it lose changes, and how much it would send
    Cdc(cdc::Args),
    /// Show where the log can be cut, what to replay, and which XA transactions are in doubt
    Recovery(recovery::Args),
    /// Model what the log does to a system downstream
    #[command(subcommand)]
    Simulate(Model),
}

#[derive(Subcommand)]
enum Model {
    /// PostgreSQL's reorder buffer: what spills, and how much memory stops it
    Reorder(Box<reorder::Args>),
    #[command(flatten)]
    Replication(Box<replication::Model>),
}

async fn run(command: Command) -> Result<ExitCode, Error> {
    match command {
        Command::Summary(args) => summary::run(args).await,
        Command::Workload(args) => workload::run(*args).await,
        Command::Transactions(args) => transactions::run(args).await,
        Command::Rows(args) => rows::run(args).await,
        Command::Repair(args) => repair::run(args).await,
        Command::Sql(args) => sql::run(args).await,
        Command::Slice(args) => slice::run(args).await,
        Command::Decrypt(input) => decrypt::run(input).await,
        Command::Explain(args) => explain::run(args).await,
        Command::Cdc(args) => cdc::run(args).await,
        Command::Recovery(args) => recovery::run(args).await,
        Command::Simulate(Model::Reorder(args)) => reorder::run(*args).await,
        Command::Simulate(Model::Replication(model)) => replication::run(*model).await,
    }
}

fn main() -> ExitCode {
    const WRONG_USAGE: u8 = 2;
    let Cli { command, time_zone } = Cli::parse();
    time_zone.into_iter().for_each(|(zone, name)| set_time_zone(zone, name));
    pollster::block_on(run(command)).unwrap_or_else(|error| {
        // The reader of the output has gone, as `head` does, or a signal has ended `--follow`.
        if error.code == Error::CANCELLED {
            return ExitCode::SUCCESS;
        }
        terminal::complain("error", &error);
        if error.code == Error::BAD_REQUEST { ExitCode::from(WRONG_USAGE) } else { ExitCode::FAILURE }
    })
}
