//! What each transaction did, in a line: its first statement, and its changes told from its rows.

use binlogscope_decode::value::{ValueFormat, statement_text};
use binlogscope_decode::{Cell, Event, Item, Operation, Row, Rows, limits::KEPT_STATEMENT_BYTES};
use binlogscope_log::{Filter, Host, Log, Pipeline, Selection, Task, statement_of};
use binlogscope_schema::{DescribedColumn, TableName};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};

use crate::cell::{CellReader, side_by_side};
use crate::chooser::{ChosenEvent, RowChooser};

const PIECE_ENTRIES: usize = 1 << 14;
/// A longer value is not worth a sentence.
const MAX_VALUE_BYTES: usize = 255;

/// The values that a column has on one side of all updates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Values {
    Null,
    One(Vec<u8>),
    /// Or one that is long or not logged.
    Several,
}

impl Values {
    fn of(cell: Option<Cell>) -> Self {
        match cell {
            Some(Cell::Null) => Self::Null,
            Some(Cell::Value(value)) if value.len() <= MAX_VALUE_BYTES => Self::One(value.into()),
            _ => Self::Several,
        }
    }

    #[inline]
    fn add(&mut self, cell: Option<Cell>) {
        match (&*self, cell) {
            (Self::Several, _) | (Self::Null, Some(Cell::Null)) => {}
            (Self::One(known), Some(Cell::Value(value))) if known == value => {}
            _ => *self = Self::Several,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UpdatedColumn {
    pub name: String,
    pub is_changed: bool,
    pub is_time: bool,
    values: [Values; 2],
    /// The first new value, as SQL would spell it.
    text: String,
}

impl UpdatedColumn {
    /// The one value that every update gave it.
    pub fn set_to(&self) -> Option<&str> {
        (self.is_changed && self.values[1] != Values::Several).then_some(&self.text)
    }

    pub fn had_several_values(&self) -> bool {
        self.values[0] == Values::Several
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UpdatedTable {
    pub name: TableName,
    pub rows: u64,
    /// By their places in the table. One that no image has is `None`.
    columns: Vec<Option<UpdatedColumn>>,
}

impl UpdatedTable {
    pub fn changed_columns(&self) -> impl Iterator<Item = &UpdatedColumn> + Clone {
        self.columns.iter().flatten().filter(|column| column.is_changed)
    }

    fn merge(&mut self, later: Self) {
        self.rows += later.rows;
        for (own, later) in self.columns.iter_mut().zip(later.columns) {
            match (own, later) {
                (Some(own), Some(later)) => {
                    own.is_changed |= later.is_changed;
                    let differing =
                        own.values.iter_mut().zip(later.values).filter(|(own, later)| *own != later);
                    differing.for_each(|(own, _)| *own = Values::Several);
                }
                (own, later) => {
                    *own = own.take().or(later);
                    own.iter_mut().for_each(|column| column.values = [Values::Several, Values::Several]);
                }
            }
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Digest {
    pub transaction: usize,
    /// The first, cut after 1 KiB.
    pub statement: Option<String>,
    pub updates: Vec<UpdatedTable>,
    /// For each table, the statement that updated or deleted the most of it, and the bytes of those rows.
    pub main_statements: Vec<(TableName, String, usize)>,
}

impl Digest {
    fn merge(&mut self, later: Self) {
        self.statement = self.statement.take().or(later.statement);
        for table in later.updates {
            match self.updates.iter_mut().find(|known| known.name == table.name) {
                Some(known) => known.merge(table),
                None => self.updates.push(table),
            }
        }
        later
            .main_statements
            .into_iter()
            .for_each(|(table, text, bytes)| self.note_statement(table, text, bytes));
    }

    fn note_statement(&mut self, table: TableName, text: String, bytes: usize) {
        match self.main_statements.iter_mut().find(|known| known.0 == table) {
            Some(known) if known.1 == text => known.2 += bytes,
            Some(known) if known.2 < bytes => *known = (table, text, bytes),
            Some(_) => {}
            None => self.main_statements.push((table, text, bytes)),
        }
    }
}

/// A statement's text up to [`KEPT_STATEMENT_BYTES`], with an ellipsis if it goes on.
pub(crate) fn start_of_statement(text: &[u8], collation: Option<u16>, is_cut: bool) -> String {
    let kept = &text[..text.len().min(KEPT_STATEMENT_BYTES)];
    match statement_text(kept, collation) {
        text_kept if is_cut || kept.len() < text.len() => {
            format!("{}…", text_kept.trim_end_matches('\u{FFFD}'))
        }
        whole => whole.into_owned(),
    }
}

/// The statement that caused a rows event, where the server logs that.
pub fn statement_of_rows(event: &Event) -> Option<String> {
    event.statement().map(|start| start_of_statement(start.text, None, start.is_cut))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DigestTask {
    chooser: RowChooser<()>,
    piece: Vec<Digest>,
    entries: usize,
}

fn first_update(
    (index, old, new): (usize, Option<Cell>, Option<Cell>),
    columns: &[DescribedColumn],
    is_first_row: bool,
) -> Result<UpdatedColumn> {
    use ValueFormat as F;
    let (column, mut reader) = (&columns[index], CellReader::default());
    let values = [old, new].map(|cell| Values::of(cell.filter(|_| is_first_row)));
    let shown =
        new.filter(|_| values[1] != Values::Several).map(|new| reader.read((index, new), None, columns));
    let text = match (shown.transpose()?.flatten(), &column.format) {
        (None, _) => "NULL".into(),
        (Some(it), F::Integer { .. } | F::Decimal { .. } | F::Float | F::Double | F::Bit | F::Year) => {
            it.text.into()
        }
        (Some(it), _) => format!("'{}'", it.text),
    };
    Ok(UpdatedColumn {
        name: column.name.clone(),
        is_changed: false,
        is_time: column.has_date_and_time(),
        values,
        text,
    })
}

/// For images that have every column.
fn note_changes(rows: Rows, mut table: UpdatedTable) -> Result<UpdatedTable> {
    for row in rows {
        let Row { before: Some(before), after: Some(after) } = row? else { continue };
        for ((old, new), column) in before.cells().zip(after.cells()).zip(table.columns.iter_mut().flatten())
        {
            column.is_changed = column.is_changed || old.1 != new.1;
        }
        table.rows += 1;
    }
    Ok(table)
}

fn updated_table(chosen: &ChosenEvent<()>) -> Result<UpdatedTable> {
    let described = &chosen.table.described.columns;
    let (name, columns) = (TableName::of(chosen.rows.table()), vec![None; described.len()]);
    let mut table = UpdatedTable { name, rows: 0, columns };
    let mut rows = chosen.rows.clone();
    while let Some(row) = rows.next() {
        let mut whole_columns = 0;
        for cells @ (index, old, new) in side_by_side(&row?) {
            whole_columns += usize::from(old.is_some() && new.is_some());
            let column = match &mut table.columns[index] {
                Some(column) => column,
                unseen => unseen.insert(first_update(cells, described, table.rows == 0)?),
            };
            column.is_changed = column.is_changed || (new.is_some() && new != old);
            column.values[0].add(old);
            column.values[1].add(new);
        }
        table.rows += 1;
        // No further row can add anything but a changed column.
        if table.rows == 2
            && whole_columns == described.len()
            && table.columns.iter().flatten().all(|it| it.values == [Values::Several, Values::Several])
        {
            return note_changes(rows, table);
        }
    }
    Ok(table)
}

impl Task for DigestTask {
    type Piece = Vec<Digest>;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        let Some(group) = event.group() else { return Ok(()) };
        let mut digest = Digest { transaction: group.number as usize, ..Digest::default() };
        if let Some((text, collation)) = statement_of(event)? {
            digest.statement = Some(start_of_statement(text, collation, false));
        } else if let Some(chosen) = self.chooser.choose(event, |_, _| ())?.filter(|it| !it.rolled_back) {
            let main = statement_of_rows(event)
                .map(|text| (TableName::of(chosen.rows.table()), text, chosen.rows.bytes()));
            digest.main_statements.extend(main.filter(|_| chosen.rows.operation() != Operation::Insert));
            if chosen.rows.operation() == Operation::Update {
                digest.updates.push(updated_table(&chosen)?);
            }
        }
        self.entries += 1;
        match self.piece.last_mut().filter(|last| last.transaction == digest.transaction) {
            Some(last) => last.merge(digest),
            None => self.piece.push(digest),
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.entries >= PIECE_ENTRIES
    }

    fn take(&mut self) -> Vec<Digest> {
        self.entries = 0;
        std::mem::take(&mut self.piece)
    }
}

/// One for each selected transaction, in log order.
pub async fn digests(log: &Log, host: &impl Host, selection: &Selection) -> Result<Vec<Digest>> {
    let chooser = RowChooser::new(log, selection, &Filter::default(), None).for_any_size();
    let mut pieces =
        Pipeline::new(log, host, selection, DigestTask { chooser, piece: Vec::new(), entries: 0 });
    let mut all: Vec<Digest> = Vec::new();
    while let Some(piece) = pieces.next().await? {
        for digest in piece {
            match all.last_mut().filter(|last| last.transaction == digest.transaction) {
                Some(last) => last.merge(digest),
                None => all.push(digest),
            }
        }
    }
    Ok(all)
}
