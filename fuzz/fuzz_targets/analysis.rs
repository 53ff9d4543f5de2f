//! Whatever opens can be queried and repaired, with the same result from one worker as from three.
#![no_main]

use binlogscope_export::{RepairRequest, repair};
use binlogscope_log::{Filter, MemoryHost, SortKey, open};
use binlogscope_reports::events::{EventRequest, EventsRequest, event, events};
use binlogscope_reports::list::{ListRequest, list};
use binlogscope_reports::{ddl, sizes, summary, timeline, workload};
use binlogscope_text::Result;

async fn analyze(host: MemoryHost) -> Result<String> {
    let log = &open(&host, None, &|_| ()).await?;
    let summary = summary::summary(log, &Default::default())?;
    timeline::timeline(log, &Default::default())?;
    sizes::sizes(log, &Default::default())?;
    ddl::ddl_page(log, &Default::default())?;

    let mut longest = list(
        log,
        &host,
        &ListRequest {
            sort: SortKey::Duration,
            descending: true,
            statements: Some(true),
            ..Default::default()
        },
    )
    .await?;
    let workload = workload::workload(log, &host, &Default::default()).await?;
    assert_eq!(workload.parts.iter().map(|part| part.bytes).sum::<i64>(), workload.bytes as i64);
    for transaction in longest.transactions.iter().take(2).map(|transaction| transaction.id) {
        let page = events(log, &host, &EventsRequest { transaction, ..Default::default() }).await?;
        for index in 0..page.total.min(4) as usize {
            event(log, &host, &EventRequest { transaction, index }).await?;
        }
        let filter = Filter { transaction: Some(transaction), ..Default::default() };
        _ = repair(log, &host, &RepairRequest { filter, ..Default::default() }).await;
    }
    // Tables are in the order that they were first met. How much of a damaged transaction is met depends on the chunks.
    for transaction in longest.transactions.iter_mut().filter(|it| summary.partial && it.tables.len() > 1) {
        transaction.tables.sort_by(|a, b| (&a.schema, &a.name).cmp(&(&b.schema, &b.name)));
        transaction.description = None;
    }
    let scripts = crc32fast::hash(&host.take_written());
    Ok(serde_json::json!([longest, summary.tables, summary.problems, scripts, workload.parts]).to_string())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let log = binlogscope_fuzz::with_repaired_checksums(input);
    let serial = pollster::block_on(analyze(MemoryHost::new(&log[..])));
    let pool = MemoryHost::new(log).with_workers(3).with_chunk_bytes(input.len() % 1000 + 100);
    assert_eq!(serial.ok(), pollster::block_on(analyze(pool)).ok());
});
