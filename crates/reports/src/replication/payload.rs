use binlogscope_log::{Bound, Host, Log};
use binlogscope_simulate::replication::{PayloadMemory, PayloadRecord, PayloadResult, PayloadSettings};
use binlogscope_text::{Result, counted, format_bytes};

use super::model::{ModelSettings, ReplicationReport, ReplicationRequest, visit};

impl ModelSettings for PayloadSettings {
    fn bounds(&self) -> Vec<Bound> {
        vec![
            Bound("settings.thresholdBytes", self.threshold_bytes as f64, 0.0..=Bound::LARGEST),
            Bound("settings.garbagePercent", self.garbage_percent as f64, 0.0..=10_000.0),
        ]
    }
}

pub async fn payload_memory(
    log: &Log,
    host: &impl Host,
    request: &ReplicationRequest<PayloadSettings>,
) -> Result<ReplicationReport<PayloadResult>> {
    let (settings, selection) = (&request.settings, log.select(&request.filter)?);
    let (mut model, mut largest) = (PayloadMemory::new(settings), 0);
    visit(host, &selection, |id| {
        let record = log.record(id);
        largest = record.uncompressed_bytes.max(largest);
        if record.payload_bytes > 0 {
            let outside_payload = record.uncompressed_bytes.saturating_sub(record.payload_bytes);
            model.push(&PayloadRecord {
                transaction: id as u64,
                time: record.time,
                compressed_bytes: record.bytes.saturating_sub(outside_payload),
                inflated_bytes: record.payload_bytes,
                event_bytes: record.payload_bytes / record.events.max(1),
            });
        }
    })
    .await?;
    let result = model.finish();

    let [buffering, streaming] = [&result.buffering, &result.streaming].map(|trend| format_bytes(trend.max));
    let threshold = format_bytes(settings.threshold_bytes);
    let answer = match (result.payloads, result.streamed_payloads) {
        (0, _) => format!(
            "No transaction is a compressed payload, so a reader needs one event at a time; with compression \
             on, the largest would inflate to about {}.",
            format_bytes(largest)
        ),
        (_, 0) => {
            format!("No payload inflates past {threshold}, so a reader peaks at {buffering} either way.")
        }
        (_, streamed) => format!(
            "A reader that buffers each payload peaks at {buffering}; streaming the {} above {threshold} \
             makes that {streaming}.",
            counted(streamed, "payload")
        ),
    };
    let assumptions = vec![
        "The reader holds one payload at a time, and its compressed form whole.".into(),
        format!(
            "Buffering adds the inflated payload. Streaming adds a decoder of {} and one event of the mean size.",
            format_bytes(settings.window_bytes.saturating_add(settings.decoder_bytes))
        ),
        format!(
            "Garbage adds {}% to that, as under Go's GOGC. What the reader makes of the events comes on top.",
            settings.garbage_percent
        ),
    ];
    Ok(ReplicationReport::new(log, &selection, result, answer, assumptions))
}
