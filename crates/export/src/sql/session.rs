//! The session settings under which a logged statement ran.

use std::io::Write;

use binlogscope_decode::{Event, Query, Session};
use binlogscope_rows::{write_hex_literal, write_string};
use binlogscope_schema::SqlMode;

/// What `utf8mb4` meant before MySQL 8.0.
const UTF8MB4_GENERAL_CI: u16 = 45;

/// They hold on the same server and on a newer one of its family.
pub(super) fn write_settings(event: &Event, query: &Query, session: &Session, out: &mut Vec<u8>) {
    let (format, micros) = (event.format(), session.microseconds.unwrap_or(0));
    _ = write!(
        out,
        "SET timestamp = {}.{micros:06}, pseudo_thread_id = {}",
        event.header.seconds, query.thread_id
    );
    let (increment, offset) = session.auto_increment.unwrap_or((1, 1));
    let numbers = [
        ("collation_connection", session.connection_collation),
        ("collation_server", session.server_collation),
        ("collation_database", session.database_collation),
        ("auto_increment_increment", Some(increment)),
        ("auto_increment_offset", Some(offset)),
        ("lc_time_names", session.time_names.or(Some(0))),
        ("explicit_defaults_for_timestamp", session.explicit_timestamp_defaults.map(u16::from)),
        ("sql_require_primary_key", session.require_primary_key.map(u16::from)),
        ("default_table_encryption", session.table_encryption.map(u16::from)),
    ];
    let switches = session.switches(format).into_iter().map(|(name, is_on)| (name, Some(is_on.into())));
    for (name, value) in numbers.into_iter().chain(switches) {
        value.iter().for_each(|value| _ = write!(out, ", {name} = {value}"));
    }
    if let Some(zone) = session.time_zone {
        out.extend_from_slice(b", time_zone = ");
        // The previous statement's sql_mode is still in force, and hex means the same in all.
        match str::from_utf8(zone) {
            Ok(name) if !name.contains(['\\', '\'']) => write_string(name, out),
            _ => write_hex_literal(zone, out),
        }
    }
    if let Some(mode) = session.sql_mode {
        _ = write!(out, ", sql_mode = {mode}");
        let removed = mode & SqlMode::REMOVED_IN_MYSQL_8.0;
        if removed != 0 && !format.is_mariadb() {
            _ = write!(out, " /*!80011 - {removed} */");
        }
    }
    if format.is_mariadb() {
        write_collations(session, out);
    } else {
        let collation = session.utf8mb4_collation.unwrap_or(UTF8MB4_GENERAL_CI);
        _ = write!(out, " /*!80011 , default_collation_for_utf8mb4 = {collation} */");
        // A server from before this setting made tables without a key.
        if session.utf8mb4_collation.is_none() {
            out.extend_from_slice(b" /*!80013 , sql_require_primary_key = 0 */");
        }
    }
    out.extend_from_slice(b";\n");
}

/// MariaDB logs ids and takes only names, which the server itself can look up.
fn write_collations(session: &Session, out: &mut Vec<u8>) {
    let ids: Vec<String> = session.chosen_collations().iter().flatten().map(u16::to_string).collect();
    if ids.is_empty() {
        return out.extend_from_slice(b" /*M!110200 , character_set_collations = '' */");
    }
    _ = write!(
        out,
        ", character_set_collations = (SELECT GROUP_CONCAT(character_set_name, '=', full_collation_name) \
        FROM information_schema.collation_character_set_applicability WHERE id IN ({}))",
        ids.join(", ")
    );
}
