//! Finds the transaction at a position: of an open file, or of the source's file that a relay log was made from.

use std::ops::Range;

use binlogscope_index::Position;
use binlogscope_text::{Error, Result};

use crate::file::{Ending, sequence_number};
use crate::log::Log;

fn base_name(path: &str) -> &str {
    let name = path.trim().rsplit(['/', '\\']).next().unwrap_or(path);
    name.trim_end_matches(".gz").trim_end_matches(".zst")
}

pub(super) fn file_named(log: &Log, name: &str) -> Option<usize> {
    let exact = log.files.iter().position(|file| file.name == name);
    exact.or_else(|| log.files.iter().position(|file| base_name(&file.name) == base_name(name)))
}

/// The transaction that holds this position or else follows it.
pub(super) fn at_position(log: &Log, position: Position) -> Result<Option<usize>> {
    let next = log.index.first_from(Position { offset: position.offset.saturating_add(1), ..position });
    if let Some(holder) = next.checked_sub(1).filter(|&id| log.end(id) > position) {
        return Ok(Some(holder));
    }
    if let Some((_, problem)) = log.skipped().find(|(stretch, _)| stretch.contains(&position)) {
        let place = format!("{}:{}", log.files[position.file].name, position.offset);
        return Err(Error::not_found(format!(
            "{place} lies in a stretch that cannot be read: {}",
            problem.message
        )));
    }
    Ok((next < log.len() && position.offset < log.files[position.file].bytes).then_some(next))
}

/// The name that a binlog has on its server, as far as it is known. A copy may have been given another.
fn own_name(log: &Log, file: usize) -> Option<String> {
    let file = &log.files[file];
    let by_next = || {
        let Ending::Rotate(next) = &file.ending else { return None };
        Some(format!("{}.{:06}", next.rsplit_once('.')?.0, sequence_number(next)?.checked_sub(1)?))
    };
    by_next().or_else(|| sequence_number(&file.name).map(|_| base_name(&file.name).into()))
}

/// The transactions of the relay logs, by the source's file that they are from, where that is known.
fn relayed(log: &Log) -> Vec<(Option<&str>, Range<usize>)> {
    let (mut stretches, mut name) = (Vec::new(), None);
    for (place, file) in log.files.iter().enumerate().filter(|(_, file)| file.relay) {
        if log.gaps().any(|(after, _)| after == place) {
            name = None;
        }
        let Range { mut start, end } = log.ids_in(place);
        for (offset, next) in &file.source_files {
            let border = log.index.first_from(Position { file: place, offset: *offset });
            stretches.push((name, start..border));
            (name, start) = (Some(next.as_str()), border);
        }
        stretches.push((name, start..end));
    }
    stretches
}

/// The transactions that hold this position of the source's file, each with whether its file is known to be that.
pub(super) fn at_source_position(log: &Log, name: Option<&str>, offset: u64) -> Result<Vec<(usize, bool)>> {
    let judge = |own: Option<&str>| own.zip(name).map(|(own, name)| base_name(own) == base_name(name));
    let mut found = Vec::new();
    for file in (0..log.files.len()).filter(|&file| !log.files[file].relay) {
        let is_it = judge(own_name(log, file).as_deref());
        if is_it != Some(false) {
            found.extend(at_position(log, Position { file, offset })?.map(|id| (id, is_it.is_some())));
        }
    }
    for (own, ids) in relayed(log).into_iter().filter(|&(own, _)| judge(own) != Some(false)) {
        let place = |id| log.relayed.partition_point(|it| it.0 < id);
        let holds = |Range { start, end }: &Range<u32>| {
            (offset as u32).wrapping_sub(*start) < end.wrapping_sub(*start)
        };
        let holder = log.relayed[place(ids.start)..place(ids.end)].iter().find(|it| holds(&it.1));
        found.extend(holder.map(|it| (it.0, judge(own).is_some())));
    }
    if found.iter().any(|&(_, is_sure)| is_sure) {
        found.retain(|&(_, is_sure)| is_sure);
    }
    Ok(found)
}
