//! A line of JSON for each row. All that rows share is formatted once, for the table or for the event.

use binlogscope_decode::value::{Certainty, Charset, ValueFormat};
use binlogscope_decode::{Cell, Error, Event, EventData, Image, Row, TableMap};
use binlogscope_rows::{
    ChosenEvent, RowOperation, Table, resolve, statement_of_rows, statement_time, write_text,
};
use binlogscope_schema::{Catalog, DescribedColumn, DescribedTable, TableCache};
use binlogscope_text::write_json;
use serde::{Deserialize, Serialize};

use super::json_string::{append_if_plain, may_need_escapes};
use crate::files::FileNames;
use crate::long_value::{LONG_BYTES, Speller, Spelling, is_long, write_long};

/// Writes the same lines from a stream of events, with no index. So it cannot mark what is rolled back later.
#[derive(Clone)]
pub struct RowLines {
    tables: TableCache<Table<JsonTable>>,
    writer: JsonWriter,
}

impl RowLines {
    pub fn new(file: &str) -> Self {
        Self { tables: TableCache::default(), writer: JsonWriter::new(FileNames::only(file)) }
    }

    /// Appends a line for each row of the event, if it has any.
    pub fn write(&mut self, event: &Event, catalog: &Catalog, out: &mut Vec<u8>) -> Result<(), Error> {
        let (EventData::Rows(rows), Some(group)) = (event.data()?, event.group()) else { return Ok(()) };
        let (map, bytes) = (rows.table(), rows.bytes());
        let table = self
            .tables
            .get(catalog, map, group.number as usize, |it| Table::whole(JsonTable::new(map, &it), it));
        let chosen = ChosenEvent { rows, table, group, rolled_back: false };
        let start = out.len();
        // Not by `JsonWriter::write`, which would bring all of searching into the decoder's wasm.
        self.writer.start_event(event, &chosen);
        for row in chosen.rows {
            row.and_then(|row| self.writer.write_row(&row, chosen.table, out))
                .map_err(|error| error.at(event.offset))?;
        }
        if bytes >= LONG_BYTES {
            let lines = out.split_off(start);
            Speller::default().spell(&lines, usize::MAX, out);
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct JsonTable {
    /// `{"schema":"shop","table":"t","op":"`
    opening: Vec<u8>,
    columns: Vec<JsonColumn>,
}

#[derive(Clone)]
struct JsonColumn {
    /// `"name":"`
    key: Vec<u8>,
    /// The same and padding, if it fits. Copying a fixed size needs no call.
    short_key: Option<[u8; 32]>,
    /// Whether values can hold any character, where most types have only digits and signs.
    is_text: bool,
    /// Whether a value of printable ASCII is its own text.
    keeps_ascii: bool,
}

impl JsonTable {
    #[cold]
    pub(super) fn new(map: &TableMap, table: &DescribedTable) -> Self {
        let mut opening = b"{\"schema\":".to_vec();
        write_json(&map.schema, &mut opening);
        opening.extend_from_slice(b",\"table\":");
        write_json(&map.name, &mut opening);
        opening.extend_from_slice(b",\"op\":\"");
        let column = |column: &DescribedColumn| {
            use ValueFormat as F;
            let mut key = Vec::new();
            write_json(&column.name, &mut key);
            key.extend_from_slice(b":\"");
            let short_key =
                (key.len() <= 32).then(|| std::array::from_fn(|at| key.get(at).copied().unwrap_or(0)));
            JsonColumn {
                short_key,
                key,
                keeps_ascii: matches!(column.format, F::String { charset, compressed: false, .. }
                    if charset.is_none_or(|charset| charset != Charset::BINARY && charset.extends_ascii())),
                is_text: matches!(column.format, F::String { .. } | F::Enum(_) | F::Set(_) | F::Json),
            }
        };
        Self { opening, columns: table.columns.iter().map(column).collect() }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct JsonWriter {
    files: FileNames,
    /// What comes before the images and after them, for the current event.
    head: Vec<u8>,
    tail: Vec<u8>,
    /// The GTID and the file of this transaction, as JSON.
    place: Option<(u64, Vec<u8>)>,
    ambiguous: Vec<usize>,
    document: Vec<u8>,
    unescaped: Vec<u8>,
}

fn push_field(name: &[u8], number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(name);
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

impl JsonWriter {
    pub(super) fn new(files: FileNames) -> Self {
        Self { files, ..Self::default() }
    }

    pub(super) fn write(
        &mut self,
        event: &Event,
        chosen: ChosenEvent<JsonTable>,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        self.start_event(event, &chosen);
        let ChosenEvent { rows, table, .. } = chosen;
        for row in rows {
            let row = row?;
            if table.wants(&row)? {
                self.write_row(&row, table, out)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn write_row(&mut self, row: &Row, table: &Table<JsonTable>, out: &mut Vec<u8>) -> Result<(), Error> {
        out.extend_from_slice(&self.head);
        self.image(row.before.as_ref(), None, table, out)?;
        out.extend_from_slice(b",\"after\":");
        self.image(row.after.as_ref(), row.before.as_ref(), table, out)?;
        if !self.ambiguous.is_empty() {
            self.list_ambiguous(&table.prepared.columns, out);
        }
        out.extend_from_slice(&self.tail);
        Ok(())
    }

    fn start_event(&mut self, event: &Event, chosen: &ChosenEvent<JsonTable>) {
        let (head, tail, group) = (&mut self.head, &mut self.tail, chosen.group);
        head.clone_from(&chosen.table.prepared.opening);
        head.extend_from_slice(RowOperation::from(chosen.rows.operation()).name().as_bytes());
        head.extend_from_slice(b"\",\"before\":");

        self.place.take_if(|(transaction, _)| *transaction != group.number);
        let (_, place) = self.place.get_or_insert_with(|| {
            let mut text = Vec::new();
            write_json(&group.gtid.map(|gtid| gtid.to_string()), &mut text);
            text.extend_from_slice(b",\"file\":");
            write_json(&self.files.get(group.number as usize), &mut text);
            (group.number, text)
        });
        tail.clear();
        if chosen.rolled_back {
            tail.extend_from_slice(b",\"rolledBack\":true");
        }
        push_field(b",\"transaction\":", group.number, tail);
        push_field(b",\"offset\":", group.offset, tail);
        push_field(b",\"time\":", statement_time(event), tail);
        tail.extend_from_slice(b",\"gtid\":");
        tail.extend_from_slice(place);
        tail.extend_from_slice(b",\"threadId\":");
        write_json(&group.thread_id, tail);
        tail.extend_from_slice(b",\"statement\":");
        write_json(&statement_of_rows(event), tail);
        tail.extend_from_slice(b"}\n");
    }

    #[inline]
    fn image(
        &mut self,
        image: Option<&Image>,
        before: Option<&Image>,
        table: &Table<JsonTable>,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let Some(image) = image else {
            out.extend_from_slice(b"null");
            return Ok(());
        };
        out.push(b'{');
        let (keys, columns) = (&table.prepared.columns[..], &table.described.columns[..]);
        for (index, cell) in image.cells() {
            if table.hidden.contains(index) {
                continue;
            }
            let JsonColumn { key, short_key, is_text, keeps_ascii } = &keys[index];
            let start = out.len() + key.len();
            match short_key {
                Some(padded) => out.extend_from_slice(padded),
                None => out.extend_from_slice(key),
            }
            out.truncate(start);
            let certainty = match cell {
                Cell::Null => {
                    out.pop();
                    out.extend_from_slice(b"null,");
                    continue;
                }
                _ if is_long(cell) => {
                    write_long((index, cell), before, (&columns[index], Spelling::Json), out)?.0
                }
                Cell::Value(value) if !is_text => columns[index].format.write(value, out)?,
                Cell::Value(value) if *keeps_ascii && append_if_plain(value, out) => Certainty::Exact,
                _ => self.text((index, cell), before, &columns[index], out)?,
            };
            if certainty == Certainty::Ambiguous {
                self.ambiguous.push(index);
            }
            out.extend_from_slice(b"\",");
        }
        out.pop_if(|last| *last == b',');
        out.push(b'}');
        Ok(())
    }

    /// Writes a cell that may hold any character. Its opening quote is there, and its closing one is not.
    #[inline(never)]
    fn text(
        &mut self,
        (index, cell): (usize, Cell),
        before: Option<&Image>,
        column: &DescribedColumn,
        out: &mut Vec<u8>,
    ) -> Result<Certainty, Error> {
        let start = out.len();
        let certainty = write_text(resolve(cell, index, before, &mut self.document)?, column, out)?;
        if may_need_escapes(&out[start..]) {
            self.unescaped.clear();
            self.unescaped.extend_from_slice(&out[start..]);
            out.truncate(start - 1);
            write_json(&String::from_utf8_lossy(&self.unescaped), out);
            out.pop();
        }
        Ok(certainty.unwrap_or(Certainty::Exact))
    }

    fn list_ambiguous(&mut self, keys: &[JsonColumn], out: &mut Vec<u8>) {
        self.ambiguous.sort_unstable();
        self.ambiguous.dedup();
        out.extend_from_slice(b",\"ambiguous\":[");
        for index in self.ambiguous.drain(..) {
            let key = &keys[index].key;
            out.extend_from_slice(key.strip_suffix(b":\"").unwrap_or(key));
            out.push(b',');
        }
        out.pop();
        out.push(b']');
    }
}
