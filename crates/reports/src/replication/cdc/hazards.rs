//! What in a log can trouble a reader, and the part of that which the index tells.

use std::collections::BTreeMap;

use binlogscope_log::{Filter, Flag, Log, Selection, XaState, xa_pairs};
use binlogscope_schema::TableName;
use binlogscope_text::{counted_with_verb, format_bytes};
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
    DropOrTruncate,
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
            Self::DropOrTruncate => "a DROP or TRUNCATE",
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
    for id in log.index.with_flag(selection, Flag::Compressed) {
        add(Hazard::CompressedPayload, id, log.record(id).payload_bytes);
    }
    for id in log.index.with_flag(selection, Flag::PartlyRolledBack).filter(|&id| log.record(id).rows > 0) {
        add(Hazard::UndoneRows, id, 0);
    }
    let unsettled = xa_pairs(&log.xa_steps).into_iter().filter(|pair| pair.state != XaState::Committed);
    unsettled.filter_map(|pair| pair.prepare).for_each(|id| add(Hazard::XaNotCommitted, id, 0));
    log.ddl_of(filter)
        .filter(|ddl| ddl.destroys_data())
        .for_each(|ddl| add(Hazard::DropOrTruncate, ddl.transaction, 0));

    let is_whole = log.problems.is_empty() && log.gaps().next().is_none();
    let is_shadow: Vec<_> =
        log.maps.iter().map(|map| migrated_table(&TableName::of(map)).is_some()).collect();
    // For each table, the map and the transaction of its last rows.
    let (mut last_seen, mut last_shadow) = (vec![None; log.maps.len()], None);
    log.visit_table_changes(&Selection::of_range(0..log.len()), |id, changes| {
        let (place, map) = (changes.map as usize, &log.maps[changes.map as usize]);
        if is_shadow[place] && last_shadow.replace(id) != Some(id) {
            add(Hazard::OnlineMigration, id, 0);
        }
        if let Some((earlier, since)) = last_seen[log.table_of_map[place] as usize].replace((place, id))
            && log.maps[earlier].columns.len() != map.columns.len()
            && filter.admits_table(&map.schema, &map.name)
        {
            if log.maps[earlier].columns.len() < map.columns.len() {
                add(Hazard::ColumnAdded, id, 0);
            }
            if is_whole && log.catalog.epoch(since) == log.catalog.epoch(id) {
                add(Hazard::UnloggedDdl, id, 0);
            }
        }
    });
    found
}
