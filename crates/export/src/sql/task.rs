//! The workers' share of SQL: events to statements.

use std::collections::{BTreeMap, BTreeSet};

use binlogscope_decode::{Event, EventData, EventType, Item, Operation, Query, QueryKind, Rows, TableMap};
use binlogscope_log::{Flag, Log, Selection, Task};
use binlogscope_rows::{RowChooser, visit_tables};
use binlogscope_schema::{Ddl, DescribedTable, LastNames, NameSource, TableName, changed_databases};
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};

use super::change::TableSql;
use super::database::write_for_tables;
use super::logged::{write_context, write_statement};
use super::piece::{Setting, SqlPiece, Statements};
use super::refusal::{Reason, Stop};
use super::rows_event::{Mode, RowWriter};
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
    /// The tables that pass, if the filter names any.
    tables: BTreeSet<TableName>,
    /// The tables in the middle of a chain of cascades whose end is left out.
    pub(super) midway: BTreeSet<TableName>,
    /// For undo, by the epoch of the catalog and the table map's description.
    pub(super) renamed: BTreeMap<(usize, Vec<u8>), LastNames>,
    #[serde(skip)]
    unread_settings: Vec<u64>,
    #[serde(skip)]
    statements: Statements,
    #[serde(skip)]
    refusal: Option<(u64, Reason)>,
}

/// Why no SQL can be written for a table's rows, if so.
pub(crate) fn table_refusal(map: &TableMap, described: &DescribedTable) -> Option<Reason> {
    let (table, needs_dump_time) = (TableName::of(map).to_string(), described.needs_dump_time);
    if described.names == NameSource::Unknown {
        return Some(Reason::UnknownNames { table, rejection: described.rejection.clone(), needs_dump_time });
    }
    let is_sure = described.definition.is_some();
    described.may_be_versioned(map).then_some(if is_sure {
        Reason::Versioned { table }
    } else {
        Reason::MaybeVersioned { table }
    })
}

fn midway_tables(log: &Log, selection: &Selection, request: &ExportRequest) -> BTreeSet<TableName> {
    let (filter, mut midway) = (&request.filter, BTreeSet::new());
    let is_left_out =
        |child: &TableName| request.has_query() || !filter.admits_table(&child.schema, &child.name);
    if request.format == ExportFormat::ReplaySql
        && (request.has_query() || !filter.keeps_transactions_whole())
    {
        visit_tables(log, selection, filter, |map, table, id| {
            let is_child = table.definition.is_some_and(|it| it.references.iter().any(|it| it.cascades()));
            if is_child && log.history.children(map, id).iter().any(is_left_out) {
                midway.insert(TableName::of(map));
            }
        });
    }
    midway
}

impl SqlTask {
    pub(super) fn new(log: &Log, selection: &Selection, request: &ExportRequest) -> Self {
        let rolls_back = |&id: &usize| {
            let flags = log.flags(id);
            flags.has(Flag::Statements) && (flags.has(Flag::RolledBack) || flags.has(Flag::PartlyRolledBack))
        };
        let packet_bytes = request.packet_bytes().min(MAX_PACKET_BYTES) as usize;
        Self {
            chooser: RowChooser::new(log, selection, &request.filter, request.query().as_ref()),
            undo: request.format == ExportFormat::UndoSql,
            packet_bytes: (request.batch == Some(true)).then_some(packet_bytes),
            rolling_back: selection.ids().filter(rolls_back).collect(),
            tables: if request.filter.names_tables() {
                log.tables_of(&request.filter)
            } else {
                BTreeSet::new()
            },
            midway: midway_tables(log, selection, request),
            renamed: BTreeMap::new(),
            unread_settings: Vec::new(),
            statements: Statements::default(),
            refusal: None,
        }
    }

    fn event(&mut self, event: &Event, transaction: u64) -> Result<(), Stop> {
        let epoch = self.chooser.epoch(transaction as usize);
        let prepare = |map: &TableMap, described: &DescribedTable| {
            let renamed = self.renamed.get(&(epoch, map.description().to_vec())).cloned();
            let names = renamed.unwrap_or_else(|| LastNames::of(map, described));
            table_refusal(map, described).map_or_else(|| Ok(TableSql::new(map, described, &names)), Err)
        };
        let is_partial = self.chooser.has_query() || !self.chooser.filter.keeps_transactions_whole();
        if let Some(chosen) = self.chooser.choose(event, prepare)? {
            // A sequence is never turned back: its numbers may be in use.
            if chosen.rolled_back || (self.undo && chosen.table.described.is_sequence()) {
                return Ok(());
            }
            // A cascade's own changes are logged with the checks off, so replaying them cascades no further.
            const CASCADED: u16 = Rows::CASCADES_LOGGED | Rows::NO_FOREIGN_KEY_CHECKS;
            if chosen.rows.flags() & CASCADED == CASCADED
                && chosen.rows.operation() != Operation::Insert
                && let Some(table) = self.midway.get(&TableName::of(chosen.rows.table()))
            {
                return Err(Reason::CascadesFurther { table: table.to_string() }.into());
            }
            let mode = Mode { undo: self.undo, batch: self.packet_bytes.is_some(), is_partial };
            return RowWriter::new(&mut self.statements, &chosen, mode).rows(chosen, self.undo);
        }
        match event.header.kind {
            _ if self.chooser.has_query() => {}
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
        let filter = &self.chooser.filter;
        let (setting, refusal) = match query.kind() {
            QueryKind::Ddl => {
                let ddl = Ddl::of(event, query, transaction as usize);
                if !filter.admits_ddl(&ddl, &self.tables) {
                    return Ok(());
                }
                if let Some(change) = ddl.database_change().filter(|_| filter.names_tables() && !self.undo)
                    && write_for_tables(change, &self.tables, &mut self.statements.text)?
                {
                    self.statements.end(None, Setting::Ddl, transaction);
                    return Ok(());
                }
                (Setting::Ddl, Reason::UndoOfDdl)
            }
            QueryKind::Dml
                if filter.admits_statements()
                    && changed_databases(query).iter().any(|name| filter.admits_table(name, "")) =>
            {
                (Setting::Statement, Reason::UndoOfStatement)
            }
            QueryKind::Dml if filter.admits_statements() && !self.undo => {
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
        self.unread_settings.extend(query.session().unknown_variable.map(|_| transaction));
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
        let (refusal, unread_settings) = (self.refusal.clone(), std::mem::take(&mut self.unread_settings));
        SqlPiece { refusal, unread_settings, ..self.statements.take(self.undo, self.packet_bytes) }
    }
}
