//! What is known of each table at each transaction.

use std::sync::Arc;

use binlogscope_decode::TableMap;
use binlogscope_decode::pipeline::FractionalDigits;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::combine::in_common;
use crate::definition::{Definition, TableName};
use crate::fit::{Fit, fit};
use crate::readings::{Doubt, Reading};
use crate::table::{DescribedTable, Finding, NameSource};

/// What holds for a name from a point on: after so many transactions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Version {
    pub from: usize,
    pub readings: Vec<Reading>,
}

/// The versions of each name, for a server that tells letter case apart or for one that does not.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timeline {
    pub folds_case: bool,
    pub versions: FxHashMap<TableName, Vec<Version>>,
}

impl Timeline {
    fn readings(&self, name: TableName, point: usize) -> &[Reading] {
        let name = if self.folds_case { name.to_lowercase() } else { name };
        let in_any = || self.versions.get(&TableName { schema: String::new(), name: name.name.clone() });
        let versions = self.versions.get(&name).or_else(in_any).map_or(&[][..], Vec::as_slice);
        let current = versions[..versions.partition_point(|version| version.from <= point)].last();
        current.map_or(&[Reading::Undefined(Doubt::NeverDefined)], |version| &version.readings)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    /// Two, if the log leaves open how its server treats letter case.
    pub(crate) timelines: Vec<Timeline>,
    /// The transactions that may have changed a table, in order.
    pub(crate) changes: Vec<usize>,
}

fn rejected(reason: impl Into<String>, needs_dump_time: bool) -> Finding {
    Finding { definition: None, rejection: Some(reason.into()), needs_dump_time }
}

const TWO_TIMES: &str = "the dump may be from before a statement that changed the table, or from after it";

fn doubted(doubt: Doubt) -> Finding {
    let reason = match doubt {
        Doubt::NeverDefined => return Finding::default(),
        Doubt::NotFollowed => "an earlier statement changed the table in a way that could not be followed",
        Doubt::MayHaveExisted => {
            "its CREATE TABLE IF NOT EXISTS may have found another table and done nothing"
        }
        Doubt::DumpFitsNowhere => "the definition in the dump does not fit the log's statements and rows",
        Doubt::DumpTime => TWO_TIMES,
    };
    rejected(reason, doubt == Doubt::DumpTime)
}

fn fitting(reading: &Reading, map: &TableMap) -> Result<(Arc<Definition>, NameSource), Finding> {
    let (definition, source) = match reading {
        Reading::Defined(definition, source) => (definition, *source),
        Reading::Undefined(doubt) => return Err(doubted(*doubt)),
    };
    let place = if source == NameSource::Dump { "dump" } else { "log" };
    match fit(definition, map) {
        Fit::Exact(definition) => Ok((definition, source)),
        Fit::Open => Err(rejected(
            "the dump is from after a statement that moved or dropped a column, whose old place is open",
            false,
        )),
        Fit::Misfit(reason) => {
            Err(rejected(format!("the definition in the {place} does not fit: {reason}"), false))
        }
    }
}

/// What all the readings say alike.
fn agreed(readings: &[&Reading], map: &TableMap, disagreement: Finding) -> Finding {
    let results: Vec<_> = readings.iter().map(|reading| fitting(reading, map)).collect();
    // A definition that does not fit is refuted. Having none refutes nothing.
    let is_open = |reading: &&Reading| match reading {
        Reading::Defined(definition, _) => matches!(fit(definition, map), Fit::Open),
        Reading::Undefined(_) => true,
    };
    let (fitted, failed): (Vec<_>, Vec<_>) = results.into_iter().partition(Result::is_ok);
    let mut fitted = fitted.into_iter().flatten();
    let Some((first, source)) = fitted.next() else {
        return failed.into_iter().find_map(Result::err).unwrap_or_default();
    };
    let shared = fitted.try_fold(first, |shared, (other, _)| in_common(&shared, &other).map(Arc::new));
    match shared.filter(|_| failed.is_empty() || !readings.iter().any(is_open)) {
        Some(shared) => {
            let needs_dump_time = disagreement.needs_dump_time && readings.len() > 1;
            Finding { definition: Some((shared, source)), rejection: None, needs_dump_time }
        }
        None => disagreement,
    }
}

impl Catalog {
    /// Two transactions of the same epoch see the same definitions, so descriptions can be cached by it.
    pub fn epoch(&self, transaction: usize) -> usize {
        self.changes.partition_point(|&change| change <= transaction)
    }

    /// All that is known of a map's table at a transaction.
    pub fn describe(&self, map: &TableMap, transaction: usize) -> DescribedTable {
        let each: Vec<_> =
            self.timelines.iter().map(|it| it.readings(TableName::of(map), transaction + 1)).collect();
        let disagreement = if each.iter().any(|readings| readings.len() > 1) {
            rejected(TWO_TIMES, true)
        } else {
            rejected(
                "a statement spells its name in another letter case, and may be about another table",
                false,
            )
        };
        DescribedTable::new(map, agreed(&each.into_iter().flatten().collect::<Vec<_>>(), map, disagreement))
    }

    /// Each table whose definition is known at the end of the log.
    pub fn last_definitions(&self) -> FxHashMap<TableName, Arc<Definition>> {
        let shared = |versions: &[Version]| {
            let mut definitions = versions.last()?.readings.iter().map(|reading| match reading {
                Reading::Defined(definition, _) => Some(definition.clone()),
                Reading::Undefined(_) => None,
            });
            definitions
                .next()?
                .and_then(|first| definitions.try_fold(first, |a, b| in_common(&a, &*b?).map(Arc::new)))
        };
        let all = self.timelines.last().into_iter().flat_map(|timeline| &timeline.versions);
        all.filter_map(|(name, versions)| Some((name.clone(), shared(versions)?))).collect()
    }

    /// A copy for workers, which can describe only the tables of these maps.
    pub fn narrowed(&self, maps: &[TableMap]) -> Self {
        let names: FxHashSet<TableName> = maps.iter().map(TableName::of).collect();
        let narrow = |timeline: &Timeline| {
            let kept = timeline.versions.iter().filter(|(name, _)| names.contains(name));
            Timeline { versions: kept.map(|(name, it)| (name.clone(), it.clone())).collect(), ..*timeline }
        };
        Self { timelines: self.timelines.iter().map(narrow).collect(), changes: self.changes.clone() }
    }

    /// Adds the digits of each table that has a time column, as it was last defined.
    pub fn note_fractional_digits(&self, known: &mut FractionalDigits) {
        for (table, versions) in self.timelines.iter().flat_map(|timeline| &timeline.versions) {
            let mut readings = versions.iter().rev().flat_map(|version| &version.readings);
            let Some(Reading::Defined(definition, _)) =
                readings.find(|it| matches!(it, Reading::Defined(..)))
            else {
                continue;
            };
            definition.note_fractional_digits(table, known);
        }
    }
}
