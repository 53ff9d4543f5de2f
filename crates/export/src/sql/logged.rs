//! Statements that the log holds as text, written so that they run in the session that they first ran in.

use std::io::Write;

use binlogscope_decode::value::{Charset, ValueFormat, statement_text};
use binlogscope_decode::{Event, EventType, Header, Query, QueryKind, Session, UserValue, Variable};
use binlogscope_rows::{quoted_name, write_hex_literal, write_literal, write_string};
use binlogscope_schema::client_passes_on;

use super::refusal::Reason;

pub(super) fn write_statement(event: &Event, query: &Query, out: &mut Vec<u8>) -> Result<(), Reason> {
    if event.header.kind == EventType::EXECUTE_LOAD_QUERY {
        return Err(Reason::LoadData);
    }
    if query.error_code != 0 {
        return Err(Reason::FailedStatement(query.error_code));
    }
    if !query.schema.is_empty() && event.header.flags & Header::SUPPRESS_USE == 0 {
        // The client reads USE itself, a line at a time.
        let schema = str::from_utf8(query.schema).ok().filter(|name| !name.contains(char::is_control));
        out.extend([b"USE ", &quoted_name(schema.ok_or(Reason::UnusableDatabaseName)?)[..], b";\n"].concat());
    }
    let session = query.session();
    write_settings(event, query, &session, out);

    let is_ddl = query.kind() == QueryKind::Ddl;
    // After START TRANSACTION the server would take only binary row events.
    let bytes = query.create_before_rows().unwrap_or(query.text);
    let text = statement_text(bytes, session.client_collation);
    // A definition is all text. Other statements may hold binary strings, which converting would change.
    let is_intact = text.as_bytes() == bytes || (is_ddl && !text.contains('\u{FFFD}'));
    if is_intact && is_plain(&text, is_ddl, session.sql_mode) {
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
    set(
        "foreign_key_checks",
        session.options.map(|options| (options & Session::NO_FOREIGN_KEY_CHECKS == 0).into()),
    );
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
fn is_plain(text: &str, is_ddl: bool, sql_mode: Option<u64>) -> bool {
    let is_safe = |c: char| !c.is_control() || c == '\n' || c == '\t' || (c == '\r' && is_ddl);
    text.chars().all(is_safe) && client_passes_on(text, sql_mode)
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
    match event.variable() {
        Ok(Some(Variable::LastInsertId(id))) => _ = writeln!(out, "SET last_insert_id = {id};"),
        Ok(Some(Variable::InsertId(id))) => _ = writeln!(out, "SET insert_id = {id};"),
        Ok(Some(Variable::RandSeeds(a, b))) => _ = writeln!(out, "SET rand_seed1 = {a}, rand_seed2 = {b};"),
        Ok(Some(Variable::User(name, value))) => {
            write_variable(name, value, out).ok_or(Reason::UnreadableContext)?
        }
        _ => return Err(Reason::UnreadableContext),
    }
    Ok(())
}

fn write_variable(name: &[u8], value: UserValue, out: &mut Vec<u8>) -> Option<()> {
    let mut literal = Vec::new();
    let mut number = |format, bytes| write_literal(bytes, &format, &mut literal).ok();
    match value {
        UserValue::Real(bytes) => number(ValueFormat::Double, bytes)?,
        UserValue::Integer { unsigned, bytes } => {
            number(ValueFormat::Integer { unsigned: Some(unsigned), zerofill: 0 }, bytes)?
        }
        UserValue::Decimal { precision, scale, bytes } => {
            number(ValueFormat::Decimal { precision, scale, zerofill: 0 }, bytes)?
        }
        UserValue::String { collation, bytes } => {
            // COLLATE takes only a name, but a cast takes the connection's collation, which can be set by id.
            _ = writeln!(out, "SET collation_connection = {collation};");
            _ = write!(
                literal,
                "CAST(_{} ",
                Charset::from_collation(collation)?.name().trim_end_matches("mb3")
            );
            write_hex_literal(bytes, &mut literal);
            literal.extend_from_slice(b" AS CHAR)");
        }
        UserValue::Null => literal.extend_from_slice(b"NULL"),
        _ => return None,
    }
    out.extend([b"SET @", &quoted_name(str::from_utf8(name).ok()?)[..], b" = ", &literal, b";\n"].concat());
    Some(())
}
