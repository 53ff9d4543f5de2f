use binlogscope_log::{Bound, Host, Log};
use binlogscope_simulate::replication::{
    ApplyBound, BatchSettings, BatchedApply, BatchedResult, StreamEvent,
};
use binlogscope_text::{Result, counted, format_bytes, format_count, format_duration};

use super::model::{COST_MICROS, FSYNC_MICROS, ModelSettings, ReplicationReport, ReplicationRequest};
use super::steps;
use super::steps::Step;

/// The model keeps the events of a packet and of a relay log. This is 64 times their default size.
const MOST_BUFFERED_BYTES: u64 = 16 << 20;
const MOST_PACKETS: u64 = 1 << 20;

impl ModelSettings for BatchSettings {
    fn bounds(&self) -> Vec<Bound> {
        vec![
            Bound("settings.roundTripMicros", self.round_trip_micros, COST_MICROS),
            Bound("settings.statementMicros", self.statement_micros, COST_MICROS),
            Bound("settings.rowMicros", self.row_micros, COST_MICROS),
            Bound("settings.fsyncMicros", self.fsync_micros, FSYNC_MICROS),
            Bound("settings.packetBytes", self.packet_bytes as f64, 1.0..=MOST_BUFFERED_BYTES as f64),
            Bound("settings.relayBytes", self.relay_bytes as f64, 1.0..=MOST_BUFFERED_BYTES as f64),
            Bound("settings.relayPackets", self.relay_packets as f64, 1.0..=MOST_PACKETS as f64),
            Bound("settings.batchBytes", self.batch_bytes as f64, 0.0..=Bound::LARGEST),
        ]
    }
}

pub async fn batched_apply(
    log: &Log,
    host: &impl Host,
    request: &ReplicationRequest<BatchSettings>,
) -> Result<ReplicationReport<BatchedResult>> {
    let settings = &request.settings;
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
    let (before, after) = (format_duration(plain.total_micros), format_duration(batched.total_micros));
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
            .map(format_duration);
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
