//! Puts a worker's statements in order, and joins those that can be one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::refusal::Reason;

/// A long value must not keep its memory.
const KEPT_BYTES: usize = 16 << 20;

/// What a statement needs around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Setting {
    /// A row change, in the script's own session settings.
    Rows {
        foreign_key_checks: bool,
        /// Only MariaDB has it.
        check_constraint_checks: Option<bool>,
    },
    /// A logged statement inside a transaction. It brings its own settings.
    Statement,
    /// A logged statement that commits by itself.
    Ddl,
}

/// Statements that follow each other, with no need for a COMMIT among them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Segment {
    pub bytes: usize,
    pub setting: Setting,
    pub first_transaction: u64,
    pub last_transaction: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SqlPiece {
    #[serde(with = "serde_bytes")]
    pub(super) text: Vec<u8>,
    pub(super) segments: Vec<Segment>,
    /// The first transaction that SQL cannot express, and why.
    pub(super) refusal: Option<(u64, Reason)>,
    /// The transactions with a statement whose settings could not all be read.
    pub(super) unread_settings: Vec<u64>,
    pub(super) row_changes: u64,
}

/// The start of a statement that takes a list, and how the list goes on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct List {
    /// In [`Statements::heads`].
    pub head: Range<usize>,
    pub tail: &'static [u8],
    pub most_elements: usize,
}

#[derive(Clone, Debug)]
struct Entry {
    text: Range<usize>,
    /// For an element of a list, in [`Statements::lists`].
    list: Option<usize>,
    setting: Setting,
    transaction: u64,
}

/// Statements and list elements in log order.
#[derive(Clone, Debug, Default)]
pub(super) struct Statements {
    pub text: Vec<u8>,
    heads: Vec<u8>,
    /// The heads of all elements, each counted for itself.
    head_bytes: usize,
    lists: Vec<List>,
    entries: Vec<Entry>,
}

impl Statements {
    /// Declares a list for the elements that follow.
    pub(super) fn open_list(
        &mut self,
        tail: &'static [u8],
        most_elements: usize,
        write_head: impl FnOnce(&mut Vec<u8>),
    ) -> usize {
        let start = self.heads.len();
        write_head(&mut self.heads);
        match self.lists.last() {
            Some(last) if self.heads[last.head.clone()] == self.heads[start..] => self.heads.truncate(start),
            _ => self.lists.push(List { head: start..self.heads.len(), tail, most_elements }),
        }
        self.lists.len() - 1
    }

    /// The size of the piece that the statements would make if they were not joined.
    pub(super) fn unjoined_bytes(&self) -> usize {
        self.text.len() + self.head_bytes
    }

    /// Ends the statement or element that has been appended to `text`.
    pub(super) fn end(&mut self, list: Option<usize>, setting: Setting, transaction: u64) {
        let start = self.entries.last().map_or(0, |last| last.text.end);
        self.head_bytes += list.map_or(0, |list| self.lists[list].head.len());
        self.entries.push(Entry { text: start..self.text.len(), list, setting, transaction });
    }

    /// With `packet_bytes`, elements and transactions are joined up to that size.
    pub(super) fn take(&mut self, reversed: bool, packet_bytes: Option<usize>) -> SqlPiece {
        if reversed {
            self.entries.reverse();
        }
        let bytes = packet_bytes.map_or(self.unjoined_bytes(), |_| self.text.len() + self.heads.len());
        let mut piece =
            SqlPiece { text: Vec::with_capacity(bytes + 2 * self.entries.len()), ..SqlPiece::default() };
        piece.row_changes =
            self.entries.iter().filter(|it| matches!(it.setting, Setting::Rows { .. })).count() as u64;
        let mut rest = &self.entries[..];
        while !rest.is_empty() {
            let start = piece.text.len();
            let (segment, later) = rest.split_at(segment_length(rest, packet_bytes));
            self.write_segment(segment, packet_bytes.unwrap_or(0), &mut piece.text);
            piece.segments.push(Segment {
                bytes: piece.text.len() - start,
                setting: segment[0].setting,
                first_transaction: segment[0].transaction,
                last_transaction: segment[segment.len() - 1].transaction,
            });
            rest = later;
        }
        self.text.clear();
        self.text.shrink_to(KEPT_BYTES);
        self.heads.clear();
        self.head_bytes = 0;
        self.lists.clear();
        self.entries.clear();
        piece
    }

    fn write_segment(&self, entries: &[Entry], packet_bytes: usize, out: &mut Vec<u8>) {
        let mut entries = entries.iter().peekable();
        while let Some(first) = entries.next() {
            let Some(list) = first.list.map(|index| &self.lists[index]) else {
                out.extend_from_slice(&self.text[first.text.clone()]);
                continue;
            };
            let limit = (out.len() + packet_bytes).saturating_sub(list.tail.len() + 2);
            out.extend_from_slice(&self.heads[list.head.clone()]);
            out.extend_from_slice(&self.text[first.text.clone()]);
            for _ in 1..list.most_elements {
                let fits = |next: &&Entry| next.list == first.list && out.len() + next.text.len() <= limit;
                let Some(next) = entries.next_if(fits) else { break };
                out.extend_from_slice(b",\n");
                out.extend_from_slice(&self.text[next.text.clone()]);
            }
            out.extend_from_slice(list.tail);
        }
    }
}

/// How many entries, one at least, go into the next segment.
fn segment_length(entries: &[Entry], packet_bytes: Option<usize>) -> usize {
    let mut bytes = 0;
    let joined = entries.windows(2).take_while(|pair| {
        bytes += pair[0].text.len();
        let may_merge = matches!(pair[0].setting, Setting::Rows { .. }) && bytes < packet_bytes.unwrap_or(0);
        pair[0].setting == pair[1].setting && (pair[0].transaction == pair[1].transaction || may_merge)
    });
    joined.count() + 1
}
