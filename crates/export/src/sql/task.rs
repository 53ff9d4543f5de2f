//! The workers' share of SQL: events to statements.

use binlogscope_decode::{Event, EventData, EventType, Item, Query, QueryKind, TableMap};
use binlogscope_log::{Flag, Log, Selection, Task};
use binlogscope_rows::RowChooser;
use binlogscope_schema::{Ddl, DescribedTable, NameSource};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};

use super::change::TableSql;
use super::logged::{write_context, write_statement};
use super::piece::{Setting, SqlPiece, Statements};
use super::refusal::{Reason, Stop};
use super::rows_event::RowWriter;
use crate::request::{ExportFormat, ExportRequest};

const PIECE_BYTES: usize = 1 << 20;

/// A piece holds a packet, and several pieces are in memory at once.
const MAX_PACKET_BYTES: u64 = 64 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct SqlTask {
    chooser: RowChooser<Result<TableSql, Reason>>,
    pub(super) undo: bool,
    /// Given if statements are joined.
    pub(super) packet_bytes: Option<usize>,
    /// The transactions whose statements were rolled back, wholly or in part. The server logs such statements
    /// because they changed a table that cannot roll back, so they are run again, and so is the rollback.
    rolling_back: Vec<usize>,
    #[serde(skip)]
    statements: Statements,
    #[serde(skip)]
    refusal: Option<(u64, Reason)>,
}

/// Why no SQL can be written for a table's rows, if so.
pub(super) fn table_refusal(map: &TableMap, described: &DescribedTable) -> Option<Reason> {
    let table = || format!("{}.{}", map.schema, map.name);
    if described.names == NameSource::Unknown {
        return Some(Reason::UnknownNames { table: table(), rejection: described.rejection.clone() });
    }
    described.definition.as_ref().is_some_and(|it| it.versioned).then(|| Reason::Versioned { table: table() })
}

impl SqlTask {
    pub(super) fn new(log: &Log, selection: &Selection, request: &ExportRequest) -> Self {
        let rolls_back = |&id: &usize| {
            let flags = log.flags(id);
            flags.has(Flag::Statements) && (flags.has(Flag::RolledBack) || flags.has(Flag::PartlyRolledBack))
        };
        let packet_bytes = request.packet_bytes().min(MAX_PACKET_BYTES) as usize;
        Self {
            chooser: RowChooser::new(log, selection, &request.filter, request.search.as_ref()),
            undo: request.format == ExportFormat::UndoSql,
            packet_bytes: (request.batch == Some(true)).then_some(packet_bytes),
            rolling_back: selection.ids().filter(rolls_back).collect(),
            statements: Statements::default(),
            refusal: None,
        }
    }

    fn event(&mut self, event: &Event, transaction: u64) -> Result<(), Stop> {
        let prepare = |map: &TableMap, described: &DescribedTable| {
            table_refusal(map, described).map_or_else(|| Ok(TableSql::new(map, described)), Err)
        };
        if let Some(chosen) = self.chooser.choose(event, prepare)? {
            let mut writer = RowWriter::new(&mut self.statements, &chosen, self.packet_bytes.is_some());
            return if chosen.rolled_back { Ok(()) } else { writer.rows(chosen, self.undo) };
        }
        match event.header.kind {
            _ if self.chooser.is_search() => {}
            EventType::QUERY | EventType::QUERY_COMPRESSED | EventType::EXECUTE_LOAD_QUERY => {
                if let EventData::Query(query) = event.data()? {
                    self.query(event, &query, transaction)?;
                }
            }
            // Its statement's database is not known yet. If the filter leaves that out, only `insert_id`
            // would linger, and is cleared in the statement's place.
            EventType::INTVAR | EventType::RAND | EventType::USER_VAR
                if !self.undo && self.chooser.filter.admits_statements() =>
            {
                write_context(event, &mut self.statements.text)?;
                self.statements.end(None, Setting::Statement, transaction);
            }
            kind if kind.is_old_load() && self.chooser.filter.admits_statements() => {
                return Err(Reason::LoadData.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn query(&mut self, event: &Event, query: &Query, transaction: u64) -> Result<(), Reason> {
        let schema = || String::from_utf8_lossy(query.schema).into_owned();
        let (setting, refusal) = match query.kind() {
            QueryKind::Ddl => {
                if !self.chooser.filter.admits_ddl(&Ddl::of(query, transaction as usize)) {
                    return Ok(());
                }
                (Setting::Ddl, Reason::UndoOfDdl)
            }
            QueryKind::Dml
                if self.chooser.filter.admits_statements()
                    && self.chooser.filter.admits_table(&schema(), "") =>
            {
                (Setting::Statement, Reason::UndoOfStatement)
            }
            QueryKind::Dml if self.chooser.filter.admits_statements() && !self.undo => {
                self.statements.text.extend_from_slice(b"SET insert_id = 0;\n");
                self.statements.end(None, Setting::Statement, transaction);
                return Ok(());
            }
            QueryKind::Savepoint(_) | QueryKind::RollbackTo(_) | QueryKind::Rollback
                if !self.undo && self.rolling_back.binary_search(&(transaction as usize)).is_ok() =>
            {
                (Setting::Statement, Reason::UndoOfStatement)
            }
            _ => return Ok(()),
        };
        if self.undo {
            return Err(refusal);
        }
        write_statement(event, query, &mut self.statements.text)?;
        self.statements.end(None, setting, transaction);
        Ok(())
    }
}

impl Task for SqlTask {
    type Piece = SqlPiece;

    fn item(&mut self, item: &Item) -> Result<()> {
        let (Item::Event(event), None) = (item, &self.refusal) else { return Ok(()) };
        let Some(group) = event.group() else { return Ok(()) };
        match self.event(event, group.number) {
            Ok(()) => {}
            Err(Stop::Refusal(reason)) => self.refusal = Some((group.number, reason)),
            Err(Stop::Damage(error)) => return Err(error.at(event.offset).into()),
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        match self.packet_bytes {
            // A little short of a packet, so that a piece's rows do not need a second, tiny statement.
            Some(packet_bytes) => self.statements.text.len() >= PIECE_BYTES.max(packet_bytes) / 8 * 7,
            None => self.statements.unjoined_bytes() >= PIECE_BYTES,
        }
    }

    fn take(&mut self) -> SqlPiece {
        SqlPiece { refusal: self.refusal.clone(), ..self.statements.take(self.undo, self.packet_bytes) }
    }
}
