//! XA transactions, and those in doubt among them.

use binlogscope_decode::XaId;
use binlogscope_log::{Filter, Log, Position, Request, Selection, XaPair, XaState, page, xa_pairs};
use binlogscope_text::ranking::sort_by;
use binlogscope_text::{Result, counted, counted_with_verb, format_count, format_duration};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct XaRequest {
    pub filter: Filter,
    /// Which of the settled transactions to list.
    pub start: usize,
    pub count: Option<usize>,
}

impl Request for XaRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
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
    /// It is in doubt here, but its outcome may be in a part of the log that is missing or damaged.
    pub may_be_settled: bool,
    pub commit_statement: String,
    pub rollback_statement: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct XaReport {
    pub answer: String,
    /// All of them, oldest first.
    pub in_doubt: Vec<XaTransaction>,
    pub settled_count: usize,
    /// The page that was asked for, of those that stayed prepared longest first.
    pub settled: Vec<XaTransaction>,
}

fn is_in(pair: &XaPair, selection: &Selection) -> bool {
    pair.prepare.into_iter().chain(pair.outcome).any(|id| selection.contains(id))
}

fn prepared_micros(pair: &XaPair, log: &Log) -> Option<u64> {
    let until = if pair.state == XaState::InDoubt { log.len() - 1 } else { pair.outcome? };
    Some(log.index.time.get(until).saturating_sub(log.index.time.get(pair.prepare?)))
}

/// An unfinished transaction at the very end was never committed, so it settles nothing.
fn has_gap_after(log: &Log, start: Position) -> bool {
    let last_end = log.end(log.len() - 1);
    log.gaps().any(|(file, _)| file > start.file)
        || log.skipped().any(|(stretch, _)| (start..last_end).contains(&stretch.start))
}

fn describe(pair: &XaPair, log: &Log) -> XaTransaction {
    let prepared = pair.prepare.map(|id| log.record(id));
    XaTransaction {
        xid: pair.id.to_string(),
        name: readable(pair.id),
        state: pair.state,
        prepare: pair.prepare,
        outcome: pair.outcome,
        prepare_time: prepared.map(|record| record.time),
        rows: prepared.map(|record| record.rows),
        prepared_micros: prepared_micros(pair, log),
        may_be_settled: pair.state == XaState::InDoubt
            && prepared.is_some_and(|it| has_gap_after(log, it.start)),
        commit_statement: format!("XA COMMIT {};", pair.id),
        rollback_statement: format!("XA ROLLBACK {};", pair.id),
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
    let in_doubt = |pair: &XaPair| pair.state == XaState::InDoubt && is_in(pair, selection);
    xa_pairs(&log.xa_steps).into_iter().filter(in_doubt).map(|pair| describe(&pair, log)).collect()
}

pub fn xa(log: &Log, request: &XaRequest) -> Result<XaReport> {
    let selection = log.select(&request.filter)?;
    let selected = xa_pairs(&log.xa_steps).into_iter().filter(|pair| is_in(pair, &selection));
    let (in_doubt, mut settled): (Vec<_>, Vec<_>) = selected.partition(|pair| pair.state == XaState::InDoubt);
    sort_by(&mut settled, |a, b| prepared_micros(b, log).cmp(&prepared_micros(a, log)));

    let count = |state| settled.iter().filter(|pair| pair.state == state).count() as u64;
    let doubt = match in_doubt.len() as u64 {
        0 => "No XA transaction is".into(),
        count => counted_with_verb(count, "XA transaction", ["is", "are"]),
    };
    let described = |pairs: &[XaPair]| pairs.iter().map(|pair| describe(pair, log)).collect::<Vec<_>>();
    let in_doubt = described(&in_doubt);
    let mut answer = format!("{doubt} in doubt");
    let in_log = xa_pairs(&log.xa_steps).iter().filter(|pair| pair.state == XaState::InDoubt).count();
    if in_log > in_doubt.len() {
        answer += &format!(" under this filter, and {} in the log", format_count(in_log as u64));
    }
    let unsure = in_doubt.iter().filter(|xa| xa.may_be_settled).count() as u64;
    if unsure > 0 {
        answer +=
            &format!("; {} may have been settled in a part that is missing or damaged", format_count(unsure));
    }
    if !settled.is_empty() {
        let (commits, rollbacks) = (count(XaState::Committed), count(XaState::RolledBack));
        answer +=
            &format!("; the log has {} and {}", counted(commits, "commit"), counted(rollbacks, "rollback"));
    }
    if let Some(micros) =
        settled.first().and_then(|pair| prepared_micros(pair, log)).filter(|&micros| micros > 0)
    {
        answer += &format!(", at most {} after the prepare", format_duration(micros as f64));
    }
    Ok(XaReport {
        answer: answer + ".",
        in_doubt,
        settled_count: settled.len(),
        settled: described(&settled[page(request.start, request.count, settled.len())]),
    })
}
