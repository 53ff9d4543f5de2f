//! Exports row changes as batches for the Parquet writer.

use binlogscope_log::{Filter, Host, Log, Pipeline, Request};
use binlogscope_records::FileNames;
use binlogscope_records::columns::ColumnsTask;
use binlogscope_rows::RowSearch;
use binlogscope_text::{Result, write_json};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::request::{ExportReport, ExportRequest};
use crate::rows;

/// Its fields choose rows and columns as an export's do.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct ParquetRequest {
    pub filter: Filter,
    pub search: Option<RowSearch>,
    pub keys: Option<Vec<Vec<String>>>,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    pub columns: Option<Vec<String>>,
}

impl ParquetRequest {
    fn for_rows(&self) -> ExportRequest {
        let Self { filter, search, keys, condition, columns } = self.clone();
        ExportRequest { filter, search, keys, condition, columns, ..ExportRequest::default() }
    }
}

impl Request for ParquetRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn check(&self) -> Result<()> {
        self.for_rows().check()
    }
}

/// The first file's name, and a checksum of the request and of what tells each file from other servers' files.
/// A file keeps all of that as it grows.
fn run_name(log: &Log, request: &ParquetRequest) -> String {
    let name_of = |file: usize| {
        log.files.get(file).and_then(|it| it.name.rsplit(['/', '\\']).next()).unwrap_or_default()
    };
    let mut text = Vec::new();
    write_json(request, &mut text);
    for first in (0..log.files.len()).filter_map(|file| log.ids_in(file).next()).map(|id| log.record(id)) {
        let gtid = first.gtid.map(|gtid| gtid.to_string());
        text.extend(
            format!(
                "{} {} {} {gtid:?} {}",
                first.server_id,
                first.time,
                first.bytes,
                name_of(first.start.file)
            )
            .bytes(),
        );
    }
    // CRC, since no release of the compiler changes it. Read backwards too, the text gives 64 bits.
    let forwards = crc32fast::hash(&text);
    text.reverse();
    format!("{}-{forwards:08x}{:08x}", name_of(0), crc32fast::hash(&text))
}

/// Each write to the host is some whole batches.
pub async fn write_batches(log: &Log, host: &impl Host, request: &ParquetRequest) -> Result<ExportReport> {
    let (for_rows, selection) = (request.for_rows(), log.select(&request.filter)?);
    let warnings = rows::warnings(log, &for_rows, &selection)?;
    let task = ColumnsTask::new(
        rows::chooser(log, &for_rows, &selection),
        FileNames::of(log),
        run_name(log, request),
    );
    Pipeline::new(log, host, &selection, task).write_all().await?;
    Ok(ExportReport::of(log, warnings))
}
