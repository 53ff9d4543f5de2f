use binlogscope_log::{Filter, Request};
use binlogscope_text::Labelled;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CdcReader {
    #[default]
    Debezium,
    Vitess,
    Canal,
}

impl Labelled for CdcReader {
    const LABELS: &[(Self, &str)] =
        &[(Self::Debezium, "Debezium"), (Self::Vitess, "Vitess"), (Self::Canal, "canal")];
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct CdcRequest {
    pub filter: Filter,
    pub reader: CdcReader,
}

impl Request for CdcRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }
}
