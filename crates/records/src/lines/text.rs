//! A line for each row that people can read and `grep`:
//! `2024-02-29 12:00:01  1234  update  shop.t  id=7  name="a" -> "b"`

use std::io::Write;

use binlogscope_decode::value::{Certainty, ValueFormat};
use binlogscope_decode::{Cell, Error, Event, Image};
use binlogscope_rows::{
    CellReader, ChosenEvent, RowOperation, side_by_side, statement_of_rows, statement_time,
};
use binlogscope_schema::DescribedColumn;
use binlogscope_text::{format_time, is_control_or_bidi, write_json};
use serde::{Deserialize, Serialize};

use crate::files::FileNames;
use crate::long_value::{Spelling, is_long, write_long};

/// In quotes, with JSON's escapes, unless the name needs none.
pub fn write_name(name: &str, out: &mut Vec<u8>) {
    if name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$' | '@')) {
        out.extend_from_slice(name.as_bytes());
    } else {
        write_json(&name, out);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct TextWriter {
    files: FileNames,
    with_statements: bool,
    #[serde(skip)]
    reader: CellReader,
}

impl TextWriter {
    pub(super) fn new(files: FileNames, with_statements: bool) -> Self {
        Self { files, with_statements, reader: CellReader::default() }
    }

    // The page does not offer it, so there it is built for size.
    #[cfg_attr(target_arch = "wasm32", cold)]
    pub(super) fn write(
        &mut self,
        event: &Event,
        chosen: ChosenEvent<()>,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let file = self
            .files
            .are_several()
            .then(|| self.files.get(chosen.transaction()).replace(is_control_or_bidi, "?"));
        let ChosenEvent { rows, table, group, rolled_back } = chosen;
        let (mut head, reader) = (Vec::new(), &mut self.reader);
        let (time, operation) =
            (format_time(statement_time(event)), RowOperation::from(rows.operation()).name());
        _ = match file {
            Some(name) => write!(head, "{time}  {name}:{:<10}  {operation}  ", group.offset),
            None => write!(head, "{time}  {:>10}  {operation}  ", group.offset),
        };
        write_name(&rows.table().schema, &mut head);
        head.push(b'.');
        write_name(&rows.table().name, &mut head);
        let mut tail = Vec::from(if rolled_back { "  [rolled back]" } else { "" });
        if self.with_statements {
            group.thread_id.iter().for_each(|id| _ = write!(tail, "  [connection {id}]"));
            if let Some(statement) = statement_of_rows(event) {
                tail.extend_from_slice(b"  -- ");
                write_json(&statement, &mut tail);
            }
        }
        tail.push(b'\n');

        for row in rows {
            let row = row?;
            if !table.wants(&row)? {
                continue;
            }
            out.extend_from_slice(&head);
            let columns = &table.described.columns;
            for (index, old, new) in side_by_side(&row).filter(|cells| !table.hidden.contains(cells.0)) {
                out.extend_from_slice(b"  ");
                write_name(&columns[index].name, out);
                out.push(b'=');
                let mut write =
                    |cell, out: &mut _| write_cell((index, cell), row.before.as_ref(), columns, reader, out);
                match (old, new) {
                    (old, Some(new)) if row.before.is_some() && old != Some(new) => {
                        old.map_or(Ok(()), |old| write(old, out))?;
                        out.extend_from_slice(if old.is_some() { b" -> " } else { b"(not logged) -> " });
                        write(new, out)?;
                    }
                    _ => old.or(new).map_or(Ok(()), |cell| write(cell, out))?,
                }
            }
            out.extend_from_slice(&tail);
        }
        Ok(())
    }
}

/// An ambiguous value is followed by a question mark.
fn write_cell(
    cell: (usize, Cell),
    before: Option<&Image>,
    columns: &[DescribedColumn],
    reader: &mut CellReader,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    use ValueFormat as F;
    if is_long(cell.1) {
        out.push(b'"');
        let (certainty, _) = write_long(cell, before, (&columns[cell.0], Spelling::Json), out)?;
        out.extend_from_slice(if certainty == Certainty::Ambiguous { b"\"?" } else { b"\"" });
        return Ok(());
    }
    let Some(shown) = reader.read(cell, before, columns)? else {
        out.extend_from_slice(b"NULL");
        return Ok(());
    };
    match columns[cell.0].format {
        F::Integer { .. } | F::Decimal { .. } | F::Float | F::Double | F::Bit | F::Year => {
            out.extend_from_slice(shown.text.as_bytes());
        }
        _ => write_json(&shown.text, out),
    }
    out.extend((shown.certainty == Certainty::Ambiguous).then_some(b'?'));
    Ok(())
}
