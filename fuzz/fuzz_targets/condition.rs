//! Any text is refused or evaluated on rows of many types, and a count agrees with the search.
#![no_main]

use binlogscope_log::{Filter, Log, MemoryHost, Request, open};
use binlogscope_rows::{CountRequest, SearchRequest, count_rows, search};
use pollster::block_on;

const LOG: &[u8] = include_bytes!("../../tests/fixtures/mysql84-values-zstd.binlog");

thread_local! {
    static OPENED: (MemoryHost, Log) = {
        let host = MemoryHost::new(LOG);
        let log = block_on(open(&host, None, &|_| ())).expect("the fixture opens");
        (host, log)
    };
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [transaction, text @ ..] = input else { return };
    let text = String::from_utf8_lossy(text).into_owned();
    OPENED.with(|(host, log)| {
        let filter = Filter { transaction: Some(usize::from(*transaction) % log.len()), ..Filter::default() };
        let counting = CountRequest { by: text.clone(), filter: filter.clone(), ..CountRequest::default() };
        if counting.check().is_err() {
            return;
        }
        _ = block_on(count_rows(log, host, &counting));
        let condition = Some(text);
        let request = SearchRequest {
            condition: condition.clone(),
            filter,
            limit: Some(0),
            ..SearchRequest::default()
        };
        let found = block_on(search(log, host, &request)).map(|found| found.total);
        let counted =
            block_on(count_rows(log, host, &CountRequest { by: "1".into(), condition, ..counting }));
        assert_eq!(found.ok(), counted.ok().map(|counts| counts.total));
    });
});
