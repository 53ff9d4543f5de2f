//! Finds where event groups begin and end.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::batch::{Batch, Carried, Run, Span, Step};
use super::role::Role;
use crate::error::{Error, ErrorKind, Result};
use crate::event::annotation::ends_statement;
use crate::event::format::TABLE_ID_BYTES;
use crate::event::{EventType, Format, Header};
use crate::limits::KEPT_STATEMENT_BYTES;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Between,
    /// In a group that its first statement will end.
    Single,
    /// In a group that only a commit ends.
    Transaction,
}

/// Where an event stands in the grouping.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub grouped: bool,
    pub ends_group: bool,
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    state: State,
    pub next_number: u64,
    /// Where the open group began.
    pub offset: u64,
    /// Whether every group is known to start with a GTID event.
    pub expect_gtids: bool,
    pub context: GroupContext,
}

impl Groups {
    pub fn is_open(&self) -> bool {
        self.state != State::Between
    }

    /// Whether an event in this role is the usual next one. Damage to its type would make it unusual.
    #[inline]
    pub fn expects(&self, role: Role) -> bool {
        match role {
            Role::Gtid { .. } => !self.is_open(),
            Role::AboutFile | Role::Incident => false,
            Role::Begin => self.state == State::Single,
            _ => self.is_open(),
        }
    }

    /// Begins a group if the event at `offset` starts one. Fails for an event whose group has no start.
    #[inline(always)]
    pub fn admit(&mut self, role: Role, offset: u64, batch: &mut Batch) -> Result<Place> {
        let starts = match (role, self.state) {
            (Role::AboutFile, _) => return Ok(Place { grouped: false, ends_group: false }),
            (Role::Gtid { .. }, _) => true,
            (Role::Begin, State::Transaction) => !self.expect_gtids,
            (_, State::Single | State::Transaction) => false,
            (Role::Unknown | Role::Incident, _) => false,
            (_, State::Between) if self.expect_gtids => {
                let cause = "events belong to a transaction whose start is missing";
                return Err(Error::new(ErrorKind::MissingStart, offset, cause));
            }
            (Role::Xid, _) => false,
            _ => true,
        };
        if starts {
            self.begin(offset, batch);
        }
        let grouped = self.is_open();
        self.expect_gtids |= matches!(role, Role::Gtid { .. });
        self.state = match (role, self.state) {
            (Role::Begin | Role::Gtid { begins: true }, _) => State::Transaction,
            (Role::Commit | Role::Xid, _) | (Role::Statement | Role::Incident, State::Single) => {
                State::Between
            }
            (_, state) => state,
        };
        Ok(Place { grouped, ends_group: grouped && !self.is_open() })
    }

    #[inline]
    fn begin(&mut self, offset: u64, batch: &mut Batch) {
        if self.is_open() {
            let cause = "a transaction has no commit: the next one starts inside it";
            batch.steps.push(Step::Damage(Error::new(ErrorKind::UnfinishedTransaction, self.offset, cause)));
        }
        batch.steps.push(Step::Begin { number: self.next_number, offset });
        self.next_number += 1;
        self.offset = offset;
        self.state = State::Single;
        self.context.clear();
    }

    /// Adds a group that starts with a GTID event and ends with a commit. None may be open.
    #[inline(always)]
    pub fn add_whole(&mut self, events: Run, batch: &mut Batch) {
        batch.steps.push(Step::Begin { number: self.next_number, offset: events.offset });
        batch.steps.push(Step::Events(events));
        batch.steps.push(Step::End);
        self.next_number += 1;
        self.expect_gtids = true;
    }

    pub fn abandon(&mut self) {
        self.state = State::Between;
    }

    /// Tells a reader that did not see the open group begin what it must know.
    pub fn resume(&mut self, batch: &mut Batch) {
        if !self.is_open() {
            return;
        }
        batch.steps.push(Step::Resume { number: self.next_number - 1, offset: self.offset });
        self.context.compact();
        let carried = Some(batch.carried.len() as u32);
        batch.carried.push(Carried(self.context.bytes.clone()));
        batch.steps.extend(
            self.context.events.iter().map(|range| Step::Earlier(Span { carried, range: range.clone() })),
        );
    }
}

/// What a reader needs to start in the middle of the open group: its GTID event and table maps, and the starts of
/// the events that tell its connection and its current statement.
#[derive(Debug, Default)]
pub(super) struct GroupContext {
    bytes: Vec<u8>,
    events: Vec<Range<usize>>,
    compacted_bytes: usize,
    has_query: bool,
    has_annotation: bool,
    /// Those that still lie in the window being framed. Most groups end there, and need no copy.
    pub in_window: Vec<Range<usize>>,
}

impl GroupContext {
    #[inline]
    fn clear(&mut self) {
        self.bytes.clear();
        self.events.clear();
        self.in_window.clear();
        (self.compacted_bytes, self.has_query, self.has_annotation) = (0, false, false);
    }

    /// How much of the next event's body belongs in the context.
    #[inline]
    pub fn bytes_to_keep(&mut self, kind: EventType, body: &[u8], format: Format) -> Option<usize> {
        let most = if kind == EventType::TABLE_MAP || kind.is_gtid() {
            usize::MAX
        } else if kind.annotates_rows() {
            self.has_annotation = true;
            KEPT_STATEMENT_BYTES + 2
        } else if self.has_annotation && ends_statement(kind, body, format) {
            TABLE_ID_BYTES + size_of::<u16>()
        } else if kind.is_query() && !std::mem::replace(&mut self.has_query, true) {
            size_of::<u32>()
        } else {
            return None;
        };
        Some(body.len().min(most))
    }

    fn push(&mut self, event: &[u8]) {
        self.events.push(self.bytes.len()..self.bytes.len() + event.len());
        self.bytes.extend_from_slice(event);
    }

    pub fn leave_window(&mut self, window: &[u8]) {
        let mut in_window = std::mem::take(&mut self.in_window);
        in_window.drain(..).for_each(|range| self.push(&window[range]));
        self.in_window = in_window;
        if self.bytes.len() > 2 * self.compacted_bytes + (64 << 10) {
            self.compact();
        }
    }

    /// Every statement repeats its table maps. Keeps the last event of each type and table id.
    fn compact(&mut self) {
        let mut seen = FxHashSet::default();
        let mut latest: Vec<&[u8]> =
            self.events.iter().rev().map(|range| &self.bytes[range.clone()]).collect();
        latest.retain(|event| {
            let kind = Header::parse(event).map(|header| header.kind);
            let id = event.get(Header::BYTES..Header::BYTES + TABLE_ID_BYTES);
            seen.insert((kind, id.filter(|_| kind == Some(EventType::TABLE_MAP))))
        });
        let mut kept =
            Self { has_query: self.has_query, has_annotation: self.has_annotation, ..Self::default() };
        latest.into_iter().rev().for_each(|event| kept.push(event));
        kept.compacted_bytes = kept.bytes.len();
        *self = kept;
    }
}
