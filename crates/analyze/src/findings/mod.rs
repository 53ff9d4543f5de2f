//! The short, ranked list of what is wrong in a log. It comes from the index alone.

mod destructive;
mod history;
mod keyless;
mod readers;
mod size;

use serde::Serialize;

use crate::{Log, Selection};

const TRANSACTIONS_NAMED: usize = 5;

/// What a finding is about, the most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum FindingCode {
    Incident,
    XaInDoubt,
    GtidDuplicate,
    DropOrTruncate,
    GtidGap,
    HugeTransaction,
    NoPrimaryKey,
    LongTransaction,
    PositionsPast4GiB,
    StatementFormat,
    PartialJson,
    MinimalImage,
    CompressedPayload,
    PastBinlogCache,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Severity {
    Critical,
    Warning,
    Info,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
}

pub fn findings(log: &Log, selection: &Selection) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(history::findings(log, selection));
    findings.extend(destructive::finding(log, selection));
    findings.extend(size::findings(log, selection));
    findings.extend(keyless::finding(log, selection));
    findings.extend(readers::findings(log, selection));
    findings.sort_by_key(|finding| finding.code as u8);
    findings
}

impl FindingCode {
    fn severity(self) -> Severity {
        match self {
            Self::Incident | Self::XaInDoubt | Self::GtidDuplicate => Severity::Critical,
            Self::MinimalImage | Self::CompressedPayload | Self::PastBinlogCache => Severity::Info,
            _ => Severity::Warning,
        }
    }
}

/// The transactions that raise one finding: how many, and the worst few. Of equal weights the earlier wins.
#[derive(Default)]
struct Offenders {
    count: u64,
    worst: Vec<(u64, usize)>,
}

impl Offenders {
    fn in_order(ids: impl IntoIterator<Item = usize>) -> Self {
        let mut offenders = Self::default();
        ids.into_iter().for_each(|id| offenders.add(id, 0));
        offenders
    }

    #[inline]
    fn add(&mut self, id: usize, weight: u64) {
        self.count += 1;
        if self.worst.get(TRANSACTIONS_NAMED - 1).is_none_or(|&(least, _)| weight > least) {
            self.worst.insert(self.worst.partition_point(|&(other, _)| other >= weight), (weight, id));
            self.worst.truncate(TRANSACTIONS_NAMED);
        }
    }

    fn worst(&self) -> Option<usize> {
        self.worst.first().map(|&(_, id)| id)
    }

    /// "It", or the given words if there are several.
    fn subject(&self, of_several: &'static str) -> &'static str {
        if self.count == 1 { "It" } else { of_several }
    }

    fn finding(&self, code: FindingCode, title: String, evidence: String, advice: &str) -> Finding {
        let transactions = self.worst.iter().map(|&(_, id)| id).collect();
        let (severity, advice) = (code.severity(), advice.into());
        Finding { code, severity, title, evidence, advice, count: self.count, transactions }
    }
}
