//! The short, ranked list of what is wrong in a log. It comes from the index alone.

mod destructive;
mod finding;
mod history;
mod keyless;
mod mass_change;
mod readers;
mod size;

use binlogscope_log::{Log, Selection};

pub use finding::{Finding, FindingCode, Severity};

pub fn findings(log: &Log, selection: &Selection) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(history::findings(log, selection));
    findings.extend(destructive::finding(log, selection));
    findings.extend(mass_change::finding(log, selection));
    findings.extend(size::findings(log, selection));
    findings.extend(keyless::finding(log, selection));
    findings.extend(readers::findings(log, selection));
    findings.sort_by_key(|finding| finding.code as u8);
    findings
}
