//! Statements about a whole database, for a script that is about only some of its tables.

use std::collections::BTreeSet;

use binlogscope_rows::quoted_name;
use binlogscope_schema::{DatabaseChange, TableName};
use binlogscope_text::is_control_or_bidi;

use super::refusal::Reason;

/// Does to `tables` what the statement did, and spares the database's other tables. Returns false for a statement
/// that does so as it stands.
pub(super) fn write_for_tables(
    (database, change): (String, DatabaseChange),
    tables: &BTreeSet<TableName>,
    out: &mut Vec<u8>,
) -> Result<bool, Reason> {
    let quoted = |name: &str| {
        let is_usable = !name.contains(is_control_or_bidi);
        is_usable.then(|| quoted_name(name)).ok_or(Reason::UnusableDatabaseName)
    };
    let name = quoted(&database)?;
    match change {
        DatabaseChange::Alter => return Ok(false),
        DatabaseChange::Create(charset) => {
            out.extend([b"CREATE DATABASE IF NOT EXISTS ", &name[..], b";\n"].concat());
            if let Some(charset) = charset {
                let charset = charset.name().trim_end_matches("mb3").as_bytes();
                out.extend([b"ALTER DATABASE ", &name[..], b" CHARACTER SET ", charset, b";\n"].concat());
            }
        }
        DatabaseChange::Drop => {
            out.extend_from_slice(b"SET foreign_key_checks = 0;\n");
            let first = TableName { schema: database.clone(), name: String::new() };
            for table in tables.range(first..).take_while(|table| table.schema == database) {
                out.extend(
                    [b"/*! DROP TABLE IF EXISTS ", &name[..], b".", &quoted(&table.name)?[..], b" */;\n"]
                        .concat(),
                );
            }
        }
    }
    Ok(true)
}
