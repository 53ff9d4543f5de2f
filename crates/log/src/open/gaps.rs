//! Points out where the files of a log do not follow each other.

use binlogscope_index::Selection;
use binlogscope_text::Error;

use crate::file::{Ending, LogFile, sequence_number};
use crate::log::Log;
use crate::problem::Problem;

#[cold]
pub(super) fn notices(log: &Log) -> Vec<Problem> {
    let mut notices = Vec::new();
    let mut last_of_server = rustc_hash::FxHashMap::default();
    for (at, file) in log.files.iter().enumerate() {
        let Some(server) = file.server_id else { continue };
        let notice = match last_of_server.insert(server, at) {
            Some(before) if !shares_history(log, before, file) => {
                Some(mixed("its previous GTIDs lack those of the file before"))
            }
            Some(before) => gap(log, before, file),
            None if last_of_server.len() > 1 => Some(mixed(&format!("its server id is {server}"))),
            None => None,
        };
        notices.extend(notice.map(|notice| Problem::from(notice.in_file(&file.name))));
    }
    notices
}

fn mixed(sign: &str) -> Error {
    let remedy = "Open one server's logs at a time, or a replicated transaction counts twice.";
    Error::new("mixedServers", format!("this log does not continue those before it: {sign}"), remedy)
}

/// Many servers keep the default id, and RESET MASTER starts a new history under an old one.
fn shares_history(log: &Log, before: usize, file: &LogFile) -> bool {
    let last = log.ids_in(before).next_back().and_then(|id| log.record(id).gtid);
    let (Some(last), Some(previous), false) = (last, &file.previous_gtids, file.relay) else { return true };
    previous.runs().any(|(source, run)| source == last.source && *run.end() >= last.number)
}

/// The number of the file that follows `file`.
fn next_number(file: &LogFile) -> Option<u64> {
    match &file.ending {
        Ending::Rotate(next) => sequence_number(next),
        _ => sequence_number(&file.name)?.checked_add(1),
    }
}

/// What `file` says was logged before it, and the file before does not have, unless damage explains that.
fn skipped_gtids(log: &Log, before: usize, file: &LogFile) -> Option<String> {
    let earlier = &log.files[before];
    let mut known = earlier.previous_gtids.clone()?;
    known.extend(&log.index.gtid_set(&Selection::of_range(log.ids_in(before))));
    let missing = file.previous_gtids.as_ref()?.difference(&known);
    let is_damaged = log.problems.iter().any(|problem| problem.file.as_deref() == Some(&earlier.name));
    // MariaDB lists only the last of each server.
    let reach = if earlier.format().is_mariadb() { "all up to " } else { "" };
    (!missing.is_empty() && !is_damaged).then(|| format!("{reach}{missing}"))
}

/// A copy that was cut between two transactions looks sound by itself.
fn lost_end(log: &Log, before: usize, file: &LogFile) -> Option<Error> {
    let earlier =
        Some(&log.files[before]).filter(|earlier| earlier.ending == Ending::Other && !earlier.relay)?;
    let message = format!("{} lacks its end, which has {}", earlier.name, skipped_gtids(log, before, file)?);
    Some(Error::new("missingEnd", message, "Copy that file from the server again."))
}

fn gap(log: &Log, before: usize, file: &LogFile) -> Option<Error> {
    let earlier = &log.files[before];
    let missing_files = next_number(earlier)
        .zip(next_number(file))
        .map(|(due, after)| after.saturating_sub(due.saturating_add(1)));
    let what = match (missing_files, &earlier.ending) {
        (Some(1), Ending::Rotate(next)) => next.clone(),
        (Some(1), _) => "a file".into(),
        (Some(0), _) => return lost_end(log, before, file),
        (Some(count), _) => format!("{count} files"),
        (None, _) => format!("the file with {}", skipped_gtids(log, before, file)?),
    };
    let message = format!("missing between {} and this file: {what}", earlier.name);
    Some(Error::new("missingFile", message, "Add it, or read the totals as leaving that time out."))
}
