//! Whether a row holds a value that someone is looking for.

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{Error, Image, Row};
use binlogscope_schema::DescribedTable;
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::cell::{CellReader, cell_at};

/// A row matches if either of its images does. ASCII letters match in either case.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RowSearch {
    /// As `rows` shows it. With a column, `NULL` also finds SQL NULL.
    pub value: String,
    /// Look only in the column of this name, or at this position, such as `@2`.
    pub column: Option<String>,
    /// Look only at the primary key, with commas between the values of its columns. The first column
    /// stands in for a key that is not known.
    pub key: Option<bool>,
    /// Find the value inside longer ones too.
    pub contains: Option<bool>,
}

impl RowSearch {
    pub fn check(&self) -> binlogscope_text::Result<()> {
        if self.column.is_some() && self.key == Some(true) {
            let message = "search.column and search.key name two places to look";
            return Err(binlogscope_text::Error::bad_request(message, "Give one of them."));
        }
        Ok(())
    }
}

/// A search, fitted to one table.
#[derive(Clone)]
pub struct Matcher {
    /// In lower case: one value, or one for each column of a key.
    wanted: Vec<String>,
    place: Place,
    contains: bool,
    reader: CellReader,
    lowered: String,
}

#[derive(Clone)]
enum Place {
    Anywhere,
    /// All of these must match.
    Columns(Vec<usize>),
}

/// Without the zeros that a number's or a time's type adds, so that `12.5` finds `12.50`.
fn significant(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

impl Matcher {
    /// `None` if no row of the table can match.
    pub fn new(search: &RowSearch, table: &DescribedTable) -> Option<Self> {
        let value = search.value.to_ascii_lowercase();
        let mut wanted = vec![value.clone()];
        let place = if let Some(name) = search.column.as_deref().map(str::trim) {
            let by_name =
                table.columns.iter().position(|column| column.name.to_lowercase() == name.to_lowercase());
            let by_position = || name.strip_prefix('@')?.parse::<usize>().ok()?.checked_sub(1);
            Place::Columns(vec![by_name.or_else(by_position)?])
        } else if search.key == Some(true) {
            let key = table.key.clone().unwrap_or(vec![0]);
            wanted = value.splitn(key.len(), ',').map(|part| part.trim().to_owned()).collect();
            Place::Columns(key)
        } else {
            Place::Anywhere
        };
        let contains = search.contains == Some(true);
        Some(Self { wanted, place, contains, reader: CellReader::default(), lowered: String::new() })
    }

    pub fn matches(&mut self, row: &Row, table: &DescribedTable) -> Result<bool, Error> {
        for image in [&row.before, &row.after].into_iter().flatten() {
            if self.image_matches(image, row.before.as_ref(), table)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn image_matches(
        &mut self,
        image: &Image,
        before: Option<&Image>,
        table: &DescribedTable,
    ) -> Result<bool, Error> {
        let Self { wanted, place, contains, reader, lowered } = self;
        let mut holds = |(index, cell), wanted: &str, null: bool| -> Result<bool, Error> {
            let Some(shown) = reader.read((index, cell), before, &table.columns)? else { return Ok(null) };
            Ok(if *contains {
                shown.text.clone_into(lowered);
                lowered.make_ascii_lowercase();
                lowered.contains(wanted)
            } else if matches!(
                table.columns[index].format,
                ValueFormat::Decimal { .. } | ValueFormat::Temporal(_)
            ) {
                significant(shown.text) == significant(wanted)
            } else {
                shown.text.eq_ignore_ascii_case(wanted)
            })
        };
        let Place::Columns(columns) = place else {
            for cell in image.cells() {
                if holds(cell, &wanted[0], false)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        };
        // Fewer values than columns find the rows whose key starts with them.
        for (&index, wanted) in columns.iter().zip(wanted.iter()) {
            let Some(cell) = cell_at(image, index) else { return Ok(false) };
            if !holds((index, cell), wanted, wanted == "null")? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
