//! Adds to an open log what its files have gained, and the files that follow them.

use binlogscope_text::{Error, Result};

use super::definitions::define_tables;
use super::file_order::{Chosen, choose};
use super::first_pass;
use crate::file::{Ending, LogFile, sequence_number};
use crate::host::Host;
use crate::log::Log;
use crate::source::read_once;

/// How many of the log's files have something settled in them.
fn known_files(log: &Log) -> usize {
    log.files.len().min(log.settled.position.file + usize::from(log.settled.position.offset > 0))
}

/// Takes the log's last file, or a newer copy of it, out of `files`, with any that it has from before that.
fn take_known(known: &mut [LogFile], files: &mut Vec<LogFile>) -> Option<()> {
    let Some((last, earlier)) = known.split_last_mut() else { return Some(()) };
    let by_name = files.iter().position(|file| file.birth == last.birth && file.name == last.name);
    let mut taken =
        files.drain(..=by_name.or_else(|| files.iter().position(|file| file.birth == last.birth))?);
    let copy = taken.next_back()?;
    let is_same = |file: LogFile| {
        earlier.iter().any(|it| it.birth == file.birth && it.stored_bytes == file.stored_bytes)
    };
    taken.all(is_same).then_some(())?;
    drop(taken);
    let is_next = |next: &LogFile| {
        let due = last.next_names().next().or_else(|| copy.next_names().next());
        next.birth.zip(last.birth).is_none_or(|(next, last)| next.0 == last.0)
            && due.is_some_and(|due| sequence_number(&due) == sequence_number(&next.name))
    };
    files.first().is_none_or(is_next).then_some(())?;
    // The same file keeps its restart points.
    if last.stack.file != copy.stack.file
        || last.stack.is_encrypted() != copy.stack.is_encrypted()
        || (last.stack.is_compressed() && last.stored_bytes != copy.stored_bytes)
    {
        let seal = last.stack.seal.take().filter(|_| last.stack.is_plain() && copy.stack.is_plain());
        (last.stack, last.member) = (copy.stack, copy.member);
        last.stack.seal = seal;
    }
    last.stored_bytes = copy.stored_bytes;
    Some(())
}

/// Adds the chosen files to the log's.
pub(super) fn adopt(log: &mut Log, Chosen { mut files, problems, notices, copies }: Chosen) -> Result<()> {
    let known = known_files(log);
    if take_known(&mut log.files[..known], &mut files).is_none() {
        let refusal = || {
            Error::new("cannotExtend", "these files do not go on from the open log", "Open them all anew.")
        };
        return Err(problems.into_iter().next().map_or_else(refusal, Error::from));
    }
    log.files.truncate(known);
    log.files.extend(files);
    log.opening.copies.extend(copies);

    let (opening, settled) = (&mut log.opening, &mut log.settled);
    settled.problems = settled.problems - opening.problems + problems.len();
    settled.notices = settled.notices - opening.notices + notices.len();
    let (old_problems, old_notices) = (opening.problems, opening.notices);
    (opening.problems, opening.notices) = (problems.len(), notices.len());
    log.problems.splice(..old_problems, problems);
    log.notices.splice(..old_notices, notices);
    Ok(())
}

/// Reads what is new in the host's files, whose first are those that the log was opened with. Ids stay as they are.
pub async fn extend(log: &mut Log, host: &impl Host, watch: &dyn Fn(&Log)) -> Result<()> {
    let (files, last) = (host.files(), log.files.last().map(|file| file.stack.file));
    // A file that has the same name and length may yet be another.
    if let Some(file) =
        log.files.last().filter(|file| file.stack.seal.is_some() && !file.stack.is_compressed())
    {
        read_once(host, &file.stack, 0, 0).await?;
    }
    if files == log.opening.files && files.iter().all(|file| file.bytes.is_some()) {
        return Ok(());
    }
    let is_last_alone = files.len() == log.opening.files.len()
        && files
            .iter()
            .zip(&log.opening.files)
            .enumerate()
            .all(|(place, (now, then))| now == then || Some(place) == last);
    // MariaDB says only after its first event that a file is encrypted.
    let is_young = log
        .files
        .last()
        .is_some_and(|file| file.previous_gtids.is_none() && log.ids_in(log.files.len() - 1).is_empty());
    match log.files.last_mut() {
        Some(file) if is_last_alone && !is_young && file.member.is_none() && !file.stack.is_compressed() => {
            file.stored_bytes = files[file.stack.file].bytes;
        }
        _ => {
            // The server may have purged them by now.
            let last = log.files[..known_files(log)].last().map(|file| file.stack.file);
            let earlier = log.files[..known_files(log)]
                .iter()
                .map(|file| file.stack.file)
                .chain(log.opening.copies.iter().copied());
            let unchanged =
                |&place: &usize| Some(place) != last && files.get(place) == log.opening.files.get(place);
            let chosen = choose(host, &earlier.filter(unchanged).collect::<Vec<_>>()).await?;
            adopt(log, chosen)?;
        }
    }

    let (first, shapes) = (log.settled.position.file, (log.ddl.len(), log.maps.len()));
    let outcome = first_pass::read(host, log, watch).await;
    // The server has cleared the flag since the file's start was read.
    log.files.iter_mut().skip(first).for_each(|file| file.in_use &= file.ending == Ending::Other);
    if shapes != (log.ddl.len(), log.maps.len()) {
        define_tables(log);
    }
    outcome.map(|()| log.opening.files = files.into())
}
