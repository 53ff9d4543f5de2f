//! What a log would do to one CDC reader: where it stops, what it loses, and how much it sends.

mod debezium_sizes;
mod hazards;
mod outcomes;
mod request;
mod traffic;

use binlogscope_log::{Host, Log};
use binlogscope_text::{Labelled, Result, counted, format_bytes};
use serde::Serialize;
use ts_rs::TS;

use super::model::ReplicationReport;
use super::steps;
pub use hazards::Hazard;
pub use outcomes::HazardEffect;
use outcomes::outcome;
pub use request::{CdcReader, CdcRequest};
pub use traffic::{Traffic, TrafficTask};

/// Something in the log, and what the reader does with it.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CdcLine {
    pub code: Hazard,
    pub effect: HazardEffect,
    pub title: String,
    pub outcome: String,
    /// What governs it.
    pub setting: String,
    /// How many transactions have it, and the ids of a few.
    pub count: u64,
    pub transactions: Vec<usize>,
    /// The system that was seen to do this, or null.
    pub checked_with: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CdcResult {
    /// The worst first.
    pub lines: Vec<CdcLine>,
    /// If nothing stops the reader.
    pub traffic: Traffic,
    pub traffic_checked_with: Option<String>,
}

/// The versions in `tests/peers`. Neither was run on MariaDB.
fn checked_version(reader: CdcReader, log: &Log) -> Option<String> {
    let version = match reader {
        CdcReader::Debezium => "Debezium 3.7.1",
        CdcReader::Vitess => "Vitess 24.0.4",
        CdcReader::Canal => return None,
    };
    let is_mariadb =
        log.files.iter().filter_map(|file| file.server_version.as_ref()).any(|it| it.contains("MariaDB"));
    (!is_mariadb && !log.maps.iter().any(|map| map.mariadb)).then(|| format!("{version} on MySQL 8.4"))
}

pub async fn cdc(log: &Log, host: &impl Host, request: &CdcRequest) -> Result<ReplicationReport<CdcResult>> {
    let (reader, selection) = (request.reader, log.select(&request.filter)?);
    let mut found = hazards::in_index(log, &selection, &request.filter);
    let traffic = traffic::read(log, host, &selection, request, &mut found).await?;
    let version = checked_version(reader, log);
    let mut lines = Vec::new();
    for effect in HazardEffect::LABELS.iter().map(|it| it.0) {
        for (&code, offenders) in found.iter().filter(|(_, offenders)| offenders.count > 0) {
            let Some(known) = outcome(reader, code).filter(|known| known.effect == effect) else { continue };
            lines.push(CdcLine {
                code,
                effect,
                title: code.title(offenders),
                outcome: known.what.into(),
                setting: known.setting.into(),
                count: offenders.count,
                transactions: offenders.worst.iter().map(|it| it.1).collect(),
                checked_with: version.clone().filter(|_| known.is_checked),
            });
        }
    }
    let mut assumptions = Vec::from(assumptions(reader).map(String::from));
    assumptions.extend(steps::assumptions(log, &selection));
    if !log.is_whole() {
        assumptions.push("Part of the log is damaged or not open, and was not looked at.".into());
    }
    let result =
        CdcResult { lines, traffic, traffic_checked_with: version.filter(|_| reader == CdcReader::Debezium) };
    let answer = answer(reader, &result);
    Ok(ReplicationReport::new(log, &selection, result, answer, assumptions))
}

fn answer(reader: CdcReader, CdcResult { lines, traffic, .. }: &CdcResult) -> String {
    let has = |effect| lines.iter().any(|line| line.effect == effect);
    // The log does not show whether there were child rows, equal rows, or rows in what is dropped.
    let is_sure = |line: &CdcLine| {
        line.effect == HazardEffect::Skips
            && !matches!(line.code, Hazard::Cascade | Hazard::NoPrimaryKey | Hazard::Drop)
    };
    let would = if lines.iter().any(is_sure) { "would" } else { "may" };
    let verdict = match [HazardEffect::Stops, HazardEffect::Skips, HazardEffect::SendsUncommitted].map(has) {
        [true, ..]
            if !lines.iter().any(|it| it.effect == HazardEffect::Stops && it.checked_with.is_some()) =>
        {
            "is expected to stop in this log. If it went on, it".into()
        }
        [true, ..] => "would stop in this log. If it went on, it".into(),
        [_, true, true] => {
            format!("{would} lose changes, and would send some that are not known to have committed. It")
        }
        [_, true, _] => format!("{would} lose changes. It"),
        [.., true] => "would send changes that are not known to have committed. It".into(),
        _ => "meets nothing here that is known to stop it or to lose changes. It".into(),
    };
    let (messages, bytes) = (counted(traffic.messages, "message"), format_bytes(traffic.bytes));
    format!("{} {verdict} would send {messages} about rows, of about {bytes}.", reader.label())
}

fn assumptions(reader: CdcReader) -> [&'static str; 2] {
    let messages = match reader {
        CdcReader::Debezium => {
            "It has its default settings: keys and values are JSON with their schemas, and a tombstone follows each delete. \
             Snapshots and messages about DDL are not counted."
        }
        CdcReader::Vitess => {
            "A workflow with default settings copies all tables to one target. A message is a row event, and its size that of its values as text."
        }
        CdcReader::Canal => "A message is an entry for one rows event, in protobuf.",
    };
    [messages, "Cascades are seen only where the log or a schema dump has the foreign key."]
}
