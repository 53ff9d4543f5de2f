//! What a replay of the open files up to a position would lack, and the command for it.

use std::ops::Range;

use binlogscope_log::{Ending, Log, Position, Selection, mysqlbinlog};
use binlogscope_text::excerpt;

use super::numbering::Numbering;
use super::sequences::{by_sequence, logged_before, spell_numbers};

/// Past so many parts, a command is no longer one to read and paste.
const MAX_PARTS: usize = 50;

pub(super) struct ReplayUpTo {
    pub command: String,
    /// Sentences. There are none if the replay is complete.
    pub warnings: Vec<String>,
    pub missing_gtids: String,
}

/// What the later files or the numbering show to have been logged before a transaction, and cannot be read.
fn missing_gtids(log: &Log, transaction: usize, file: usize) -> String {
    let mut missing = logged_before(&log.files[..=file]);
    missing.extend(&Numbering::of(log).unreadable_up_to(transaction));
    let read = by_sequence(&log.index.gtid_set(&Selection::of_range(0..transaction)));
    spell_numbers(&missing.difference(&logged_before(&log.files[..1])).difference(&read))
}

/// GTIDs can show that the files which are missing before this one were empty.
fn may_lose_before(log: &Log, file: usize) -> bool {
    let first = log.ids_in(file).start;
    let has_gtids =
        [first.saturating_sub(1), first].into_iter().all(|id| id < log.len() && log.index.gtid(id).is_some());
    let mut known = logged_before(&log.files[..file]);
    known.extend(&by_sequence(&log.index.gtid_set(&Selection::of_range(0..first))));
    known.extend(&Numbering::of(log).unreadable_up_to(first.saturating_sub(1)));
    !has_gtids
        || log.files[file].previous_gtids.is_none()
        || !logged_before(&log.files[file..=file]).difference(&known).is_empty()
}

/// The readable stretches before `stop`.
fn sound_parts(log: &Log, stop: Position) -> Vec<Range<Position>> {
    let (mut parts, mut start) = (Vec::new(), Position { file: 0, offset: 0 });
    for (stretch, _) in log.skipped().filter(|(stretch, _)| stretch.start < stop) {
        parts.push(start..stretch.start);
        let is_last = stretch.end.offset >= log.files[stretch.end.file].bytes;
        start = if is_last { Position { file: stretch.end.file + 1, offset: 0 } } else { stretch.end };
    }
    parts.retain(|part| log.index.first_from(part.start) < log.index.first_from(part.end));
    parts.push(start.min(stop)..stop);
    parts
}

fn command(log: &Log, parts: &[Range<Position>]) -> String {
    let part = |Range { start, end }: &Range<Position>| {
        let from = (start.offset > 0).then(|| format!("--start-position={}", start.offset));
        let options: Vec<_> = from.into_iter().chain([format!("--stop-position={}", end.offset)]).collect();
        mysqlbinlog::command(&log.files[start.file..=end.file], &options)
    };
    match parts {
        [whole] => part(whole),
        _ => format!("( {} )", parts.iter().map(part).collect::<Vec<_>>().join(" &&\n  ")),
    }
}

pub(super) fn replay_up_to(log: &Log, transaction: usize) -> ReplayUpTo {
    let stop = log.record(transaction).start;
    let gaps = log.gaps().filter(|&(file, _)| file <= stop.file && may_lose_before(log, file));
    let mut warnings: Vec<_> = gaps
        .map(|(file, gap)| {
            format!(
                "Transactions before {} may be lost: {}. {}",
                log.files[file].name, gap.message, gap.remedy
            )
        })
        .collect();
    let mixed = log.notices.iter().find(|it| {
        it.code == "mixedServers"
            && log.files[..=stop.file].iter().any(|file| Some(&file.name) == it.file.as_ref())
    });
    warnings.extend(mixed.map(|notice| format!("The files are not one server's history. {}", notice.remedy)));
    let parts = sound_parts(log, stop);
    let is_usable = warnings.is_empty() && parts.len() <= MAX_PARTS;

    for (Range { start, end }, problem) in
        log.skipped().filter(|(stretch, _)| stretch.start < stop).take(MAX_PARTS)
    {
        warnings.push(format!(
            "Positions {} to {} of {} cannot be read: {}. The command steps over them, so their transactions are lost. A copy from a replica or a backup may have them.",
            start.offset, end.offset, log.files[start.file].name, problem.message
        ));
    }
    // With GTIDs, the next file tells.
    let is_open_ended = |&file: &usize| {
        let own = &log.files[file];
        own.ending == Ending::Other
            && !own.relay
            && log.ids_in(file).next_back().is_none_or(|id| log.index.gtid(id).is_none())
    };
    warnings.extend((0..stop.file).find(is_open_ended).map(|file| {
        format!(
            "{} has no closing event. Unless its server crashed, it is a cut copy that lacks transactions.",
            log.files[file].name
        )
    }));
    let missing_gtids =
        if warnings.is_empty() { String::new() } else { missing_gtids(log, transaction, stop.file) };
    warnings.extend(
        (!missing_gtids.is_empty()).then(|| format!("The replay lacks {}.", excerpt(&missing_gtids))),
    );

    let command = command(log, &parts[..parts.len().min(MAX_PARTS)]);
    let disabled =
        || format!("# Do not run this, as it would lose transactions:\n# {}", command.replace('\n', "\n# "));
    ReplayUpTo { command: if is_usable { command.clone() } else { disabled() }, warnings, missing_gtids }
}
