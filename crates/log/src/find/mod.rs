//! Finds the transaction that the user means by a GTID, a position, a number or a pasted error.

mod pasted;
mod position;

use binlogscope_decode::GtidSet;
use binlogscope_index::Position;
use binlogscope_text::{Error, Result, counted, excerpt, parse_count};

use crate::filter::Filter;
use crate::log::Log;
use position::{at_position, at_source_position, file_named};

pub use pasted::{NamedPosition, Pasted};

/// The id of the transaction with this GTID or number, or of the one that holds this position or else follows it.
#[cold]
pub fn find(log: &Log, target: &str) -> Result<usize> {
    let target = target.trim();
    let absent = || Error::not_found(format!("no transaction is at {target}"));
    if let Some(Ok(number)) = target.strip_prefix('#').map(parse_count) {
        return (1..=log.len() as u64).contains(&number).then(|| number as usize - 1).ok_or_else(absent);
    }
    // As mysqlbinlog prints it: `# at 1234`.
    if let Ok(offset) = parse_count(target.trim_start_matches(['#', ' ']).trim_start_matches("at ")) {
        return match &log.files[..] {
            [] => Err(absent()),
            [_] => at_position(log, Position { file: 0, offset })?.ok_or_else(absent),
            [first, ..] => Err(Error::bad_request(
                format!("{offset} could be in any of {} files", log.files.len()),
                format!("Name the file too, as in {}:{offset}.", first.name),
            )),
        };
    }
    if let Some((name, Ok(offset))) = target.rsplit_once(':').map(|(name, it)| (name, parse_count(it))) {
        if let Some(file) = file_named(log, name) {
            return at_position(log, Position { file, offset })?.ok_or_else(absent);
        }
        if let [(id, true)] = at_source_position(log, Some(name), offset)?[..] {
            return Ok(id);
        }
    }
    let pasted = Pasted::read(target);
    if pasted.has_place() {
        return find_pasted(log, &pasted).map(|found| found.id);
    }
    // As mysqlbinlog prints it: `SET @@SESSION.GTID_NEXT= '…'/*!*/;`.
    with_gtid(log, target.split('\'').nth(1).filter(|_| target.contains('=')).unwrap_or(target))
}

fn with_gtid(log: &Log, gtid: &str) -> Result<usize> {
    let Ok(gtids) = gtid.parse::<GtidSet>() else {
        let message = format!("{:?} is neither a GTID nor a position in this log", excerpt(gtid));
        let remedy = "Give a GTID, an offset such as 1234, binlog.000042:1234, or a replica's error.";
        return Err(Error::bad_request(message, remedy));
    };
    if gtids.count() > 1 {
        let message = format!("{} is a set of {}", excerpt(gtid), counted(gtids.count(), "GTID"));
        return Err(Error::bad_request(message, "Name one transaction."));
    }
    let found = log.select(&Filter { include_gtids: Some(gtid.into()), ..Filter::default() })?.first_from(0);
    found.ok_or_else(|| Error::not_found(format!("no transaction has the GTID {gtid}")))
}

/// The transaction that a pasted text leads to.
pub struct Found {
    pub id: usize,
    /// Whether an event of it has to end at [`Pasted::event_end`], as nothing else has led to it.
    pub is_by_event_end: bool,
    /// Whether it is not known that it is from the file that the text names.
    pub is_file_unsure: bool,
}

/// By the surest thing that the text says: the GTID, the event's end, or where the reader would go on.
#[cold]
pub fn find_pasted(log: &Log, pasted: &Pasted) -> Result<Found> {
    let sure = |id| Found { id, is_by_event_end: false, is_file_unsure: false };
    let remedy = "Open the source's binlog of that name, or the replica's relay logs; not its own binlog.";
    if let Some(gtid) = &pasted.gtid {
        return with_gtid(log, gtid)
            .map(sure)
            .map_err(|error| Error::new("notFound", &error.message, remedy));
    }
    let end = pasted.event_end.as_ref().filter(|end| end.offset > 0);
    if let Some(NamedPosition { file: Some(name), offset }) = &pasted.relay_start
        && let Some(file) = file_named(log, name).filter(|&file| log.files[file].relay && end.is_none())
        && let Some(id) = at_position(log, Position { file, offset: *offset })?
    {
        return Ok(sure(id));
    }
    let Some(NamedPosition { file, offset }) = end.or(pasted.start.as_ref()) else {
        let remedy = "Paste the whole error, or all that SHOW REPLICA STATUS prints.";
        return Err(Error::bad_request("the text names no GTID, and no position of the source", remedy));
    };
    let place = file.as_ref().map_or_else(|| format!("position {offset}"), |name| format!("{name}:{offset}"));
    let mut found = at_source_position(log, file.as_deref(), offset - u64::from(end.is_some()))?;
    found.retain(|&(id, _)| {
        let file = &log.files[log.index.start(id).file];
        file.relay || pasted.source_server_id.is_none_or(|source| file.server_id == Some(source))
    });
    match found[..] {
        [(id, is_sure)] => Ok(Found { id, is_by_event_end: end.is_some(), is_file_unsure: !is_sure }),
        [] => Err(Error::new("notFound", format!("the open files do not have the source's {place}"), remedy)),
        _ => Err(Error::bad_request(
            format!("{place} is in several of the open files"),
            "Open only one of them.",
        )),
    }
}
