//! Ways of logging under which a CDC reader misses changes or fails.

use super::{Finding, FindingCode, Offenders};
use crate::phrase::{counted_with_verb, percent};
use crate::{Log, Selection, Trait};

struct Hazard {
    code: FindingCode,
    mark: Trait,
    title: &'static str,
    verb: [&'static str; 2],
    what: &'static str,
    advice: &'static str,
}

const HAZARDS: [Hazard; 4] = [
    Hazard {
        code: FindingCode::StatementFormat,
        mark: Trait::Statements,
        title: "Changes in statement format",
        verb: ["logs", "log"],
        what: "SQL instead of rows",
        advice: "CDC readers miss these changes, and so do the row counts here. Set binlog_format=ROW, and \
                 look for sessions that override it.",
    },
    Hazard {
        code: FindingCode::PartialJson,
        mark: Trait::PartialJson,
        title: "Partial JSON updates",
        verb: ["logs", "log"],
        what: "differences instead of whole documents",
        advice: "A CDC reader that does not know this event skips it or stops. If yours does not, clear \
                 binlog_row_value_options.",
    },
    Hazard {
        code: FindingCode::MinimalImage,
        mark: Trait::MinimalImage,
        title: "Row images without all columns",
        verb: ["leaves", "leave"],
        what: "columns out",
        advice: "CDC readers get incomplete rows, and old values that are not logged cannot be restored. Set \
                 binlog_row_image=FULL if you need either.",
    },
    Hazard {
        code: FindingCode::CompressedPayload,
        mark: Trait::Compressed,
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
        for id in log.index.with_trait(selection, hazard.mark) {
            offenders.add(id, log.index.uncompressed_bytes.get(id));
        }
    }
    HAZARDS.iter().zip(found).filter(|(_, offenders)| offenders.count > 0).map(|(hazard, offenders)| {
        let subject = counted_with_verb(offenders.count, "transaction", hazard.verb);
        let evidence = format!(
            "{subject} {} ({} of all).",
            hazard.what,
            percent(offenders.count, selection.len() as u64)
        );
        offenders.finding(hazard.code, hazard.title.into(), evidence, hazard.advice)
    })
}
