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
        advice: "Debezium skips these changes with a warning, and the row counts here miss them too. Set \
                 binlog_format=ROW, and look for sessions that override it.",
    },
    Hazard {
        code: FindingCode::PartialJson,
        flag: Flag::PartialJson,
        title: "Partial JSON updates",
        verb: ["logs", "log"],
        what: "differences instead of whole documents",
        advice: "Debezium skips these updates without a warning; Vitess applies them. If your reader does not, \
                 clear binlog_row_value_options.",
    },
    Hazard {
        code: FindingCode::MinimalImage,
        flag: Flag::MinimalImage,
        title: "Row images without all columns",
        verb: ["leaves", "leave"],
        what: "columns out",
        advice: "Debezium and Vitess stop at such rows, and old values that are not logged cannot be restored. \
                 Set binlog_row_image=FULL if you need either.",
    },
    Hazard {
        code: FindingCode::CompressedPayload,
        flag: Flag::Compressed,
        title: "Compressed transactions",
        verb: ["is", "are"],
        what: "compressed",
        advice: "Debezium holds each whole in memory, and Vitess those of up to 128 MiB. An older reader may miss \
                 their changes. binlog_transaction_compression governs it.",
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
