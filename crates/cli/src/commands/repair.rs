use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_export::{RepairPlan, RepairRequest};
use binlogscope_log::mysqlbinlog::word;
use binlogscope_text::{Result, parse_count};

use crate::filter::parsed_by;
use crate::input::Input;
use crate::search::{Query, SearchArgs};
use crate::terminal::{say, warn};

#[derive(clap::Args)]
pub struct Args {
    /// Print the plan as JSON, and no script
    #[arg(long, conflicts_with_all = ["output", "list_moved"])]
    json: bool,
    /// How many rows of each group the plan shows [default: 20]
    #[arg(long, value_name = "COUNT", requires = "json")]
    shown_rows: Option<usize>,
    /// Write to this new file, which appears only once the script is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Commit after this many rows; a second run goes on where the first stopped
    #[arg(long, value_name = "COUNT", value_parser = parsed_by(parse_count))]
    chunk_rows: Option<u64>,
    /// Write a read-only script that lists the rows which have changed since the log ended
    #[arg(long)]
    list_moved: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    choices: Choices,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Choices (each may be repeated)")]
struct Choices {
    /// Later work adds to this column: take the mistake's difference out of its value
    #[arg(long, value_name = "SCHEMA.TABLE.COLUMN")]
    additive: Vec<String>,
    /// Restore this column even where later work changed it
    #[arg(long, value_name = "SCHEMA.TABLE.COLUMN")]
    overwrite: Vec<String>,
    /// Updates of this column are no part of the mistake
    #[arg(long, value_name = "SCHEMA.TABLE.COLUMN")]
    leave: Vec<String>,
    /// Only updates of this column are the mistake
    #[arg(long, value_name = "SCHEMA.TABLE.COLUMN")]
    only: Vec<String>,
    /// Restore this row's damaged cells even where later work changed them
    #[arg(long, value_name = "SCHEMA.TABLE:KEY")]
    overwrite_row: Vec<String>,
    /// Leave this row as it is
    #[arg(long, value_name = "SCHEMA.TABLE:KEY")]
    leave_row: Vec<String>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let Query { search, keys, condition } = args.search.into_query()?;
    let opened = args.input.open().await?;
    let Choices { additive, overwrite, leave, only, overwrite_row, leave_row } = args.choices;
    let request = RepairRequest {
        filter: opened.filter.clone(),
        search,
        keys,
        condition,
        additive: Some(additive),
        overwrite: Some(overwrite),
        leave: Some(leave),
        only: Some(only),
        overwrite_rows: Some(overwrite_row),
        leave_rows: Some(leave_row),
        chunk_rows: args.chunk_rows,
        list_moved: Some(args.list_moved),
        start: None,
        count: args.shown_rows,
    };
    if args.json {
        opened.host.print_json(&registry::plan_repair(&opened.log, &opened.host, &request).await?)?;
    } else {
        if let Some(path) = &args.output {
            opened.host.redirect(path)?;
        }
        let plan = registry::repair(&opened.log, &opened.host, &request).await?;
        opened.host.flush()?;
        tell(&plan);
    }
    // The plan tells of damage that matters to it, and the script is safe all the same.
    opened.finish().map(|_| ExitCode::SUCCESS)
}

fn tell(plan: &RepairPlan) {
    plan.warnings.iter().for_each(|warning| warn(warning));
    say(&plan.seen.sentence);
    say(&format!("To fetch the newer logs: {}", plan.seen.fetch_command));
    plan.outcomes.iter().for_each(|outcome| say(outcome));
    if plan.tables.iter().any(|table| table.cells.kept + table.cells.lost > 0) {
        say("The end of the script lists each row with cells that are kept or beyond repair.");
    }
    for table in &plan.tables {
        for column in table.columns.iter().filter(|column| column.looks_additive) {
            let name = format!("{}.{}.{}", table.schema, table.name, column.name);
            say(&format!(
                "Later changes of {name} look like additions. If they are, give --additive {}",
                word(&name)
            ));
        }
    }
}
