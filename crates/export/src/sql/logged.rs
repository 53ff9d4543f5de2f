//! Statements that the log holds as text, written so that they run in the session that they first ran in.

use std::io::Write;

use binlogscope_analyze::schema::{SqlMode, plain_statement_verb};
use binlogscope_decode::value::{Charset, ValueFormat, statement_text};
use binlogscope_decode::{Event, EventType, Query, QueryKind, Session};

use super::quote::{quoted_name, write_hex_literal, write_string};
use super::refusal::Reason;

/// The words that logged statements start with. None is a command of the `mysql` client, as `system` is.
const VERBS: &str = "ALTER ANALYZE BEGIN CALL CREATE DELETE DO DROP FLUSH GRANT INSERT INSTALL OPTIMIZE RENAME \
    REPAIR REPLACE REVOKE ROLLBACK SAVEPOINT SELECT SET TRUNCATE UNINSTALL UPDATE WITH";

/// The header flag of statements such as CREATE DATABASE, whose database need not exist.
const SUPPRESS_USE: u16 = 0x8;
const NO_FOREIGN_KEY_CHECKS: u32 = 1 << 26;

/// MySQL logs CREATE TABLE ... SELECT with this ending, after which it takes only binary row events.
const ATOMIC_CREATE_ENDING: &[u8] = b" START TRANSACTION";

pub(super) fn write_statement(event: &Event, query: &Query, out: &mut Vec<u8>) -> Result<(), Reason> {
    if event.header.kind == EventType::EXECUTE_LOAD_QUERY {
        return Err(Reason::LoadData);
    }
    if query.error_code != 0 {
        return Err(Reason::FailedStatement(query.error_code));
    }
    if !query.schema.is_empty() && event.header.flags & SUPPRESS_USE == 0 {
        // The client reads USE itself, a line at a time.
        let schema = str::from_utf8(query.schema).ok().filter(|name| !name.contains(char::is_control));
        out.extend([b"USE ", &quoted_name(schema.ok_or(Reason::UnusableDatabaseName)?)[..], b";\n"].concat());
    }
    let session = query.session();
    write_settings(event, query, &session, out);

    let is_ddl = query.kind() == QueryKind::Ddl;
    let bytes = query.text.strip_suffix(ATOMIC_CREATE_ENDING).filter(|_| is_ddl).unwrap_or(query.text);
    let text = statement_text(bytes, session.client_collation);
    // A definition is all text. Other statements may hold binary strings, which converting would change.
    let is_intact = text.as_bytes() == bytes || (is_ddl && !text.contains('\u{FFFD}'));
    if is_intact && is_plain(&text, is_ddl, SqlMode(session.sql_mode.unwrap_or(0))) {
        write_plain(&text, out);
    } else {
        write_prepared(bytes, session.client_collation, out);
    }
    Ok(())
}

fn write_settings(event: &Event, query: &Query, session: &Session, out: &mut Vec<u8>) {
    let mut settings = vec![
        format!("timestamp = {}.{:06}", event.header.seconds, session.microseconds.unwrap_or(0)),
        format!("pseudo_thread_id = {}", query.thread_id),
    ];
    let mut set =
        |name: &str, value: Option<u64>| settings.extend(value.map(|value| format!("{name} = {value}")));
    set("sql_mode", session.sql_mode);
    set("foreign_key_checks", session.options.map(|options| (options & NO_FOREIGN_KEY_CHECKS == 0).into()));
    set("collation_connection", session.connection_collation.map(u64::from));
    set("collation_server", session.server_collation.map(u64::from));
    let (increment, offset) = session.auto_increment.unwrap_or((1, 1));
    set("auto_increment_increment", Some(increment.into()));
    set("auto_increment_offset", Some(offset.into()));
    set("lc_time_names", Some(session.time_names.unwrap_or(0).into()));
    set("explicit_defaults_for_timestamp", session.explicit_timestamp_defaults.map(u64::from));
    out.extend_from_slice(b"SET ");
    out.extend_from_slice(settings.join(", ").as_bytes());
    if let Some(zone) = session.time_zone {
        out.extend_from_slice(b", time_zone = ");
        // The previous statement's sql_mode is still in force, and hex means the same in all.
        match str::from_utf8(zone) {
            Ok(name) if !name.contains(['\\', '\'']) => write_string(name, out),
            _ => write_hex_literal(zone, out),
        }
    }
    out.extend_from_slice(b";\n");
    if let Some(collation) = session.utf8mb4_collation {
        _ = writeln!(out, "/*!80011 SET default_collation_for_utf8mb4 = {collation} */;");
    }
}

/// Whether the client passes the text on unchanged. It drops a carriage return at a line's end.
fn is_plain(text: &str, is_ddl: bool, mode: SqlMode) -> bool {
    let is_safe = |c: char| !c.is_control() || c == '\n' || c == '\t' || (c == '\r' && is_ddl);
    let is_sql = |verb: &str| VERBS.split(' ').any(|known| known.eq_ignore_ascii_case(verb));
    text.chars().all(is_safe) && plain_statement_verb(text, mode).is_some_and(is_sql)
}

fn write_plain(text: &str, out: &mut Vec<u8>) {
    // A comment on the last line would swallow the delimiter.
    let last_line = text.lines().next_back().unwrap_or_default();
    let gap = if last_line.contains('#') || last_line.contains("--") { "\n" } else { "" };
    if !text.contains(';') {
        _ = writeln!(out, "{text}{gap};");
        return;
    }
    let longest_run = text.split(|c| c != ';').map(str::len).max().unwrap_or(0);
    let delimiter = ";".repeat(longest_run + 1);
    _ = writeln!(out, "DELIMITER {delimiter}\n{text}\n{delimiter}\nDELIMITER ;");
}

fn write_prepared(bytes: &[u8], client_collation: Option<u16>, out: &mut Vec<u8>) {
    const BINARY: u16 = 63;
    let client = client_collation.unwrap_or(BINARY);
    _ = write!(out, "SET character_set_client = {client}, @logged_statement = ");
    write_hex_literal(bytes, out);
    out.extend_from_slice(b";\nPREPARE logged FROM @logged_statement;\n");
    out.extend_from_slice(b"SET character_set_client = utf8mb4;\nEXECUTE logged;\n");
}

/// Writes the SET for an event that gives the next statement an id, a random seed or a variable.
pub(super) fn write_context(event: &Event, out: &mut Vec<u8>) -> Result<(), Reason> {
    let number =
        |bytes: &[u8]| bytes.first_chunk().copied().map(u64::from_le_bytes).ok_or(Reason::UnreadableContext);
    match (event.header.kind, event.body()) {
        (EventType::INTVAR, [1, id @ ..]) => _ = writeln!(out, "SET last_insert_id = {};", number(id)?),
        (EventType::INTVAR, [2, id @ ..]) => _ = writeln!(out, "SET insert_id = {};", number(id)?),
        (EventType::RAND, seeds) => {
            let (first, second) = (number(seeds)?, number(&seeds[8..])?);
            _ = writeln!(out, "SET rand_seed1 = {first}, rand_seed2 = {second};");
        }
        (EventType::USER_VAR, body) => write_variable(body, out).ok_or(Reason::UnreadableContext)?,
        _ => return Err(Reason::UnreadableContext),
    }
    Ok(())
}

/// Splits off bytes behind a four-byte length.
fn counted(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}

/// The body is the name, a NULL flag, and then a type, a collation, the value and an unsigned flag.
fn write_variable(body: &[u8], out: &mut Vec<u8>) -> Option<()> {
    const STRING: u8 = 0;
    const REAL: u8 = 1;
    const INTEGER: u8 = 2;
    const DECIMAL: u8 = 4;
    let (name, rest) = counted(body)?;
    let assignment = [b"SET @", &quoted_name(str::from_utf8(name).ok()?)[..], b" = "].concat();
    let &[0, kind, low, high, _, _, ref rest @ ..] = rest else {
        out.extend([&assignment[..], b"NULL;\n"].concat());
        return Some(());
    };
    let (value, flags) = counted(rest)?;
    if kind == STRING {
        // COLLATE takes only a name, but a cast takes the connection's collation, which can be set by id.
        let collation = u16::from_le_bytes([low, high]);
        let charset = Charset::from_collation(collation)?.name().trim_end_matches("mb3");
        _ = writeln!(out, "SET collation_connection = {collation};");
        out.extend([&assignment[..], b"CAST(_", charset.as_bytes(), b" "].concat());
        write_hex_literal(value, out);
        out.extend_from_slice(b" AS CHAR);\n");
        return Some(());
    }
    let (format, value) = match (kind, value) {
        (REAL, _) => (ValueFormat::Double, value),
        (INTEGER, _) => {
            (ValueFormat::Integer { unsigned: Some(flags.first() == Some(&1)), zerofill: 0 }, value)
        }
        (DECIMAL, &[precision, scale, ref digits @ ..]) => {
            (ValueFormat::Decimal { precision, scale, zerofill: 0 }, digits)
        }
        _ => return None,
    };
    out.extend_from_slice(&assignment);
    super::literal::write_literal(value, &format, out).ok()?;
    out.extend_from_slice(b";\n");
    Some(())
}
