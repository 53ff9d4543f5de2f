//! From a pasted error to the failing event, its rows, their history, and SQL that lets a replica go on.

mod failing;
mod history;
mod script;

use binlogscope_log::{Flag, Host, Log, Pasted, Problem, Request, Transaction, find_pasted};
use binlogscope_rows::{GridRow, GridTable, SearchResult};
use binlogscope_text::{Error, Result, counted, format_count};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::naming::{name_some, name_transaction};
use failing::{Failing, FailingEvent};

const ROW_NOT_FOUND: u32 = 1032;
const DUPLICATE_ENTRY: u32 = 1062;

/// Far above a status of many channels, or a stack trace.
const MAX_TEXT_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct ExplainRequest {
    /// A replica's error or status, or an error or offset of Debezium or canal.
    pub text: String,
}

impl Request for ExplainRequest {
    fn check(&self) -> Result<()> {
        if self.text.len() > MAX_TEXT_BYTES {
            return Err(Error::new("limitExceeded", "the text is over 4 MiB", "Give only its last error."));
        }
        let remedy = "Paste a replica's error or status, or an error or offset of Debezium or canal.";
        let refusal = || Error::bad_request("the text names no GTID and no position", remedy);
        Pasted::read(&self.text).has_place().then_some(()).ok_or_else(refusal)
    }
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    /// One or two sentences.
    pub answer: String,
    /// The server's number for the error.
    pub error_code: Option<u32>,
    pub transaction: Transaction,
    /// Null if the text does not tell which of the transaction's events it is.
    pub event: Option<FailingEvent>,
    /// How many row changes the text may be about, and the first of them.
    pub total: u64,
    pub rows: Vec<GridRow>,
    pub tables: Vec<GridTable>,
    /// For errors 1032 and 1062: the last changes of those rows before this transaction.
    pub history: Option<SearchResult>,
    /// For errors 1032 and 1062: a script for the stopped replica, or else why there is none.
    pub sql: Option<String>,
    pub refusal: Option<Problem>,
    /// What is lost if the transaction is skipped.
    pub skipping: String,
    /// Sentences on what may be wrong with all this.
    pub notices: Vec<String>,
}

pub async fn explain_error(log: &Log, host: &impl Host, request: &ExplainRequest) -> Result<Explanation> {
    let pasted = Pasted::read(&request.text);
    let found = find_pasted(log, &pasted)?;
    let failing = failing::find(log, host, &pasted, &found).await?;
    let transaction = Transaction::of(log, found.id);

    let mut notices = Vec::new();
    if found.is_file_unsure {
        notices.push("The log does not show that this is the file that the text means.".into());
    }
    if pasted.has_more_errors {
        notices.push("The text has errors at several places. This is about the first.".into());
    }
    let (mut history, mut sql, mut refusal) = (None, None, None);
    if matches!(pasted.error_code, Some(ROW_NOT_FOUND | DUPLICATE_ENTRY)) {
        history = history::of_rows(log, host, found.id, &failing).await?;
        let is_duplicate = pasted.error_code == Some(DUPLICATE_ENTRY);
        match script::write(log, host, found.id, &pasted, &failing, is_duplicate).await {
            Ok((script, warnings)) => {
                sql = Some(script);
                notices.extend(warnings);
            }
            Err(error) if error.code == "sqlRefused" => refusal = Some(error.into()),
            Err(error) => return Err(error),
        }
    }
    let (answer, skipping) = (answer(log, found.id, &pasted, &failing), skipping(&transaction));
    let Failing { event, total, rows, tables, .. } = failing;
    let error_code = pasted.error_code;
    Ok(Explanation {
        answer,
        error_code,
        transaction,
        event,
        total,
        rows,
        tables,
        history,
        sql,
        refusal,
        skipping,
        notices,
    })
}

fn answer(log: &Log, id: usize, pasted: &Pasted, failing: &Failing) -> String {
    let place = match &failing.event {
        Some(event) => format!("the {} event of {}", event.name, name_transaction(log, id)),
        None => name_transaction(log, id),
    };
    let tables = name_some(failing.tables.iter().map(|table| format!("{}.{}", table.schema, table.name)));
    let rows = match failing.total {
        1 => "this row".into(),
        total => format!("one of these {} rows", format_count(total)),
    };
    match (pasted.error_code, tables) {
        (Some(ROW_NOT_FOUND), Some(tables)) => {
            format!("The replica stopped at {place}: it lacks {rows} of {tables}.")
        }
        (Some(DUPLICATE_ENTRY), Some(tables)) => {
            format!("The replica stopped at {place}: it already has a key of {rows} of {tables}.")
        }
        (Some(code), _) => format!("The replica stopped with error {code} at {place}."),
        (None, _) if pasted.event_end.is_some() => format!("The reader failed at {place}."),
        (None, _) => format!("The reader stands at {place}."),
    }
}

fn skipping(transaction: &Transaction) -> String {
    let tables = transaction.tables.iter().map(|table| {
        let counts = [(table.inserted, "insert"), (table.updated, "update"), (table.deleted, "delete")];
        let changes: Vec<_> =
            counts.iter().filter(|it| it.0 > 0).map(|&(count, noun)| counted(count, noun)).collect();
        format!("{} in {}.{}", changes.join(" and "), table.schema, table.name)
    });
    let others = [(Flag::Ddl, "its DDL"), (Flag::Statements, "its changes in statement format")];
    let others = others.into_iter().filter(|(flag, _)| transaction.traits.contains(flag));
    match name_some(tables.chain(others.map(|(_, what)| what.into()))) {
        Some(lost) => format!("Skipping would lose the whole transaction: {lost}."),
        None => "Skipping would lose a transaction that has no row changes of its own.".into(),
    }
}
