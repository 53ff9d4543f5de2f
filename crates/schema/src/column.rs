//! Reads a column's definition, as CREATE TABLE and ALTER TABLE spell it.

use binlogscope_decode::value::Charset;
use binlogscope_sql::SqlMode;

use crate::collation::Collation;
use crate::definition::{ColumnDefinition, Key, KeyKind, Reference, SqlType};
use crate::key::reference;
use crate::parser::Parser;

#[derive(Clone, Debug)]
pub(crate) enum Place {
    First,
    After(String),
}

/// A column with the clauses that concern its table.
#[derive(Clone, Debug)]
pub(crate) struct ColumnClause {
    pub column: ColumnDefinition,
    pub key: Option<KeyKind>,
    pub reference: Option<Reference>,
    pub place: Option<Place>,
    /// WITH SYSTEM VERSIONING on a column makes its table versioned.
    pub versioned: bool,
}

impl ColumnClause {
    pub(crate) fn key(&self) -> Option<Key> {
        let columns = vec![self.column.name.clone()];
        Some(Key { kind: self.key?, columns, ..Key::default() })
    }
}

const GEOMETRIES: &[&str] = &[
    "GEOMETRY",
    "POINT",
    "LINESTRING",
    "POLYGON",
    "MULTIPOINT",
    "MULTILINESTRING",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
    "GEOMCOLLECTION",
];

/// Types that take no size, or whose size does not change what is logged.
const SIMPLE_TYPES: &[(&[&str], SqlType)] = &[
    (&["DOUBLE PRECISION", "DOUBLE", "FLOAT8"], SqlType::Double),
    (&["DATE"], SqlType::Date),
    (&["YEAR"], SqlType::Year),
    (&["JSON"], SqlType::Json),
    (&["VECTOR"], SqlType::Vector),
    (&["INET4"], SqlType::Inet4),
    (&["INET6"], SqlType::Inet6),
    (&["UUID"], SqlType::Uuid),
    (GEOMETRIES, SqlType::Geometry),
];

/// Spellings, bytes, and the width that ZEROFILL pads to by default.
const INTEGERS: &[(&[&str], u8, u32)] = &[
    (&["INT", "INTEGER", "INT4"], 4, 10),
    (&["BIGINT", "INT8"], 8, 20),
    (&["TINYINT", "INT1", "BOOL", "BOOLEAN"], 1, 3),
    (&["SMALLINT", "INT2"], 2, 5),
    (&["MEDIUMINT", "MIDDLEINT", "INT3"], 3, 8),
];

/// Binary spellings, text spellings, and the bytes of the length prefix.
const LONG_STRINGS: &[(&[&str], &[&str], u8)] = &[
    (&["TINYBLOB"], &["TINYTEXT"], 1),
    (&["BLOB"], &["TEXT"], 2),
    (&["MEDIUMBLOB", "LONG VARBINARY"], &["MEDIUMTEXT", "LONG VARCHAR", "LONG CHAR VARYING", "LONG"], 3),
    (&["LONGBLOB"], &["LONGTEXT"], 4),
];

/// Reads `(size)` or `(size, scale)` where there is one.
fn sizes(parser: &mut Parser) -> Option<(Option<u32>, Option<u32>)> {
    if !parser.take("(") {
        return Some((None, None));
    }
    let size = parser.number()?;
    let scale = if parser.take(",") { Some(parser.number()?) } else { None };
    parser.expect(")")?;
    Some((Some(size), scale))
}

fn size_or(parser: &mut Parser, default: u32) -> Option<u32> {
    Some(sizes(parser)?.0.unwrap_or(default))
}

fn labels(parser: &mut Parser) -> Option<Vec<String>> {
    parser.expect("(")?;
    let mut labels = Vec::new();
    loop {
        // The server drops trailing spaces from members.
        labels.push(parser.string()?.trim_end_matches(' ').to_owned());
        if !parser.take(",") {
            return parser.expect(")").map(|()| labels);
        }
    }
}

fn string_type(parser: &mut Parser, column: &mut ColumnDefinition) -> Option<SqlType> {
    if parser.take("NATIONAL") || parser.at_any(&["NCHAR", "NVARCHAR"]) {
        column.charset = Some(Charset::UTF8MB3);
    } else if parser.at_any(&["BINARY", "VARBINARY"]) {
        column.charset = Some(Charset::BINARY);
    }
    let varying = ["CHAR VARYING", "CHARACTER VARYING", "NCHAR VARYING", "NCHAR VARCHAR"];
    if parser.take_any(&["VARCHAR", "VARCHARACTER", "NVARCHAR", "VARBINARY"]) || parser.take_any(&varying) {
        return Some(SqlType::VarChar { length: sizes(parser)?.0? });
    }
    if parser.take_any(&["CHAR", "CHARACTER", "NCHAR", "BINARY"]) {
        return Some(SqlType::Char { length: size_or(parser, 1)? });
    }
    for &(binary, text, bytes) in LONG_STRINGS {
        if parser.take_any(binary) {
            column.charset = Some(Charset::BINARY);
        } else if !parser.take_any(text) {
            continue;
        }
        return Some(SqlType::Text { length_bytes: sizes(parser)?.0.is_none().then_some(bytes) });
    }
    let kind =
        if parser.take("ENUM") { SqlType::Enum } else { parser.expect("SET").map(|()| SqlType::Set)? };
    column.labels = labels(parser)?;
    Some(kind)
}

/// Reads a type, and returns it with the width that ZEROFILL would pad it to.
pub(crate) fn data_type(parser: &mut Parser, column: &mut ColumnDefinition) -> Option<(SqlType, u32)> {
    if let Some(&(_, bytes, width)) = INTEGERS.iter().find(|entry| parser.take_any(entry.0)) {
        return Some((SqlType::Integer { bytes }, size_or(parser, width)?));
    }
    if parser.take_any(&["DECIMAL", "DEC", "NUMERIC", "FIXED"]) {
        let (precision, scale) = sizes(parser)?;
        let (precision, scale) = (precision.filter(|&digits| digits > 0).unwrap_or(10), scale.unwrap_or(0));
        let width = precision.saturating_add(u32::from(scale > 0));
        return Some((SqlType::Decimal { precision, scale }, width));
    }
    let kind = if let Some(&(_, kind)) = SIMPLE_TYPES.iter().find(|entry| parser.take_any(entry.0)) {
        sizes(parser)?;
        kind
    } else if parser.take_any(&["FLOAT", "FLOAT4"]) {
        match sizes(parser)? {
            (Some(bits), None) if bits > 24 => SqlType::Double,
            (_, scale) => {
                column.float_scale = scale.and_then(|scale| scale.try_into().ok());
                SqlType::Float
            }
        }
    } else if parser.take("REAL") {
        sizes(parser)?;
        if parser.mode().has(SqlMode::REAL_AS_FLOAT) { SqlType::Float } else { SqlType::Double }
    } else if parser.take("BIT") {
        SqlType::Bit { bits: size_or(parser, 1)? }
    } else if parser.take("TIME") {
        SqlType::Time { digits: size_or(parser, 0)? }
    } else if parser.take("DATETIME") {
        SqlType::DateTime { digits: size_or(parser, 0)? }
    } else if parser.take("TIMESTAMP") {
        SqlType::Timestamp { digits: size_or(parser, 0)? }
    } else {
        string_type(parser, column)?
    };
    Some((kind, 0))
}

/// Reads a column up to the comma or parenthesis that ends it.
pub(crate) fn column_clause(parser: &mut Parser) -> Option<ColumnClause> {
    let column = ColumnDefinition::named(parser.column_name()?);
    let mut clause = ColumnClause { column, key: None, reference: None, place: None, versioned: false };
    let mut width = 0;
    if parser.take("SERIAL") {
        (clause.column.kind, clause.column.unsigned) = (SqlType::Integer { bytes: 8 }, true);
        clause.key = Some(KeyKind::Unique);
    } else {
        (clause.column.kind, width) = data_type(parser, &mut clause.column)?;
    }
    while !parser.at_element_end() && !parser.at("PARTITION") {
        attribute(parser, &mut clause, width)?;
    }
    if !clause.column.kind.has_charset() {
        (clause.column.charset, clause.column.collation) = (None, None);
    }
    Some(clause)
}

fn attribute(parser: &mut Parser, clause: &mut ColumnClause, width: u32) -> Option<()> {
    let column = &mut clause.column;
    if parser.take_charset(&mut column.charset, &mut column.collation) {
        return Some(());
    }
    if parser.take("UNSIGNED") {
        column.unsigned = true;
    } else if parser.take("ZEROFILL") {
        column.unsigned = true;
        column.zerofill = u8::try_from(width).ok()?;
    } else if parser.take("ASCII") {
        column.charset = Charset::from_name("latin1");
    } else if parser.take("UNICODE") {
        column.charset = Charset::from_name("ucs2");
    } else if parser.take("BINARY") {
        column.collation = Some(Collation::BIN);
    } else if parser.take("BYTE") {
        column.charset = Some(Charset::BINARY);
    } else if parser.take("AS") {
        column.generated = true;
    } else if parser.take("NOT NULL") {
        column.not_null = true;
    } else if parser.take("WITH SYSTEM VERSIONING") {
        clause.versioned = true;
    } else if parser.take("ON UPDATE") {
        column.on_update = true;
    } else if parser.take("INVISIBLE") {
        column.invisible = true;
    } else if parser.take_any(&["UNIQUE KEY", "UNIQUE", "SERIAL DEFAULT VALUE"]) {
        clause.key = clause.key.or(Some(KeyKind::Unique));
    } else if parser.take_any(&["PRIMARY KEY", "KEY"]) {
        clause.key = Some(KeyKind::Primary);
    } else if parser.take("REFERENCES") {
        clause.reference = Some(reference(parser, vec![column.name.clone()])?);
    } else if parser.take("FIRST") {
        clause.place = Some(Place::First);
    } else if parser.take("AFTER") {
        clause.place = Some(Place::After(parser.column_name()?));
    } else {
        // These are followed by a name or a value, which must not be taken for an attribute.
        parser.take_any(&["DEFAULT", "CONSTRAINT"]);
        if !parser.at_element_end() {
            parser.skip();
        }
    }
    Some(())
}
