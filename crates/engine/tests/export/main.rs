//! Exports of recorded logs. Whether the SQL does the right thing is tested on real servers, in tests/servers.

mod grid;
mod inert;
mod pitfalls;
mod repair;
mod search;
mod slice;
mod sql;
mod values;
mod workload;

use std::path::PathBuf;

use binlogscope_engine::registry::{answer, export};
use binlogscope_export::{ExportFormat, ExportRequest};
use binlogscope_log::{Filter, Log, MemoryHost};
use binlogscope_text::Result;
use pollster::block_on;
use serde_json::Value;

fn fixture(name: &str) -> Option<Vec<u8>> {
    std::fs::read(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)).ok()
}

struct Opened {
    host: MemoryHost,
    log: Log,
}

impl Opened {
    /// In small jobs on several workers, so that transactions span pieces.
    fn with(host: MemoryHost, dump: Option<Vec<u8>>) -> Self {
        let host = dump.into_iter().fold(host, |host, dump| host.with_dump("schema.sql", dump));
        let host = host.with_workers(3).with_chunk_bytes(3000);
        let log = block_on(binlogscope_log::open(&host, None, &|_| ())).unwrap();
        Self { host, log }
    }

    /// With the fixture's dump, if it has one.
    fn fixture(name: &str) -> Self {
        let host = MemoryHost::new(fixture(&format!("{name}.binlog")).unwrap());
        Self::with(host, fixture(&format!("{name}.schema.sql")))
    }

    fn set(folder: &str, files: impl IntoIterator<Item = String>) -> Self {
        let add = |host: MemoryHost, name: String| {
            host.with_file(&name, fixture(&format!("sets/{folder}/{name}")).unwrap())
        };
        Self::with(files.into_iter().fold(MemoryHost::default(), add), None)
    }

    fn bytes(&self, request: &ExportRequest) -> Result<Vec<u8>> {
        let exported = block_on(export(&self.log, &self.host, request));
        let written = self.host.take_written();
        assert!(exported.is_ok() || written.is_empty(), "a refusal comes before any output");
        exported.map(|_| written)
    }

    fn text(&self, format: ExportFormat, filter: Filter) -> Result<String> {
        Ok(String::from_utf8(self.bytes(&ExportRequest { format, filter, ..Default::default() })?).unwrap())
    }

    fn json(&self, format: ExportFormat, filter: Filter) -> Vec<Value> {
        self.text(format, filter).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// As the package asks.
    fn ask(&self, name: &str, request: Value) -> Result<Value> {
        let answer = block_on(answer(name, &self.log, &self.host, &request.to_string()))?;
        Ok(serde_json::from_str(&answer).unwrap())
    }

    fn rows(&self) -> Vec<Value> {
        self.json(ExportFormat::RowsJson, Filter::default())
    }
}

fn of_table(name: &str) -> Filter {
    Filter { tables: Some(vec![name.into()]), ..Filter::default() }
}

fn of_transaction(id: usize) -> Filter {
    Filter { transaction: Some(id), ..Filter::default() }
}
