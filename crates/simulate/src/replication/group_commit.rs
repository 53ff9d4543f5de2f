use super::curve::ratio;
use super::trend::{Trend, TrendRecorder};

/// Sizes up to this one have a bin each. Above it, each bin is twice as wide as the one before.
const LARGEST_SINGLE_SIZE: u64 = 8;

/// A leader that copies a transaction into the log stamps the next one that much later.
const COPIED_BYTES_PER_MICRO: u64 = 1000;

/// The costs and thresholds of [`GroupCommit`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GroupSettings {
    /// The time of one sync to disk. Default: 1,000.
    pub fsync_micros: f64,
    /// Commit timestamps further apart than this are in different groups. Default: 100.
    pub gap_micros: u64,
}

impl Default for GroupSettings {
    fn default() -> Self {
        Self { fsync_micros: 1000.0, gap_micros: 100 }
    }
}

impl GroupSettings {
    /// Whether two commits that follow each other were in one group.
    #[inline(always)]
    pub fn groups_together(&self, earlier: &CommitRecord, later: &CommitRecord) -> bool {
        match (earlier.evidence, later.evidence) {
            (GroupEvidence::CommitId(Some(one)), GroupEvidence::CommitId(Some(other))) => one == other,
            (GroupEvidence::Timestamp, GroupEvidence::Timestamp) => {
                let allowed = self.gap_micros.saturating_add(earlier.bytes / COPIED_BYTES_PER_MICRO);
                later.time.abs_diff(earlier.time) <= allowed
            }
            _ => false,
        }
    }
}

/// What tells the group of a commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroupEvidence {
    /// Members of a group share an id and a lone commit has none, as in MariaDB. This is exact.
    CommitId(Option<u64>),
    /// The record's time was taken, to the microsecond, while the group's leader wrote the transaction, as
    /// in MySQL 8. A group shows as a burst, so this gives an estimate.
    Timestamp,
    /// Nothing does. The commit is left out of every figure.
    Unknown,
}

/// One commit on the source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct CommitRecord {
    /// The caller's number for the transaction.
    pub transaction: u64,
    /// When it committed.
    pub time: u64,
    /// Its size in the log.
    pub bytes: u64,
    /// What tells its group.
    pub evidence: GroupEvidence,
}

/// What [`GroupCommit`] found.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GroupResult {
    /// The commits whose group could be told.
    pub transactions: u64,
    /// The commits whose group could not.
    pub unknown_transactions: u64,
    /// The number of groups.
    pub groups: u64,
    /// Whether there were commits and all of them came with [`GroupEvidence::CommitId`].
    pub exact: bool,
    /// Groups by size, from size 1 to the largest.
    pub histogram: Vec<GroupSizeBin>,
    /// Group sizes over time. A group is named by its first transaction.
    pub sizes: Trend,
    /// The cost of durability, without groups and, if there are any, with them.
    pub scenarios: Vec<SyncScenario>,
}

/// The groups in a range of sizes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GroupSizeBin {
    /// The smallest size in the range.
    pub min: u64,
    /// The largest size in the range.
    pub max: u64,
    /// The number of groups.
    pub groups: u64,
    /// The first transaction of the first such group.
    pub transaction: Option<u64>,
}

/// One way of making commits durable.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SyncScenario {
    /// Whether commits share syncs as they did in the log.
    pub grouped: bool,
    /// Whether the engine syncs its prepare too (internal XA), or the log alone is the source of truth.
    pub engine_synced: bool,
    /// Syncs for each transaction.
    pub syncs_per_transaction: f64,
    /// The commit rate at which the disk does nothing but sync, one sync after another.
    pub commits_per_second: f64,
}

/// Finds the groups in which a source committed, and what they save in syncs.
///
/// # See what commit rate a disk allows
///
/// ```
/// use binlogscope_simulate::replication::{CommitRecord, GroupCommit, GroupEvidence, GroupSettings};
///
/// let mut model = GroupCommit::new(&GroupSettings::default());
/// for (transaction, id) in (0..).zip([Some(7), Some(7), Some(7), None]) {
///     model.push(&CommitRecord { transaction, time: 0, bytes: 500, evidence: GroupEvidence::CommitId(id) });
/// }
/// let result = model.finish();
/// assert_eq!((result.groups, result.exact), (2, true));
///
/// // Two syncs of 1 ms for each group of, on average, two.
/// let usual = result.scenarios.iter().find(|s| s.grouped && s.engine_synced).unwrap();
/// assert_eq!(usual.commits_per_second, 1000.0);
/// ```
#[derive(Debug, Clone)]
pub struct GroupCommit {
    settings: GroupSettings,
    open: Option<OpenGroup>,
    transactions: u64,
    unknown_transactions: u64,
    estimated: bool,
    histogram: Vec<GroupSizeBin>,
    sizes: TrendRecorder,
}

#[derive(Debug, Clone, Copy)]
struct OpenGroup {
    first: CommitRecord,
    last: CommitRecord,
    size: u64,
}

impl GroupCommit {
    /// A model that has seen no commit.
    pub fn new(settings: &GroupSettings) -> Self {
        Self {
            settings: settings.clone(),
            open: None,
            transactions: 0,
            unknown_transactions: 0,
            estimated: false,
            histogram: Vec::new(),
            sizes: TrendRecorder::new(),
        }
    }

    /// Takes the next commit.
    pub fn push(&mut self, commit: &CommitRecord) {
        if commit.evidence == GroupEvidence::Unknown {
            self.unknown_transactions += 1;
            return self.close_group();
        }
        self.transactions += 1;
        self.estimated |= commit.evidence == GroupEvidence::Timestamp;
        match &mut self.open {
            Some(group) if self.settings.groups_together(&group.last, commit) => {
                group.last = *commit;
                group.size += 1;
            }
            _ => {
                self.close_group();
                self.open = Some(OpenGroup { first: *commit, last: *commit, size: 1 });
            }
        }
    }

    fn close_group(&mut self) {
        let Some(OpenGroup { first, size, .. }) = self.open.take() else { return };
        self.sizes.record(first.transaction, first.time, size);
        loop {
            if let Some(bin) = self.histogram.iter_mut().find(|bin| size <= bin.max) {
                bin.groups += 1;
                bin.transaction.get_or_insert(first.transaction);
                return;
            }
            let covered = self.histogram.last().map_or(0, |bin| bin.max);
            let max = if covered < LARGEST_SINGLE_SIZE { covered + 1 } else { covered * 2 };
            self.histogram.push(GroupSizeBin { min: covered + 1, max, groups: 0, transaction: None });
        }
    }

    /// The result for all commits taken.
    pub fn finish(mut self) -> GroupResult {
        self.close_group();
        let groups = self.histogram.iter().map(|bin| bin.groups).sum();
        let mut scenarios = Vec::from(self.scenarios(false, 1.0));
        if groups > 0 {
            scenarios.extend(self.scenarios(true, groups as f64 / self.transactions as f64));
        }
        GroupResult {
            transactions: self.transactions,
            unknown_transactions: self.unknown_transactions,
            groups,
            exact: groups > 0 && !self.estimated && self.unknown_transactions == 0,
            histogram: self.histogram,
            sizes: self.sizes.finish(),
            scenarios,
        }
    }

    fn scenarios(&self, grouped: bool, groups_per_transaction: f64) -> [SyncScenario; 2] {
        [(true, 2.0), (false, 1.0)].map(|(engine_synced, syncs_per_group)| {
            let syncs_per_transaction = syncs_per_group * groups_per_transaction;
            let commits_per_second = ratio(1e6, syncs_per_transaction * self.settings.fsync_micros);
            SyncScenario { grouped, engine_synced, syncs_per_transaction, commits_per_second }
        })
    }
}
