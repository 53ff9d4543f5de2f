//! Pairs each XA prepare with its commit or rollback.

use std::cmp::Reverse;

use binlogscope_decode::XaId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::phrase::{counted, counted_with_verb, duration};
use crate::{Filter, Log, Result, Selection, XaAction, XaStep, page};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct XaRequest {
    pub filter: Filter,
    /// Which of the settled transactions to list.
    pub start: usize,
    pub count: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum XaState {
    InDoubt,
    Committed,
    RolledBack,
    /// Its id was prepared again, so it had an outcome that is not in the open files.
    SettledElsewhere,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct XaTransaction {
    /// In hex, as the server logs it.
    pub xid: String,
    /// The same with its text readable, where it is text.
    pub name: String,
    pub state: XaState,
    /// The id of the transaction that prepared it; null if that is not in the open files.
    pub prepare: Option<usize>,
    /// The id of the transaction that committed it or rolled it back.
    pub outcome: Option<usize>,
    pub prepare_time: Option<u64>,
    pub rows: Option<u64>,
    /// From the prepare to the outcome or, in doubt, to the last transaction of the log.
    pub prepared_micros: Option<u64>,
    pub commit_statement: String,
    pub rollback_statement: String,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct XaReport {
    pub answer: String,
    /// All of them, oldest first.
    pub in_doubt: Vec<XaTransaction>,
    pub settled_count: usize,
    /// The page that was asked for, of those that stayed prepared longest first.
    pub settled: Vec<XaTransaction>,
}

/// The two groups of an XA transaction. Either may lie outside the log.
#[derive(Clone, Copy)]
pub struct XaPair<'a> {
    pub id: &'a XaId,
    pub state: XaState,
    pub prepare: Option<usize>,
    pub outcome: Option<usize>,
}

/// In the order of their first step.
pub fn xa_pairs(steps: &[XaStep]) -> Vec<XaPair<'_>> {
    let (mut pairs, mut open) = (Vec::<XaPair>::new(), FxHashMap::<&XaId, usize>::default());
    for &XaStep { transaction, ref id, action } in steps {
        let state = match action {
            XaAction::Commit => XaState::Committed,
            XaAction::Rollback => XaState::RolledBack,
            XaAction::Prepare | XaAction::OnePhaseCommit => XaState::SettledElsewhere,
        };
        let outcome = (state != XaState::SettledElsewhere).then_some(transaction);
        match open.remove(id) {
            Some(at) => pairs[at] = XaPair { state, outcome, ..pairs[at] },
            None if outcome.is_some() => pairs.push(XaPair { id, state, prepare: None, outcome }),
            None => {}
        }
        if action == XaAction::Prepare {
            open.insert(id, pairs.len());
            pairs.push(XaPair { id, state: XaState::InDoubt, prepare: Some(transaction), outcome: None });
        }
    }
    pairs
}

impl XaPair<'_> {
    fn is_in(&self, selection: &Selection) -> bool {
        self.prepare.into_iter().chain(self.outcome).any(|id| selection.contains(id))
    }

    fn prepared_micros(&self, log: &Log) -> Option<u64> {
        let until = if self.state == XaState::InDoubt { log.len() - 1 } else { self.outcome? };
        Some(log.index.time.get(until).saturating_sub(log.index.time.get(self.prepare?)))
    }

    fn describe(&self, log: &Log) -> XaTransaction {
        let prepared = self.prepare.map(|id| log.record(id));
        XaTransaction {
            xid: self.id.to_string(),
            name: readable(self.id),
            state: self.state,
            prepare: self.prepare,
            outcome: self.outcome,
            prepare_time: prepared.map(|record| record.time),
            rows: prepared.map(|record| record.rows),
            prepared_micros: self.prepared_micros(log),
            commit_statement: format!("XA COMMIT {};", self.id),
            rollback_statement: format!("XA ROLLBACK {};", self.id),
        }
    }
}

/// As one would type it, which leaves out an empty branch and the default format.
fn readable(id: &XaId) -> String {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'\'' | b'\\');
    if !id.gtrid.iter().chain(&id.bqual).all(is_plain) {
        return id.to_string();
    }
    let [gtrid, bqual] = [&id.gtrid, &id.bqual].map(|part| String::from_utf8_lossy(part));
    match id.format {
        1 if bqual.is_empty() => format!("'{gtrid}'"),
        1 => format!("'{gtrid}','{bqual}'"),
        format => format!("'{gtrid}','{bqual}',{format}"),
    }
}

pub(crate) fn xa_in_doubt(log: &Log, selection: &Selection) -> Vec<XaTransaction> {
    let in_doubt = |pair: &XaPair| pair.state == XaState::InDoubt && pair.is_in(selection);
    xa_pairs(&log.xa_steps).into_iter().filter(in_doubt).map(|pair| pair.describe(log)).collect()
}

pub fn xa(log: &Log, request: &XaRequest) -> Result<XaReport> {
    let selection = log.select(&request.filter)?;
    let selected = xa_pairs(&log.xa_steps).into_iter().filter(|pair| pair.is_in(&selection));
    let (in_doubt, mut settled): (Vec<_>, Vec<_>) = selected.partition(|pair| pair.state == XaState::InDoubt);
    settled.sort_by_key(|pair| Reverse(pair.prepared_micros(log)));

    let count = |state| settled.iter().filter(|pair| pair.state == state).count() as u64;
    let doubt = match in_doubt.len() as u64 {
        0 => "No XA transaction is".into(),
        count => counted_with_verb(count, "XA transaction", ["is", "are"]),
    };
    let mut answer = format!("{doubt} in doubt");
    if !settled.is_empty() {
        let (commits, rollbacks) = (count(XaState::Committed), count(XaState::RolledBack));
        answer +=
            &format!("; the log has {} and {}", counted(commits, "commit"), counted(rollbacks, "rollback"));
    }
    if let Some(micros) =
        settled.first().and_then(|pair| pair.prepared_micros(log)).filter(|&micros| micros > 0)
    {
        answer += &format!(", at most {} after the prepare", duration(micros as f64));
    }
    let describe = |pairs: &[XaPair]| pairs.iter().map(|pair| pair.describe(log)).collect();
    Ok(XaReport {
        answer: answer + ".",
        in_doubt: describe(&in_doubt),
        settled_count: settled.len(),
        settled: describe(&settled[page(request.start, request.count, settled.len())]),
    })
}
