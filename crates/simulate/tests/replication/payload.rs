use binlogscope_simulate::replication::{PayloadMemory, PayloadRecord, PayloadResult, PayloadSettings};

const MIB: u64 = 1 << 20;

/// Payloads that inflate tenfold, with events of 1 MiB, for a reader that makes no garbage.
fn read(inflated_sizes: &[u64]) -> PayloadResult {
    let mut settings = PayloadSettings::default();
    (settings.garbage_percent, settings.decoder_bytes) = (0, 0);
    let mut model = PayloadMemory::new(&settings);
    for (transaction, &inflated_bytes) in (0..).zip(inflated_sizes) {
        let compressed_bytes = inflated_bytes / 10;
        model.push(&PayloadRecord {
            transaction,
            time: transaction,
            compressed_bytes,
            inflated_bytes,
            event_bytes: MIB,
        });
    }
    model.finish()
}

#[test]
fn only_a_payload_strictly_above_the_threshold_is_streamed() {
    let result = read(&[128 * MIB, 128 * MIB + 1]);
    assert_eq!((result.payloads, result.streamed_payloads), (2, 1));
    assert_eq!(result.largest[0].transaction, 1);
}

#[test]
fn the_streaming_peak_can_be_a_payload_below_the_threshold() {
    // 100 MiB is buffered, 10 + 100. 500 MiB is streamed, 50 + a window of 2 + an event.
    let result = read(&[100 * MIB, 500 * MIB]);
    assert_eq!((result.buffering.max, result.buffering.max_transaction), (550 * MIB, Some(1)));
    assert_eq!((result.streaming.max, result.streaming.max_transaction), (110 * MIB, Some(0)));

    let peak =
        |threshold| result.curve.iter().find(|point| point.threshold_bytes == threshold).unwrap().peak_bytes;
    assert_eq!([64 * MIB, 256 * MIB, 512 * MIB].map(peak), [53 * MIB, 110 * MIB, 550 * MIB]);
}

#[test]
fn streaming_never_costs_more_than_the_payload() {
    assert_eq!(read(&[100_000]).curve[0].peak_bytes, 110_000);
}

#[test]
fn the_twenty_largest_are_named() {
    let sizes: Vec<_> = (0..50).map(|n| (200 + n * 7 % 50) * MIB).collect();
    let result = read(&sizes);
    let named: Vec<_> = result.largest.iter().map(|payload| payload.inflated_bytes / MIB).collect();
    assert_eq!(named, (230..250).rev().collect::<Vec<_>>());
    assert_eq!(result.streamed_payloads, 50);
}
