use serde::{Deserialize, Serialize};
use ts_rs::TS;

const TRANSACTIONS_NAMED: usize = 5;
const TABLES_NAMED: usize = 20;

/// What a finding is about, the most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FindingCode {
    Incident,
    XaInDoubt,
    GtidDuplicate,
    DropOrTruncate,
    MassChange,
    GtidGap,
    ReplicaLag,
    HugeTransaction,
    NoPrimaryKey,
    UnchangedColumns,
    HotRow,
    LongTransaction,
    PositionsPast4GiB,
    StatementFormat,
    PartialJson,
    OnlineMigration,
    MinimalImage,
    CompressedPayload,
    PastBinlogCache,
}

/// The most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Critical,
    Warning,
    Info,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub code: FindingCode,
    pub severity: Severity,
    pub title: String,
    pub evidence: String,
    pub advice: String,
    /// How many transactions it concerns.
    pub count: u64,
    /// The ids of a few of them, the worst first.
    pub transactions: Vec<usize>,
    /// Up to 20, each `schema.name`.
    pub tables: Vec<String>,
    /// A statement or a key. It can hold row values, which the sentences never do.
    pub detail: Option<String>,
}

/// The first ones, each once.
pub(crate) fn name_tables(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut named = Vec::new();
    for name in names {
        if named.len() < TABLES_NAMED && !named.contains(&name) {
            named.push(name);
        }
    }
    named
}

impl FindingCode {
    /// Whether only a workload can raise it.
    pub fn needs_values(self) -> bool {
        matches!(self, Self::UnchangedColumns | Self::HotRow)
    }

    fn severity(self) -> Severity {
        match self {
            Self::Incident | Self::XaInDoubt | Self::GtidDuplicate => Severity::Critical,
            Self::OnlineMigration | Self::MinimalImage | Self::CompressedPayload | Self::PastBinlogCache => {
                Severity::Info
            }
            _ => Severity::Warning,
        }
    }
}

/// The transactions that raise one finding: how many, and the worst few. Of equal weights the earlier wins.
#[derive(Default)]
pub(crate) struct Offenders {
    pub count: u64,
    pub worst: Vec<(u64, usize)>,
}

impl Offenders {
    pub fn in_order(ids: impl IntoIterator<Item = usize>) -> Self {
        let mut offenders = Self::default();
        ids.into_iter().for_each(|id| offenders.add(id, 0));
        offenders
    }

    #[inline]
    pub fn add(&mut self, id: usize, weight: u64) {
        self.count += 1;
        if self.worst.get(TRANSACTIONS_NAMED - 1).is_none_or(|&(least, _)| weight > least) {
            self.worst.insert(self.worst.partition_point(|&(other, _)| other >= weight), (weight, id));
            self.worst.truncate(TRANSACTIONS_NAMED);
        }
    }

    pub fn worst(&self) -> Option<usize> {
        self.worst.first().map(|&(_, id)| id)
    }

    /// "It", or the given words if there are several.
    pub fn subject(&self, of_several: &'static str) -> &'static str {
        if self.count == 1 { "It" } else { of_several }
    }

    pub fn finding(&self, code: FindingCode, title: String, evidence: String, advice: &str) -> Finding {
        let transactions = self.worst.iter().map(|&(_, id)| id).collect();
        let (severity, advice) = (code.severity(), advice.into());
        Finding {
            code,
            severity,
            title,
            evidence,
            advice,
            count: self.count,
            transactions,
            tables: Vec::new(),
            detail: None,
        }
    }
}
