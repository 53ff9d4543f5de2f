//! Picks a page from all that a search sights.

use std::ops::Range;

use binlogscope_log::Log;
use serde::Serialize;
use ts_rs::TS;

use super::passes::Contents;
use super::sighting::{BreakKind, RowPlace, Seen, Sighting};
use crate::digest::start_of_statement;

/// Between two changes, further statements are only counted.
const MOST_STATEMENTS: usize = 3;
const MOST_BREAKS: usize = 2000;

#[derive(Clone, Debug, Serialize, TS)]
pub struct HistoryBreak {
    /// How many of all the history's changes come before it.
    pub position: u64,
    pub kind: BreakKind,
    pub transaction: usize,
    /// When it committed, in microseconds since 1970.
    pub time: u64,
    /// Cut after 1 KiB, with an ellipsis.
    pub statement: String,
    /// How many more breaks follow it before the next change, and are not listed.
    pub more: u64,
}

pub(super) struct Page {
    wanted: Range<u64>,
    pub total: u64,
    pub places: Vec<RowPlace>,
    breaks: Vec<(RowPlace, HistoryBreak)>,
}

impl Page {
    pub fn new(wanted: Range<u64>) -> Self {
        Self { wanted, total: 0, places: Vec::new(), breaks: Vec::new() }
    }

    /// A break at the border between two pages is on both.
    pub fn add(&mut self, &Sighting { place, seen, .. }: &Sighting) {
        let position = self.total;
        let Seen::Break(kind) = seen else {
            self.places.extend(self.wanted.contains(&position).then_some(place));
            self.total += 1;
            return;
        };
        if !(self.wanted.start..=self.wanted.end).contains(&position) || self.places.last() == Some(&place) {
            return;
        }
        let listed = self.breaks.iter().rev().take_while(|(_, it)| it.position == position).count();
        let is_folded = (kind == BreakKind::Statement && listed >= MOST_STATEMENTS)
            || (listed > 0 && self.breaks.len() >= MOST_BREAKS);
        match self.breaks.last_mut().filter(|_| is_folded) {
            Some((_, last)) => last.more += 1,
            None => {
                let (transaction, statement) = (place.transaction, String::new());
                self.breaks
                    .push((place, HistoryBreak { position, kind, transaction, time: 0, statement, more: 0 }));
                self.places.push(place);
            }
        }
    }

    pub fn into_breaks(self, log: &Log, contents: &Contents) -> Vec<HistoryBreak> {
        let complete = |(place, it): (RowPlace, HistoryBreak)| {
            let ddl = || Some(start_of_statement(log.ddl_in(it.transaction)?.text.as_bytes(), None, false));
            let statement = contents.statement(place).cloned().or_else(ddl).unwrap_or_default();
            HistoryBreak { time: log.index.time.get(it.transaction), statement, ..it }
        };
        self.breaks.into_iter().map(complete).collect()
    }
}
