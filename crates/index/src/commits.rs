//! When the transactions committed: by second, and in groups.

use binlogscope_decode::GtidSource;
use binlogscope_simulate::replication::{CommitRecord, GroupEvidence, GroupSettings};
use binlogscope_text::ranking::sort_rising;
use serde::Serialize;
use ts_rs::TS;

use crate::blocks::Blocks;
use crate::column::Column;
use crate::selection::Selection;
use crate::store::{EXACT_TIME, Index};

const MICROS: u64 = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CommitGroups {
    /// Null if the log does not tell.
    pub count: Option<u64>,
    /// False for an estimate.
    pub exact: bool,
}

pub fn commit_record(index: &Index, id: usize) -> CommitRecord {
    let evidence = match index.gtid(id).map(|gtid| gtid.source) {
        Some(GtidSource::MariaDb { .. }) => GroupEvidence::CommitId(index.commit_id.get_optional(id)),
        _ if index.flags.get(id) & EXACT_TIME != 0 => GroupEvidence::Timestamp,
        _ => GroupEvidence::Unknown,
    };
    CommitRecord { transaction: id as u64, time: index.time.get(id), bytes: index.bytes.get(id), evidence }
}

/// Counts the commits that start a group. Inlined, so that each kind of evidence has a loop of its own.
#[inline(always)]
fn count_groups(last: &mut CommitRecord, commits: impl Iterator<Item = CommitRecord>) -> u64 {
    let settings = GroupSettings::default();
    let (count, end) = commits.fold((0, *last), |(count, earlier), later| {
        (count + u64::from(!settings.groups_together(&earlier, &later)), later)
    });
    *last = end;
    count
}

/// Only their number, which takes a fraction of the model's time.
pub fn commit_groups(index: &Index, selection: &Selection) -> CommitGroups {
    let [mut times, mut bytes, mut commit_ids] =
        [&index.time, &index.bytes, &index.commit_id].map(Column::scan);
    let blank = CommitRecord { transaction: 0, time: 0, bytes: 0, evidence: GroupEvidence::Unknown };
    let (mut last, mut count, mut exact, mut blocks) = (blank, 0, true, Blocks::of(selection));
    let is_mariadb = |source: &GtidSource| matches!(source, GtidSource::MariaDb { .. });
    let sources = &index.gtid_sources.values;
    let (any_mariadb, only_mariadb) = (sources.iter().any(is_mariadb), sources.iter().all(is_mariadb));
    while blocks.advance() {
        let least = |column: &Column| column.block_bounds(&blocks).map_or(0, |(least, _)| least);
        if only_mariadb && least(&index.gtid_source) > 0 {
            let commit =
                |id: &u64| CommitRecord { evidence: GroupEvidence::CommitId(id.checked_sub(1)), ..blank };
            count += count_groups(&mut last, commit_ids.selected(&blocks).iter().map(commit));
        } else if !any_mariadb && least(&index.flags) >= EXACT_TIME {
            let commit =
                |(&time, &bytes)| CommitRecord { time, bytes, evidence: GroupEvidence::Timestamp, ..blank };
            count += count_groups(
                &mut last,
                times.selected(&blocks).iter().zip(bytes.selected(&blocks)).map(commit),
            );
            exact = false;
        } else {
            let commits: Vec<_> = blocks.ids().map(|id| commit_record(index, id)).collect();
            if commits.iter().any(|commit| commit.evidence == GroupEvidence::Unknown) {
                return CommitGroups { count: None, exact: false };
            }
            exact &= commits.iter().all(|commit| commit.evidence != GroupEvidence::Timestamp);
            count += count_groups(&mut last, commits.into_iter());
        }
    }
    CommitGroups { count: Some(count), exact }
}

/// The seconds in which something committed, in order, each with its transactions, rows and bytes. Sparse, as one
/// wrong clock can stretch a log over decades.
pub fn busy_seconds(index: &Index, selection: &Selection) -> Vec<(u64, [u64; 3])> {
    let mut seconds: Vec<(u64, [u64; 3])> = Vec::new();
    let mut scans = [&index.time, &index.rows, &index.bytes].map(Column::scan);
    let mut blocks = Blocks::of(selection);
    while blocks.advance() {
        let [times, rows, bytes] = &mut scans;
        match index.time.block_bounds(&blocks) {
            Some((least, most)) if least / MICROS == most / MICROS => {
                seconds.push((
                    least / MICROS,
                    [blocks.places().len() as u64, rows.sum(&blocks), bytes.sum(&blocks)],
                ));
            }
            _ => {
                let (mut at, [times, rows, bytes]) =
                    (0, [times, rows, bytes].map(|scan| scan.selected(&blocks)));
                while let Some(time) = times.get(at) {
                    let start = time / MICROS * MICROS;
                    let count =
                        times[at..].iter().take_while(|time| time.wrapping_sub(start) < MICROS).count();
                    let sum = |values: &[u64]| values[at..at + count].iter().sum();
                    seconds.push((time / MICROS, [count as u64, sum(rows), sum(bytes)]));
                    at += count;
                }
            }
        }
    }
    if !seconds.is_sorted_by_key(|&(second, _)| second) {
        sort_rising(&mut seconds, |&(second, _)| second);
    }
    seconds.dedup_by(|(later, more), (second, sums)| {
        (later == second).then(|| sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += *more)).is_some()
    });
    seconds
}
