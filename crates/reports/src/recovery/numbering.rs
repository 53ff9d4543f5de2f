//! GTIDs that the log steps over, and those that it uses twice.

use std::ops::RangeInclusive;

use binlogscope_decode::{Gtid, GtidSet};
use binlogscope_log::{Filter, Log, Request, Selection};
use binlogscope_text::{Labelled, Result, counted};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::sequences::{by_sequence, logged_before, sequence_of, spell_numbers};

const MOST_LISTED: usize = 1000;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct GtidGapsRequest {
    pub filter: Filter,
}

impl Request for GtidGapsRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum GapCause {
    /// Nothing says that this server ever logged them.
    NotLogged,
    /// A later file lists them as logged.
    OtherFile,
    /// They are next to a stretch that could not be read.
    Damage,
}

impl Labelled for GapCause {
    const LABELS: &[(Self, &str)] = &[
        (Self::NotLogged, "Not logged here"),
        (Self::OtherFile, "In a file that is not open"),
        (Self::Damage, "Could not be read"),
    ];
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GtidGap {
    /// For MariaDB, a star stands for the unknown server id.
    pub gtids: String,
    pub count: u64,
    pub cause: GapCause,
    /// The id of the transaction whose number follows the gap.
    pub transaction: usize,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GtidDuplicate {
    pub gtid: String,
    /// The id of the transaction that used it first; null if that was before the open files.
    pub first: Option<usize>,
    pub transaction: usize,
}

/// Each list has the first 1,000 in log order.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GtidGaps {
    pub answer: String,
    pub gap_count: u64,
    pub gaps: Vec<GtidGap>,
    pub duplicate_count: u64,
    pub duplicates: Vec<GtidDuplicate>,
}

pub fn gtid_gaps(log: &Log, request: &GtidGapsRequest) -> Result<GtidGaps> {
    let (selection, numbering) = (log.select(&request.filter)?, Numbering::of(log));
    let mut all_gaps = numbering.gaps(&selection);
    let gaps: Vec<_> = all_gaps.by_ref().take(MOST_LISTED).collect();
    let gap_count = (gaps.len() + all_gaps.count()) as u64;
    let (duplicate_count, duplicates) = numbering.duplicates(&selection);

    let some = |count, noun: &str| if count == 0 { format!("no {noun}") } else { counted(count, noun) };
    let cut_short = gap_count.max(duplicate_count) > MOST_LISTED as u64;
    let listed = if cut_short { "; the first 1,000 are listed" } else { "" };
    let answer = if numbering.logged.is_empty() {
        "This log has no GTIDs.".into()
    } else {
        let both = |gaps, duplicates| format!("{} and {}", some(gaps, "gap"), some(duplicates, "duplicate"));
        let (all, own) = (Selection::of_range(0..log.len()), both(gap_count, duplicate_count));
        let of_log = (selection.len() < log.len())
            .then(|| both(numbering.gaps(&all).count() as u64, numbering.duplicates(&all).0));
        match of_log.filter(|of_log| *of_log != own) {
            Some(of_log) => {
                format!("Under this filter the GTIDs have {own}{listed}; in the log they have {of_log}.")
            }
            None => format!("The GTIDs have {own}{listed}."),
        }
    };
    Ok(GtidGaps { answer, gap_count, gaps, duplicate_count, duplicates })
}

/// The GTIDs of a whole log. A sound log is cleared from their runs, without a look at single transactions.
pub(crate) struct Numbering<'a> {
    log: &'a Log,
    logged: &'a GtidSet,
    /// The transactions that have a GTID.
    count: usize,
}

impl<'a> Numbering<'a> {
    pub fn of(log: &'a Log) -> Self {
        let (logged, count) = log.all_gtids();
        Self { log, logged, count: *count }
    }

    /// The first missing number of each hole, by the GTID that follows it.
    fn holes(&self) -> FxHashMap<Gtid, u64> {
        let mut known = logged_before(self.log.files.get(..1).unwrap_or_default());
        known.extend(&by_sequence(self.logged));
        let neighbours = known.runs().zip(known.runs().skip(1));
        let hole = |((source, before), (next_source, after)): (
            (_, RangeInclusive<u64>),
            (_, RangeInclusive<u64>),
        )| {
            (source == next_source).then(|| (Gtid { source, number: *after.start() }, before.end() + 1))
        };
        neighbours.filter_map(hole).collect()
    }

    /// The numbers of the gaps that damage has left before a transaction.
    pub fn unreadable_up_to(&self, transaction: usize) -> GtidSet {
        let (holes, mut numbers) = (self.holes(), GtidSet::default());
        let ids = self.log.after_damage().into_iter().filter(|&id| id < self.log.len() && id <= transaction);
        for Gtid { source, number } in ids.filter_map(|id| self.log.index.gtid(id)) {
            let source = sequence_of(source);
            if let Some(&first) = holes.get(&Gtid { source, number }) {
                numbers.insert(source, first..=number - 1);
            }
        }
        numbers
    }

    pub fn gaps(&self, selection: &Selection) -> impl Iterator<Item = GtidGap> {
        let (log, mut holes) = (self.log, self.holes());
        let (after_damage, mentioned) = (log.after_damage(), logged_before(&log.files));
        let candidates = selection.ids().take(if holes.is_empty() { 0 } else { usize::MAX });
        candidates.filter_map(move |transaction| {
            let Gtid { source, number } = log.index.gtid(transaction)?;
            let source = sequence_of(source);
            let first = holes.remove(&Gtid { source, number })?;
            let mut missing = GtidSet::default();
            missing.insert(source, first..=number - 1);
            let cause = if after_damage.contains(&transaction) {
                GapCause::Damage
            } else if [first, number - 1]
                .into_iter()
                .all(|number| mentioned.contains(Gtid { source, number }))
            {
                GapCause::OtherFile
            } else {
                GapCause::NotLogged
            };
            Some(GtidGap { gtids: spell_numbers(&missing), count: number - first, cause, transaction })
        })
    }

    /// How many there are, and the first of them.
    pub fn duplicates(&self, selection: &Selection) -> (u64, Vec<GtidDuplicate>) {
        let log = self.log;
        // What a replica has received can include a transaction that it must fetch again.
        let earlier =
            log.files.first().filter(|file| !file.relay).and_then(|file| file.previous_gtids.as_ref());
        let mut seen = earlier.cloned().unwrap_or_default();
        if self.logged.difference(&seen).count() == self.count as u64 {
            return (0, Vec::new());
        }

        let gtids = || (0..log.len()).filter_map(|id| Some((id, log.index.gtid(id)?)));
        let (mut count, mut listed) = (0, Vec::new());
        for (id, gtid) in gtids() {
            if !seen.contains(gtid) {
                seen.insert(gtid.source, gtid.number..=gtid.number);
            } else if selection.contains(id) {
                count += 1;
                listed.extend((listed.len() < MOST_LISTED).then_some((id, gtid)));
            }
        }
        let mut first_uses: FxHashMap<Gtid, usize> = listed.iter().map(|&(id, gtid)| (gtid, id)).collect();
        for (id, gtid) in gtids() {
            first_uses.entry(gtid).and_modify(|first| *first = id.min(*first));
        }
        let describe = |(transaction, gtid): (usize, Gtid)| {
            let first = first_uses.get(&gtid).copied().filter(|&first| first < transaction);
            GtidDuplicate { gtid: gtid.to_string(), first, transaction }
        };
        (count, listed.into_iter().map(describe).collect())
    }
}
