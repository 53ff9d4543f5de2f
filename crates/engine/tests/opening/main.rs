//! Opening real logs: alone and in sets, wrapped, damaged, and on any number of workers.

mod answers;
mod archives;
mod damage;
mod encrypted;
mod files;
mod growing;
mod queries;

use binlogscope_log::{Log, MemoryHost, Transaction};
use pollster::block_on;
use serde_json::Value;

fn path(name: &str) -> String {
    format!("{}/../../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap()
}

fn server_answers(name: &str) -> Value {
    serde_json::from_slice(&fixture(&format!("{name}.json"))).unwrap()
}

/// The names and contents of a folder of `tests/fixtures/sets`, in order.
fn set(name: &str) -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(path(&format!("sets/{name}"))).unwrap().map(Result::unwrap);
    let mut files: Vec<_> = entries
        .map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap()))
        .collect();
    files.sort();
    files
}

fn host_of(files: &[(String, Vec<u8>)]) -> MemoryHost {
    files.iter().fold(MemoryHost::default(), |host, (name, contents)| host.with_file(name, contents.clone()))
}

fn open(host: &MemoryHost) -> Log {
    block_on(binlogscope_log::open(host, None, &|_| ())).unwrap()
}

fn transactions(log: &Log) -> Vec<Transaction> {
    (0..log.len()).map(|id| Transaction::of(log, id)).collect()
}

fn codes(problems: &[binlogscope_log::Problem]) -> Vec<&str> {
    problems.iter().map(|problem| problem.code.as_str()).collect()
}
