use super::header::{EventType, Operation};
use super::table_map::TableMap;
use crate::column::{TypeCode, Width};
use crate::cursor::{Cursor, bit, too_short};
use crate::error::{Error, ErrorKind, Result};

/// Out of line: the compiler vectorizes it, at a cost that tables of a few columns should not pay.
#[inline(never)]
fn count_ones(bitmap: &[u8]) -> u32 {
    bitmap.iter().map(|byte| byte.count_ones()).sum()
}

/// The columns that the images on one side of a rows event hold.
#[derive(Clone, Copy, Debug, Default)]
struct Present<'a> {
    bitmap: &'a [u8],
    /// The bits of `bitmap` that mean something.
    width: usize,
    count: usize,
}

impl<'a> Present<'a> {
    #[inline(always)]
    fn read(input: &mut Cursor<'a>, width: usize) -> Result<Self> {
        let bitmap = input.take(width.div_ceil(8))?;
        let set: u32 = match bitmap {
            [only] => only.count_ones(),
            _ => count_ones(bitmap),
        };
        let spare = bitmap.get(width / 8).map_or(0, |last| (last >> (width % 8)).count_ones());
        Ok(Self { bitmap, width, count: (set - spare) as usize })
    }
}

/// A rows event's fields between the table id and the rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowsHead<'a> {
    operation: Operation,
    flags: u16,
    before: Present<'a>,
    after: Present<'a>,
    partial_json: bool,
}

impl<'a> RowsHead<'a> {
    #[inline(always)]
    pub fn read(input: &mut Cursor<'a>, kind: EventType, operation: Operation) -> Result<Self> {
        let flags = input.u16()?;
        if kind.has_extra_row_data() {
            let length = input.u16()?;
            input.take(length.saturating_sub(2).into())?;
        }
        let width = usize::try_from(input.packed()?).map_err(|_| too_short())?;
        let before = Present::read(input, width)?;
        let after = if operation == Operation::Update { Present::read(input, width)? } else { before };
        Ok(Self { operation, flags, before, after, partial_json: kind == EventType::PARTIAL_UPDATE_ROWS })
    }
}

/// The rows of one rows event, as an iterator. It stops after an error.
#[derive(Clone, Debug)]
pub struct Rows<'a> {
    table: &'a TableMap,
    head: RowsHead<'a>,
    input: Cursor<'a>,
    offset: u64,
}

/// One changed row.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct Row<'a> {
    /// The row before an update or a delete.
    pub before: Option<Image<'a>>,
    /// The row after an insert or an update.
    pub after: Option<Image<'a>>,
}

impl<'a> Rows<'a> {
    /// The [flag](Self::flags) on a statement's last rows event.
    pub const STATEMENT_END: u16 = 1;
    /// The [flag](Self::flags) for `foreign_key_checks = 0`.
    pub const NO_FOREIGN_KEY_CHECKS: u16 = 2;
    /// The [flag](Self::flags) for `unique_checks = 0`.
    pub const RELAXED_UNIQUE_CHECKS: u16 = 4;
    /// The [flag](Self::flags) with which MySQL 9.6 says that it also logs what foreign keys cascade to.
    pub const CASCADES_LOGGED: u16 = 16;
    /// The [flag](Self::flags) for MariaDB's `check_constraint_checks = 0`.
    pub const NO_CHECK_CONSTRAINTS: u16 = 128;

    #[inline(always)]
    pub(crate) fn new(
        table: &'a TableMap,
        head: RowsHead<'a>,
        input: Cursor<'a>,
        offset: u64,
    ) -> Result<Self> {
        if head.before.width > table.columns.len() {
            return Err(Error::malformed("a rows event has more columns than its table map"));
        }
        Ok(Self { table, head, input, offset })
    }

    /// The table that the rows belong to.
    #[inline]
    pub fn table(&self) -> &'a TableMap {
        self.table
    }

    /// Whether the rows are inserted, updated or deleted.
    #[inline]
    pub fn operation(&self) -> Operation {
        self.head.operation
    }

    /// The event's flags.
    #[inline]
    pub fn flags(&self) -> u16 {
        self.head.flags
    }

    /// Whether the images hold every column, as with `binlog_row_image=FULL`.
    #[inline]
    pub fn has_all_columns(&self) -> bool {
        let all = self.table.columns.len();
        self.head.before.count == all && self.head.after.count == all
    }

    /// The bytes of the images not yet iterated over.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.input.rest().len()
    }

    /// Counts the rows, and fails where iterating would.
    #[inline]
    pub fn total(&self) -> Result<u64> {
        let mut count = 0;
        self.visit(|_| {
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    #[inline(always)]
    fn image(&self, input: &mut Cursor<'a>, present: Present<'a>, diffs: &'a [u8]) -> Result<Image<'a>> {
        let (layout, bytes) = (&self.table.layout, input.rest());
        let has_all = present.count == self.table.columns.len() && diffs.is_empty();
        let whole_length = has_all.then(|| layout.whole_image_length(bytes)).flatten();
        let mut image = Image { table: self.table, present, diffs, bytes, is_whole: whole_length.is_some() };
        let length = match whole_length {
            Some(length) => length,
            None => image.measure()?,
        };
        image.bytes = input.take(length)?;
        Ok(image)
    }

    #[inline(always)]
    fn read_row(&self, input: &mut Cursor<'a>, row: &mut Row<'a>) -> Result<()> {
        let length = input.rest().len();
        if self.head.operation != Operation::Insert {
            row.before = Some(self.image(input, self.head.before, &[])?);
        }
        if self.head.operation != Operation::Delete {
            let has_diffs = self.head.partial_json && input.packed()? & 1 != 0;
            let diffs = input.take(if has_diffs { self.table.layout.json_columns.div_ceil(8) } else { 0 })?;
            row.after = Some(self.image(input, self.head.after, diffs)?);
        }
        if input.rest().len() == length {
            return Err(Error::malformed("a rows event has rows but no columns"));
        }
        Ok(())
    }

    /// Lends each row in turn. It is faster than the iterator, which copies each row.
    #[doc(hidden)]
    #[inline(always)]
    pub fn visit(&self, mut visit: impl FnMut(&Row<'a>) -> Result<()>) -> Result<()> {
        let (mut input, mut row) = (self.input, Row { before: None, after: None });
        while !input.is_empty() {
            self.read_row(&mut input, &mut row).map_err(|error| self.explain(error))?;
            visit(&row)?;
        }
        Ok(())
    }

    #[cold]
    fn explain(&self, error: Error) -> Error {
        let TableMap { schema, name, .. } = self.table;
        if self.table.lacks_fractional_digits() {
            let cause = format!(
                "{schema}.{name} has time columns in MariaDB's old fractional format, whose width is not logged"
            );
            return Error::new(ErrorKind::SchemaNeeded, self.offset, cause);
        }
        let cause = format!("the rows of {schema}.{name} do not fit its table map: {}", error.cause());
        Error::new(error.kind(), self.offset, cause)
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.input.is_empty() {
            return None;
        }
        let (mut input, mut row) = (self.input, Row { before: None, after: None });
        let read = self.read_row(&mut input, &mut row).map_err(|error| self.explain(error));
        self.input = if read.is_ok() { input } else { Cursor::new(&[]) };
        Some(read.map(|()| row))
    }
}

/// One side of a changed row. Its bytes are known to fit the table.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    table: &'a TableMap,
    present: Present<'a>,
    /// A bit per JSON column of the table, set where the value is a list of changes.
    diffs: &'a [u8],
    bytes: &'a [u8],
    /// It has every column, and none is NULL or a list of changes.
    is_whole: bool,
}

/// A value as it lies in a row image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "released closed")]
pub enum Cell<'a> {
    /// SQL NULL.
    Null,
    /// The value's bytes, without their length prefix.
    Value(&'a [u8]),
    /// Changes to the JSON document of the before image.
    JsonDiff(&'a [u8]),
}

impl<'a> Image<'a> {
    /// The image's length in the event, null bitmap included.
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Whether the image holds this column.
    #[inline]
    pub fn has(&self, column: usize) -> bool {
        column < self.present.width && bit(self.present.bitmap, column)
    }

    /// The columns that the image holds, each with its index in the table.
    #[inline]
    pub fn cells(&self) -> Cells<'a> {
        let (nulls, values) = self.bytes.split_at(self.present.count.div_ceil(8).min(self.bytes.len()));
        Cells { image: *self, nulls, values: Cursor::new(values), column: 0, taken: 0, json_seen: 0 }
    }

    /// One column's cell, if the image holds it.
    #[doc(hidden)]
    #[inline]
    pub fn cell(&self, column: usize) -> Option<Cell<'a>> {
        if self.is_whole {
            self.table.layout.value_in_whole(self.bytes, column).map(Cell::Value)
        } else {
            self.find(column)
        }
    }

    #[inline(never)]
    fn find(&self, column: usize) -> Option<Cell<'a>> {
        self.cells().find(|it| it.0 >= column).filter(|it| it.0 == column).map(|it| it.1)
    }

    /// Finds where the image ends, while `bytes` still runs to the end of the event.
    #[inline(never)]
    fn measure(self) -> Result<usize> {
        let mut cells = self.cells();
        if cells.nulls.len() * 8 < self.present.count {
            return Err(too_short());
        }
        while cells.read()?.is_some() {}
        Ok(self.bytes.len() - cells.values.rest().len())
    }
}

/// The iterator of [`Image::cells`].
#[derive(Clone, Debug)]
pub struct Cells<'a> {
    image: Image<'a>,
    nulls: &'a [u8],
    values: Cursor<'a>,
    column: usize,
    taken: usize,
    json_seen: usize,
}

impl<'a> Cells<'a> {
    #[inline(always)]
    fn read(&mut self) -> Result<Option<(usize, Cell<'a>)>> {
        let Image { table, present, diffs, .. } = self.image;
        while self.taken < present.count {
            let column = self.column;
            self.column += 1;
            let is_diff = !diffs.is_empty() && table.columns[column].kind.code == TypeCode::JSON && {
                self.json_seen += 1;
                bit(diffs, self.json_seen - 1)
            };
            if present.count < present.width && !bit(present.bitmap, column) {
                continue;
            }
            let is_null = bit(self.nulls, self.taken);
            self.taken += 1;
            let cell = match table.layout.widths[column] {
                _ if is_null => Cell::Null,
                _ if is_diff => Cell::JsonDiff(self.values.prefixed(4)?),
                Width::Fixed(bytes) => Cell::Value(self.values.take(bytes.into())?),
                Width::Prefixed(size) => Cell::Value(self.values.prefixed(size.into())?),
            };
            return Ok(Some((column, cell)));
        }
        Ok(None)
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = (usize, Cell<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.read().ok()?
    }
}
