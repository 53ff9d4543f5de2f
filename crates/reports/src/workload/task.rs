//! The workers' share of a workload: where each event's bytes go.

use binlogscope_decode::{Event, EventData, EventType, Item, QueryKind};
use binlogscope_log::{Filter, Log, Selection, Task, inflated_bytes};
use binlogscope_rows::RowChooser;
use binlogscope_schema::{SqlMode, StatementShape, TableName, sql_mode};
use binlogscope_text::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::compression::{Compressor, Measurement, Sample};
use super::statements::{OpenStatement, StatementTally, Usage};
use super::table::{Layout, TableTally};

/// A payload can inflate to any number of keys.
const KEYS_PER_PIECE: usize = 1 << 16;

/// Bytes that belong to no chosen table.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct OtherBytes {
    pub annotations: u64,
    pub statements: u64,
    pub transactions: u64,
    pub filtered_out: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WorkloadPiece {
    pub(super) tables: Vec<TableTally>,
    /// The bytes of table maps, which can lie in another piece than their rows.
    pub(super) maps: Vec<(TableName, u64)>,
    pub(super) other: OtherBytes,
    pub(super) statements: StatementTally,
    pub(super) rows_without_statement: u64,
    pub(super) measurements: Vec<Measurement>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct WorkloadTask {
    chooser: RowChooser<Layout>,
    compressor: Compressor,
    #[serde(skip)]
    piece: WorkloadPiece,
    pieces_taken: u64,
    keys: usize,
    /// By a map's slot in the reader: its place in the piece's `maps`.
    #[serde(skip)]
    map_places: FxHashMap<usize, usize>,
}

impl WorkloadTask {
    pub(super) fn new(log: &Log, selection: &Selection, filter: &Filter, sample: &Sample) -> Self {
        Self {
            chooser: RowChooser::new(log, selection, filter, None).for_any_size(),
            compressor: Compressor::new(sample),
            piece: WorkloadPiece::default(),
            pieces_taken: 0,
            keys: 0,
            map_places: FxHashMap::default(),
        }
    }

    fn rows(&mut self, event: &Event, bytes: u64) -> Result<()> {
        let piece = &mut self.piece;
        let Some(chosen) = self.chooser.choose(event, Layout::new)? else {
            piece.other.filtered_out += bytes;
            return Ok(());
        };
        let layout = &mut chosen.table.prepared;
        layout.tally.take_if(|(number, _)| *number != self.pieces_taken);
        let (_, place) = *layout.tally.get_or_insert_with(|| {
            piece.tables.push(TableTally::new(chosen.rows.table(), &chosen.table.described));
            (self.pieces_taken, piece.tables.len() - 1)
        });
        let (table, held) = (&mut piece.tables[place], self.keys);
        let before = table.keys_held();
        let rows = table.add_rows(&chosen, bytes)?;
        self.keys = (held + table.keys_held()).saturating_sub(before);
        match event.statement() {
            Some(_) => piece.statements.add(Usage { count: 0, rows, bytes }),
            None => piece.rows_without_statement += rows,
        }
        Ok(())
    }

    fn other(&mut self, event: &Event, transaction: usize, bytes: u64) -> Result<()> {
        let WorkloadPiece { maps, other, statements, .. } = &mut self.piece;
        let usage = Usage { bytes, ..Usage::default() };
        let mut begin = |text, mode, needs_rows| {
            statements.begin(Some(OpenStatement::new(
                StatementShape::of(text, mode),
                transaction,
                needs_rows,
            )));
            statements.add(usage);
        };
        match event.data()? {
            EventData::TableMap(map) => {
                let place = *self.map_places.entry(map.slot()).or_insert_with(|| {
                    maps.push((TableName::of(map), 0));
                    maps.len() - 1
                });
                maps[place].1 += bytes;
                event.statement().iter().for_each(|_| statements.add(usage));
            }
            EventData::RowsQuery(text) => {
                other.annotations += bytes;
                begin(text, SqlMode::default(), true);
            }
            EventData::Query(query) if matches!(query.kind(), QueryKind::Ddl | QueryKind::Dml) => {
                other.statements += bytes;
                begin(query.text, sql_mode(event, &query.session()), false);
            }
            _ if event.header.kind.is_query() => other.transactions += bytes,
            _ if matches!(event.header.kind, EventType::XA_PREPARE | EventType::INCIDENT) => {
                other.transactions += bytes
            }
            // Variables and the data of LOAD DATA.
            _ => other.statements += bytes,
        }
        Ok(())
    }
}

impl Task for WorkloadTask {
    type Piece = WorkloadPiece;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        let Some(group) = event.group() else { return Ok(()) };
        let (transaction, kind, bytes) = (group.number as usize, event.header.kind, inflated_bytes(event));
        self.compressor.event(event, transaction, event.offset.saturating_sub(group.offset));
        let result = if kind.operation().is_some() {
            self.rows(event, bytes)
        } else if kind.is_gtid() || kind == EventType::XID {
            self.piece.other.transactions += bytes;
            Ok(())
        } else {
            self.other(event, transaction, bytes)
        };
        result.map_err(|error| error.at(event.offset))
    }

    fn is_full(&self) -> bool {
        self.keys >= KEYS_PER_PIECE
    }

    fn take(&mut self) -> WorkloadPiece {
        (self.pieces_taken, self.keys) = (self.pieces_taken + 1, 0);
        self.map_places.clear();
        self.piece.tables.iter_mut().for_each(TableTally::end_piece);
        WorkloadPiece { measurements: self.compressor.take(), ..std::mem::take(&mut self.piece) }
    }
}
