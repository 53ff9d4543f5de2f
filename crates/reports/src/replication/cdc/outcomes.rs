//! What each reader does with each hazard. The server tests `debezium` and `vitess` hold those that are checked.

use binlogscope_text::Labelled;
use serde::Serialize;
use ts_rs::TS;

use super::hazards::Hazard;
use super::request::CdcReader;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum HazardEffect {
    Stops,
    Skips,
    SendsUncommitted,
    Surprises,
    TakesMemory,
}

impl Labelled for HazardEffect {
    /// The worst first.
    const LABELS: &[(Self, &str)] = &[
        (Self::Stops, "Stops"),
        (Self::Skips, "Loses changes"),
        (Self::SendsUncommitted, "Sends what was not committed"),
        (Self::Surprises, "Worth knowing"),
        (Self::TakesMemory, "Takes memory"),
    ];
}

pub(super) struct Outcome {
    pub effect: HazardEffect,
    pub is_checked: bool,
    pub what: &'static str,
    pub setting: &'static str,
}

const fn seen(effect: HazardEffect, what: &'static str, setting: &'static str) -> Option<Outcome> {
    Some(Outcome { effect, is_checked: true, what, setting })
}

const fn expected(effect: HazardEffect, what: &'static str, setting: &'static str) -> Option<Outcome> {
    Some(Outcome { effect, is_checked: false, what, setting })
}

const ROW_FORMAT: &str = "Set binlog_format=ROW, also in sessions.";
const FULL_IMAGE: &str = "Set binlog_row_image=FULL, also in sessions.";
const COMPRESSION: &str = "binlog_transaction_compression, and Java's -Xmx.";
const NO_CASCADE_ROWS: &str = "The server logs no rows for a cascade, so no message tells of the child rows.";
const OWN_DELETES: &str =
    "No setting of the reader helps. Change the child rows with statements of their own.";
const XA_AT_PREPARE: &str = "It sends the rows at the prepare, and takes nothing back at a rollback.";

/// `None` where the reader does what one would expect.
pub(super) fn outcome(reader: CdcReader, hazard: Hazard) -> Option<Outcome> {
    match (reader, hazard) {
        (_, Hazard::Incident) => expected(
            HazardEffect::Skips,
            "The server left changes out of the log, so no reader can have them.",
            "No setting helps. Copy the tables anew.",
        ),
        (CdcReader::Debezium, _) => of_debezium(hazard),
        (CdcReader::Vitess, _) => of_vitess(hazard),
        (CdcReader::Canal, _) => of_canal(hazard),
    }
}

fn of_debezium(hazard: Hazard) -> Option<Outcome> {
    use HazardEffect::*;
    match hazard {
        Hazard::StatementFormat => seen(Skips, "It logs a warning, and sends nothing for them.", ROW_FORMAT),
        Hazard::PartialJson => seen(
            Skips,
            "It sends nothing for these updates, and logs no warning.",
            "Clear binlog_row_value_options.",
        ),
        Hazard::MinimalImage => seen(Stops, "It fails, as the row is narrower than its table.", FULL_IMAGE),
        Hazard::UnloggedDdl => seen(
            Stops,
            "It fails, as the row does not fit the table that it knows.",
            "Do not run DDL under sql_log_bin=0.",
        ),
        Hazard::XaNotCommitted => {
            seen(SendsUncommitted, XA_AT_PREPARE, "No setting helps, not even binlog.buffer.size.")
        }
        Hazard::UndoneRows => expected(
            SendsUncommitted,
            "It sends rows as they come, before it meets the ROLLBACK TO.",
            "binlog.buffer.size makes it look ahead.",
        ),
        Hazard::Cascade => seen(Skips, NO_CASCADE_ROWS, OWN_DELETES),
        Hazard::Drop => expected(Skips, "Its rows, if it had any, get no message.", "No setting helps."),
        Hazard::Truncate => seen(
            Skips,
            "The table's topic gets no message, so its consumers keep the rows.",
            "With skipped.operations=none a TRUNCATE sends one message.",
        ),
        Hazard::OnlineMigration => seen(
            Surprises,
            "It sends the whole copy under the shadow table's name. What that does to old rows never reaches the table's own topic.",
            "table.exclude.list leaves the shadow tables out.",
        ),
        Hazard::KeyChange => seen(
            Surprises,
            "Each becomes a delete, a tombstone and an insert.",
            "tombstones.on.delete governs the second.",
        ),
        Hazard::NoPrimaryKey => seen(
            Surprises,
            "Their messages have no key, so a consumer cannot tell which row is meant.",
            "message.key.columns gives a table a key.",
        ),
        Hazard::LargeMessage => expected(
            Stops,
            "It makes one message of the row, which Kafka refuses by default.",
            "Raise the producer's max.request.size and the topic's max.message.bytes.",
        ),
        Hazard::CompressedPayload => seen(
            TakesMemory,
            "It holds a whole payload with all its rows, and sends nothing more if that outgrows its heap.",
            COMPRESSION,
        ),
        Hazard::Incident | Hazard::Xa | Hazard::ColumnAdded => None,
    }
}

fn of_vitess(hazard: Hazard) -> Option<Outcome> {
    use HazardEffect::*;
    match hazard {
        Hazard::StatementFormat => {
            seen(Surprises, "The target runs the SQL itself, and there are no row events.", ROW_FORMAT)
        }
        Hazard::MinimalImage => seen(Stops, "It fails, as a needed value is missing.", FULL_IMAGE),
        Hazard::Xa => seen(Stops, "It fails at XA START, whatever the outcome.", "No setting helps."),
        Hazard::ColumnAdded => seen(
            Stops,
            "It passes over DDL, and fails at a column that the target lacks.",
            "--on-ddl EXEC runs the DDL on the target.",
        ),
        Hazard::Drop => expected(
            Skips,
            "It passes over DDL, so the target keeps any rows.",
            "--on-ddl EXEC runs the DDL on the target.",
        ),
        Hazard::Truncate => seen(
            Skips,
            "It passes over DDL, so the target keeps the rows.",
            "--on-ddl EXEC runs the DDL on the target.",
        ),
        Hazard::NoPrimaryKey => seen(
            Skips,
            "It finds a row by all its values. Where several are equal, the target loses or changes them all.",
            "Give the table a primary key.",
        ),
        Hazard::Cascade => seen(
            Surprises,
            "The child rows have no events. They change only if the target has the same foreign key.",
            "Keep the foreign keys on the target.",
        ),
        Hazard::UndoneRows => expected(
            SendsUncommitted,
            "It sends rows as they come, before it meets the ROLLBACK TO.",
            "No setting helps.",
        ),
        Hazard::CompressedPayload => seen(
            TakesMemory,
            "Its heap grows to twice a payload's inflated size, but above 128 MiB to about twice the compressed size.",
            "--binlog-in-memory-decompressor-max-size is that threshold.",
        ),
        _ => None,
    }
}

fn of_canal(hazard: Hazard) -> Option<Outcome> {
    use HazardEffect::*;
    match hazard {
        Hazard::StatementFormat => expected(Skips, "It passes the SQL on, with no rows.", ROW_FORMAT),
        Hazard::PartialJson => expected(
            Surprises,
            "The new value is a difference, not a document.",
            "Clear binlog_row_value_options.",
        ),
        Hazard::MinimalImage => {
            expected(Surprises, "Its rows lack the columns that are not logged.", FULL_IMAGE)
        }
        Hazard::UnloggedDdl => expected(
            Stops,
            "The row does not fit the table that it knows.",
            "Do not run DDL under sql_log_bin=0.",
        ),
        Hazard::XaNotCommitted => expected(SendsUncommitted, XA_AT_PREPARE, "No setting helps."),
        Hazard::UndoneRows => expected(
            SendsUncommitted,
            "It sends rows as they come, before it meets the ROLLBACK TO.",
            "No setting helps.",
        ),
        Hazard::Cascade => expected(Skips, NO_CASCADE_ROWS, OWN_DELETES),
        Hazard::Truncate | Hazard::Drop => expected(
            Surprises,
            "It passes the DDL on, with no rows.",
            "canal.instance.filter.query.ddl hides even that.",
        ),
        Hazard::CompressedPayload => {
            expected(TakesMemory, "It holds a whole payload with all its rows.", COMPRESSION)
        }
        _ => None,
    }
}
