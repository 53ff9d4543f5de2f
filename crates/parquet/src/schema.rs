//! A table's Parquet schema.

use std::sync::Arc;

use binlogscope_records::columns::{ColumnKind, EVENT_FIELDS, ROW_FIELDS, TableShape};
use parquet::basic::{LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::errors::Result;
use parquet::schema::types::{Type, TypePtr};

fn field(name: &str, kind: ColumnKind) -> Result<TypePtr> {
    use ColumnKind as K;
    let physical = match (kind, kind.bytes()) {
        (K::Boolean, _) => Physical::BOOLEAN,
        (K::Float, _) => Physical::FLOAT,
        (K::Double, _) => Physical::DOUBLE,
        (_, Some(4)) => Physical::INT32,
        (_, Some(8)) => Physical::INT64,
        (_, Some(_)) => Physical::FIXED_LEN_BYTE_ARRAY,
        (_, None) => Physical::BYTE_ARRAY,
    };
    let mut builder = Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL);
    let logical = match kind {
        K::Integer { bits, is_signed } => Some(LogicalType::integer(bits as i8, is_signed)),
        K::Decimal { precision, scale } => {
            builder = builder.with_precision(precision.into()).with_scale(scale.into());
            Some(LogicalType::decimal(scale.into(), precision.into()))
        }
        K::Date => Some(LogicalType::Date),
        K::Timestamp { is_utc } => Some(LogicalType::timestamp(is_utc, TimeUnit::MICROS)),
        K::Text => Some(LogicalType::String),
        _ => None,
    };
    if physical == Physical::FIXED_LEN_BYTE_ARRAY {
        builder = builder.with_length(size_of::<i128>() as i32);
    }
    builder.with_logical_type(logical).build().map(Arc::new)
}

pub(crate) fn schema(shape: &TableShape) -> Result<TypePtr> {
    let mut fields = EVENT_FIELDS
        .iter()
        .chain(&ROW_FIELDS)
        .map(|&(name, kind)| field(name, kind))
        .collect::<Result<Vec<_>>>()?;
    let columns = shape.columns.iter().map(|(name, kind)| field(name, *kind)).collect::<Result<Vec<_>>>()?;
    // A struct cannot be empty.
    for side in ["before", "after"].into_iter().filter(|_| !columns.is_empty()) {
        let image = Type::group_type_builder(side).with_repetition(Repetition::OPTIONAL);
        fields.push(image.with_fields(columns.clone()).build()?.into());
    }
    Type::group_type_builder("change").with_fields(fields).build().map(Arc::new)
}
