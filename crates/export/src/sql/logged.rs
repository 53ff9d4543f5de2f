//! Statements that the log holds as text, written so that they run in the session that they first ran in.

use std::io::Write;

use binlogscope_decode::value::{Charset, ValueFormat, statement_text};
use binlogscope_decode::{Event, EventType, Header, Query, QueryKind, UserValue, Variable};
use binlogscope_rows::{quoted_name, write_hex_literal, write_literal};
use binlogscope_schema::{client_passes_on, has_body, sql_mode, without_comments};
use binlogscope_text::is_control_or_bidi;

use super::refusal::Reason;
use super::session::write_settings;

pub(super) fn write_statement(event: &Event, query: &Query, out: &mut Vec<u8>) -> Result<(), Reason> {
    if event.header.kind == EventType::EXECUTE_LOAD_QUERY {
        return Err(Reason::LoadData);
    }
    if query.error_code != 0 {
        return Err(Reason::FailedStatement(query.error_code));
    }
    if !query.schema.is_empty() && event.header.flags & Header::SUPPRESS_USE == 0 {
        // The client reads USE itself, a line at a time.
        let schema = str::from_utf8(query.schema).ok().filter(|name| !name.contains(is_control_or_bidi));
        out.extend([b"USE ", &quoted_name(schema.ok_or(Reason::UnusableDatabaseName)?)[..], b";\n"].concat());
    }
    let session = query.session();
    write_settings(event, query, &session, out);

    // After START TRANSACTION the server would take only binary row events.
    let bytes = query.create_before_rows().unwrap_or(query.text);
    let (text, mode) = (statement_text(bytes, session.client_collation), sql_mode(event, &session));
    let has_body = has_body(&text, mode);
    // A definition is all text. Other statements may hold binary strings, which converting would change.
    let is_intact =
        text.as_bytes() == bytes || (query.kind() == QueryKind::Ddl && !text.contains('\u{FFFD}'));
    let is_plain = is_intact && client_passes_on(&text, mode);
    // The client drops a carriage return at a line's end, which a string would miss.
    let is_visible = |text: &str| !text.contains(|c| is_control_or_bidi(c) && !matches!(c, '\n' | '\t'));
    if has_body && is_plain && is_visible(&text.replace('\r', "")) {
        write_with_body(&text, out);
        return Ok(());
    }
    if has_body && !event.format().is_mariadb() {
        return Err(Reason::UnwritableBody);
    }
    let bare = without_comments(&text, mode);
    // A hint is no mere comment, and a comment right after `*` looks like the end of one.
    if !has_body && is_plain && is_visible(&bare) && !text.contains("/*+") && !text.contains("*/*") {
        // See `change.rs` for the marks.
        _ = writeln!(out, "/*! {bare} */;");
    } else {
        let client = session.client_collation.and_then(Charset::from_collation).unwrap_or(Charset::BINARY);
        write_prepared(bytes, client.name().trim_end_matches("mb3"), out);
    }
    Ok(())
}

fn write_with_body(text: &str, out: &mut Vec<u8>) {
    let longest_run = text.split(|c| c != ';').map(str::len).max().unwrap_or(0);
    let delimiter = ";".repeat(longest_run.max(1) + 1);
    _ = writeln!(out, "DELIMITER {delimiter}\n{text}\n{delimiter}\nDELIMITER ;");
}

/// Runs a statement that is given in hex, in this character set.
pub(super) fn write_prepared(bytes: &[u8], charset: &str, out: &mut Vec<u8>) {
    _ = write!(out, "SET character_set_client = '{charset}', @logged_statement = ");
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
