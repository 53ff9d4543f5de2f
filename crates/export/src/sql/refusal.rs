//! Why SQL for a transaction would be wrong.

use binlogscope_log::Log;
use binlogscope_text::{Action, Error};
use serde::{Deserialize, Serialize};

use crate::naming::name_transaction;

/// Tables are named as `schema.name`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Reason {
    UnknownNames { table: String, rejection: Option<String> },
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
}

const USE_MYSQLBINLOG: &str =
    "Export a binlog slice and replay it with mysqlbinlog, or leave the transaction out.";

impl Reason {
    fn cause_and_remedy(self, log: &Log) -> (String, &'static str) {
        match self {
            Self::UnknownNames { table, rejection } => (
                format!(
                    "the column names of {table} are not known{}",
                    rejection.map_or(String::new(), |why| format!(" ({why})"))
                ),
                "Give the output of mysqldump --no-data, with the table as it was then.",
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
                "Undo what follows the DDL, reverse the DDL yourself, and then undo what comes before it.",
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
                ("its database's name has a control character".into(), USE_MYSQLBINLOG)
            }
            Self::UnreadableContext => ("a variable of its statement cannot be read".into(), USE_MYSQLBINLOG),
        }
    }

    pub(super) fn into_error(self, log: &Log, id: usize, undo: bool) -> Error {
        let action = match self {
            Self::UnknownNames { .. } => Some(Action::AddSchema),
            Self::UndoOfStatement | Self::UndoOfDdl => Some(Action::ChooseRowChanges),
            _ => None,
        };
        let (cause, remedy) = self.cause_and_remedy(log);
        let record = log.record(id);
        let subject =
            record.gtid.map_or_else(|| "this transaction".into(), |gtid| format!("transaction {gtid}"));
        let message = format!("{subject} cannot be {}: {cause}", if undo { "undone" } else { "replayed" });
        Error::new("sqlRefused", message, remedy)
            .with_action(action)
            .at(record.start.offset)
            .in_file(&log.files[record.start.file].name)
    }
}

/// What ends the writing of statements.
pub(super) enum Stop {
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
