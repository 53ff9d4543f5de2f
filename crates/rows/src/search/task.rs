//! A search on the workers. One pass notes where the wanted changes are, and another reads those that are shown.

use binlogscope_decode::{Event, EventData, Image, Item, QueryKind, Row};
use binlogscope_log::{EventPlace, Filter, Log, Selection, Task, statement_of};
use binlogscope_schema::{DescribedTable, TableName, has_name, same_name, sql_mode};
use binlogscope_text::Result;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::sighting::{BreakKind, RowChange, RowPlace, Seen, Sighting, table_number};
use crate::chooser::RowChooser;
use crate::digest::start_of_statement;
use crate::follow::{Fingerprint, Fingerprinter};
use crate::grid::{CELL_BYTES, GridBuilder, GridRow, GridTable};
use crate::query::RowQuery;

const PIECE_SIGHTINGS: usize = 1 << 16;

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Goal {
    /// The first match of each transaction.
    Transactions,
    Matches,
    /// Matches, and every change of a key.
    KeyChanges,
    /// Matches, the changes of these keys, and the statements that name these tables.
    History(FxHashSet<Fingerprint>, Vec<TableName>),
    /// The rows and statements at these sorted places. The filter counts the rows before them.
    Read(Vec<RowPlace>, Box<Filter>),
}

/// How many rows of a transaction have gone by: of those that pass the filter, and of all.
pub(super) type Passed = [u64; 2];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SearchPiece {
    pub(super) sightings: Vec<Sighting>,
    /// How many rows the log cannot decide the query for, and the first transaction with one.
    pub(super) undecided: Option<(u64, usize)>,
    /// They count from the start of the piece, if their transaction began before it.
    pub(super) places: Vec<(RowPlace, Passed)>,
    pub(super) rows: Vec<GridRow>,
    pub(super) tables: Vec<GridTable>,
    pub(super) statements: Vec<(RowPlace, String)>,
    /// The last transaction with rows.
    pub(super) last: Option<(usize, Passed)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SearchTask {
    goal: Goal,
    chooser: RowChooser<GridTable>,
    builder: GridBuilder,
    piece: SearchPiece,
    #[serde(skip)]
    fingerprinter: Fingerprinter,
}

/// The first column stands in for the key of a table of which nothing is known, as it does in a query.
fn key_of(table: &DescribedTable) -> &[usize] {
    table.key.as_deref().unwrap_or(if table.has_primary_key().is_none() { &[0] } else { &[] })
}

fn changes_key(row: &Row, key: &[usize]) -> bool {
    let (Some(before), Some(after)) = (&row.before, &row.after) else { return false };
    key.iter().any(|&index| after.cell(index).is_some_and(|new| Some(new) != before.cell(index)))
}

fn keys(
    row: &Row,
    table: &DescribedTable,
    number: u32,
    fingerprinter: &mut Fingerprinter,
) -> [Option<Fingerprint>; 2] {
    let key = key_of(table);
    [row.before, row.after].map(|image: Option<Image>| {
        let image = image.filter(|_| !key.is_empty())?;
        let cell = |index| image.cell(index).or_else(|| row.before.as_ref()?.cell(index));
        fingerprinter.of(
            number as usize,
            false,
            key.iter().map(|&at| (cell(at).into(), &table.columns[at].format)),
        )
    })
}

impl SearchTask {
    pub(super) fn new(
        log: &Log,
        selection: &Selection,
        filter: &Filter,
        query: Option<&RowQuery>,
        goal: Goal,
    ) -> Self {
        Self {
            goal,
            chooser: RowChooser::new(log, selection, filter, query),
            builder: GridBuilder::new(CELL_BYTES),
            piece: SearchPiece::default(),
            fingerprinter: Fingerprinter::default(),
        }
    }

    fn sight_rows(&mut self, event: &Event, mut place: RowPlace) -> Result<()> {
        let Some(chosen) = self.chooser.choose(event, GridTable::new)? else { return Ok(()) };
        let (piece, table) = (&mut self.piece, table_number(&TableName::of(chosen.rows.table())));
        for (row, number) in chosen.rows.clone().zip(0..) {
            let row = row?;
            let verdict = chosen.table.judge(&row)?;
            if verdict.is_none() {
                piece.undecided.get_or_insert((0, place.transaction)).0 += 1;
            }
            let (is_match, described) = (verdict == Some(true), &chosen.table.described);
            let mut keys = || keys(&row, described, table, &mut self.fingerprinter);
            let is_first =
                || piece.sightings.last().is_none_or(|last| last.place.transaction != place.transaction);
            let sighted = match &self.goal {
                Goal::KeyChanges => (is_match || changes_key(&row, key_of(described))).then(keys),
                Goal::History(wanted, _) => Some(keys())
                    .filter(|keys| is_match || keys.iter().flatten().any(|key| wanted.contains(key))),
                Goal::Transactions => (is_match && is_first()).then_some([None; 2]),
                _ => is_match.then_some([None; 2]),
            };
            if let Some(keys) = sighted {
                let (op, rolled_back) = (chosen.rows.operation().into(), chosen.rolled_back);
                place.row = number;
                piece.sightings.push(Sighting {
                    place,
                    table,
                    seen: Seen::Change(RowChange { op, is_match, rolled_back, keys }),
                });
            }
        }
        Ok(())
    }

    fn sight_statement(&mut self, event: &Event, place: RowPlace) -> Result<()> {
        let (Goal::History(_, tables), EventData::Query(query)) = (&self.goal, event.data()?) else {
            return Ok(());
        };
        if query.kind() == QueryKind::Dml {
            let names = |sought: &str| {
                has_name(query.text, sql_mode(event, &query.session()), |it| same_name(it, sought))
            };
            let is_named = |it: &&TableName| {
                names(&it.name) && (query.schema == it.schema.as_bytes() || names(&it.schema))
            };
            let sighting =
                |name| Sighting { place, table: table_number(name), seen: Seen::Break(BreakKind::Statement) };
            self.piece.sightings.extend(tables.iter().filter(is_named).map(sighting));
        }
        Ok(())
    }

    fn read(&mut self, event: &Event, place: RowPlace) -> Result<()> {
        let Goal::Read(places, filter) = &self.goal else { return Ok(()) };
        let from_here = places[places.partition_point(|other| *other < place)..].iter();
        let mut here = from_here
            .take_while(|other| (other.transaction, other.event) == (place.transaction, place.event));
        let (piece, Some(chosen)) = (&mut self.piece, self.chooser.choose(event, GridTable::new)?) else {
            if let Some((text, collation)) = here.next().map(|_| statement_of(event)).transpose()?.flatten() {
                self.piece.statements.push((place, start_of_statement(text, collation, false)));
            }
            return Ok(());
        };
        piece.last.take_if(|(last, _)| *last != place.transaction);
        let (_, passed) = piece.last.get_or_insert((place.transaction, [0; 2]));
        let mut rows = chosen.rows.clone().zip(0..);
        for &wanted in here {
            let Some((row, _)) = rows.find(|(row, number)| *number == wanted.row || row.is_err()) else {
                break;
            };
            self.builder.push(event, &chosen, &row?, (0, None))?;
            piece.places.push((wanted, passed.map(|count| count + u64::from(wanted.row))));
        }
        let (map, total) = (chosen.rows.table(), chosen.rows.total()?);
        let passes =
            filter.admits_table(&map.schema, &map.name) && filter.admits_operation(chosen.rows.operation());
        *passed = [passed[0] + total * u64::from(passes), passed[1] + total];
        Ok(())
    }
}

impl Task for SearchTask {
    type Piece = SearchPiece;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        let Some(group) = event.group() else { return Ok(()) };
        let place = RowPlace { transaction: group.number as usize, event: EventPlace::of(event), row: 0 };
        let done = match self.goal {
            Goal::Read(..) => self.read(event, place),
            Goal::History(..) if event.header.kind.is_query() => self.sight_statement(event, place),
            _ => self.sight_rows(event, place),
        };
        done.map_err(|error| error.at(event.offset))
    }

    fn is_full(&self) -> bool {
        self.piece.sightings.len() >= PIECE_SIGHTINGS
    }

    fn take(&mut self) -> SearchPiece {
        let (rows, tables) =
            (std::mem::take(&mut self.builder.rows), std::mem::take(&mut self.builder.tables));
        SearchPiece { rows, tables, ..std::mem::take(&mut self.piece) }
    }
}
