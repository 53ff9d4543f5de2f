use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_export::{ExplainRequest, Explanation};
use binlogscope_log::{Log, Request};
use binlogscope_rows::{GridCell, GridRow, GridTable};
use binlogscope_text::{Error, Result, counted, excerpt, format_second};

use crate::input::Input;
use crate::terminal::{complain_of, inert, position, table, warn};
use crate::text_file::read_text;

#[derive(clap::Args)]
pub struct Args {
    /// A replica's error or status, or an error or offset of Debezium or canal
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, required_unless_present = "error_file")]
    error: Option<String>,
    /// A file with that text
    #[arg(long, value_name = "FILE", conflicts_with = "error")]
    error_file: Option<PathBuf>,
    /// Print only the SQL that lets the replica go on
    #[arg(long)]
    sql: bool,
    /// Print one JSON object
    #[arg(long, conflicts_with = "sql")]
    json: bool,
    #[command(flatten)]
    input: Input,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let read = |path: PathBuf| read_text(&path).map_err(|error| error.in_file(&path.to_string_lossy()));
    let request =
        ExplainRequest { text: args.error_file.map(read).transpose()?.or(args.error).unwrap_or_default() };
    request.check()?;
    let opened = args.input.open().await?;
    if !opened.filter.is_empty() {
        return Err(Error::bad_request("the error chooses the transaction", "Leave the filter out."));
    }
    let found = registry::explain_error(&opened.log, &opened.host, &request).await?;
    if args.json {
        opened.host.print_json(&found)?;
        return opened.finish();
    }
    if args.sql {
        let none =
            || Error::new("sqlRefused", "there is SQL only for errors 1032 and 1062", "Leave --sql out.");
        opened.host.print(found.sql.ok_or_else(|| found.refusal.map_or_else(none, Error::from))?)?;
    } else {
        opened.host.print(text(&opened.log, &found))?;
        opened.host.flush()?;
        found.refusal.iter().for_each(|refusal| complain_of("no SQL", refusal));
    }
    opened.host.flush()?;
    found.notices.iter().for_each(|notice| warn(notice));
    opened.finish()
}

fn row_table(log: &Log, rows: &[GridRow], tables: &[GridTable]) -> String {
    let shown =
        |cell: &GridCell| cell.text.as_ref().map_or("NULL".into(), |text| format!("{:?}", excerpt(text)));
    let line = |row: &GridRow| {
        let table = &tables[row.table];
        let cells = table.columns.iter().enumerate().filter_map(|(index, column)| {
            let [old, new] =
                [&row.before, &row.after].map(|image| image.as_ref()?[index].as_ref().map(shown));
            let value = match (old, new) {
                (Some(old), Some(new)) if row.changed.contains(&index) => format!("{old} -> {new}"),
                (old, new) => new.or(old)?,
            };
            Some(format!("{}={value}", column.name))
        });
        vec![
            position(log, row.transaction),
            format_second(row.time),
            format!("{}{}", row.op.name(), if row.rolled_back { " (rolled back)" } else { "" }),
            format!("{}.{}", table.schema, table.name),
            cells.collect::<Vec<_>>().join("  "),
        ]
    };
    table(&[">Position", "Time", "Change", "Table", "Row"], rows.iter().map(line))
}

fn text(log: &Log, found: &Explanation) -> String {
    let mut sections = vec![format!("{}\n", inert(&found.answer))];
    if !found.rows.is_empty() {
        let part = if found.rows.len() as u64 == found.total { "" } else { "The first of " };
        let heading = format!("{part}{}", counted(found.total, "row change"));
        sections.push(format!("{heading}\n{}", row_table(log, &found.rows, &found.tables)));
    }
    if let Some(history) = &found.history {
        let mut section = match history.total {
            0 => "No earlier change of these rows is in the open files.\n".into(),
            total => {
                let part = if history.rows.len() as u64 == total { "" } else { "The last of " };
                let rows = row_table(log, &history.rows, &history.tables);
                format!("{part}{}\n{rows}", counted(total, "earlier change"))
            }
        };
        for each in &history.breaks {
            let (place, statement) = (position(log, each.transaction), excerpt(&each.statement));
            section += &inert(&format!("The history breaks at {place}: {statement}"));
            section.push('\n');
        }
        section.extend(history.notices.iter().map(|notice| inert(notice) + "\n"));
        sections.push(section);
    }
    sections.push(format!("{}\n", inert(&found.skipping)));
    sections.extend(
        found.sql.as_ref().map(|_| "For SQL that lets the replica apply it instead, add --sql.\n".into()),
    );
    sections.join("\n")
}
