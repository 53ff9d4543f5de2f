use std::path::PathBuf;
use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_log::{Filter, Log};
use binlogscope_reports::workload::{
    Activity, CompareRequest, Comparison, Growth, StatementTotal, Workload, WorkloadTable, key_text,
};
use binlogscope_text::{Result, counted, excerpt, format_bytes, format_count, format_share};
use serde::Serialize;

use crate::filter::{FilterArgs, typed_time};
use crate::findings::{FailOn, finding_text};
use crate::input::{Input, Opened};
use crate::terminal::{complain_of, inert, table};

/// Of each list. JSON has more.
const SHOWN: usize = 10;
const DETAILED_TABLES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    baseline: Baseline,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Baseline")]
struct Baseline {
    /// Compare with these logs
    #[arg(long, value_name = "FILE", num_args = 1..)]
    against: Vec<PathBuf>,
    /// Compare with what was committed from this time on: in those logs, or else in the same
    #[arg(long, value_name = "TIME")]
    against_start_datetime: Option<String>,
    /// Compare with what was committed before this time
    #[arg(long, value_name = "TIME")]
    against_stop_datetime: Option<String>,
}

impl Baseline {
    /// With whether its logs are sound. It takes the filter's databases, tables, operations and statement.
    async fn activity(&self, input: &Input, opened: &Opened) -> Result<Option<(Activity, bool)>> {
        let (start_time, stop_time) =
            (typed_time(&self.against_start_datetime)?, typed_time(&self.against_stop_datetime)?);
        let Filter { databases, tables, operations, statement, .. } = opened.filter.clone();
        let filter =
            Filter { start_time, stop_time, databases, tables, operations, statement, ..Filter::default() };
        let Opened { log, host, .. } = match self.against[..] {
            [] if start_time.or(stop_time).is_none() => return Ok(None),
            [] => opened,
            _ => {
                &Input { files: self.against.clone(), filter: FilterArgs::default(), ..input.clone() }
                    .open()
                    .await?
            }
        };
        log.problems
            .iter()
            .filter(|_| !self.against.is_empty())
            .for_each(|it| complain_of("error in the baseline", it));
        let activity = registry::workload(log, host, &filter).await?.activity;
        host.hide_progress();
        Ok(Some((activity, log.problems.is_empty())))
    }
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    workload: &'a Workload,
    #[serde(flatten)]
    comparison: &'a Option<Comparison>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let opened = args.input.open().await?;
    let Opened { log, host, filter } = &opened;
    let baseline = args.baseline.activity(&args.input, &opened).await?;
    let is_sound = baseline.as_ref().is_none_or(|(_, is_sound)| *is_sound);
    let workload = registry::workload(log, host, filter).await?;
    let mut comparison = None;
    if let Some((before, _)) = baseline {
        let request = CompareRequest { before, after: workload.activity.clone() };
        comparison = Some(registry::compare(log, host, &request).await?);
    }
    if args.json {
        host.print_json(&Report { workload: &workload, comparison: &comparison })?;
    } else {
        let sections = comparison.iter().flat_map(comparison_sections).chain(sections(log, &workload));
        host.print(sections.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n"))?;
    }
    let status = opened.finish()?;
    Ok(args.fail_on.status(&workload.findings, if is_sound { status } else { ExitCode::FAILURE }))
}

fn lines<'a>(sentences: impl IntoIterator<Item = &'a String>) -> String {
    sentences.into_iter().map(|sentence| inert(sentence) + "\n").collect()
}

/// The first rows, or nothing if there are none.
fn top<T>(headings: &[&str], all: &[T], row: impl Fn(&T) -> Vec<String>) -> String {
    match all.len() {
        0 => String::new(),
        1..=SHOWN => table(headings, all.iter().map(row)),
        _ => table(headings, all[..SHOWN].iter().map(row)) + "and more, in --json\n",
    }
}

fn at_least(count: u64, exact: bool) -> String {
    format!("{}{}", if exact { "" } else { "≥ " }, format_count(count))
}

fn signed(bytes: i64, whole: u64) -> [String; 2] {
    let sign = if bytes < 0 { "-" } else { "" };
    [format_bytes(bytes.unsigned_abs()), format_share(bytes.unsigned_abs(), whole)]
        .map(|text| format!("{sign}{text}"))
}

fn sections(log: &Log, workload: &Workload) -> Vec<String> {
    let inflated = workload.parts.iter().map(|part| part.bytes.max(0).unsigned_abs()).sum();
    let mut all: Vec<_> = workload.findings.iter().map(|finding| finding_text(log, finding)).collect();
    all.extend(all.is_empty().then(|| "No findings.\n".into()));
    all.push(lines(&workload.unseen));
    all.push(top(&["Where the bytes go", ">Size", ">Share"], &workload.parts, |part| {
        [&[part.label.clone()][..], &signed(part.bytes, inflated)].concat()
    }));
    all.push(top(
        &["Table", ">Size", ">Share", ">Changed", ">Unchanged", ">Overhead"],
        &workload.tables,
        |it| {
            let [size, changed, unchanged, overhead] =
                [it.bytes, it.changed_bytes, it.unchanged_bytes, it.overhead_bytes].map(format_bytes);
            vec![
                format!("{}.{}", it.schema, it.name),
                size,
                format_share(it.bytes, inflated),
                changed,
                unchanged,
                overhead,
            ]
        },
    ));
    all.extend(workload.tables.iter().take(DETAILED_TABLES).map(details));
    for (heading, totals) in [("Statement", &workload.statements), ("Tag", &workload.tags)] {
        all.push(top(&[">Count", ">Rows", ">Size", heading], totals, |it: &StatementTotal| {
            vec![
                at_least(it.count, it.exact),
                format_count(it.rows),
                format_bytes(it.bytes),
                excerpt(&it.text),
            ]
        }));
    }
    all.push(lines(&workload.statement_advice));
    all.push(top(
        &[">Connection", ">Server", ">Transactions", ">Rows", ">Size"],
        &workload.connections,
        |it| {
            let thread = it.thread_id.map_or("not logged".into(), |id| id.to_string());
            vec![
                thread,
                it.server_id.to_string(),
                at_least(it.transactions, it.exact),
                format_count(it.rows),
                format_bytes(it.bytes),
            ]
        },
    ));
    let savings = workload.savings.iter().map(|it| {
        let [bytes, share] = signed(it.saved_bytes, it.of_bytes);
        format!(
            "{} would save {bytes} ({share}; modelled)\n  Assumed: {}\n  Cost: {}\n",
            it.setting, it.assumption, it.cost
        )
    });
    all.push(savings.collect());
    all
}

fn details(table: &WorkloadTable) -> String {
    let mut columns = table.columns.clone();
    columns.sort_by_key(|column| std::cmp::Reverse(column.bytes));
    let name = inert(&format!("{}.{}", table.schema, table.name));
    let mut text =
        top(&[&format!("Column of {name}"), ">Size", ">Unchanged", ">Changed by"], &columns, |it| {
            vec![
                it.name.clone(),
                format_bytes(it.bytes),
                format_bytes(it.unchanged_bytes),
                counted(it.changed, "update"),
            ]
        });
    let patterns = table.patterns.iter().take(DETAILED_TABLES).map(|it| {
        let columns = if it.columns.is_empty() { "nothing".into() } else { it.columns.join(", ") };
        format!("  Updates of {columns}: {}", at_least(it.updates, it.exact))
    });
    let rows = table.hot_rows.iter().take(DETAILED_TABLES);
    let rows =
        rows.map(|it| format!("  Updates of the row {}: {}", key_text(it), at_least(it.changes, it.exact)));
    let times = (table.timestamp_updates > 0)
        .then(|| format!("  Updates of only a time: {}", format_count(table.timestamp_updates)));
    text += &lines(&patterns.chain(times).chain(rows).collect::<Vec<_>>());
    text
}

fn comparison_sections(comparison: &Comparison) -> Vec<String> {
    let Comparison { answer, basis, growth, operation_growth, statement_growth, size_growth } = comparison;
    let lists = [
        ("Table", growth),
        ("Operation", operation_growth),
        ("Statement", statement_growth),
        ("Transaction size", size_growth),
    ];
    let tables = lists.map(|(heading, list)| {
        top(&[">Baseline", ">Here", heading], list, |Growth { schema, name, before, after, is_new }| {
            let name = if schema.is_empty() { excerpt(name) } else { format!("{schema}.{name}") };
            vec![if *is_new { "new".into() } else { before.bytes_text() }, after.bytes_text(), name]
        })
    });
    [lines([answer, basis])].into_iter().chain(tables).collect()
}
