//! Signs that the log is not one whole, settled history.

use binlogscope_log::{Flag, Log, Selection};
use binlogscope_text::{counted, counted_with_verb, excerpt, format_duration};

use super::finding::{Finding, FindingCode, Offenders};
use crate::recovery::{GapCause, Numbering, xa_in_doubt};

pub(super) fn findings(log: &Log, selection: &Selection) -> impl Iterator<Item = Finding> {
    let numbering = Numbering::of(log);
    let found = [
        incident(log, selection),
        in_doubt(log, selection),
        duplicates(&numbering, selection),
        gaps(&numbering, selection),
    ];
    found.into_iter().flatten()
}

/// MySQL 8 gives an incident a GTID. Other servers log it between transactions, which makes it a notice.
fn incident(log: &Log, selection: &Selection) -> Option<Finding> {
    let grouped = Offenders::in_order(log.index.with_flag(selection, Flag::Incident));
    let loose = log.notices.iter().filter(|notice| notice.code == "incident" && selection.len() == log.len());
    let count = grouped.count + loose.count() as u64;
    (count > 0).then(|| {
        grouped.finding(
            FindingCode::Incident,
            "The server could not log some changes".into(),
            format!("The log has {}.", counted(count, "Incident event")),
            "Replicas stop here, and lack those changes if they skip on. Find the cause in the source's error \
             log, then compare or rebuild the replicas.",
        )
    })
}

fn in_doubt(log: &Log, selection: &Selection) -> Option<Finding> {
    let in_doubt = xa_in_doubt(log, selection);
    let oldest = in_doubt.first()?;
    let offenders = Offenders::in_order(in_doubt.iter().filter_map(|xa| xa.prepare));
    let age = match oldest.prepared_micros {
        Some(micros) if micros > 0 => {
            format!("{} before the last transaction", format_duration(micros as f64))
        }
        _ => "at the very end of the log".into(),
    };
    let subject =
        if offenders.count == 1 { oldest.name.clone() } else { format!("The oldest, {},", oldest.name) };
    Some(offenders.finding(
        FindingCode::XaInDoubt,
        format!("{} in doubt", counted_with_verb(offenders.count, "XA transaction", ["is", "are"])),
        format!("{subject} was prepared {age}, and has no commit or rollback in these files."),
        "Unless a later file settles it, it still holds its locks. Check XA RECOVER and ask the transaction \
         manager: the recovery view or command has the statements.",
    ))
}

fn duplicates(numbering: &Numbering, selection: &Selection) -> Option<Finding> {
    let (count, listed) = numbering.duplicates(selection);
    let first = listed.first()?;
    let offenders =
        Offenders { count, ..Offenders::in_order(listed.iter().map(|repeat| repeat.transaction)) };
    Some(offenders.finding(
        FindingCode::GtidDuplicate,
        format!("{} a GTID", counted_with_verb(count, "transaction", ["repeats", "repeat"])),
        format!("{} is {}.", offenders.subject("The first"), first.gtid),
        "A replica skips the second use or stops at it. Check that the files are of one server, that its \
         binlogs were not reset, and that no two servers share an id.",
    ))
}

fn gaps(numbering: &Numbering, selection: &Selection) -> Option<Finding> {
    // Damage and files that are not open are reported as such.
    let mut gaps = numbering.gaps(selection).filter(|gap| gap.cause == GapCause::NotLogged).peekable();
    let first = excerpt(&gaps.peek()?.gtids);
    let offenders = Offenders::in_order(gaps.map(|gap| gap.transaction));
    Some(offenders.finding(
        FindingCode::GtidGap,
        format!("{} in the GTIDs", counted(offenders.count, "gap")),
        format!("{} leaves out {first}.", offenders.subject("The first")),
        "Transactions were skipped, filtered or lost, unless Group Replication numbers them in blocks. Look for \
         them on the source: the recovery view or command lists the gaps.",
    ))
}
