//! The optional fields at the end of a table map.

use crate::column::{Column, ColumnType, TypeCode};
use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::limits::MAX_LABELS;

const SIGNEDNESS: u8 = 1;
const DEFAULT_CHARSET: u8 = 2;
const COLUMN_CHARSET: u8 = 3;
const NAMES: u8 = 4;
const SET_LABELS: u8 = 5;
const ENUM_LABELS: u8 = 6;
const PRIMARY_KEY: u8 = 8;
const PRIMARY_KEY_WITH_PREFIX: u8 = 9;
const LABEL_DEFAULT_CHARSET: u8 = 10;
const LABEL_COLUMN_CHARSET: u8 = 11;
const VISIBILITY: u8 = 12;

/// Fills in `columns`, and returns the primary key if the metadata tells whether there is one.
#[cold]
pub(super) fn read(
    mut input: Cursor,
    columns: &mut [Column],
    mariadb: bool,
    year_has_sign: bool,
) -> Result<Option<Vec<usize>>> {
    let has_charset = |kind: ColumnType| {
        kind.is_string() || kind.code == TypeCode::VECTOR || (mariadb && kind.code == TypeCode::GEOMETRY)
    };
    let has_sign = |kind: ColumnType| kind.is_numeric() && (year_has_sign || kind.code != TypeCode::YEAR);
    let has_labels = |kind: ColumnType| matches!(kind.code, TypeCode::ENUM | TypeCode::SET);
    let mut primary_key = None;
    let mut seen = [false; 256];
    while !input.is_empty() {
        let field = input.u8()?;
        let value = Cursor::new(input.packed_bytes()?);
        if std::mem::replace(&mut seen[usize::from(field)], true) {
            return Err(Error::malformed("a table map repeats a metadata field"));
        }
        match field {
            SIGNEDNESS => signedness(value.rest(), those(columns, has_sign)),
            DEFAULT_CHARSET => default_charset(value, those(columns, has_charset))?,
            COLUMN_CHARSET => column_charsets(value, those(columns, has_charset))?,
            LABEL_DEFAULT_CHARSET => default_charset(value, those(columns, has_labels))?,
            LABEL_COLUMN_CHARSET => column_charsets(value, those(columns, has_labels))?,
            NAMES => {
                names(value, columns)?;
                // Names mean full metadata, which has a key field for every table with a key.
                primary_key.get_or_insert_default();
            }
            SET_LABELS => labels(value, those(columns, |kind| kind.code == TypeCode::SET))?,
            ENUM_LABELS => labels(value, those(columns, |kind| kind.code == TypeCode::ENUM))?,
            PRIMARY_KEY | PRIMARY_KEY_WITH_PREFIX => {
                primary_key = Some(key(value, columns.len(), field == PRIMARY_KEY_WITH_PREFIX)?);
            }
            VISIBILITY => {
                for (column, visible) in columns.iter_mut().zip(high_bit_first(value.rest())) {
                    column.visible = Some(visible);
                }
            }
            _ => {}
        }
    }
    Ok(primary_key)
}

fn those(columns: &mut [Column], wanted: impl Fn(ColumnType) -> bool) -> Vec<&mut Column> {
    columns.iter_mut().filter(|column| wanted(column.kind)).collect()
}

fn high_bit_first(bitmap: &[u8]) -> impl Iterator<Item = bool> {
    bitmap.iter().flat_map(|byte| (0..8).map(move |bit| byte & (0x80 >> bit) != 0))
}

fn signedness(bitmap: &[u8], columns: Vec<&mut Column>) {
    for (column, unsigned) in columns.into_iter().zip(high_bit_first(bitmap)) {
        column.unsigned = Some(unsigned);
    }
}

fn collation(value: &mut Cursor) -> Result<Option<u16>> {
    Ok(u16::try_from(value.packed()?).ok())
}

fn default_charset(mut value: Cursor, mut columns: Vec<&mut Column>) -> Result<()> {
    let default = collation(&mut value)?;
    columns.iter_mut().for_each(|column| column.collation = default);
    while !value.is_empty() {
        let (index, exception) = (value.packed()?, collation(&mut value)?);
        if let Some(column) = usize::try_from(index).ok().and_then(|index| columns.get_mut(index)) {
            column.collation = exception;
        }
    }
    Ok(())
}

fn column_charsets(mut value: Cursor, columns: Vec<&mut Column>) -> Result<()> {
    for column in columns {
        if !value.is_empty() {
            column.collation = collation(&mut value)?;
        }
    }
    Ok(())
}

fn names(mut value: Cursor, columns: &mut [Column]) -> Result<()> {
    for column in columns {
        if !value.is_empty() {
            column.name = Some(String::from_utf8_lossy(value.packed_bytes()?).into_owned());
        }
    }
    Ok(())
}

fn labels(mut value: Cursor, columns: Vec<&mut Column>) -> Result<()> {
    for column in columns {
        let count = value.packed()?;
        if count > MAX_LABELS as u64 {
            return Err(Error::past_limit("a column's label count", count, MAX_LABELS as u64));
        }
        let labels = (0..count).map(|_| value.packed_bytes().map(<[u8]>::to_vec));
        column.labels = Some(labels.collect::<Result<_>>()?);
    }
    Ok(())
}

fn key(mut value: Cursor, column_count: usize, with_prefix: bool) -> Result<Vec<usize>> {
    let mut key = Vec::new();
    while !value.is_empty() {
        let index = value.packed()?;
        if index >= column_count as u64 || key.len() >= column_count {
            return Err(Error::malformed("a primary key names a column that its table lacks"));
        }
        key.push(index as usize);
        if with_prefix {
            value.packed()?;
        }
    }
    Ok(key)
}
