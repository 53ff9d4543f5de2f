//! Why SQL for a transaction would be wrong.

use binlogscope_log::Log;
use binlogscope_text::{Action, Error};
use serde::{Deserialize, Serialize};

use crate::naming::name_transaction;

/// Tables are named as `schema.name`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Reason {
    UnknownNames { table: String, rejection: Option<String>, needs_dump_time: bool },
    UnknownType { column: String, needs_dump_time: bool },
    UnknownConversion { column: String },
    MaybeVersioned { table: String },
    TakesOverTables { tables: String },
    CascadesFurther { table: String },
    UnwritableBody,
    Versioned { table: String },
    PartialImage { table: String },
    UndoOfStatement,
    UndoOfDdl,
    UndoAcrossDdl { table: String, ddl: usize },
    PreparedEarlier,
    LoadData,
    FailedStatement(u16),
    UnusableDatabaseName,
    UnreadableContext,
    UnknownKey { table: String, key: String },
    RowsNotLogged,
    LongScript,
}

fn settling(needs_dump_time: bool) -> &'static str {
    if needs_dump_time {
        "Say whether the dump is from before the log or after it, or give one with its GTID set or position."
    } else {
        "Give the output of mysqldump --no-data, with the table as it was then."
    }
}

const USE_MYSQLBINLOG: &str =
    "Export a binlog slice and replay it with mysqlbinlog, or leave the transaction out.";

const COPY_FROM_SOURCE: &str = "Compare the table on the replica with the source's, or copy it anew.";

impl Reason {
    fn cause_and_remedy(self, log: &Log) -> (String, &'static str) {
        match self {
            Self::UnknownNames { table, rejection, needs_dump_time } => (
                format!(
                    "the column names of {table} are not known{}",
                    rejection.map_or(String::new(), |why| format!(" ({why})"))
                ),
                settling(needs_dump_time),
            ),
            Self::UnknownType { column, needs_dump_time } => (
                format!(
                    "a later statement replaced the type of {column}, and a value depends on the old one"
                ),
                settling(needs_dump_time),
            ),
            Self::UnknownConversion { column } => (
                format!(
                    "a later statement changed the type of {column}, and it is not known what that made of a value"
                ),
                "Give a dump from before that statement too, or leave the column out.",
            ),
            Self::MaybeVersioned { table } => {
                (format!("{table} may be system-versioned, with its history among its rows"), settling(false))
            }
            Self::TakesOverTables { tables } => (
                format!("it takes over {tables}, and the filter leaves out earlier changes to that"),
                "Choose that database too, or choose by table.",
            ),
            Self::CascadesFurther { table } => (
                format!("a foreign key may cascade through {table} to rows that are left out"),
                "Choose the tables that refer to it too.",
            ),
            Self::UnwritableBody => (
                "it defines a routine, trigger or event with bytes that a script cannot show".into(),
                USE_MYSQLBINLOG,
            ),
            Self::Versioned { table } => {
                (format!("{table} is system-versioned, so its history is among its rows"), USE_MYSQLBINLOG)
            }
            Self::PartialImage { table } => (
                format!("the log lacks old values of {table}, as binlog_row_image was not FULL"),
                "Take the old values from a backup, or leave the transaction out.",
            ),
            Self::UndoOfStatement => (
                "it changes rows in statement format, so the log lacks their old values".into(),
                "Take the old values from a backup, or undo only row changes.",
            ),
            Self::UndoOfDdl => {
                ("it is DDL, which has no inverse".into(), "Undo only what follows it, or only row changes.")
            }
            Self::UndoAcrossDdl { table, ddl } => (
                format!("DDL changed {table} afterwards, in {}", name_transaction(log, ddl)),
                "Use repair, which follows a table through DDL.",
            ),
            Self::PreparedEarlier => (
                "it commits an XA transaction whose changes are in an earlier file".into(),
                "Open the earlier file too, or leave the transaction out.",
            ),
            Self::LoadData => ("it is LOAD DATA in statement format".into(), USE_MYSQLBINLOG),
            Self::FailedStatement(code) => {
                (format!("its statement stopped midway with error {code}"), USE_MYSQLBINLOG)
            }
            Self::UnusableDatabaseName => {
                ("a name in it has a control or bidi character".into(), USE_MYSQLBINLOG)
            }
            Self::UnreadableContext => ("a variable of its statement cannot be read".into(), USE_MYSQLBINLOG),
            Self::UnknownKey { table, key } => {
                (format!("the columns of the key {key} of {table} are not known"), settling(false))
            }
            Self::RowsNotLogged => ("it does not log all its changes as rows".into(), COPY_FROM_SOURCE),
            Self::LongScript => ("the script would be over 64 MiB".into(), COPY_FROM_SOURCE),
        }
    }

    pub(crate) fn into_error(self, log: &Log, id: usize, undo: bool) -> Error {
        self.into_error_of(log, id, if undo { "undone" } else { "replayed" })
    }

    /// `aim` is what the transaction cannot be.
    pub(crate) fn into_error_of(self, log: &Log, id: usize, aim: &str) -> Error {
        let action = match self {
            Self::UnknownNames { needs_dump_time: true, .. }
            | Self::UnknownType { needs_dump_time: true, .. } => Some(Action::SaySchemaTime),
            Self::UnknownNames { .. }
            | Self::UnknownType { .. }
            | Self::MaybeVersioned { .. }
            | Self::UnknownKey { .. } => Some(Action::AddSchema),
            Self::UndoOfStatement | Self::UndoOfDdl => Some(Action::ChooseRowChanges),
            _ => None,
        };
        let (cause, remedy) = self.cause_and_remedy(log);
        let record = log.record(id);
        let subject =
            record.gtid.map_or_else(|| "this transaction".into(), |gtid| format!("transaction {gtid}"));
        let message = format!("{subject} cannot be {aim}: {cause}");
        Error::new("sqlRefused", message, remedy)
            .with_action(action)
            .at(record.start.offset)
            .in_file(&log.files[record.start.file].name)
    }
}

/// What ends the writing of statements.
pub(crate) enum Stop {
    Refusal(Reason),
    Damage(binlogscope_decode::Error),
}

impl From<binlogscope_decode::Error> for Stop {
    fn from(error: binlogscope_decode::Error) -> Self {
        Self::Damage(error)
    }
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self::Refusal(reason)
    }
}
