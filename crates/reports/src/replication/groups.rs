use binlogscope_index::commit_record;
use binlogscope_log::{Bound, Host, Log};
use binlogscope_simulate::replication::{GroupCommit, GroupResult, GroupSettings};
use binlogscope_text::{Result, counted, format_decimal, format_duration};

use super::model::{FSYNC_MICROS, ModelSettings, ReplicationReport, ReplicationRequest, visit};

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
    let mut model = GroupCommit::new(settings);
    visit(host, &selection, |id| model.push(&commit_record(&log.index, id))).await?;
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
