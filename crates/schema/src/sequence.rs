//! MariaDB's sequences, which are tables of one row.

use std::sync::Arc;

use crate::column::data_type;
use crate::definition::{ColumnDefinition, Definition, SqlType};
use crate::parser::Parser;

pub(crate) const SEQUENCE_COLUMNS: [&str; 8] = [
    "next_not_cached_value",
    "minimum_value",
    "maximum_value",
    "start_value",
    "increment",
    "cache_size",
    "cycle_option",
    "cycle_count",
];

/// Reads what follows the name in CREATE SEQUENCE. `AS` gives the type of the first four columns.
pub(crate) fn sequence(parser: &mut Parser) -> Definition {
    const BIGINT: SqlType = SqlType::Integer { bytes: 8 };
    parser.skip_past("AS");
    let stated = data_type(parser, &mut ColumnDefinition::named(String::new()));
    let value = (stated.map_or(BIGINT, |(kind, _)| kind), parser.take("UNSIGNED"));
    let rest = [(BIGINT, false), (BIGINT, true), (SqlType::Integer { bytes: 1 }, true), (BIGINT, false)];
    let column = |(name, (kind, unsigned)): (&str, _)| {
        Arc::new(ColumnDefinition { kind, unsigned, ..ColumnDefinition::named(name.into()) })
    };
    let columns = SEQUENCE_COLUMNS.into_iter().zip([value; 4].into_iter().chain(rest)).map(column);
    Definition { columns: columns.collect(), ..Definition::default() }
}
