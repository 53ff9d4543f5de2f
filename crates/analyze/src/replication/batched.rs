use binlogscope_simulate::replication::{
    ApplyBound, BatchSettings, BatchedApply, BatchedResult, StreamEvent,
};

use super::steps::{self, Step};
use super::{COST_MICROS, FSYNC_MICROS, ReplicationReport, ReplicationRequest, check};
use crate::phrase::{counted, duration};
use crate::typed::{format_bytes, format_count};
use crate::{Host, Log, Result};

/// The model keeps the events of a packet and of a relay log. This is 64 times their default size.
const MOST_BUFFERED_BYTES: u64 = 16 << 20;
const MOST_PACKETS: u64 = 1 << 20;

pub async fn batched_apply(
    log: &Log,
    host: &impl Host,
    request: &ReplicationRequest<BatchSettings>,
) -> Result<ReplicationReport<BatchedResult>> {
    let settings = &request.settings;
    check("the microseconds of a round trip", settings.round_trip_micros, COST_MICROS)?;
    check("the microseconds of a statement", settings.statement_micros, COST_MICROS)?;
    check("the microseconds of a row", settings.row_micros, COST_MICROS)?;
    check("the microseconds of a sync", settings.fsync_micros, FSYNC_MICROS)?;
    check("the bytes of a packet", settings.packet_bytes, 1..=MOST_BUFFERED_BYTES)?;
    check("the bytes of the relay log", settings.relay_bytes, 1..=MOST_BUFFERED_BYTES)?;
    check("the packets of the relay log", settings.relay_packets, 1..=MOST_PACKETS)?;
    let selection = log.select(&request.filter)?;

    let (mut model, mut ends_with_ddl) = (BatchedApply::new(settings), false);
    let mut feed = |step| {
        let event = match step {
            Step::Rows { record, .. } => StreamEvent::Rows(record),
            Step::Statement(bytes) => StreamEvent::Statement { bytes },
            Step::Ddl(_) => StreamEvent::Ddl,
            Step::End if !std::mem::take(&mut ends_with_ddl) => StreamEvent::Commit,
            _ => return,
        };
        ends_with_ddl = matches!(event, StreamEvent::Ddl);
        model.push(&event);
    };
    steps::read(log, host, &selection, &mut feed).await?;
    let result = model.finish();

    let (answer, mut assumptions) = (answer(&result.backlog), assumptions(settings));
    assumptions.extend(steps::assumptions(log, &selection));
    Ok(ReplicationReport::new(log, &selection, result, answer, assumptions))
}

fn answer(&ApplyBound { plain, batched, .. }: &ApplyBound) -> String {
    let (before, after) = (duration(plain.total_micros), duration(batched.total_micros));
    let trips = counted(plain.round_trips, "round trip");
    if batched.round_trips >= plain.round_trips {
        return format!(
            "Batching would save nothing: an applier catches up on this log in {before} and {trips}."
        );
    }
    let fewer = format_count(batched.round_trips);
    format!(
        "Batching would turn {trips} into {fewer}, and an applier would catch up in {after} instead of {before}."
    )
}

fn assumptions(settings: &BatchSettings) -> Vec<String> {
    let [trip, statement, row, commit] =
        [settings.round_trip_micros, settings.statement_micros, settings.row_micros, settings.fsync_micros]
            .map(duration);
    let (relay, batch) = (format_bytes(settings.relay_bytes), format_bytes(settings.batch_bytes));
    vec![
        format!(
            "One connection applies. A round trip takes {trip}, a statement {statement}, a row {row} and a commit {commit}."
        ),
        format!(
            "An applier that is behind merges the transactions in {relay} of relay log, with or without batching. \
             No new changes arrive while it catches up."
        ),
        format!(
            "Batching sends up to {batch} at once, and merges an event's inserts, or its deletes by a one-column key."
        ),
    ]
}
