use std::process::ExitCode;

use binlogscope_engine::registry;
use binlogscope_log::Log;
use binlogscope_reports::replication::{CdcLine, CdcReader, CdcRequest, CdcResult};
use binlogscope_text::{Labelled, Result, format_bytes};

use super::replication::Run;
use crate::filter::by_name;
use crate::terminal::{inert, position};

#[derive(clap::Args)]
pub struct Args {
    /// debezium, vitess or canal
    #[arg(long, default_value = "debezium", value_parser = by_name::<CdcReader>)]
    reader: CdcReader,
    #[command(flatten)]
    run: Run,
}

pub async fn run(Args { reader, run }: Args) -> Result<ExitCode> {
    let opened = run.input.open().await?;
    let report =
        registry::cdc(&opened.log, &opened.host, &CdcRequest { filter: opened.filter.clone(), reader })
            .await?;
    let lines = report.result.lines.iter().map(|line| line_text(&opened.log, line));
    let sections: Vec<_> = lines.chain([traffic_text(&report.result)]).collect();
    run.print(opened, &report, &sections)
}

fn check_text(checked_with: &Option<String>) -> String {
    checked_with
        .as_ref()
        .map_or("Not checked against the real system.".into(), |it| format!("Checked with {it}."))
}

fn line_text(log: &Log, line: &CdcLine) -> String {
    let places: Vec<_> = line.transactions.iter().map(|&id| position(log, id)).collect();
    let CdcLine { effect, title, outcome, setting, checked_with, .. } = line;
    let (effect, places, check) =
        (effect.label(), inert(&places.join(", ")).to_string(), check_text(checked_with));
    format!("{effect}: {title}\n  {outcome}\n  At {places}\n  {setting}\n  {check}\n")
}

fn traffic_text(CdcResult { traffic, traffic_checked_with, .. }: &CdcResult) -> String {
    let bare = (traffic.bytes_without_schemas < traffic.bytes).then(|| {
        format!(" With schemas.enable=false all take {}.", format_bytes(traffic.bytes_without_schemas))
    });
    let largest = format_bytes(traffic.largest_message_bytes);
    format!(
        "The largest message has {largest}.{} {}\n",
        bare.unwrap_or_default(),
        check_text(traffic_checked_with)
    )
}
