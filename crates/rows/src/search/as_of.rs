//! The rows of a history as they were at one time.

use binlogscope_log::{Filter, Flag, Host, Log};
use binlogscope_text::{Result, format_count, format_zoned_time};
use serde::Serialize;
use ts_rs::TS;

use super::history::{History, Life};
use super::passes::{Contents, Searcher};
use super::sighting::{RowPlace, Sighting};
use crate::grid::{GridCell, GridRow, GridTable, RowOperation};

const MOST_ROWS: usize = 20;
/// How far back the cells are sought that an image leaves out.
const MOST_CHANGES: usize = 100;

#[derive(Clone, Debug, Serialize, TS)]
pub struct RowState {
    /// A place in `tables`.
    pub table: usize,
    /// The row's last change up to that time or, if it has none, its first one after.
    pub transaction: usize,
    /// By column. Null where the log does not have the value.
    pub cells: Vec<Option<GridCell>>,
    /// Why the row may have been otherwise. A sentence.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct RowsAsOf {
    /// Those that existed once all transactions up to that time had committed.
    pub rows: Vec<RowState>,
    pub tables: Vec<GridTable>,
    /// Sentences on what this may lack.
    pub notices: Vec<String>,
}

/// The entries of a history that tell one row's state.
struct Evidence {
    /// Its changes up to the time, since the last break.
    earlier: Vec<usize>,
    /// Its next change.
    next: Option<usize>,
    /// Whether a break lies between the last change and the time, and between the time and the next.
    is_broken: [bool; 2],
}

/// For each wanted row that exists after the first `cut` entries.
fn evidence(log: &Log, history: &History, cut: usize) -> Vec<Evidence> {
    let entries = &history.entries;
    let (mut changes, mut breaks) = (vec![Vec::new(); history.lives.len()], Vec::new());
    for (at, (sighting, life)) in entries.iter().enumerate() {
        match life.zip(sighting.change()) {
            Some((life, change)) if history.lives[life].is_wanted && !change.rolled_back => {
                changes[life].push(at)
            }
            Some(_) => {}
            None => breaks.push(at),
        }
    }
    let op = |at: usize| entries[at].0.change().map(|change| change.op);
    let of_life = |(life, changes): (&Life, Vec<usize>)| {
        let is_broken = |from: usize, to: usize| {
            let between = breaks[breaks.partition_point(|&at| at < from)..].iter().take_while(|&&at| at < to);
            between.into_iter().any(|&at| entries[at].0.table == life.table)
        };
        let (earlier, later) = changes.split_at(changes.partition_point(|&at| at < cut));
        let (last, next) = (earlier.last().copied(), later.first().copied());
        let exists = match last {
            Some(last) => op(last) != Some(RowOperation::Delete) && life.end.is_none_or(|end| end >= cut),
            None => op(next?) != Some(RowOperation::Insert),
        };
        let is_partial = |at: usize| {
            let flags = log.flags(entries[at].0.place.transaction);
            flags.has(Flag::MinimalImage) || flags.has(Flag::PartialJson)
        };
        let needed = earlier
            .windows(2)
            .rev()
            .take(MOST_CHANGES)
            .take_while(|it| is_partial(it[1]) && !is_broken(it[0], it[1]));
        exists.then(|| Evidence {
            earlier: earlier[earlier.len().saturating_sub(needed.count() + 1)..].into(),
            next,
            is_broken: [
                last.is_some_and(|last| is_broken(last, cut)),
                next.is_some_and(|next| is_broken(cut, next)),
            ],
        })
    };
    history.lives.iter().zip(changes).filter_map(of_life).collect()
}

fn state(log: &Log, history: &History, evidence: &Evidence, contents: &Contents) -> Option<RowState> {
    let row = |at: &usize| Some(contents.row(history.entries[*at].0.place)?.0);
    let [broken_before, broken_after] = evidence.is_broken;
    let (earlier, next) =
        (evidence.earlier.iter().rev().filter_map(row), evidence.next.as_ref().and_then(row));
    // Latest first, so that each cell is taken from the nearest image that has it.
    let mut images: Vec<(&GridRow, &Option<Vec<Option<GridCell>>>)> = Vec::new();
    let trusts_next = next.filter(|_| !broken_after || evidence.earlier.is_empty());
    if !broken_before || trusts_next.is_none() {
        images.extend(earlier.flat_map(|row| [(row, &row.after), (row, &row.before)]));
    }
    images.extend(trusts_next.map(|row| (row, &row.before)));
    let nearest = images.first()?.0;
    let cell = |column: usize| {
        let mut alike = images.iter().filter(|(row, _)| row.table == nearest.table);
        alike.find_map(|(_, image)| image.as_ref()?[column].clone())
    };
    let doubt = if (broken_before && trusts_next.is_none()) || (broken_after && evidence.earlier.is_empty()) {
        Some(
            "A break lies between that time and this change, so the row may have been otherwise, or not there.",
        )
    } else {
        (log.flags(nearest.transaction).has(Flag::XaPrepare)).then_some(
            "This change is an XA transaction's, and counts here from its PREPARE, not its COMMIT.",
        )
    };
    Some(RowState {
        table: nearest.table,
        transaction: nearest.transaction,
        cells: (0..contents.tables[nearest.table].columns.len()).map(cell).collect(),
        doubt: doubt.map(String::from),
    })
}

fn notices(log: &Log, filter: &Filter, time: u64) -> Vec<String> {
    let (first, last) = (log.index.time.get(0), log.index.time.get(log.len() - 1));
    let is_narrowed = !Filter { databases: None, tables: None, ..filter.clone() }.is_empty();
    let sentences = [
        (time < first).then(|| format!("The log begins only at {}.", format_zoned_time(first))),
        (time > last).then(|| {
            format!("The log ends at {}, and later changes are not known.", format_zoned_time(last))
        }),
        is_narrowed.then(|| "Changes that the filter leaves out are not applied.".into()),
    ];
    sentences.into_iter().flatten().collect()
}

pub(super) async fn as_of<H: Host>(
    searcher: &Searcher<'_, H>,
    history: &History,
    time: u64,
) -> Result<RowsAsOf> {
    let log = searcher.log;
    if log.is_empty() {
        return Ok(RowsAsOf::default());
    }
    let is_later = |(sighting, _): &(Sighting, _)| log.index.time.get(sighting.place.transaction) > time;
    let cut = history.entries.iter().position(is_later).unwrap_or(history.entries.len());
    let (mut evidence, mut notices) = (evidence(log, history, cut), notices(log, searcher.filter, time));
    if evidence.len() > MOST_ROWS {
        notices.push(format!(
            "These are the first {MOST_ROWS} of {} rows.",
            format_count(evidence.len() as u64)
        ));
        evidence.truncate(MOST_ROWS);
    }
    let mut entries: Vec<_> =
        evidence.iter().flat_map(|it| it.earlier.iter().chain(&it.next)).copied().collect();
    entries.sort_unstable();
    let places: Vec<RowPlace> = entries.into_iter().map(|at| history.entries[at].0.place).collect();
    let contents = searcher.read(places).await?;
    let rows = evidence.iter().filter_map(|evidence| state(log, history, evidence, &contents)).collect();
    Ok(RowsAsOf { rows, tables: contents.tables, notices })
}
