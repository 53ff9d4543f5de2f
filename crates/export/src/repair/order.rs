//! Holds back the statements that a unique or foreign key would refuse, until others have made way for them.

use binlogscope_rows::follow::Fingerprint;
use binlogscope_text::{Error, Result};
use rustc_hash::FxHashMap;

use super::buckets::Entry;
use super::claims::{Claims, KeyEffects};
use super::plan::RowNote;

/// Statements come in the reverse order of the mistake, so few wait, however large it is.
const MAX_WAITING_BYTES: usize = 192 << 20;
/// About what a waiting row takes besides its changes.
const ROW_BYTES: usize = 400;

/// A value that is in the way, and how: taken, gone, or still referred to.
type Obstacle = (Fingerprint, RowNote);

pub(super) struct WaitingRow {
    pub number: u32,
    /// Its changes, to be merged again.
    pub entries: Vec<u8>,
    /// Whether it can be deleted and inserted again.
    pub is_whole: bool,
    pub effects: KeyEffects,
}

/// What is to be done with a row that has waited.
pub(super) enum Turn {
    Write(WaitingRow),
    GiveUp(WaitingRow, RowNote),
}

/// How a row of a circle is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WayOut {
    /// With foreign keys off.
    Unchecked,
    /// Likewise, and deleted first, since another row of the circle has a value that it needs.
    InsertedAgain,
    /// Last and with foreign keys on, since rows that later work added must follow its key.
    Cascading,
}

pub(super) struct Order {
    pub claims: Claims,
    rows: Vec<Option<WaitingRow>>,
    bytes: usize,
    waiting_for: FxHashMap<Obstacle, Vec<usize>>,
    /// The rows whose obstacle may be gone.
    woken: Vec<usize>,
    /// For each obstacle, how many waiting rows would help to remove it.
    helpers: FxHashMap<Obstacle, u32>,
    /// A statement that cascades changes rows under the guards of others, so it waits until those have run.
    may_cascade: bool,
    is_closed: bool,
    /// The rows before this place are known not to be unmovable.
    movable: usize,
}

/// The obstacles that a statement helps to remove.
fn removed_by(effects: &KeyEffects) -> impl Iterator<Item = Obstacle> {
    let freed = effects.gives_up.iter().map(|&(value, _)| (value, RowNote::ValueTaken));
    let provided = effects.takes.iter().map(|&value| (value, RowNote::ParentGone));
    let released = effects.stops_referring_to.iter().map(|&value| (value, RowNote::StillReferenced));
    freed.chain(provided).chain(released)
}

impl Order {
    /// `has_children` says whether rows that a cascade can reach are repaired too.
    pub fn new(claims: Claims, has_children: bool) -> Self {
        let (waiting_for, helpers) = Default::default();
        Self {
            claims,
            rows: Vec::new(),
            bytes: 0,
            waiting_for,
            woken: Vec::new(),
            helpers,
            may_cascade: !has_children,
            is_closed: false,
            movable: 0,
        }
    }

    fn helpers(&self, value: Fingerprint, kind: RowNote) -> u32 {
        self.helpers.get(&(value, kind)).copied().unwrap_or(0)
    }

    fn obstacles<'a>(&'a self, effects: &'a KeyEffects, row: u32) -> impl Iterator<Item = Obstacle> + 'a {
        let taken = effects.takes.iter().filter(move |&&value| self.claims.is_taken(value, row));
        let gone =
            effects.refers_to.iter().filter(|&&it| self.claims.is_vacant(it) && !effects.takes.contains(&it));
        let referred = effects.gives_up.iter().filter(|&&(value, cascades)| {
            let own = effects.stops_referring_to.iter().filter(|&&other| other == value).count() as u32;
            match cascades {
                true => !self.may_cascade || self.helpers(value, RowNote::StillReferenced) > own,
                false => self.claims.referrer_count(value) > own,
            }
        });
        (taken.map(|&value| (value, RowNote::ValueTaken)))
            .chain(gone.map(|&value| (value, RowNote::ParentGone)))
            .chain(referred.map(|&(value, _)| (value, RowNote::StillReferenced)))
    }

    /// Whether the row's statement can run now. If so it is taken to have run.
    pub fn admits(&mut self, effects: &KeyEffects, row: u32) -> bool {
        let is_free = self.obstacles(effects, row).next().is_none();
        if is_free {
            self.claims.apply(effects, row);
            self.wake(effects);
        }
        is_free
    }

    fn wake(&mut self, effects: &KeyEffects) {
        for obstacle in removed_by(effects).filter(|_| !self.rows.is_empty()) {
            self.woken.extend(self.waiting_for.remove(&obstacle).into_iter().flatten());
        }
    }

    pub fn hold_back(&mut self, changes: &[Entry], effects: KeyEffects, is_whole: bool) -> Result<()> {
        let mut entries = Vec::new();
        changes.iter().for_each(|entry| entry.write(&mut entries));
        self.bytes += entries.len() + ROW_BYTES;
        if self.bytes > MAX_WAITING_BYTES {
            let message = "too many rows of the repair wait for each other's unique or foreign keys";
            return Err(Error::new(
                "sqlRefused",
                message,
                "Repair it in parts: by table, or its last transactions first.",
            ));
        }
        removed_by(&effects).for_each(|obstacle| *self.helpers.entry(obstacle).or_default() += 1);
        self.woken.push(self.rows.len());
        self.rows.push(Some(WaitingRow { number: changes[0].row, entries, is_whole, effects }));
        Ok(())
    }

    fn take(&mut self, place: usize) -> Option<WaitingRow> {
        let row = self.rows[place].take()?;
        self.bytes -= row.entries.len() + ROW_BYTES;
        for obstacle in removed_by(&row.effects) {
            self.helpers.entry(obstacle).and_modify(|count| *count -= 1);
        }
        self.wake(&row.effects);
        Some(row)
    }

    /// Says that no more rows are to come.
    pub fn close(&mut self) {
        (self.is_closed, self.may_cascade) = (true, true);
        self.waiting_for.clear();
        self.woken.extend((0..self.rows.len()).rev());
    }

    /// A row that has waited and can run now or, once no more are to come, one that never can.
    pub fn next(&mut self) -> Option<Turn> {
        while let Some(place) = self.woken.pop() {
            let Some(row) = &self.rows[place] else { continue };
            let obstacles: Vec<_> = self.obstacles(&row.effects, row.number).collect();
            if obstacles.is_empty() {
                let row = self.take(place)?;
                self.claims.apply(&row.effects, row.number);
                return Some(Turn::Write(row));
            }
            let mut lasting = obstacles.iter().filter(|&&it| self.is_closed && !self.cascades_past(row, it));
            if let Some(note) = lasting.find_map(|&it| self.verdict(it)) {
                return Some(Turn::GiveUp(self.take(place)?, note));
            }
            obstacles
                .into_iter()
                .for_each(|obstacle| self.waiting_for.entry(obstacle).or_default().push(place));
        }
        self.is_closed.then(|| self.next_unmovable()).flatten()
    }

    /// Whether the obstacle is rows that refer to this one, and that a cascade will take along once a circle is written.
    fn cascades_past(&self, row: &WaitingRow, (value, kind): Obstacle) -> bool {
        kind == RowNote::StillReferenced
            && row.effects.gives_up.contains(&(value, true))
            && self.obstacles(&row.effects, row.number).all(|(_, other)| other == kind)
    }

    /// Why no waiting rows can remove the obstacle, if so.
    fn verdict(&self, (value, kind): Obstacle) -> Option<RowNote> {
        let is_hopeless = match kind {
            RowNote::StillReferenced => {
                self.claims.referrer_count(value) > self.helpers(value, kind)
                    && self.helpers(value, RowNote::ParentGone) == 0
            }
            // Of two rows that want one value, only one can have it.
            RowNote::ValueTaken => {
                self.helpers(value, kind) == 0 || self.helpers(value, RowNote::ParentGone) > 1
            }
            _ => self.helpers(value, kind) == 0,
        };
        is_hopeless.then_some(kind)
    }

    /// The rows that are left once `next` has no more. They wait for each other in circles.
    pub fn circles(&mut self) -> Vec<(WaitingRow, WayOut)> {
        let rows = std::mem::take(&mut self.rows).into_iter().flatten();
        rows.map(|row| (self.way_out(&row), row)).map(|(way, row)| (row, way)).collect()
    }

    fn way_out(&self, row: &WaitingRow) -> WayOut {
        match () {
            () if self.is_displaced(row) => WayOut::InsertedAgain,
            () if self.obstacles(&row.effects, row.number).any(|it| self.verdict(it).is_some()) => {
                WayOut::Cascading
            }
            () => WayOut::Unchecked,
        }
    }

    fn is_displaced(&self, row: &WaitingRow) -> bool {
        row.effects.takes.iter().any(|&value| self.claims.is_taken(value, row.number))
    }

    /// A row of a circle that would have to be deleted and inserted again, and cannot be.
    fn next_unmovable(&mut self) -> Option<Turn> {
        let is_unmovable = |row: &WaitingRow| !row.is_whole && self.is_displaced(row);
        let mut places = self.movable..self.rows.len();
        self.movable = places.find(|&place| self.rows[place].as_ref().is_some_and(is_unmovable))?;
        Some(Turn::GiveUp(self.take(self.movable)?, RowNote::TradesValues))
    }
}
