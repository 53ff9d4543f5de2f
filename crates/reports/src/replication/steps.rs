//! The second pass: each event as a CDC pipeline meets it.

use binlogscope_decode::{Event, EventData, EventType, Item, QueryKind};
use binlogscope_log::{Host, Log, Pipeline, Selection, Task};
use binlogscope_schema::{Catalog, TableCache};
use binlogscope_simulate::replication::RowsRecord;
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};

use super::row_sizes::{ASSUMED_NAME_BYTES, SAMPLED_ROWS, TableCosts};

const STEPS_PER_PIECE: usize = 1 << 15;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Step {
    /// A transaction starts, with this id in the index.
    Begin(u64),
    /// An event of the file. The steps up to the next one are made from it.
    Received {
        bytes: u32,
        inflated_bytes: u64,
    },
    Rows {
        record: RowsRecord,
        entry_bytes: u64,
    },
    /// A change in statement format, with the length of its text.
    Statement(u32),
    Ddl(u32),
    End,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StepsTask {
    catalog: Catalog,
    #[serde(skip)]
    tables: TableCache<TableCosts>,
    #[serde(skip)]
    text: Vec<u8>,
    #[serde(skip)]
    steps: Vec<Step>,
}

impl StepsTask {
    fn event(&mut self, event: &Event) -> Result<()> {
        let kind = event.header.kind;
        let has_content = kind != EventType::TABLE_MAP && !kind.is_gtid();
        let data = if has_content { event.data()? } else { EventData::Other };
        if event.inner_offset.is_none() {
            let inflated_bytes = match data {
                EventData::Payload(payload) => payload.uncompressed_bytes,
                _ if kind.is_compressed() => event.bytes.len() as u64,
                _ => 0,
            };
            self.steps.push(Step::Received { bytes: event.header.length, inflated_bytes });
        }
        match data {
            EventData::Rows(rows) => {
                let (map, transaction) =
                    (rows.table(), event.group().map_or(0, |group| group.number as usize));
                let costs =
                    self.tables.get(&self.catalog, map, transaction, |table| TableCosts::new(map, &table));
                let (record, entry_bytes) = costs.measure(&rows, &mut self.text)?;
                self.steps.push(Step::Rows { record, entry_bytes });
            }
            EventData::Query(query) => match query.kind() {
                QueryKind::Dml => self.steps.push(Step::Statement(query.text.len() as u32)),
                QueryKind::Ddl => self.steps.push(Step::Ddl(query.text.len() as u32)),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }
}

impl Task for StepsTask {
    type Piece = Vec<Step>;

    fn item(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Begin(group) => self.steps.push(Step::Begin(group.number)),
            Item::Event(event) => self.event(event)?,
            Item::End(_) => self.steps.push(Step::End),
            Item::Damage(_) => {}
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.steps.len() >= STEPS_PER_PIECE
    }

    fn take(&mut self) -> Vec<Step> {
        let next = Vec::with_capacity(self.steps.len());
        std::mem::replace(&mut self.steps, next)
    }
}

/// Reads the selected transactions again, and gives their steps in log order.
pub(super) async fn read(
    log: &Log,
    host: &impl Host,
    selection: &Selection,
    each: &mut dyn FnMut(Step),
) -> Result<()> {
    let catalog = log.catalog.narrowed(&log.maps);
    let task = StepsTask { catalog, tables: TableCache::default(), text: Vec::new(), steps: Vec::new() };
    let mut pieces = Pipeline::new(log, host, selection, task);
    while let Some(piece) = pieces.next().await? {
        piece.into_iter().for_each(&mut *each);
    }
    Ok(())
}

/// What the sizes in the steps rest on.
pub(super) fn assumptions(log: &Log, selection: &Selection) -> Vec<String> {
    let mut assumptions =
        vec![format!("The size of an event's rows as text is estimated from its first {SAMPLED_ROWS}.")];
    let mut seen = vec![false; log.maps.len()];
    let is_undescribed = |id: usize| {
        let mut first_uses =
            log.table_changes(id).filter(|changes| !std::mem::replace(&mut seen[changes.map as usize], true));
        first_uses.any(|changes| {
            log.catalog.describe(&log.maps[changes.map as usize], id).has_primary_key().is_none()
        })
    };
    if selection.ids().any(is_undescribed) {
        assumptions.push(format!(
            "Some tables are not described, so their first column is taken as the primary key and their column \
             names as {ASSUMED_NAME_BYTES} characters long. A schema dump settles both."
        ));
    }
    assumptions
}
