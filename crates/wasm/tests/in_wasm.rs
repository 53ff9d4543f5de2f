//! What can go wrong only in wasm: 32-bit lengths, zstd built by another compiler, and values for JavaScript.
#![cfg(target_arch = "wasm32")]

use binlogscope_decode::pipeline::{Batch, Reader, Splitter};
use binlogscope_decode::{Format, Item};
use binlogscope_log::{MemoryHost, open};
use wasm_bindgen_test::wasm_bindgen_test;

const COMPRESSED: &[u8] = include_bytes!("../../../tests/fixtures/mysql84-large-payload.binlog");
const COMPRESSED_ANSWERS: &str = include_str!("../../../tests/fixtures/mysql84-large-payload.json");
/// Has a GTID whose number no JavaScript number can hold.
const TAGGED: &[u8] = include_bytes!("../../../tests/fixtures/mysql84-tagged.binlog");
const TAGGED_ANSWERS: &str = include_str!("../../../tests/fixtures/mysql84-tagged.json");

#[wasm_bindgen_test]
async fn payloads_inflate_to_the_servers_rows() {
    let answers: serde_json::Value = serde_json::from_str(COMPRESSED_ANSWERS).unwrap();
    let log = open(&MemoryHost::new(COMPRESSED).with_chunk_bytes(5000).with_workers(2), None, &|_| ())
        .await
        .unwrap();
    let expected =
        answers["transactions"].as_array().unwrap().iter().map(|one| one["rows"].as_u64().unwrap());
    assert!((0..log.len()).map(|id| log.record(id).rows).eq(expected));
}

#[wasm_bindgen_test]
async fn a_summary_crosses_to_javascript_with_huge_gtids() {
    let answers: serde_json::Value = serde_json::from_str(TAGGED_ANSWERS).unwrap();
    let host = MemoryHost::new(TAGGED);
    let log = open(&host, None, &|_| ()).await.unwrap();
    let json = binlogscope_engine::registry::answer("summary", &log, &host, "{}").await.unwrap();
    let object = js_sys::JSON::parse(&json).unwrap();
    let gtid_set = js_sys::Reflect::get(&object, &"gtidSet".into()).unwrap().as_string();
    assert_eq!(gtid_set.as_deref(), answers["gtidSet"].as_str());
}

#[wasm_bindgen_test]
async fn offsets_pass_4_gib() {
    let first = open(&MemoryHost::new(TAGGED), None, &|_| ()).await.unwrap().record(0);
    let (far, start) = (5 << 30, first.start.offset as usize);
    let (mut splitter, mut reader, mut batch) = (Splitter::new(), Reader::new(), Batch::default());
    splitter.seek(far, Format::default(), 0, &mut batch);
    splitter.feed(TAGGED, start..TAGGED.len(), &mut batch);
    let mut starts = Vec::new();
    while let Some(item) = reader.next(&batch, TAGGED) {
        if let Item::End(group) = item {
            starts.push(group.offset);
        }
    }
    assert_eq!(starts[..2], [far, far + first.bytes]);
}
