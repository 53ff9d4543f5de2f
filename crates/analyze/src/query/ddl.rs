use serde::{Deserialize, Serialize};

use super::{Filter, page};
use crate::error::Result;
use crate::log::Log;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DdlRequest {
    pub filter: Filter,
    pub start: usize,
    /// 100 unless given.
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub count: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DdlPage {
    pub total: usize,
    pub statements: Vec<DdlStatement>,
}

impl Log {
    pub fn ddl_page(&self, request: &DdlRequest) -> Result<DdlPage> {
        let (filter, selection) = (&request.filter, self.select(&request.filter)?);
        let chosen: Vec<_> = self
            .ddl
            .iter()
            .filter(|ddl| selection.contains(ddl.transaction) && filter.admits_ddl(ddl))
            .collect();
        let statements = chosen[page(request.start, request.count, chosen.len())].iter().map(|ddl| {
            let record = self.record(ddl.transaction);
            DdlStatement {
                transaction: ddl.transaction,
                time: record.time,
                file: self.files[record.start.file].name.clone(),
                offset: record.start.offset,
                gtid: record.gtid.map(|gtid| gtid.to_string()),
                schema: ddl.schema.clone(),
                text: ddl.text.clone(),
            }
        });
        Ok(DdlPage { total: chosen.len(), statements: statements.collect() })
    }
}
