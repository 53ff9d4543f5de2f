//! Finds the transactions whose statements have a text. The index has no statements, so this reads the log again.

use binlogscope_decode::value::statement_text;
use binlogscope_decode::{Event, EventData, Item, QueryKind};
use binlogscope_index::Selection;
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::filter::Filter;
use crate::host::Host;
use crate::log::{Log, StatementMatches};
use crate::pipeline::Pipeline;
use crate::worker::Task;

const TEXTS_KEPT: usize = 4;

/// The statement that an event logs or annotates rows with, and its collation if that is logged. Those that only
/// begin, mark or end a transaction do not count.
pub fn statement_of<'a>(event: &Event<'a>) -> Result<Option<(&'a [u8], Option<u16>)>> {
    if !event.header.kind.annotates_rows() && !event.header.kind.is_query() {
        return Ok(None);
    }
    Ok(match event.data()? {
        EventData::RowsQuery(text) => Some((text, None)),
        EventData::Query(query) if matches!(query.kind(), QueryKind::Ddl | QueryKind::Dml) => {
            Some((query.text, query.session().client_collation))
        }
        _ => None,
    })
}

/// People type a statement in another case, and without its line breaks and backticks.
fn fold(text: &str, out: &mut Vec<u8>) {
    out.clear();
    for byte in text.bytes().filter(|&byte| byte != b'`') {
        if !byte.is_ascii_whitespace() {
            out.push(byte.to_ascii_lowercase());
        } else if out.last() != Some(&b' ') {
            out.push(b' ');
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StatementSearchTask {
    sought: Vec<u8>,
    found: Vec<usize>,
    #[serde(skip)]
    folded: Vec<u8>,
}

impl Task for StatementSearchTask {
    type Piece = Vec<usize>;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        let (Some(group), Some((text, collation))) = (event.group(), statement_of(event)?) else {
            return Ok(());
        };
        if self.found.last() != Some(&(group.number as usize)) {
            fold(&statement_text(text, collation), &mut self.folded);
            self.found
                .extend(memchr::memmem::find(&self.folded, &self.sought).map(|_| group.number as usize));
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        false
    }

    fn take(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.found)
    }
}

/// Must come before [`Log::select`] with a filter that has a statement. In a log that has grown, it reads only
/// what is new.
pub async fn find_statements(log: &Log, host: &impl Host, filter: &Filter) -> Result<()> {
    let Some(text) = &filter.statement else { return Ok(()) };
    let known = log.statement_matches.borrow().iter().find(|known| known.text == *text).cloned();
    if known.as_ref().is_some_and(|known| known.searched == log.len()) {
        return Ok(());
    }
    let mut task = StatementSearchTask::default();
    // A pasted statement has its semicolon, which the log does not.
    fold(text.trim().trim_end_matches(';').trim_end(), &mut task.sought);
    if task.sought.is_empty() {
        return Err(Error::bad_request(
            "the filter's statement is blank",
            "Give a part of a statement's text.",
        ));
    }
    let StatementMatches { mut found, searched, .. } = known.unwrap_or_default();
    let unsearched = Selection::of_range(searched..log.len());
    let mut pieces = Pipeline::new(log, host, &unsearched, task);
    while let Some(piece) = pieces.next().await? {
        piece.into_iter().for_each(|id| found.push(id));
    }
    let mut matches = log.statement_matches.borrow_mut();
    matches.retain(|known| known.text != *text);
    matches.insert(0, StatementMatches { text: text.clone(), found, searched: log.len() });
    matches.truncate(TEXTS_KEPT);
    Ok(())
}
