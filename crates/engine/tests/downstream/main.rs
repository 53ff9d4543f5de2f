//! Findings, recovery and the replication reports, on logs from real servers.

mod findings;
mod recovery;
mod replication;
mod stopped;

use binlogscope_log::{Log, MemoryHost};
use pollster::block_on;
use serde_json::Value;

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn log_bytes(name: &str) -> Vec<u8> {
    fixture(&format!("{name}.binlog"))
}

/// What the server said about a log.
fn answers(name: &str) -> Value {
    serde_json::from_slice(&fixture(&format!("{name}.json"))).unwrap()
}

fn open_on(host: &MemoryHost) -> Log {
    block_on(binlogscope_log::open(host, None, &|_| ())).unwrap()
}

fn open(name: &str) -> Log {
    open_on(&MemoryHost::new(log_bytes(name)))
}

/// Opens several files, each under the last part of its path.
fn open_files(paths: &[&str]) -> Log {
    let add = |host: MemoryHost, path: &&str| host.with_file(path.rsplit('/').next().unwrap(), fixture(path));
    open_on(&paths.iter().fold(MemoryHost::default(), add))
}

fn hosted(name: &str) -> (Log, MemoryHost) {
    let host = MemoryHost::new(log_bytes(name));
    (open_on(&host), host)
}
