//! What a result rests on, in words.

use binlogscope_text::format_count;

use super::cost::Guesses;
use super::request::{ChangeCost, Interleaving, ReorderRequest, Subtransactions};

/// What was met in the log that the model cannot see into.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gaps {
    pub guesses: Guesses,
    /// Transactions with changes in statement format.
    pub with_statements: u64,
    /// The rows of transactions that a file ends in.
    pub unfinished_rows: u64,
    /// Whether a savepoint had to be a subtransaction although none were asked for.
    pub forced_savepoints: bool,
    pub rollbacks: bool,
}

pub(super) fn of_log(request: &ReorderRequest, gaps: Gaps) -> Vec<String> {
    let interleaving = match request.interleaving {
        Interleaving::Logged => {
            "as logged, one transaction after another. A binlog does not record how they overlapped.".into()
        }
        Interleaving::Recorded => {
            "from recorded times. A statement's rows are spread evenly from its timestamp \
            (in whole seconds, and not before its connection's last commit) to the next, or to the commit."
                .into()
        }
        Interleaving::Clients if request.clients == 1 => "1 client, so one transaction after another.".into(),
        Interleaving::Clients => {
            format!(
                "{} clients at once, one change each in turn, committing in the log's order.",
                request.clients
            )
        }
    };
    let subtransactions = match request.subtransactions {
        Subtransactions::None if gaps.forced_savepoints => "none, except in transactions with a ROLLBACK TO.",
        Subtransactions::None => "none.",
        Subtransactions::Savepoints => {
            "one for each SAVEPOINT in the log, until the next. RELEASE is not logged."
        }
        Subtransactions::Statement => "one for each statement.",
        Subtransactions::Row => "one for each row, as in a PL/pgSQL loop with an exception block.",
    };
    let cost = match request.cost {
        ChangeCost::Postgres => {
            "PostgreSQL's, estimated from column types and values; default replica identity."
        }
        ChangeCost::PostgresFull => {
            "PostgreSQL's, estimated from column types and values; replica identity full."
        }
        ChangeCost::Binlog => "the bytes of its row images in the binlog.",
    };
    let mut lines = vec![
        format!("Interleaving: {interleaving}"),
        format!("Subtransactions: {subtransactions}"),
        format!("Cost of a change: {cost}"),
    ];
    let Guesses { key, missing_values, toast } = gaps.guesses;
    let notes = [
        (
            key,
            "Where neither the log nor a schema names the primary key, it is taken to be the first column.",
        ),
        (missing_values, "Some row images lack columns. Those count as empty, so real changes are larger."),
        (toast, "Rows over 2,032 bytes go to TOAST uncompressed. Values that compress would cost less."),
        (
            gaps.rollbacks,
            "Decoding keeps up with the log, so work that is later rolled back spills like any other.",
        ),
    ];
    lines.extend(notes.into_iter().filter(|note| note.0).map(|note| note.1.to_owned()));
    if gaps.with_statements > 0 {
        lines.push(format!(
            "Changes logged as statements have no rows and count as nothing. Transactions with some: {}.",
            gaps.with_statements
        ));
    }
    lines
}

pub(super) fn of_trace(operations: u64) -> Vec<String> {
    let own = "Interleaving, subtransactions and costs are the trace's own.";
    vec![if operations == 0 { "The trace is empty." } else { own }.into()]
}

pub(super) fn of_scenario(subtransactions: u32) -> Vec<String> {
    vec![
        format!(
            "One transaction with {} subtransactions, and nothing beside it.",
            format_count(subtransactions.into())
        ),
        "Each subtransaction inserts one integer, which costs 132 bytes in PostgreSQL.".into(),
    ]
}

pub(super) fn of_buffer(request: &ReorderRequest) -> Option<String> {
    let streaming = "Streaming: the largest top-level transaction is sent on, whatever the policy.";
    request.streaming.then(|| streaming.into())
}
