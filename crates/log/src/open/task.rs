//! The workers' share of opening a log: counts and sizes rows, and builds no values.

use binlogscope_decode::pipeline::Reader;
use binlogscope_decode::{
    Event, EventData, EventType, GtidEvent, GtidSource, Header, Item, Operation, Query, QueryKind, Rows, XaId,
};
use binlogscope_index::{Flag, Interner, TableChanges};
use binlogscope_schema::{Ddl, changed_databases, savepoint_name};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};

use super::piece::{Entry, FileFact, GtidFacts, IndexPiece, MapBytes, Mark, Part, Times};
use super::plain_bytes::Optional;
use crate::limits::MAX_DDL_BYTES;
use crate::log::EventPlace;
use crate::worker::{Job, Task, visit_plain};
use crate::xa::XaAction;

type Decoded<T> = Result<T, binlogscope_decode::Error>;

const MAX_ENTRIES_PER_PIECE: usize = 1 << 16;
const MAX_TEXT_PER_PIECE: usize = 4 << 20;

/// Where a reader's table map was last used.
#[derive(Clone, Copy, Default)]
struct MapUse {
    /// The piece, counting from 1, and the map's place in it.
    piece: u64,
    map: u32,
    /// The map's latest entry in that piece.
    entry: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct IndexTask {
    #[serde(skip)]
    state: State,
}

#[derive(Clone, Default)]
struct State {
    piece: IndexPiece,
    pieces_taken: u64,
    part: Part,
    text_bytes: usize,
    map_uses: Vec<MapUse>,
    gtid_sources: Interner<GtidSource>,
    schemas: Interner<Vec<String>>,
}

impl IndexTask {
    #[inline(always)]
    fn add(&mut self, item: &Item) {
        let state = &mut self.state;
        match item {
            Item::Begin(group) => state.push(Entry::Begin(group.offset)),
            Item::End(_) => state.push(Entry::End),
            Item::Damage(error) => state.push(Entry::Damage(error.clone().into())),
            Item::Event(event) => {
                let read =
                    if event.group().is_some() { state.grouped(event) } else { state.ungrouped(event) };
                if let Err(error) = read {
                    state.push(Entry::Damage(error.into()));
                }
            }
        }
    }
}

impl Task for IndexTask {
    type Piece = IndexPiece;

    const SEES_DAMAGE: bool = true;
    const OUTPUTS_AHEAD: usize = 40;
    const JOBS_AHEAD: usize = 40;

    #[inline(never)]
    fn item(&mut self, item: &Item) -> Result<()> {
        self.add(item);
        Ok(())
    }

    #[inline(never)]
    fn read_plain(&mut self, reader: &mut Reader, job: &Job) -> Result<u64> {
        visit_plain(
            reader,
            job,
            #[inline(always)]
            |item| {
                self.add(item);
                Ok(self.is_full())
            },
        )
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.state.piece.entries.len() >= MAX_ENTRIES_PER_PIECE || self.state.text_bytes >= MAX_TEXT_PER_PIECE
    }

    #[inline(never)]
    fn take(&mut self) -> IndexPiece {
        let state = &mut self.state;
        state.close_part();
        state.pieces_taken += 1;
        state.text_bytes = 0;
        let next = IndexPiece {
            entries: room_like(&state.piece.entries),
            parts: room_like(&state.piece.parts),
            tables: room_like(&state.piece.tables),
            event_types: room_like(&state.piece.event_types),
            ..IndexPiece::default()
        };
        IndexPiece {
            gtid_sources: std::mem::take(&mut state.gtid_sources).values,
            schemas: std::mem::take(&mut state.schemas).values,
            ..std::mem::replace(&mut state.piece, next)
        }
    }
}

impl IndexTask {
    pub(super) fn last_entry(&self) -> Option<&Entry> {
        self.state.piece.entries.last()
    }
}

/// The next piece is about as long as the last, and growing would copy it.
fn room_like<T>(last: &[T]) -> Vec<T> {
    Vec::with_capacity(last.len() + last.len() / 8)
}

/// An event's part of its transaction's uncompressed size.
#[inline(always)]
pub fn inflated_bytes(event: &Event) -> u64 {
    match event.header.kind {
        // What is inside them counts instead.
        EventType::TRANSACTION_PAYLOAD | EventType::PARTIAL_ROW_DATA => 0,
        _ if event.inner_offset.is_some() => event.bytes.len() as u64,
        kind if kind.is_compressed() => (event.bytes.len() + event.format().checksum_bytes()) as u64,
        _ => event.header.length.into(),
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl State {
    #[inline]
    fn close_part(&mut self) {
        if self.part.events > 0 {
            self.piece.entries.push(Entry::Part);
            self.piece.parts.push(std::mem::take(&mut self.part));
        }
    }

    #[inline]
    fn push(&mut self, entry: Entry) {
        self.close_part();
        self.piece.entries.push(entry);
    }

    fn mark(&mut self, flag: Flag, mark: Option<Mark>) {
        self.part.flags.add(flag);
        self.piece.entries.extend(mark.map(|mark| Entry::Mark(Box::new(mark))));
    }

    #[inline(never)]
    fn ungrouped(&mut self, event: &Event) -> Decoded<()> {
        let fact = match event.data()? {
            EventData::FormatDescription(description) => FileFact::Description {
                server_version: description.server_version,
                server_id: event.header.server_id,
                format: description.format,
                in_use: description.in_use,
                relay: description.relay,
            },
            EventData::PreviousGtids(set) => FileFact::PreviousGtids(set.to_string()),
            EventData::Rotate(name) => {
                FileFact::Rotate { next: text(name), server_id: event.header.server_id }
            }
            EventData::Incident(message) => FileFact::Incident(text(message)),
            _ if event.header.kind == EventType::STOP => FileFact::Stop,
            _ => FileFact::Nothing,
        };
        let end = event.offset + u64::from(event.header.length);
        self.push(Entry::Ungrouped {
            code: event.header.kind.0,
            offset: event.offset,
            end,
            fact: Box::new(fact),
        });
        Ok(())
    }

    #[inline(always)]
    fn grouped(&mut self, event: &Event) -> Decoded<()> {
        self.measure(event);
        match event.rows()? {
            Some(rows) => self.rows(event, &rows),
            None if matches!(event.header.kind, EventType::TABLE_MAP | EventType::XID) => Ok(()),
            None => self.other(event),
        }
    }

    #[inline(never)]
    fn other(&mut self, event: &Event) -> Decoded<()> {
        self.part.thread_id = Optional::of(event.group().and_then(|group| group.thread_id));
        if event.group().is_some_and(|group| group.offset == event.offset) && event.inner_offset.is_none() {
            self.part.source_start = event.header.end_position.wrapping_sub(event.header.length);
        }
        match event.data()? {
            EventData::Gtid(gtid) => self.gtid(&gtid),
            EventData::Query(query) if query.kind() != QueryKind::Begin => self.query(event, &query),
            EventData::Payload(payload) => {
                self.part.flags.add(Flag::Compressed);
                // The declared size is held against the real one before the group ends.
                self.part.payload_bytes = payload.uncompressed_bytes;
            }
            EventData::XaPrepare(prepare) if prepare.one_phase => {
                self.mark(Flag::XaCommit, Some(Mark::Xa(prepare.id, XaAction::OnePhaseCommit)));
            }
            EventData::XaPrepare(prepare) => {
                self.mark(Flag::XaPrepare, Some(Mark::Xa(prepare.id, XaAction::Prepare)))
            }
            EventData::Incident(_) => self.part.flags.add(Flag::Incident),
            _ if event.header.kind.is_old_load() => self.part.flags.add(Flag::Statements),
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn measure(&mut self, event: &Event) {
        let (Header { kind, length, seconds, server_id, .. }, part) = (event.header, &mut self.part);
        (part.events, part.server_id) = (part.events + 1, server_id);
        self.piece.event_types.push(kind.0);
        part.times.add(Times { first: seconds, last: seconds, statement_end: 0 });
        if event.inner_offset.is_none() {
            part.bytes += u64::from(length);
            (part.end, part.source_end) = (event.offset + u64::from(length), event.header.end_position);
            if kind.is_compressed() {
                part.flags.add(Flag::Compressed);
            }
        }
        part.uncompressed_bytes += inflated_bytes(event);
    }

    #[inline]
    fn gtid(&mut self, event: &GtidEvent) {
        (self.part.has_gtid_event, self.part.gtid_flags) = (1, event.flags);
        self.part.gtid = GtidFacts {
            source: Optional::of(event.gtid.map(|gtid| self.gtid_sources.number(&gtid.source))),
            number: event.gtid.map_or(0, |gtid| gtid.number),
            last_committed: Optional::of(event.last_committed),
            sequence_number: Optional::of(event.sequence_number),
            time: Optional::of(event.immediate_commit_time),
            original_time: Optional::of(event.original_commit_time),
            commit_id: Optional::of(event.commit_id),
            length: Optional::of(event.transaction_length),
        };
    }

    #[inline(always)]
    fn rows(&mut self, event: &Event, rows: &Rows) -> Decoded<()> {
        // The map is noted even if its rows do not fit it: a definition later in the log may explain them.
        let count = rows.total().inspect_err(|_| _ = self.changes_of(rows))?;
        if !rows.has_all_columns() {
            self.part.flags.add(Flag::MinimalImage);
        }
        if event.header.kind == EventType::PARTIAL_UPDATE_ROWS {
            self.part.flags.add(Flag::PartialJson);
        }
        let changes = self.changes_of(rows);
        changes.bytes += rows.bytes() as u64;
        match rows.operation() {
            Operation::Insert => changes.inserted += count,
            Operation::Update => changes.updated += count,
            Operation::Delete => changes.deleted += count,
        }
        Ok(())
    }

    #[inline(always)]
    fn changes_of(&mut self, rows: &Rows) -> &mut TableChanges {
        let (table, piece) = (rows.table(), self.pieces_taken + 1);
        if self.map_uses.len() <= table.slot() {
            self.map_uses.resize(table.slot() + 1, MapUse::default());
        }
        let (used, tables) = (&mut self.map_uses[table.slot()], &mut self.piece.tables);
        if used.piece != piece {
            *used = MapUse { piece, map: self.piece.maps.len() as u32, entry: usize::MAX };
            self.piece.maps.push(MapBytes {
                description: table.description().into(),
                mariadb: table.mariadb,
                year_has_sign: table.year_has_sign,
            });
        }
        if !(tables.len() - self.part.tables as usize..tables.len()).contains(&used.entry) {
            used.entry = tables.len();
            tables.push(TableChanges { map: used.map, ..TableChanges::default() });
            self.part.tables += 1;
        }
        &mut tables[used.entry]
    }

    #[inline(never)]
    fn query(&mut self, event: &Event, query: &Query) {
        let place = EventPlace::of(event);
        let xa = |id, action| XaId::from_statement(id).map(|id| Mark::Xa(id, action));
        match query.kind() {
            QueryKind::Commit => self.part.flags.add(Flag::NonTransactional),
            QueryKind::Rollback => self.part.flags.add(Flag::RolledBack),
            QueryKind::Savepoint(name) => {
                self.mark(Flag::Savepoints, Some(Mark::Savepoint(savepoint_name(name), place)));
            }
            QueryKind::RollbackTo(name) => {
                self.mark(Flag::PartlyRolledBack, Some(Mark::RollbackTo(savepoint_name(name), place)));
            }
            QueryKind::XaCommit(id) => self.mark(Flag::XaCommit, xa(id, XaAction::Commit)),
            QueryKind::XaRollback(id) => self.mark(Flag::XaRollback, xa(id, XaAction::Rollback)),
            QueryKind::Dml => {
                self.statement(event, query, changed_databases(query));
                self.part.flags.add(Flag::Statements);
            }
            QueryKind::Ddl => {
                self.statement(event, query, Vec::new());
                let mut kept = *query;
                kept.text = &query.text[..query.text.len().min(MAX_DDL_BYTES)];
                self.text_bytes += kept.text.len();
                self.mark(Flag::Ddl, Some(Mark::Ddl(Ddl::of(event, &kept, 0))));
            }
            _ => {}
        }
    }

    fn statement(&mut self, event: &Event, query: &Query, databases: Vec<String>) {
        let union = self.schemas.number_of_union(self.part.schema.get_u32(), databases);
        self.part.schema = Optional::of(Some(union));
        // A clock that was set back makes the time negative.
        let ran = i32::try_from(query.exec_seconds).map_or(0, i32::unsigned_abs);
        self.part
            .times
            .add(Times { statement_end: event.header.seconds.saturating_add(ran), ..Times::default() });
    }
}
