use binlogscope_decode::GtidSource;
use binlogscope_log::{Bound, Column, Host, Log, Selection};
use binlogscope_simulate::replication::{
    CommitRecord, GroupCommit, GroupEvidence, GroupResult, GroupSettings,
};
use binlogscope_text::{Result, counted, format_decimal, format_duration};
use serde::Serialize;
use ts_rs::TS;

use super::model::{FSYNC_MICROS, ModelSettings, ReplicationReport, ReplicationRequest, visit};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CommitGroups {
    /// Null if the log does not tell.
    pub count: Option<u64>,
    /// False for an estimate.
    pub exact: bool,
}

/// Reads the commits of rising ids.
#[inline(always)]
fn scan_commits(log: &Log) -> impl FnMut(usize) -> CommitRecord {
    let index = &log.index;
    let [mut times, mut bytes, mut sources, mut commit_ids] =
        [&index.time, &index.bytes, &index.gtid_source, &index.commit_id].map(Column::scan);
    let mut is_exact = index.scan_exact_times();
    #[inline(always)]
    move |id| {
        let source = sources.get_optional(id).map(|number| &index.gtid_sources.values[number as usize]);
        let evidence = match source {
            Some(GtidSource::MariaDb { .. }) => GroupEvidence::CommitId(commit_ids.get_optional(id)),
            _ if is_exact(id) => GroupEvidence::Timestamp,
            _ => GroupEvidence::Unknown,
        };
        CommitRecord { transaction: id as u64, time: times.get(id), bytes: bytes.get(id), evidence }
    }
}

/// Only their number, which takes a third of the model's time.
pub fn commit_groups(log: &Log, selection: &Selection) -> CommitGroups {
    let (settings, mut commit) = (GroupSettings::default(), scan_commits(log));
    let mut last = CommitRecord { transaction: 0, time: 0, bytes: 0, evidence: GroupEvidence::Unknown };
    let (mut count, mut exact) = (0, true);
    for id in selection.ids() {
        let next = commit(id);
        match next.evidence {
            GroupEvidence::Unknown => return CommitGroups { count: None, exact: false },
            GroupEvidence::Timestamp => exact = false,
            _ => {}
        }
        count += u64::from(!settings.groups_together(&last, &next));
        last = next;
    }
    CommitGroups { count: Some(count), exact }
}

impl ModelSettings for GroupSettings {
    fn bounds(&self) -> Vec<Bound> {
        vec![Bound("settings.fsyncMicros", self.fsync_micros, FSYNC_MICROS)]
    }
}

pub async fn group_commit(
    log: &Log,
    host: &impl Host,
    request: &ReplicationRequest<GroupSettings>,
) -> Result<ReplicationReport<GroupResult>> {
    let settings = &request.settings;
    let selection = log.select(&request.filter)?;
    let (mut model, mut commit) = (GroupCommit::new(settings), scan_commits(log));
    visit(host, &selection, |id| model.push(&commit(id))).await?;
    let result = model.finish();
    let (answer, assumptions) = (answer(&result, settings), assumptions(&result, settings));
    Ok(ReplicationReport::new(log, &selection, result, answer, assumptions))
}

fn answer(result: &GroupResult, settings: &GroupSettings) -> String {
    let rate = |grouped| {
        let usual = result.scenarios.iter().find(|way| way.engine_synced && way.grouped == grouped);
        format_decimal(usual.map_or(0.0, |way| way.commits_per_second))
    };
    let allows = format!("syncs of {} would allow", format_duration(settings.fsync_micros));
    let transactions = counted(result.transactions, "transaction");
    if result.groups == 0 {
        return format!(
            "This log does not tell its commit groups; without any, {allows} {} commits a second.",
            rate(false)
        );
    }
    if result.groups == result.transactions {
        let surely = if result.exact { "" } else { "seem to have " };
        return format!(
            "{transactions} {surely}committed one at a time, so {allows} {} commits a second.",
            rate(false)
        );
    }
    let (about, groups) = (if result.exact { "" } else { "about " }, counted(result.groups, "group"));
    let (grouped, alone) = (rate(true), rate(false));
    format!(
        "{transactions} committed in {about}{groups}, so {allows} {grouped} commits a second instead of {alone}."
    )
}

fn assumptions(result: &GroupResult, settings: &GroupSettings) -> Vec<String> {
    let mut assumptions = Vec::new();
    if result.exact {
        assumptions.push("The groups are exact: MariaDB logs a commit id for each.".into());
    } else if result.groups > 0 {
        assumptions.push(format!(
            "The groups are estimated: commit timestamps within {} of each other count as one write to the \
             binlog. last_committed is not used, as it tells conflicts and not groups.",
            format_duration(settings.gap_micros as f64)
        ));
    }
    if result.unknown_transactions > 0 {
        assumptions.push(format!(
            "Left out: {} with neither a commit id (MariaDB 10) nor a commit timestamp (MySQL 8).",
            counted(result.unknown_transactions, "transaction")
        ));
    }
    assumptions.push(
        "The rates are modelled: the engine and the binlog each sync once for a group, one sync at a time, \
         and nothing else takes time."
            .into(),
    );
    assumptions
}
