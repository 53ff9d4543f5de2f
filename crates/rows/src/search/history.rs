//! All changes of the rows that match at some time, under whichever keys they have, and what breaks them.

use binlogscope_log::{EventPlace, Flag, Host, Log, Selection};
use binlogscope_schema::TableName;
use binlogscope_text::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::passes::Searcher;
use super::sighting::{BreakKind, RowPlace, Seen, Sighting, table_number};
use super::task::Goal;
use crate::follow::{Fingerprint, FingerprintMap};

/// About 300 MB.
const MAX_SIGHTINGS: usize = 4_000_000;

/// One row, from its insert to its delete.
#[derive(Clone, Copy)]
pub(super) struct Life {
    pub table: u32,
    /// The entry by which it was gone, if it had no delete.
    pub end: Option<usize>,
    pub is_wanted: bool,
}

pub(super) struct History {
    /// In log order. A change has its row's place in `lives`.
    pub entries: Vec<(Sighting, Option<usize>)>,
    pub lives: Vec<Life>,
    pub undecided: Option<(u64, usize)>,
}

/// Gives each change a life. Only a committed one moves a row or ends it.
fn follow(sightings: Vec<Sighting>) -> (Vec<(Sighting, Option<usize>)>, Vec<Life>) {
    let (mut entries, mut lives) = (Vec::with_capacity(sightings.len()), Vec::<Life>::new());
    let (mut by_key, mut unemptied) =
        (FingerprintMap::<usize>::default(), FxHashMap::<u32, Vec<usize>>::default());
    for (at, sighting) in sightings.into_iter().enumerate() {
        let Some(change) = sighting.change() else {
            if matches!(sighting.seen, Seen::Break(BreakKind::Emptied)) {
                for life in unemptied.remove(&sighting.table).unwrap_or_default() {
                    lives[life].end.get_or_insert(at);
                }
            }
            entries.push((sighting, None));
            continue;
        };
        let [old, new] = change.keys;
        let known = old.and_then(|key| by_key.get(key)).filter(|&life| lives[life].end.is_none());
        let life = known.unwrap_or_else(|| {
            unemptied.entry(sighting.table).or_default().push(lives.len());
            lives.push(Life { table: sighting.table, end: None, is_wanted: false });
            lives.len() - 1
        });
        lives[life].is_wanted |= change.is_match;
        if !change.rolled_back {
            old.into_iter().for_each(|key| by_key.remove(key));
        }
        let key = if change.rolled_back { old } else { new };
        if let Some(replaced) = key.and_then(|key| by_key.insert(key, life)).filter(|&other| other != life) {
            lives[replaced].end.get_or_insert(at);
        }
        entries.push((sighting, Some(life)));
    }
    (entries, lives)
}

/// Every key that a matching row may have had. Without the inserts and deletes, rows that had one key in turn
/// are taken for one here.
fn related_keys(sightings: Vec<Sighting>) -> (FxHashSet<Fingerprint>, FxHashSet<u32>) {
    let as_update = |sighting: Sighting| {
        let mut change = sighting.change()?;
        let [old, new] = change.keys;
        change.keys = [old.or(new), new.or(old)];
        Some(Sighting { seen: Seen::Change(change), ..sighting })
    };
    let (entries, lives) = follow(sightings.into_iter().filter_map(as_update).collect());
    let wanted = entries.iter().filter(|(_, life)| life.is_some_and(|life| lives[life].is_wanted));
    let keys = wanted.clone().filter_map(|(sighting, _)| sighting.change()).flat_map(|it| it.keys).flatten();
    (keys.collect(), wanted.map(|(sighting, _)| sighting.table).collect())
}

fn ddl_breaks<'a>(
    log: &'a Log,
    in_bounds: &'a Selection,
    tables: &'a [TableName],
) -> impl Iterator<Item = Sighting> + 'a {
    log.ddl.iter().filter(|ddl| in_bounds.contains(ddl.transaction)).flat_map(move |ddl| {
        let place = RowPlace {
            transaction: ddl.transaction,
            event: EventPlace { offset: 0, inner_offset: None },
            row: 0,
        };
        let (named, database) = (ddl.tables(), ddl.database_change().map(|(name, _)| name));
        let concerned =
            tables.iter().filter(move |it| named.contains(it) || database.as_ref() == Some(&it.schema));
        concerned.filter(|table| ddl.disturbs(table)).map(move |table| {
            let kind = if ddl.empties(table) { BreakKind::Emptied } else { BreakKind::Altered };
            Sighting { place, table: table_number(table), seen: Seen::Break(kind) }
        })
    })
}

fn add_bounded(all: &mut Vec<Sighting>, more: impl IntoIterator<Item = Sighting>) -> Result<()> {
    all.extend(more);
    let message = "the history has over 4 million changes, counting every change of a key in its tables";
    (all.len() <= MAX_SIGHTINGS)
        .then_some(())
        .ok_or_else(|| Error::new("limitExceeded", message, "Choose a shorter time."))
}

pub(super) async fn history<H: Host>(searcher: &Searcher<'_, H>, chosen: &Selection) -> Result<History> {
    let Searcher { log, filter, .. } = *searcher;
    let mut sightings = Vec::new();
    let undecided =
        searcher.sight(chosen, Goal::KeyChanges, &mut |more| add_bounded(&mut sightings, more)).await?;
    let (keys, matching_tables) = related_keys(sightings);

    // With no match, a break in a table that was asked for by name may be why.
    let mut tables = log.tables_of(filter);
    tables
        .extend(log.maps.iter().filter(|map| filter.admits_table(&map.schema, &map.name)).map(TableName::of));
    let is_concerned =
        |name: &TableName| matching_tables.contains(&table_number(name)) || filter.names_tables();
    let tables: Vec<_> = tables.into_iter().filter(is_concerned).collect();

    let in_bounds = log.select(&filter.bounds_alone())?;
    let mut selection = in_bounds.as_ref().clone();
    selection.retain(|id| {
        (chosen.contains(id) && !matching_tables.is_empty()) || log.flags(id).has(Flag::Statements)
    });
    let (mut sightings, mut breaks) = (Vec::new(), ddl_breaks(log, &in_bounds, &tables).peekable());
    let mut add = |more: Vec<Sighting>| {
        for sighting in
            more.into_iter().filter(|it| it.change().is_none() || chosen.contains(it.place.transaction))
        {
            let earlier = std::iter::from_fn(|| breaks.next_if(|ddl| ddl.place <= sighting.place));
            add_bounded(&mut sightings, earlier.chain([sighting]))?;
        }
        Ok(())
    };
    searcher.sight(&selection, Goal::History(keys, tables.clone()), &mut add).await?;
    sightings.extend(breaks);
    let (entries, lives) = follow(sightings);
    Ok(History { entries, lives, undecided })
}

impl History {
    /// The changes of the wanted rows, and the breaks.
    pub fn shown(&self) -> impl Iterator<Item = &Sighting> {
        let is_shown = |life: &Option<usize>| life.is_none_or(|life| self.lives[life].is_wanted);
        self.entries.iter().filter(move |(_, life)| is_shown(life)).map(|(sighting, _)| sighting)
    }
}
