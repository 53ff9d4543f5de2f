//! What in a log can trouble a reader, and the part of that which the index tells.

use std::collections::BTreeMap;

use binlogscope_log::{Filter, Flag, Log, Selection, XaState, xa_pairs};
use binlogscope_schema::TableName;
use binlogscope_text::{counted_with_verb, format_bytes};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::findings::{Offenders, migrated_table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Hazard {
    Incident,
    StatementFormat,
    PartialJson,
    MinimalImage,
    Xa,
    XaNotCommitted,
    UndoneRows,
    Cascade,
    Truncate,
    Drop,
    ColumnAdded,
    UnloggedDdl,
    OnlineMigration,
    KeyChange,
    NoPrimaryKey,
    LargeMessage,
    CompressedPayload,
}

pub(super) type Found = BTreeMap<Hazard, Offenders>;

impl Hazard {
    pub(super) fn title(self, offenders: &Offenders) -> String {
        let what = match self {
            Self::Incident => "an Incident event",
            Self::StatementFormat => "changes in statement format",
            Self::PartialJson => "partial JSON updates",
            Self::MinimalImage => "row images without all columns",
            Self::Xa => "an XA prepare",
            Self::XaNotCommitted => "an XA prepare that is rolled back, or has no commit here",
            Self::UndoneRows => "rows that a rollback undid",
            Self::Cascade => "changes of a parent whose foreign key may cascade",
            Self::Truncate => "a TRUNCATE",
            Self::Drop => "a DROP of a table, a partition or a database",
            Self::ColumnAdded => "a table's first rows with a new column",
            Self::UnloggedDdl => "rows with another number of columns, and no DDL before them",
            Self::OnlineMigration => "rows of an online migration's own tables",
            Self::KeyChange => "changes of a primary key",
            Self::NoPrimaryKey => "updates or deletes in a table without a key",
            Self::LargeMessage => "a row whose message is above 1 MiB",
            Self::CompressedPayload => "a compressed payload",
        };
        let largest =
            offenders.worst.first().filter(|it| it.0 > 0).map(|it| format!(", up to {}", format_bytes(it.0)));
        let inflated = if self == Self::CompressedPayload { " inflated" } else { "" };
        let subject = counted_with_verb(offenders.count, "transaction", ["has", "have"]);
        format!("{subject} {what}{}{inflated}", largest.unwrap_or_default())
    }
}

pub(super) fn in_index(log: &Log, selection: &Selection, filter: &Filter) -> Found {
    let mut found = Found::new();
    let mut add = |hazard, id, bytes| {
        if selection.contains(id) {
            found.entry(hazard).or_default().add(id, bytes);
        }
    };
    for (flag, hazard) in [
        (Flag::Incident, Hazard::Incident),
        (Flag::Statements, Hazard::StatementFormat),
        (Flag::PartialJson, Hazard::PartialJson),
        (Flag::MinimalImage, Hazard::MinimalImage),
        (Flag::XaPrepare, Hazard::Xa),
    ] {
        log.index.with_flag(selection, flag).for_each(|id| add(hazard, id, 0));
    }
    for id in log.index.with_flag(selection, Flag::Compressed).filter(|&id| log.record(id).payload_bytes > 0)
    {
        add(Hazard::CompressedPayload, id, log.record(id).payload_bytes);
    }
    for id in log.index.with_flag(selection, Flag::PartlyRolledBack).filter(|&id| log.record(id).rows > 0) {
        add(Hazard::UndoneRows, id, 0);
    }
    let unsettled = xa_pairs(&log.xa_steps).into_iter().filter(|pair| pair.state != XaState::Committed);
    unsettled.filter_map(|pair| pair.prepare).for_each(|id| add(Hazard::XaNotCommitted, id, 0));
    for ddl in log.ddl_of(filter).filter(|ddl| ddl.destroys_rows()) {
        let tables = ddl.tables();
        if tables.is_empty() || tables.iter().any(|table| migrated_table(table).is_none()) {
            add(if ddl.truncates() { Hazard::Truncate } else { Hazard::Drop }, ddl.transaction, 0);
        }
    }
    in_table_shapes(log, filter, &mut |hazard, id| add(hazard, id, 0));
    found
}

/// What has happened to a table since its last rows.
#[derive(Clone, Copy, Default)]
struct Since {
    columns: Option<usize>,
    has_ddl: bool,
    has_new_column: bool,
}

/// It looks at the whole log, as the change of a table may lie outside the filter.
fn in_table_shapes(log: &Log, filter: &Filter, add: &mut dyn FnMut(Hazard, usize)) {
    let is_whole = log.is_whole();
    let is_shadow: Vec<_> =
        log.maps.iter().map(|map| migrated_table(&TableName::of(map)).is_some()).collect();
    let folded = |table: TableName| table.to_string().to_lowercase();
    let places: FxHashMap<_, _> =
        log.maps.iter().map(TableName::of).map(folded).zip(&log.table_of_map).collect();
    let (mut tables, mut last_shadow) = (vec![Since::default(); log.maps.len()], None);
    let mut statements = log.ddl.iter().peekable();
    log.visit_table_changes(&Selection::of_range(0..log.len()), |id, changes| {
        while let Some(ddl) = statements.next_if(|ddl| ddl.transaction <= id) {
            let altered = ddl.table_with_new_column().map(folded);
            for name in ddl.tables().into_iter().map(folded) {
                if let Some(&&place) = places.get(&name) {
                    tables[place as usize].has_ddl = true;
                    tables[place as usize].has_new_column |= altered.as_ref() == Some(&name);
                }
            }
        }
        let (place, map) = (changes.map as usize, &log.maps[changes.map as usize]);
        let (columns, table) = (map.columns.len(), &mut tables[log.table_of_map[place] as usize]);
        let since = std::mem::replace(table, Since { columns: Some(columns), ..Since::default() });
        let before = since.columns.unwrap_or(columns);
        let hazards = [
            (is_shadow[place] && last_shadow.replace(id) != Some(id), Hazard::OnlineMigration),
            (!is_shadow[place] && (since.has_new_column || before < columns), Hazard::ColumnAdded),
            (is_whole && before != columns && !since.has_ddl, Hazard::UnloggedDdl),
        ];
        for (holds, hazard) in hazards {
            if holds && filter.admits_table(&map.schema, &map.name) {
                add(hazard, id);
            }
        }
    });
}
