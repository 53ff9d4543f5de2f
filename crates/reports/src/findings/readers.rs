//! Ways of logging under which a CDC reader misses changes or fails.

use binlogscope_log::{Flag, Log, Selection};
use binlogscope_text::{counted_with_verb, format_share};

use super::finding::{Finding, FindingCode, Offenders};

struct Hazard {
    code: FindingCode,
    flag: Flag,
    title: &'static str,
    verb: [&'static str; 2],
    what: &'static str,
    advice: &'static str,
}

const HAZARDS: [Hazard; 4] = [
    Hazard {
        code: FindingCode::StatementFormat,
        flag: Flag::Statements,
        title: "Changes in statement format",
        verb: ["logs", "log"],
        what: "SQL instead of rows",
        advice: "CDC readers miss these changes, and so do the row counts here. Set binlog_format=ROW, and \
                 look for sessions that override it.",
    },
    Hazard {
        code: FindingCode::PartialJson,
        flag: Flag::PartialJson,
        title: "Partial JSON updates",
        verb: ["logs", "log"],
        what: "differences instead of whole documents",
        advice: "A CDC reader that does not know this event skips it or stops. If yours does not, clear \
                 binlog_row_value_options.",
    },
    Hazard {
        code: FindingCode::MinimalImage,
        flag: Flag::MinimalImage,
        title: "Row images without all columns",
        verb: ["leaves", "leave"],
        what: "columns out",
        advice: "CDC readers get incomplete rows, and old values that are not logged cannot be restored. Set \
                 binlog_row_image=FULL if you need either.",
    },
    Hazard {
        code: FindingCode::CompressedPayload,
        flag: Flag::Compressed,
        title: "Compressed transactions",
        verb: ["is", "are"],
        what: "compressed",
        advice: "A CDC reader that cannot inflate them misses their changes, and one that can may hold each \
                 whole in memory. Check yours, or turn the compression off.",
    },
];

pub(super) fn findings(log: &Log, selection: &Selection) -> impl Iterator<Item = Finding> {
    let mut found: [Offenders; HAZARDS.len()] = Default::default();
    for (hazard, offenders) in HAZARDS.iter().zip(&mut found) {
        for id in log.index.with_flag(selection, hazard.flag) {
            offenders.add(id, log.index.uncompressed_bytes.get(id));
        }
    }
    HAZARDS.iter().zip(found).filter(|(_, offenders)| offenders.count > 0).map(|(hazard, offenders)| {
        let subject = counted_with_verb(offenders.count, "transaction", hazard.verb);
        let evidence = format!(
            "{subject} {} ({} of all).",
            hazard.what,
            format_share(offenders.count, selection.len() as u64)
        );
        offenders.finding(hazard.code, hazard.title.into(), evidence, hazard.advice)
    })
}
