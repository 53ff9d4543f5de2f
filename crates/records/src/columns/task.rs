//! Turns rows events into batches on the workers.

use std::collections::VecDeque;

use binlogscope_decode::value::Certainty;
use binlogscope_decode::{Cell, Error, Event, Item, Row, TableMap};
use binlogscope_log::Task;
use binlogscope_rows::{
    ChosenEvent, RowChooser, RowOperation, Table, resolve, statement_of_rows, statement_time, write_text,
};
use binlogscope_schema::DescribedTable;
use binlogscope_text::{Result, write_json};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::batch::{Batch, Column, EVENT_FIELDS, ROW_FIELDS, TableShape};
use super::cell::{kind_of, push_value};
use crate::files::FileNames;

const PIECE_BYTES: usize = 2 << 20;
const FIELDS: usize = EVENT_FIELDS.len() + ROW_FIELDS.len();

#[derive(Clone)]
struct Layout {
    shape: TableShape,
    /// The place in the table of each of the shape's columns.
    sources: Vec<usize>,
    /// The piece that last had rows of it, and their batch there.
    batch: Option<(u64, usize)>,
}

/// What a row's fields say of the cells that are not simply their values, each as JSON without its end.
#[derive(Clone, Default)]
struct Remarks {
    missing: Vec<u8>,
    unfit: Vec<u8>,
    ambiguous: Vec<u8>,
    text: Vec<u8>,
    document: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ColumnsTask {
    chooser: RowChooser<Layout>,
    files: FileNames,
    run: String,
    pieces: u64,
    bytes: usize,
    batches: Vec<Batch>,
    /// Of each column of the last piece's first batch.
    last_sizes: Vec<(usize, usize)>,
    #[serde(skip)]
    remarks: Remarks,
    /// What follows a batch with long columns, and how much of the first has been given.
    #[serde(skip)]
    unsent: (VecDeque<Vec<u8>>, usize),
}

#[inline(never)]
fn remark(out: &mut Vec<u8>, (side, name): (&str, &str), value: Option<&[u8]>) {
    out.push(if !out.is_empty() {
        b','
    } else if value.is_some() {
        b'{'
    } else {
        b'['
    });
    write_json(&format!("{side}.{name}"), out);
    if let Some(text) = value {
        out.push(b':');
        write_json(&String::from_utf8_lossy(text), out);
    }
}

#[inline(always)]
fn end_remarks(text: &mut Vec<u8>, end: u8, out: &mut Column) {
    if text.is_empty() {
        return out.push_text_field(None);
    }
    text.push(end);
    out.push_text_field(Some(text));
    text.clear();
}

impl Remarks {
    #[inline(never)]
    fn push_row(
        &mut self,
        row: &Row,
        (number, is_rolled_back): (u64, bool),
        table: &Table<Layout>,
        out: &mut [Column],
    ) -> Result<(), Error> {
        let (Layout { shape, sources, .. }, (fields, images)) = (&table.prepared, out.split_at_mut(FIELDS));
        let (before, after) = images.split_at_mut(sources.len());
        for (side, image, columns) in [("before", &row.before, before), ("after", &row.after, after)] {
            let Some(image) = image else {
                columns.iter_mut().for_each(|column| column.levels.push(0));
                continue;
            };
            let mut cells = image.cells();
            let mut next = cells.next();
            for ((&index, (name, kind)), out) in sources.iter().zip(&shape.columns).zip(columns) {
                while next.is_some_and(|cell| cell.0 < index) {
                    next = cells.next();
                }
                let (column, place) = (&table.described.columns[index], (side, name.as_str()));
                let Some((_, cell)) = next.filter(|cell| cell.0 == index) else {
                    remark(&mut self.missing, place, None);
                    out.levels.push(1);
                    continue;
                };
                let certainty = match resolve(cell, index, row.before.as_ref(), &mut self.document)? {
                    Cell::Value(value) => push_value(value, (column, *kind), &mut self.text, out)?,
                    Cell::Null => {
                        out.levels.push(1);
                        continue;
                    }
                    changes => {
                        self.text.clear();
                        write_text(changes, column, &mut self.text).map(|_| None)?
                    }
                };
                out.levels.push(1 + u8::from(certainty.is_some()));
                match certainty {
                    None => remark(&mut self.unfit, place, Some(&self.text)),
                    Some(Certainty::Ambiguous) => remark(&mut self.ambiguous, place, None),
                    Some(_) => {}
                }
            }
        }
        let [.., place, rolled_back, missing, unfit, ambiguous] = fields else { return Ok(()) };
        place.push_number_field(Some(number));
        rolled_back.levels.push(1);
        rolled_back.values.push(is_rolled_back.into());
        end_remarks(&mut self.missing, b']', missing);
        end_remarks(&mut self.unfit, b'}', unfit);
        end_remarks(&mut self.ambiguous, b']', ambiguous);
        Ok(())
    }
}

/// In the order of [`EVENT_FIELDS`].
fn push_event(event: &Event, chosen: &ChosenEvent<Layout>, file: &str, out: &mut [Column]) {
    let (group, map) = (chosen.group, chosen.rows.table());
    let [schema, table, op, time, gtid, file_name, numbers @ .., statement] = &mut out[..EVENT_FIELDS.len()]
    else {
        return;
    };
    let texts = [&map.schema, &map.name, RowOperation::from(chosen.rows.operation()).name(), file];
    [schema, table, op, file_name]
        .into_iter()
        .zip(texts)
        .for_each(|(out, text)| out.push_text_field(Some(text.as_bytes())));
    time.push_number_field(Some(statement_time(event)));
    gtid.push_text_field(group.gtid.map(|gtid| gtid.to_string()).as_deref().map(str::as_bytes));
    statement.push_text_field(statement_of_rows(event).as_deref().map(str::as_bytes));
    let (server_id, thread_id) = (Some(event.header.server_id.into()), group.thread_id.map(u64::from));
    let values = [
        Some(group.number),
        Some(group.offset),
        Some(event.offset),
        event.inner_offset,
        server_id,
        thread_id,
    ];
    numbers.iter_mut().zip(values).for_each(|(out, number)| out.push_number_field(number));
}

impl ColumnsTask {
    #[cold]
    pub fn new(chooser: RowChooser<()>, files: FileNames, run: String) -> Self {
        Self {
            chooser: chooser.for_task(),
            files,
            run,
            pieces: 0,
            bytes: 0,
            batches: Vec::new(),
            last_sizes: Vec::new(),
            remarks: Remarks::default(),
            unsent: Default::default(),
        }
    }

    fn event(&mut self, event: &Event) -> Result<(), Error> {
        if event.header.kind.operation().is_none() {
            return Ok(());
        }
        let projection = self.chooser.projection.clone();
        let layout = |map: &TableMap, table: &DescribedTable| {
            let unlisted = projection.unlisted(table);
            let sources: Vec<_> = (0..unlisted.len()).filter(|&index| !unlisted[index]).collect();
            let columns =
                sources.iter().map(|&at| (table.columns[at].name.clone(), kind_of(&table.columns[at])));
            let shape =
                TableShape { schema: map.schema.clone(), name: map.name.clone(), columns: columns.collect() };
            Layout { shape, sources, batch: None }
        };
        let Some(chosen) = self.chooser.choose(event, layout)? else { return Ok(()) };
        let Layout { shape, batch, .. } = &mut chosen.table.prepared;
        batch.take_if(|(piece, _)| *piece != self.pieces);
        let &mut (_, place) = batch.get_or_insert_with(|| {
            let mut columns = vec![Column::default(); FIELDS + 2 * shape.columns.len()];
            // A mass change fills each piece as it did the last, and growing would copy it several times.
            for (column, &(levels, values)) in
                columns.iter_mut().zip(self.last_sizes.iter().filter(|_| self.batches.is_empty()))
            {
                (column.levels, column.values) = (Vec::with_capacity(levels), Vec::with_capacity(values));
            }
            self.batches.push(Batch {
                run: self.run.clone(),
                shape: shape.clone(),
                events: Vec::new(),
                columns,
            });
            (self.pieces, self.batches.len() - 1)
        });
        let (batch, mut rows) = (&mut self.batches[place], 0);
        for (row, number) in chosen.rows.clone().zip(0..) {
            let row = row?;
            if chosen.table.wants(&row)? {
                self.remarks.push_row(
                    &row,
                    (number, chosen.rolled_back),
                    chosen.table,
                    &mut batch.columns,
                )?;
                rows += 1;
            }
        }
        if rows > 0 {
            push_event(event, &chosen, self.files.get(chosen.transaction()), &mut batch.columns);
            batch.events.push(rows);
            self.bytes += chosen.rows.bytes() + rows as usize * batch.columns.len();
            // The job must not end before the parts of a long value have been taken.
            self.bytes += batch.long_columns().count() * PIECE_BYTES;
        }
        Ok(())
    }
}

impl Task for ColumnsTask {
    /// Batches in `postcard`, one after the other; or a part of the long columns that follow one.
    type Piece = ByteBuf;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        Ok(self.event(event).map_err(|error| error.at(event.offset))?)
    }

    fn is_full(&self) -> bool {
        self.bytes >= PIECE_BYTES || !self.unsent.0.is_empty()
    }

    #[cold]
    fn take(&mut self) -> ByteBuf {
        let (unsent, given) = &mut self.unsent;
        if let Some(values) = unsent.front() {
            let part = values[*given..values.len().min(*given + PIECE_BYTES)].to_vec();
            *given = (*given + part.len()) % values.len();
            if *given == 0 {
                unsent.pop_front();
            }
            return part.into();
        }
        (self.pieces, self.bytes) = (self.pieces + 1, 0);
        let room = |bytes: &[u8]| (bytes.len() + bytes.len() / 8).min(PIECE_BYTES);
        let first = self.batches.first().map_or(&[][..], |batch| &batch.columns);
        self.last_sizes = first.iter().map(|column| (room(&column.levels), room(&column.values))).collect();
        // Only one batch can have them, and it goes last.
        if let Some(at) = self.batches.iter_mut().position(|batch| batch.long_columns().next().is_some()) {
            for column in self.batches[at].long_columns() {
                column.bytes_apart = column.values.len();
                unsent.push_back(std::mem::take(&mut column.values));
            }
            self.batches[at..].rotate_left(1);
        }
        let columns = self.batches.iter().flat_map(|batch| &batch.columns);
        let bytes: usize = columns.map(|column| column.levels.len() + column.values.len() + 256).sum();
        let batches = self.batches.drain(..).filter(|batch| !batch.events.is_empty());
        // Writing to memory cannot fail.
        batches
            .fold(Vec::with_capacity(bytes + bytes / 64), |out, batch| {
                postcard::to_extend(&batch, out).unwrap_or_default()
            })
            .into()
    }
}
