//! The lag that a replica's own log records.

use binlogscope_log::{Filter, Host, Log, Request};
use binlogscope_simulate::replication::{Trend, TrendRecorder};
use binlogscope_text::{Result, counted, format_duration};
use serde::Deserialize;
use ts_rs::TS;

use super::model::{ReplicationReport, visit};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct LagRequest {
    pub filter: Filter,
}

impl Request for LagRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }
}

/// The trend has no points unless the log has transactions that another server committed first.
pub async fn replica_lag(
    log: &Log,
    host: &impl Host,
    request: &LagRequest,
) -> Result<ReplicationReport<Trend>> {
    let selection = log.select(&request.filter)?;
    let (mut lag, mut replicated, mut early) = (TrendRecorder::new(), 0, 0);
    visit(host, &selection, |id| {
        let record = log.record(id);
        if let Some(original) = record.original_time.filter(|&time| record.exact_time && time != record.time)
        {
            lag.record(id as u64, record.time, record.time.saturating_sub(original));
            replicated += 1;
            early += u64::from(original > record.time);
        }
    })
    .await?;
    let lag = lag.finish();

    let (count, mean, max) =
        (counted(replicated, "transaction"), format_duration(lag.mean), format_duration(lag.max as f64));
    let answer = match replicated {
        0 => "This log records no lag: none of its transactions has an earlier commit time from a source."
            .into(),
        _ => format!(
            "This replica committed {count} {mean} after their source on average, and at worst {max}."
        ),
    };
    let mut assumptions = vec!["The clocks of this server and of the original source agree.".into()];
    if early > 0 {
        let early = counted(early, "transaction");
        assumptions
            .push(format!("They do not quite: {early} seemed to commit here first, and counted as no lag."));
    }
    Ok(ReplicationReport::new(log, &selection, lag, answer, assumptions))
}
