//! Which row has which unique value, and which values foreign keys refer to, as far as a repair can depend on it.
//!
//! Only values that a followed row has had are recorded. A value that is not recorded stands in nobody's way.
//! Where that is wrong, as when a collation takes two values for one, the server refuses and the script rolls back.

use binlogscope_decode::Operation;
use binlogscope_rows::follow::{
    Change, Fingerprint, FingerprintMap, Fingerprinter, FollowedTable, FollowedTables, KeyKind,
};
use binlogscope_schema::ReferenceAction;

use super::merge::{Action, RowHistory};
use super::plan::RowNote;
use super::value::Value;

/// In place of the number of the row that has a value.
const VACANT: u32 = u32::MAX;
const OTHER_ROW: u32 = u32::MAX - 1;

/// Why a value matters.
#[derive(Clone, Copy)]
enum Interest {
    /// A followed row had it, and may want it back.
    GivenUp,
    /// A followed row referred to it.
    FormerParent,
    /// A followed row refers to it, through a key that cascades.
    Parent,
    /// A followed row took it, and may give it up although others have come to refer to it.
    NewParent,
}

/// What a row's statement does to keys.
#[derive(Default)]
pub(super) struct KeyEffects {
    pub takes: Vec<Fingerprint>,
    /// Each with whether the rows that refer to it would follow it to its new value.
    pub gives_up: Vec<(Fingerprint, bool)>,
    pub refers_to: Vec<Fingerprint>,
    pub stops_referring_to: Vec<Fingerprint>,
}

pub(super) struct Claims {
    /// A bit for each value and interest. Two may share one, which only makes more be recorded.
    interests: Vec<u64>,
    holders: FingerprintMap<u32>,
    /// How many rows have come to refer to a value.
    referrers: FingerprintMap<u32>,
    /// The last cascade from a parent: its number, and whether the parent was deleted.
    cascades: FingerprintMap<(u32, bool)>,
    pub cascade_count: u32,
    /// The values that the repair frees and a deleted row may want.
    freed: FingerprintMap<()>,
    is_empty: bool,
    fingerprinter: Fingerprinter,
}

fn reacts(table: &FollowedTable, key: usize, deleted: bool) -> bool {
    let mut referrers = table.referrers.iter().filter(|referrer| referrer.key == Some(key));
    referrers.any(|it| {
        (if deleted { it.reference.on_delete } else { it.reference.on_update }) != ReferenceAction::Restrict
    })
}

impl Claims {
    pub fn new(tables: &FollowedTables) -> Self {
        let values: u64 = tables.tables.iter().map(|it| it.chosen_changes * it.keys.len() as u64).sum();
        Self {
            interests: vec![0; (values / 2).clamp(64, 1 << 22).next_power_of_two() as usize],
            holders: FingerprintMap::default(),
            referrers: FingerprintMap::default(),
            cascades: FingerprintMap::default(),
            cascade_count: 0,
            freed: FingerprintMap::default(),
            is_empty: true,
            fingerprinter: Fingerprinter::default(),
        }
    }

    fn bit(&self, value: Fingerprint, interest: Interest) -> (usize, u64) {
        let word = (value.get() >> 32) as usize & (self.interests.len() - 1);
        (word, 1 << ((value.get() >> 8).wrapping_add(16 * interest as u64) % 64))
    }

    fn mark(&mut self, value: Fingerprint, interest: Interest) {
        let (word, bit) = self.bit(value, interest);
        self.interests[word] |= bit;
    }

    fn matters(&self, value: Fingerprint, interest: Interest) -> bool {
        let (word, bit) = self.bit(value, interest);
        self.interests[word] & bit != 0
    }

    fn hold(&mut self, value: Fingerprint, holder: u32, in_any_case: bool) {
        if in_any_case || self.holders.get(value).is_some() {
            self.holders.insert(value, holder);
            self.is_empty = false;
        }
    }

    fn refer(&mut self, old: Option<Fingerprint>, new: Option<Fingerprint>) {
        if let Some((old, count)) = old.and_then(|old| Some((old, self.referrers.get(old)?))) {
            self.referrers.insert(old, count.saturating_sub(1));
        }
        if let Some(new) = new.filter(|&new| self.matters(new, Interest::NewParent)) {
            self.referrers.insert(new, self.referrer_count(new) + 1);
            self.is_empty = false;
        }
    }

    /// Takes note of a change in the log. `row` is its row's number, if that is followed.
    pub fn record(&mut self, change: &Change, table: &FollowedTable, row: Option<u32>) {
        for (place, key) in table.keys.iter().enumerate() {
            let [old, new] = change.key(place);
            match key.kind {
                KeyKind::Foreign(reactions) => {
                    if let Some(new) =
                        new.filter(|_| row.is_some() && reactions != [ReferenceAction::Restrict; 2])
                    {
                        self.mark(new, Interest::Parent);
                    }
                    if old != new {
                        old.iter()
                            .filter(|_| row.is_some())
                            .for_each(|&old| self.mark(old, Interest::FormerParent));
                        // A logged cascade can come before the change of its parent.
                        if let Some(new) = new.filter(|_| change.is_chosen() && old.is_some()) {
                            self.mark(new, Interest::NewParent);
                        }
                        self.refer(old, new);
                    }
                }
                KeyKind::Unique if old != new => self.record_unique(change, table, place, row),
                _ => {}
            }
        }
    }

    fn record_unique(&mut self, change: &Change, table: &FollowedTable, key: usize, row: Option<u32>) {
        let ([old, new], operation) = (change.key(key), change.operation());
        let is_parent = table.referrers.iter().any(|referrer| referrer.key == Some(key));
        if let Some(old) = old {
            row.iter().for_each(|_| self.mark(old, Interest::GivenUp));
            self.hold(old, VACANT, is_parent && (row.is_some() || self.matters(old, Interest::FormerParent)));
            let deleted = operation == Operation::Delete;
            if change.may_cascade() && reacts(table, key, deleted) {
                let count = self.referrer_count(old);
                self.referrers.remove(old);
                new.iter().filter(|_| count > 0).for_each(|&new| _ = self.referrers.insert(new, count));
                if self.matters(old, Interest::Parent) {
                    (self.cascade_count, self.is_empty) = (self.cascade_count + 1, false);
                    self.cascades.insert(old, (self.cascade_count, deleted));
                }
            }
        }
        if let Some(new) = new {
            row.iter().filter(|_| is_parent).for_each(|_| self.mark(new, Interest::NewParent));
            let matters =
                self.matters(new, Interest::GivenUp) || (row.is_some() && operation == Operation::Update);
            self.hold(new, row.unwrap_or(OTHER_ROW), matters);
        }
    }

    /// Forgets the cells of a row that a cascade has changed since its last change, or gives the row up.
    pub fn allow_for_cascades(&mut self, row: &mut RowHistory, table: &FollowedTable) {
        if self.cascade_count == 0 || !row.exists {
            return;
        }
        for key in &table.keys {
            let KeyKind::Foreign([on_delete, on_update]) = key.kind else { continue };
            let cells = key.columns.iter().map(|&column| row.cells[column].now.for_fingerprint());
            let cascade = self.fingerprinter.of(key.space, false, cells).and_then(|it| self.cascades.get(it));
            let Some((_, deleted)) = cascade.filter(|&(number, _)| number > row.cascades_before) else {
                continue;
            };
            let is_vital = |column: &usize| {
                table.keys[0].columns.contains(column)
                    || (row.action() == Action::Update && row.cells[*column].is_written())
            };
            match if deleted { on_delete } else { on_update } {
                ReferenceAction::Restrict => {}
                ReferenceAction::Cascade if deleted => return row.give_up(RowNote::Cascaded),
                _ if key.columns.iter().any(is_vital) => return row.give_up(RowNote::Cascaded),
                _ => key.columns.iter().for_each(|&column| row.cells[column].now = Value::Unknown),
            }
        }
    }

    pub fn find_effects(&mut self, row: &RowHistory, table: &FollowedTable, effects: &mut KeyEffects) {
        let KeyEffects { takes, gives_up, refers_to, stops_referring_to } = effects;
        [&mut *takes, refers_to, stops_referring_to].into_iter().for_each(Vec::clear);
        gives_up.clear();
        let action = row.action();
        for (place, key) in table.keys.iter().enumerate().filter(|_| !self.is_empty) {
            let cells = key.columns.iter().map(|&column| &row.cells[column]);
            if key.kind == KeyKind::WholeRow
                || (action == Action::Update && !cells.clone().any(|it| it.is_written()))
            {
                continue;
            }
            let old =
                self.fingerprinter.of(key.space, false, cells.clone().map(|it| it.now.for_fingerprint()));
            let new =
                self.fingerprinter.of(key.space, false, cells.map(|it| it.repaired().for_fingerprint()));
            let (old, new) =
                (old.filter(|_| action != Action::Insert), new.filter(|_| action != Action::Delete));
            if key.kind == KeyKind::Unique {
                let mut referrers = table.referrers.iter().filter(|it| it.key == Some(place)).peekable();
                let cascades = action == Action::Update
                    && referrers.peek().is_some()
                    && referrers.all(|it| it.reference.on_update == ReferenceAction::Cascade);
                gives_up.extend(old.map(|old| (old, cascades)));
                takes.extend(new);
            } else {
                stops_referring_to.extend(old);
                refers_to.extend(new);
            }
        }
    }

    /// Whether a row other than this one has the value.
    pub fn is_taken(&self, value: Fingerprint, row: u32) -> bool {
        self.holders.get(value).is_some_and(|holder| holder != VACANT && holder != row)
    }

    /// Whether the key of a row that is to be inserted was free at the end of the log.
    pub fn had_free_key(&mut self, row: &RowHistory, table: &FollowedTable) -> bool {
        let cells =
            table.keys[0].columns.iter().map(|&column| row.cells[column].repaired().for_fingerprint());
        let key = self.fingerprinter.of(table.keys[0].space, false, cells);
        key.is_none_or(|key| self.freed.get(key).is_none() && !self.is_taken(key, row.number))
    }

    pub fn is_vacant(&self, value: Fingerprint) -> bool {
        self.holders.get(value) == Some(VACANT)
    }

    pub fn referrer_count(&self, value: Fingerprint) -> u32 {
        self.referrers.get(value).unwrap_or(0)
    }

    /// Takes note of a statement of the repair.
    pub fn apply(&mut self, effects: &KeyEffects, row: u32) {
        for &(value, _) in &effects.gives_up {
            self.hold(value, VACANT, self.matters(value, Interest::FormerParent));
            if self.matters(value, Interest::GivenUp) {
                self.freed.insert(value, ());
            }
        }
        effects.takes.iter().for_each(|&value| self.hold(value, row, false));
        effects.stops_referring_to.iter().for_each(|&value| self.refer(Some(value), None));
        effects.refers_to.iter().for_each(|&value| self.refer(None, Some(value)));
    }
}
