//! Finds the transaction that the user means by a GTID or a position.

use binlogscope_decode::GtidSet;
use binlogscope_log::{Filter, Log, Position, Request, SortKey, Transaction};
use binlogscope_text::{Error, Result, counted, excerpt, parse_count};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct LocateRequest {
    /// A GTID, `file:offset` for any of its bytes, only the offset if there is one file, or `#` and its id plus one.
    pub target: String,
    #[serde(default)]
    pub filter: Filter,
    #[serde(default)]
    pub sort: SortKey,
    #[serde(default)]
    pub descending: bool,
}

impl Request for LocateRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Located {
    pub transaction: Transaction,
    /// Its place in the list of that filter and order; null if the filter leaves it out.
    pub rank: Option<usize>,
}

pub fn locate(log: &Log, request: &LocateRequest) -> Result<Located> {
    let id = find(log, &request.target)?;
    let (selection, mut value) =
        (log.select(&request.filter)?, log.index.order(request.sort, request.descending));
    let key = (value(id), id);
    let rank =
        selection.contains(id).then(|| selection.ids().filter(|&other| (value(other), other) < key).count());
    Ok(Located { transaction: Transaction::of(log, id), rank })
}

/// The id of the transaction with this GTID or number, or of the one that holds this position or else follows it.
pub fn find(log: &Log, target: &str) -> Result<usize> {
    let target = target.trim();
    let absent = || Error::not_found(format!("no transaction is at {target}"));
    if let Some(Ok(number)) = target.strip_prefix('#').map(parse_count) {
        return (1..=log.len() as u64).contains(&number).then(|| number as usize - 1).ok_or_else(absent);
    }
    if let Some(position) = position(log, target)? {
        let next = log.index.first_from(Position { offset: position.offset.saturating_add(1), ..position });
        if let Some(holder) = next.checked_sub(1).filter(|&id| log.end(id) > position) {
            return Ok(holder);
        }
        if let Some((_, problem)) = log.skipped().find(|(stretch, _)| stretch.contains(&position)) {
            return Err(Error::not_found(format!(
                "{target} lies in a stretch that cannot be read: {}",
                problem.message
            )));
        }
        let is_followed = next < log.len() && position.offset < log.files[position.file].bytes;
        return is_followed.then_some(next).ok_or_else(absent);
    }
    // As mysqlbinlog prints it: `SET @@SESSION.GTID_NEXT= '…'/*!*/;`.
    let target = target.split('\'').nth(1).filter(|_| target.contains('=')).unwrap_or(target);
    let filter = Filter { include_gtids: Some(target.into()), ..Filter::default() };
    let Ok(gtids) = target.parse::<GtidSet>() else {
        let message = format!("{target:?} is neither a GTID nor a position in this log");
        return Err(Error::bad_request(
            message,
            "Give a GTID, an offset such as 1234, or binlog.000042:1234.",
        ));
    };
    if gtids.count() > 1 {
        let message = format!("{} is a set of {}", excerpt(target), counted(gtids.count(), "GTID"));
        return Err(Error::bad_request(message, "Name one transaction."));
    }
    let found = log.select(&filter)?.first_from(0);
    found.ok_or_else(|| Error::not_found(format!("no transaction has the GTID {target}")))
}

fn position(log: &Log, target: &str) -> Result<Option<Position>> {
    // As mysqlbinlog prints it: `# at 1234`.
    let target = target.trim_start_matches(['#', ' ']).trim_start_matches("at ");
    match (parse_count(target), &log.files[..]) {
        (Ok(offset), [_]) => Ok(Some(Position { file: 0, offset })),
        (Ok(offset), [first, ..]) => Err(Error::bad_request(
            format!("{offset} could be in any of {} files", log.files.len()),
            format!("Name the file too, as in {}:{offset}.", first.name),
        )),
        _ => Ok(named_position(log, target)),
    }
}

fn named_position(log: &Log, target: &str) -> Option<Position> {
    let (name, offset) = target.rsplit_once(':')?;
    let base_name = |path: &str| {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        name.trim_end_matches(".gz").trim_end_matches(".zst").to_owned()
    };
    let exact = log.files.iter().position(|file| file.name == name);
    let file = exact
        .or_else(|| log.files.iter().position(|file| base_name(&file.name) == base_name(name.trim())))?;
    Some(Position { file, offset: parse_count(offset).ok()? })
}
