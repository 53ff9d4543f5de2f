//! Whatever opens can be queried, and lists the same transactions with one worker as with three.
#![no_main]

use binlogscope_analyze::{EventRequest, EventsRequest, ListRequest, Log, MemoryHost, Result, SortKey};

async fn analyze(host: MemoryHost) -> Result<String> {
    let log = Log::open(&host, &[]).await?;
    let summary = log.summary(&Default::default())?;
    log.timeline(&Default::default())?;
    log.sizes(&Default::default())?;
    log.ddl_page(&Default::default())?;

    let longest =
        log.list(&ListRequest { sort: SortKey::Duration, descending: true, ..Default::default() })?;
    for transaction in longest.transactions.iter().take(2).map(|transaction| transaction.id) {
        let events = log.events(&host, &EventsRequest { transaction, ..Default::default() }).await?;
        for index in 0..events.total.min(4) as usize {
            log.event(&host, &EventRequest { transaction, index }).await?;
        }
    }
    Ok(serde_json::json!([longest, summary.tables, summary.problems]).to_string())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let log = binlogscope_fuzz::with_repaired_checksums(input);
    let serial = pollster::block_on(analyze(MemoryHost::new(&log[..])));
    let pool = MemoryHost::new(log).with_workers(3).with_chunk_bytes(input.len() % 1000 + 100);
    assert_eq!(serial.ok(), pollster::block_on(analyze(pool)).ok());
});
