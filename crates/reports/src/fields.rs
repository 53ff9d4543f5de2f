//! An event as named fields, for a person to read.

use std::fmt::Display;

use binlogscope_decode::value::statement_text;
use binlogscope_decode::{Column, Event, EventData, EventType, GtidEvent, Query, Rows, TableMap, Variable};
use binlogscope_text::{Result, format_zoned_time};
use serde::Serialize;
use ts_rs::TS;

/// How much of an event, or of its statement, its detail shows.
pub(crate) const DETAIL_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Serialize, TS)]
pub struct EventField {
    pub name: String,
    pub value: String,
}

#[derive(Default)]
struct Fields(Vec<EventField>);

impl Fields {
    fn add(&mut self, name: &str, value: &dyn Display) {
        self.0.push(EventField { name: name.into(), value: value.to_string() });
    }

    fn add_if_logged(&mut self, name: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add(name, &value);
        }
    }
}

pub(crate) fn shortened(text: &[u8], collation: Option<u16>, limit: usize) -> String {
    let mut shown = statement_text(&text[..text.len().min(limit)], collation).into_owned();
    if text.len() > limit {
        shown.push('…');
    }
    shown
}

pub(crate) fn event_name(kind: EventType) -> String {
    kind.name().map_or_else(|| format!("Unknown ({})", kind.0), String::from)
}

pub(crate) fn fields(event: &Event) -> Result<Vec<EventField>> {
    let (header, mut fields) = (event.header, Fields::default());
    fields.add("Type", &format_args!("{} ({})", event_name(header.kind), header.kind.0));
    fields.add("Time", &format_zoned_time(u64::from(header.seconds) * 1_000_000));
    fields.add("Server id", &header.server_id);
    fields.add("Length", &header.length);
    fields.add("end_log_pos", &header.end_position);
    fields.add("Header flags", &format_args!("{:#06x}", header.flags));
    match event.data()? {
        EventData::Gtid(gtid) => gtid_fields(&gtid, &mut fields),
        EventData::Query(query) => query_fields(&query, &mut fields),
        EventData::RowsQuery(text) => fields.add("Statement", &shortened(text, None, DETAIL_BYTES)),
        EventData::TableMap(map) => table_map_fields(map, &mut fields),
        EventData::Rows(rows) => rows_fields(&rows, &mut fields)?,
        EventData::Xid(xid) => fields.add("Xid", &xid),
        EventData::XaPrepare(prepare) => {
            fields.add("XA id", &prepare.id);
            fields.add("One phase", &prepare.one_phase);
        }
        EventData::Payload(payload) => {
            fields.add("Compression", &if payload.zstd { "zstd" } else { "none" });
            fields.add("Compressed bytes", &payload.compressed_bytes);
            fields.add("Inflated bytes", &payload.uncompressed_bytes);
        }
        EventData::Incident(message) => fields.add("Message", &String::from_utf8_lossy(message)),
        _ => match event.variable()? {
            Some(Variable::LastInsertId(id)) => fields.add("LAST_INSERT_ID", &id),
            Some(Variable::InsertId(id)) => fields.add("INSERT_ID", &id),
            Some(Variable::RandSeeds(first, second)) => {
                fields.add("RAND_SEED1", &first);
                fields.add("RAND_SEED2", &second);
            }
            Some(Variable::User(name, _)) => fields.add("Variable", &String::from_utf8_lossy(name)),
            _ => {}
        },
    }
    Ok(fields.0)
}

fn gtid_fields(event: &GtidEvent, fields: &mut Fields) {
    fields.add("GTID", &event.gtid.map_or("anonymous".into(), |gtid| gtid.to_string()));
    fields.add("GTID flags", &format_args!("{:#04x}", event.flags));
    fields.add_if_logged("last_committed", event.last_committed);
    fields.add_if_logged("sequence_number", event.sequence_number);
    fields.add_if_logged("Commit id", event.commit_id);
    fields.add_if_logged("Immediate commit time", event.immediate_commit_time.map(format_zoned_time));
    fields.add_if_logged("Original commit time", event.original_commit_time.map(format_zoned_time));
    fields.add_if_logged("Transaction length", event.transaction_length);
}

fn query_fields(query: &Query, fields: &mut Fields) {
    let session = query.session();
    fields.add("Thread id", &query.thread_id);
    fields.add("Ran for", &format_args!("{} s", query.exec_seconds as i32));
    fields.add("Error code", &query.error_code);
    fields.add("Database", &String::from_utf8_lossy(query.schema));
    fields.add_if_logged("sql_mode", session.sql_mode);
    fields.add_if_logged("Client collation", session.client_collation);
    fields.add_if_logged("Time zone", session.time_zone.map(String::from_utf8_lossy));
    fields.add("Statement", &shortened(query.text, session.client_collation, DETAIL_BYTES));
}

fn table_map_fields(map: &TableMap, fields: &mut Fields) {
    fields.add("Table", &format_args!("{}.{}", map.schema, map.name));
    for (number, Column { kind, nullable, name, unsigned, collation, .. }) in (1..).zip(&map.columns) {
        let mut facts = vec![kind.to_string()];
        facts.extend(unsigned.filter(|&unsigned| unsigned).map(|_| "unsigned".into()));
        facts.extend(collation.map(|id| format!("collation {id}")));
        facts.extend((!nullable).then(|| "not null".into()));
        fields.add(&name.clone().unwrap_or_else(|| format!("@{number}")), &facts.join(", "));
    }
}

fn rows_fields(rows: &Rows, fields: &mut Fields) -> Result<()> {
    fields.add("Table", &format_args!("{}.{}", rows.table().schema, rows.table().name));
    fields.add("Rows", &rows.total()?);
    fields.add("Image bytes", &rows.bytes());
    fields.add("All columns logged", &rows.has_all_columns());
    fields.add("Ends its statement", &(rows.flags() & Rows::STATEMENT_END != 0));
    fields.add("Foreign key checks", &(rows.flags() & Rows::NO_FOREIGN_KEY_CHECKS == 0));
    Ok(())
}
