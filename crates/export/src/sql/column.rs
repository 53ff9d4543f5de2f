//! One column's values in statements.

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{Cell, TableMap};
use binlogscope_rows::{Variables, quoted_name, write_exact_match, write_json_changes, write_literal};
use binlogscope_schema::{DescribedColumn, DescribedTable, TableName};

use super::refusal::{Reason, Stop};

#[derive(Clone)]
pub(crate) struct SqlColumn {
    pub name: Vec<u8>,
    pub format: ValueFormat,
    pub generated: bool,
    /// Whether it is of a type that can have ON UPDATE CURRENT_TIMESTAMP.
    pub may_tick: bool,
    /// Why a value that has two readings is refused, if the column can have such.
    pub doubt: Option<Reason>,
}

/// Whether some of the column's values mean one thing or another, by a type that is not known.
pub(super) fn is_doubtful(map: &TableMap, column: &DescribedColumn) -> bool {
    match column.format {
        ValueFormat::Integer { unsigned, .. } => unsigned.is_none(),
        // It may have been INET4, INET6 or UUID, which take only values of their full length.
        ValueFormat::String { charset: None, fixed_bytes: 4 | 16, .. } => map.mariadb && column.was_redefined,
        _ => false,
    }
}

impl SqlColumn {
    pub fn new(map: &TableMap, table: &DescribedTable, index: usize) -> Self {
        let column = &table.columns[index];
        Self {
            name: quoted_name(&column.name),
            format: column.format.clone(),
            generated: column.generated,
            may_tick: column.has_date_and_time(),
            doubt: is_doubtful(map, column).then(|| Reason::UnknownType {
                column: format!("{}.{}", TableName::of(map), column.name),
                needs_dump_time: table.needs_dump_time,
            }),
        }
    }

    #[inline]
    fn check(&self, value: &[u8]) -> Result<(), Reason> {
        let Some(doubt) = &self.doubt else { return Ok(()) };
        let has_two_readings = match self.format {
            ValueFormat::String { fixed_bytes, .. } => value.len() < fixed_bytes.into(),
            _ => value.last().is_some_and(|&high| high >= 0x80),
        };
        if has_two_readings { Err(doubt.clone()) } else { Ok(()) }
    }

    pub fn write(
        &self,
        cell: Option<Cell>,
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        match cell {
            Some(Cell::Value(value)) => {
                self.check(value)?;
                match variables.take(value, &self.format)? {
                    Some(expression) => out.extend_from_slice(expression.as_bytes()),
                    None => write_literal(value, &self.format, out)?,
                }
            }
            Some(Cell::JsonDiff(diff)) => write_json_changes(&self.name, diff, out)?,
            Some(Cell::Null) => out.extend_from_slice(b"NULL"),
            None => out.extend_from_slice(&self.name),
        }
        Ok(())
    }

    pub fn write_exact_match(
        &self,
        cell: Option<Cell>,
        variables: &mut Variables,
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        let Some(Cell::Value(value)) = cell else {
            out.extend_from_slice(&self.name);
            out.extend_from_slice(b" IS NULL");
            return Ok(());
        };
        self.check(value)?;
        match variables.take(value, &self.format)? {
            Some(it) => out.extend(
                [b"CAST(", &self.name[..], b" AS BINARY) = CAST(", it.as_bytes(), b" AS BINARY)"].concat(),
            ),
            None => write_exact_match(&self.name, value, &self.format, out)?,
        }
        Ok(())
    }

    /// Whether it is not known if the column pads its values.
    pub fn may_pad(&self) -> bool {
        matches!(self.format, ValueFormat::String { charset: None, fixed_bytes: 1.., .. })
    }
}
