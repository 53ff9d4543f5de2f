use binlogscope_log::{Filter, Log, Request, page};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct DdlRequest {
    pub filter: Filter,
    pub start: usize,
    /// 100 unless given.
    #[ts(optional)]
    pub count: Option<usize>,
}

impl Request for DdlRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DdlStatement {
    pub transaction: usize,
    pub time: u64,
    pub file: String,
    pub offset: u64,
    pub gtid: Option<String>,
    /// The default database.
    pub schema: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DdlPage {
    pub total: usize,
    pub statements: Vec<DdlStatement>,
}

pub fn ddl_page(log: &Log, request: &DdlRequest) -> Result<DdlPage> {
    let (filter, selection) = (&request.filter, log.select(&request.filter)?);
    let chosen: Vec<_> = log.ddl_of(filter).filter(|ddl| selection.contains(ddl.transaction)).collect();
    let statements = chosen[page(request.start, request.count, chosen.len())].iter().map(|ddl| {
        let record = log.record(ddl.transaction);
        DdlStatement {
            transaction: ddl.transaction,
            time: record.time,
            file: log.files[record.start.file].name.clone(),
            offset: record.start.offset,
            gtid: record.gtid.map(|gtid| gtid.to_string()),
            schema: ddl.schema.clone(),
            text: ddl.text.clone(),
        }
    });
    Ok(DdlPage { total: chosen.len(), statements: statements.collect() })
}
