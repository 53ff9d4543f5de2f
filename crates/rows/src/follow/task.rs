//! The workers' share of following rows: rows events to [`Change`](super::Change)s.

use binlogscope_decode::{Cell, Error, Event, EventData, EventType, Item, Operation, QueryKind, Rows};
use binlogscope_log::{Filter, Log, Task};
use binlogscope_schema::savepoint_name;
use binlogscope_text::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::change::Head;
use super::chosen::Chosen;
use super::fingerprint::{Fingerprint, Fingerprinter};
use super::logged::Logged;
use super::table::KeyKind;
use super::tables::FollowedTables;
use crate::cell::resolve;
use crate::chooser::RowChooser;

/// A repair sets this savepoint, which the server logs. So a later repair can tell its changes from others.
pub const REPAIR_SAVEPOINT: &str = "binlogscope_repair";

const PIECE_BYTES: usize = 2 << 20;

#[derive(Clone, Serialize, Deserialize)]
struct KeyLayout {
    space: usize,
    nulls_match: bool,
    /// Places in the table map, if it has all the key's columns.
    columns: Option<Vec<usize>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct VersionLayout {
    keys: Vec<KeyLayout>,
    has_cells: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FollowPiece {
    #[serde(with = "serde_bytes")]
    pub changes: Vec<u8>,
    /// The transactions that are repairs.
    pub repairs: Vec<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FollowTask {
    /// For each table: its version if it is followed, and whether the filter lets it pass.
    chooser: RowChooser<(Option<usize>, bool)>,
    filter: Filter,
    /// In order.
    chosen: Vec<usize>,
    /// By a table map's description: each epoch in which it is followed, with the version then.
    versions: FxHashMap<Vec<u8>, Vec<(usize, usize)>>,
    layouts: Vec<VersionLayout>,
    #[serde(skip)]
    fingerprinter: Fingerprinter,
    #[serde(skip)]
    piece: FollowPiece,
}

impl FollowTask {
    pub fn new(log: &Log, chosen: &Chosen, tables: &FollowedTables, with_cells: bool) -> Self {
        let layouts = tables.versions.iter().map(|version| {
            let table = &tables.tables[version.table];
            let keys = table.keys.iter().map(|key| KeyLayout {
                space: key.space,
                nulls_match: key.kind == KeyKind::WholeRow,
                columns: key.columns.iter().map(|&column| version.source_of(column)).collect(),
            });
            VersionLayout { keys: keys.collect(), has_cells: with_cells && table.chosen_changes > 0 }
        });
        let mut versions = FxHashMap::<_, Vec<_>>::default();
        for (&(map, epoch), &version) in &tables.version_of {
            versions.entry(log.maps[map].description().to_vec()).or_default().push((epoch, version));
        }
        Self {
            chooser: RowChooser::new(log, &tables.transactions, &Filter::default(), chosen.query),
            filter: chosen.filter.clone(),
            chosen: chosen.transactions.ids().collect(),
            versions,
            layouts: layouts.collect(),
            fingerprinter: Fingerprinter::default(),
            piece: FollowPiece::default(),
        }
    }

    fn event(&mut self, event: &Event, transaction: usize) -> Result<(), Error> {
        if event.header.kind == EventType::QUERY
            && let EventData::Query(query) = event.data()?
            && matches!(query.kind(), QueryKind::Savepoint(name) if savepoint_name(name) == REPAIR_SAVEPOINT)
        {
            self.piece.repairs.push(transaction);
        }
        let epoch = self.chooser.epoch(transaction);
        let chosen = self.chooser.choose(event, |map, _| {
            let mut epochs = self.versions.get(map.description()).into_iter().flatten();
            (epochs.find(|it| it.0 == epoch).map(|it| it.1), self.filter.admits_table(&map.schema, &map.name))
        })?;
        let Some(chosen) = chosen.filter(|chosen| !chosen.rolled_back) else { return Ok(()) };
        let (Some(version), passes) = chosen.table.prepared else { return Ok(()) };
        let (layout, operation) = (&self.layouts[version], chosen.rows.operation());
        let is_chosen = passes
            && self.filter.admits_operation(operation)
            && self.chosen.binary_search(&transaction).is_ok();
        let mut head = Head {
            version,
            transaction,
            second: event.header.seconds,
            operation,
            is_chosen,
            may_cascade: chosen.rows.flags() & (Rows::NO_FOREIGN_KEY_CHECKS | Rows::CASCADES_LOGGED) == 0,
            keys: layout.keys.len(),
        };

        let mut cells = vec![[None; 2]; chosen.rows.table().columns.len()];
        let mut document = Vec::new();
        for row in chosen.rows {
            let row = row?;
            cells.fill([None; 2]);
            for (side, image) in [row.before, row.after].iter().enumerate() {
                image
                    .iter()
                    .flat_map(|image| image.cells())
                    .for_each(|(at, cell)| cells[at][side] = Some(cell));
            }
            head.is_chosen = is_chosen && chosen.table.wants(&row)?;
            let columns = &chosen.table.described.columns;
            let mut fingerprint = |key: &KeyLayout, side: usize| {
                let cell =
                    |&at: &usize| (Logged::from(cells[at][side].or(cells[at][0])), &columns[at].format);
                self.fingerprinter.of(key.space, key.nulls_match, key.columns.as_ref()?.iter().map(cell))
            };
            let mut result = Ok(());
            head.write(&mut self.piece.changes, |out| {
                for key in &layout.keys {
                    let old = row.before.and_then(|_| fingerprint(key, 0));
                    let is_same = || key.columns.iter().flatten().all(|&at| cells[at][0] == cells[at][1]);
                    let new = row
                        .after
                        .and_then(|_| if old.is_some() && is_same() { old } else { fingerprint(key, 1) });
                    out.extend(
                        [old, new].map(|it| it.map_or(0, Fingerprint::get).to_le_bytes()).as_flattened(),
                    );
                }
                for (at, &[old, mut new]) in cells.iter().enumerate().filter(|_| layout.has_cells) {
                    if let Some(diff @ Cell::JsonDiff(_)) = new {
                        match resolve(diff, at, row.before.as_ref(), &mut document) {
                            Ok(resolved) => new = Some(resolved),
                            Err(error) => result = Err(error),
                        }
                    }
                    Logged::from(old).write(out);
                    Logged::from(new.filter(|_| operation != Operation::Update || new != old)).write(out);
                }
            });
            result?;
        }
        Ok(())
    }
}

impl Task for FollowTask {
    type Piece = FollowPiece;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        let Some(group) = event.group() else { return Ok(()) };
        Ok(self.event(event, group.number as usize).map_err(|error| error.at(event.offset))?)
    }

    fn is_full(&self) -> bool {
        self.piece.changes.len() >= PIECE_BYTES
    }

    fn take(&mut self) -> FollowPiece {
        let next = FollowPiece { changes: Vec::with_capacity(self.piece.changes.len()), repairs: Vec::new() };
        std::mem::replace(&mut self.piece, next)
    }
}
