//! The workers' share: from events to the cost of each change.

use std::sync::Arc;

use binlogscope_decode::{Event, EventData, EventType, Image, Item, QueryKind, Row, Rows};
use binlogscope_log::{Log, Task};
use binlogscope_schema::{Catalog, TableCache, savepoint_name};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};

use super::cost::{Estimator, Guesses};
use super::request::{ChangeCost, Interleaving, ReorderRequest, Subtransactions};

const FULL_PIECE: usize = 1 << 18;

/// What happens between two changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Mark {
    /// A group begins, with this id in the index.
    Begin(usize),
    /// The next changes are of a statement that began in this second.
    Second(u32),
    StatementEnd,
    /// The next so many changes are to the TOAST table, for the row that follows them.
    Toast(u32),
    Savepoint(Vec<u8>),
    RollbackTo(Vec<u8>),
    End,
}

/// The changes of a stretch of the log.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReorderPiece {
    pub(super) costs: Vec<u32>,
    /// Each with the number of costs that come before it.
    pub(super) marks: Vec<(u32, Mark)>,
    pub(super) guesses: Guesses,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReorderTask {
    cost: ChangeCost,
    subtransactions: Subtransactions,
    needs_times: bool,
    catalog: Arc<Catalog>,
    #[serde(skip)]
    estimators: TableCache<Estimator>,
    #[serde(skip)]
    piece: ReorderPiece,
}

impl ReorderTask {
    pub(super) fn new(log: &Log, request: &ReorderRequest) -> Self {
        Self {
            cost: request.cost,
            subtransactions: request.subtransactions,
            needs_times: request.interleaving == Interleaving::Recorded,
            catalog: Arc::new(log.catalog.narrowed(&log.maps)),
            estimators: TableCache::default(),
            piece: ReorderPiece::default(),
        }
    }

    fn mark(&mut self, mark: Mark) {
        self.piece.marks.push((self.piece.costs.len() as u32, mark));
    }

    fn event(&mut self, event: &Event) -> Result<()> {
        match event.data()? {
            EventData::Rows(rows) => {
                if self.needs_times {
                    self.mark(Mark::Second(event.header.seconds));
                }
                let ends_statement = rows.flags() & Rows::STATEMENT_END != 0;
                match self.cost {
                    ChangeCost::Binlog => self.image_bytes(rows)?,
                    ChangeCost::Postgres | ChangeCost::PostgresFull => self.postgres_costs(event, rows)?,
                }
                if ends_statement && self.subtransactions == Subtransactions::Statement {
                    self.mark(Mark::StatementEnd);
                }
            }
            EventData::Query(query) => match query.kind() {
                QueryKind::Savepoint(name) => self.mark(Mark::Savepoint(savepoint_name(name).into_bytes())),
                QueryKind::RollbackTo(name) => self.mark(Mark::RollbackTo(savepoint_name(name).into_bytes())),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn image_bytes(&mut self, rows: Rows) -> Result<()> {
        for row in rows {
            let Row { before, after } = row?;
            let bytes: usize = before.iter().chain(&after).map(Image::bytes).sum();
            self.piece.costs.push(bytes.try_into().unwrap_or(u32::MAX));
        }
        Ok(())
    }

    fn postgres_costs(&mut self, event: &Event, rows: Rows) -> Result<()> {
        let (map, full_identity) = (rows.table(), self.cost == ChangeCost::PostgresFull);
        let make = |table| Estimator::new(map, table, full_identity);
        let estimator = self.estimators.get(
            &self.catalog,
            map,
            event.group().map_or(0, |group| group.number as usize),
            make,
        );
        let ReorderPiece { costs, marks, guesses } = &mut self.piece;

        let is_whole = rows.has_all_columns() && event.header.kind != EventType::PARTIAL_UPDATE_ROWS;
        let images = &event.bytes[event.bytes.len() - rows.bytes()..];
        if !(is_whole && estimator.plain_rows(rows.operation(), images, costs)) {
            for row in rows {
                let first = costs.len();
                estimator.row(&row?, costs);
                let chunks = costs.len() - first - 1;
                if chunks > 0 && self.subtransactions == Subtransactions::Row {
                    marks.push((first as u32, Mark::Toast(chunks as u32)));
                }
            }
        }
        guesses.add(estimator.guesses);
        Ok(())
    }
}

impl Task for ReorderTask {
    type Piece = ReorderPiece;

    fn item(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Begin(group) => self.mark(Mark::Begin(group.number as usize)),
            Item::Event(event) => self.event(event)?,
            Item::End(_) => self.mark(Mark::End),
            _ => {}
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.piece.costs.len() + self.piece.marks.len() >= FULL_PIECE
    }

    fn take(&mut self) -> ReorderPiece {
        std::mem::take(&mut self.piece)
    }
}
