use super::layout::Layout;
use super::table_metadata;
use crate::column::{Column, ColumnType, TypeCode, Width};
use crate::cursor::{Cursor, bit};
use crate::error::{Error, Result};
use crate::limits::MAX_COLUMNS;

/// A table as the rows events after it see it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableMap {
    /// The database.
    pub schema: String,
    /// The table's name.
    pub name: String,
    /// The columns, in the table's order.
    pub columns: Vec<Column>,
    /// The columns of the primary key. `None` where the log does not say: only full metadata has keys.
    pub primary_key: Option<Vec<usize>>,
    /// Whether MariaDB wrote the map.
    pub mariadb: bool,
    /// Whether its server gives YEAR a bit in the signedness. MySQL up to 8.0.21 does not.
    pub year_has_sign: bool,
    pub(crate) slot: u32,
    pub(crate) description: Box<[u8]>,
    pub(crate) layout: Layout,
    /// Whether a definition said how many fractional digits the old temporal columns have.
    pub(crate) digits_known: bool,
}

fn identifier(input: &mut Cursor) -> Result<String> {
    let text = input.packed_bytes()?;
    input.take(1)?;
    Ok(String::from_utf8_lossy(text).into_owned())
}

impl TableMap {
    /// How a column's values lie in a row image.
    pub fn width(&self, column: usize) -> Option<Width> {
        self.layout.widths.get(column).copied()
    }

    /// Parses a [`description`](Self::description) that MariaDB wrote, or MySQL from 8.0.22 on.
    pub fn parse(description: &[u8], mariadb: bool) -> Result<Self> {
        Self::parse_for(description, mariadb, true)
    }

    /// As [`parse`](Self::parse), for any server: see [`year_has_sign`](Self::year_has_sign).
    pub fn parse_for(description: &[u8], mariadb: bool, year_has_sign: bool) -> Result<Self> {
        let mut input = Cursor::new(description);
        let schema = identifier(&mut input)?;
        let name = identifier(&mut input)?;
        let count = input.packed()?;
        if count > MAX_COLUMNS as u64 {
            return Err(Error::past_limit("a table's column count", count, MAX_COLUMNS as u64));
        }
        let codes = input.take_stated(count)?;
        let mut metadata = Cursor::new(input.packed_bytes()?);
        let nullable = input.take(codes.len().div_ceil(8))?;

        let mut columns = Vec::with_capacity(codes.len());
        for (index, &code) in codes.iter().enumerate() {
            let kind = ColumnType::read(TypeCode(code), &mut metadata)?;
            columns.push(Column::new(kind, bit(nullable, index)));
        }
        let primary_key = table_metadata::read(input, &mut columns, mariadb, year_has_sign)?;
        let layout = Layout::of(&columns)?;
        let description = description.into();
        Ok(Self {
            schema,
            name,
            columns,
            primary_key,
            mariadb,
            year_has_sign,
            slot: 0,
            description,
            layout,
            digits_known: false,
        })
    }

    /// The event's body after the table id and flags. One server's maps with equal descriptions are equal.
    pub fn description(&self) -> &[u8] {
        &self.description
    }

    /// How each column's values lie in a row image, for callers who walk the images themselves.
    pub fn widths(&self) -> &[Width] {
        &self.layout.widths
    }

    /// Numbers the distinct maps that one reader has met, from 0, so that callers can cache by it.
    #[inline]
    pub fn slot(&self) -> usize {
        self.slot as usize
    }

    /// Whether the rows may hold MariaDB's old fractional time columns, whose width the map leaves open.
    pub fn lacks_fractional_digits(&self) -> bool {
        self.mariadb && !self.digits_known && self.columns.iter().any(|column| column.kind.is_old_temporal())
    }

    /// Supplies each column's fractional digits from the table's definition. Does nothing unless the map
    /// [lacks](Self::lacks_fractional_digits) them and `digits` has one entry per column.
    pub fn set_fractional_digits(&mut self, digits: &[u8]) -> Result<()> {
        if !self.lacks_fractional_digits() || digits.len() != self.columns.len() {
            return Ok(());
        }
        for (column, &digits) in self.columns.iter_mut().zip(digits) {
            if column.kind.is_old_temporal() {
                column.kind.meta = digits.min(6).into();
            }
        }
        self.layout = Layout::of(&self.columns)?;
        self.digits_known = true;
        Ok(())
    }
}
