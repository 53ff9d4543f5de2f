//! Brings a log's statements, its table maps and the dumps together.

use binlogscope_decode::{GtidSet, GtidSource};
use binlogscope_index::Position;
use binlogscope_schema::{DumpMarks, DumpPoint, History, TableRecord};

use crate::file::sequence_number;
use crate::log::Log;

#[cold]
pub(super) fn define_tables(log: &mut Log) {
    let mut dumps = std::mem::take(&mut log.opening.dumps);
    for dump in &mut dumps {
        dump.point = match log.opening.dump_point {
            Some(point) => DumpPoint::Stated(point),
            None => marked_point(log, &dump.marks).map_or(DumpPoint::Unknown, DumpPoint::Marked),
        };
    }
    let record = TableRecord { statements: &log.ddl, maps: &log.maps, uses: &map_uses(log) };
    (log.history, log.catalog) = History::of(record, &dumps);
    log.opening.dumps = dumps;
    // Which DDL passes a filter depends on the tables that are known.
    log.forget_answers();
}

/// The first transaction that has each map, after each DDL statement.
fn map_uses(log: &Log) -> Vec<(usize, usize)> {
    if log.ddl.is_empty() {
        return (0..log.maps.len()).map(|map| (0, map)).collect();
    }
    let (mut uses, mut last_epochs, mut epoch) = (Vec::new(), vec![usize::MAX; log.maps.len()], 0);
    let mut scan = log.index.table_changes.scan();
    for id in 0..log.len() {
        epoch += log.ddl[epoch..].iter().take_while(|ddl| ddl.transaction <= id).count();
        for at in scan.places(id) {
            let map = scan.map(at) as usize;
            if std::mem::replace(&mut last_epochs[map], epoch) != epoch {
                uses.push((id, map));
            }
        }
    }
    uses
}

fn marked_point(log: &Log, marks: &DumpMarks) -> Option<usize> {
    // Only DDL makes one point differ from another.
    log.ddl.first()?;
    let by_gtids = || point_of_gtids(log, &marks.gtids.as_ref()?.parse().ok()?);
    by_gtids().or_else(|| point_of_position(log, marks.file.as_ref()?, marks.offset?))
}

/// After the last statement that the set has. `None` unless the set knows the source of each.
fn point_of_gtids(log: &Log, set: &GtidSet) -> Option<usize> {
    let mut point = 0;
    for ddl in &log.ddl {
        let gtid = log.index.gtid(ddl.transaction)?;
        let is_seen = match gtid.source {
            GtidSource::MySql { .. } => {
                set.runs().any(|(source, _)| source == gtid.source).then(|| set.contains(gtid))
            }
            // A MariaDB position has only the last GTID of each domain.
            GtidSource::MariaDb { domain, .. } => set
                .runs()
                .find(
                    |(source, _)| matches!(source, GtidSource::MariaDb { domain: own, .. } if *own == domain),
                )
                .map(|(_, numbers)| gtid.number <= *numbers.end()),
        };
        point = if is_seen? { ddl.transaction + 1 } else { point };
    }
    Some(point)
}

fn point_of_position(log: &Log, name: &str, offset: u64) -> Option<usize> {
    let (stem, number) = (name.rsplit_once('.')?.0, sequence_number(name)?);
    for (file, logged) in log.files.iter().enumerate() {
        let own = sequence_number(&logged.name).filter(|_| logged.name.starts_with(stem) && !logged.relay)?;
        if own >= number {
            return Some(
                log.index.first_from(Position { file, offset: if own == number { offset } else { 0 } }),
            );
        }
    }
    Some(log.len())
}
