//! Finds the tables whose rows are followed, and the transactions that change them.

use std::collections::hash_map::Entry;

use binlogscope_decode::TableMap;
use binlogscope_log::{Log, RowScope, Selection};
use binlogscope_schema::{Fate, LastTable, TableName};
use rustc_hash::FxHashMap;

use super::change::Change;
use super::chosen::Chosen;
use super::keys::{add_identity, add_relations, is_related, last_definitions};
use super::table::{FollowedTable, TableVersion};

/// A table with chosen changes whose rows a later statement replaced.
pub struct ReplacedTable {
    pub name: TableName,
    pub ddl: usize,
    pub chosen_changes: u64,
}

pub struct FollowedTables {
    pub tables: Vec<FollowedTable>,
    pub versions: Vec<TableVersion>,
    pub replaced: Vec<ReplacedTable>,
    /// Those that change the tables, from the first chosen one on.
    pub transactions: Selection,
    /// The version of a table map in an epoch of the catalog.
    pub(super) version_of: FxHashMap<(usize, usize), usize>,
}

/// A table map in an epoch.
struct Use {
    map: usize,
    epoch: usize,
    first_transaction: usize,
    chosen_changes: u64,
}

/// In log order, from the first chosen transaction on.
fn uses(log: &Log, chosen: &Chosen) -> Vec<Use> {
    let scope = RowScope::new(&log.maps, chosen.filter);
    let (mut uses, mut latest) = (Vec::<Use>::new(), vec![None; log.maps.len()]);
    for id in chosen.among.ids_from(chosen.transactions.first_from(0).unwrap_or(log.len())) {
        let epoch = log.catalog.epoch(id);
        for changes in log.table_changes(id) {
            let map = changes.map as usize;
            latest[map].take_if(|at: &mut usize| uses[*at].epoch != epoch);
            let at = *latest[map].get_or_insert_with(|| {
                uses.push(Use { map, epoch, first_transaction: id, chosen_changes: 0 });
                uses.len() - 1
            });
            if chosen.transactions.contains(id) {
                uses[at].chosen_changes += scope.narrow(changes).map_or(0, |changes| changes.rows());
            }
        }
    }
    uses
}

impl FollowedTables {
    /// With `relations`, also their unique and foreign keys, and the tables at the other end of those.
    pub fn new(log: &Log, chosen: &Chosen, relations: bool) -> Self {
        let mut all = Self {
            tables: Vec::new(),
            versions: Vec::new(),
            replaced: Vec::new(),
            transactions: chosen.among.clone(),
            version_of: FxHashMap::default(),
        };
        let fate = |used: &Use| {
            let described = log.catalog.describe(&log.maps[used.map], used.first_transaction);
            let fate = log.history.fate(&log.maps[used.map], &described, used.first_transaction)?;
            (!described.is_sequence()).then_some((described, fate))
        };
        let (uses, mut places) = (uses(log, chosen), FxHashMap::default());
        for used in uses.iter().filter(|used| used.chosen_changes > 0) {
            match fate(used) {
                Some((_, Fate::Lives(last))) => {
                    let place = *places.entry(last.id).or_insert_with(|| all.add_table(&last));
                    all.tables[place].chosen_changes += used.chosen_changes;
                }
                Some((_, Fate::RowsReplaced(ddl))) => all.add_replaced(&log.maps[used.map], ddl, used),
                _ => {}
            }
        }

        let definitions = if relations { last_definitions(log) } else { FxHashMap::default() };
        let (chosen_tables, mut latest) = (all.tables.len(), FxHashMap::<usize, usize>::default());
        for used in &uses {
            let Some((described, Fate::Lives(last))) = fate(used) else { continue };
            let table = match places.entry(last.id) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) if is_related(&last.name, &all.tables[..chosen_tables], &definitions) => {
                    *new.insert(all.add_table(&last))
                }
                Entry::Vacant(_) => continue,
            };
            let Use { map, first_transaction, .. } = *used;
            let version = TableVersion {
                table,
                map,
                described,
                first_transaction,
                has_chosen_changes: false,
                last,
                places: Vec::new(),
            };
            // Most DDL is about other tables.
            let known = latest.get(&map).copied().filter(|&known| all.versions[known].is_like(&version));
            let place = known.unwrap_or_else(|| {
                all.tables[table].columns.clone_from(&version.last.columns);
                all.versions.push(version);
                all.versions.len() - 1
            });
            all.versions[place].has_chosen_changes |= used.chosen_changes > 0;
            latest.insert(map, place);
            all.version_of.insert((map, used.epoch), place);
        }

        all.versions.iter_mut().for_each(|version| version.place_columns(&all.tables[version.table]));
        for (place, table) in all.tables.iter_mut().enumerate() {
            add_identity(table, place, all.versions.iter().filter(|version| version.table == place));
        }
        add_relations(&mut all.tables, &definitions);
        let first = chosen.transactions.first_from(0).unwrap_or(log.len());
        all.transactions.retain(|id| {
            let is_followed = |map: u32| all.version_of.contains_key(&(map as usize, log.catalog.epoch(id)));
            id >= first && log.table_changes(id).any(|changes| is_followed(changes.map))
        });
        all
    }

    fn add_table(&mut self, last: &LastTable) -> usize {
        self.tables.push(FollowedTable { name: last.name.clone(), ..FollowedTable::default() });
        self.tables.len() - 1
    }

    fn add_replaced(&mut self, map: &TableMap, ddl: usize, used: &Use) {
        let (name, chosen_changes) = (TableName::of(map), used.chosen_changes);
        match self.replaced.iter_mut().find(|known| known.ddl == ddl && known.name == name) {
            Some(known) => known.chosen_changes += chosen_changes,
            None => self.replaced.push(ReplacedTable { name, ddl, chosen_changes }),
        }
    }

    pub fn table_of(&self, change: &Change) -> &FollowedTable {
        &self.tables[self.versions[change.version()].table]
    }
}
