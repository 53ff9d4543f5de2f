//! Findings as text, and the flag that makes them an exit status.

use std::process::ExitCode;

use binlogscope_log::Log;
use binlogscope_reports::findings::{Finding, FindingCode, Severity};
use binlogscope_text::{Error, Result, excerpt};

use crate::filter::by_name;
use crate::terminal::{inert, position, say};

const FOUND: u8 = 3;

#[derive(Clone, Copy)]
enum Trigger {
    Severity(Severity),
    Code(FindingCode),
}

fn trigger(text: &str) -> Result<Trigger, String> {
    let code = |_| {
        by_name(text)
            .map(Trigger::Code)
            .map_err(|error| format!("it is not critical, warning or info, and an {error}"))
    };
    by_name(text).map(Trigger::Severity).or_else(code)
}

#[derive(clap::Args)]
pub struct FailOn {
    /// Exit with 3 on a finding of this code, or of at least this severity: critical, warning or info
    #[arg(long, value_name = "SEVERITY|CODE", value_delimiter = ',', value_parser = trigger)]
    fail_on: Vec<Trigger>,
}

impl FailOn {
    /// For a command that reads no values, where such a check could never fail.
    pub fn refuse_value_codes(&self) -> Result<()> {
        match self.fail_on.iter().any(|it| matches!(it, Trigger::Code(code) if code.needs_values())) {
            true => Err(Error::bad_request(
                "a finding of --fail-on needs the rows' values",
                "Use the command workload.",
            )),
            false => Ok(()),
        }
    }

    /// Damage comes first, since findings may be missing then.
    pub fn status(&self, findings: &[Finding], otherwise: ExitCode) -> ExitCode {
        let fails = |finding: &&Finding| {
            self.fail_on.iter().any(|trigger| match *trigger {
                Trigger::Severity(least) => finding.severity <= least,
                Trigger::Code(code) => finding.code == code,
            })
        };
        let Some(finding) = findings.iter().find(fails).filter(|_| otherwise == ExitCode::SUCCESS) else {
            return otherwise;
        };
        say(&format!("failed: {}", finding.title));
        ExitCode::from(FOUND)
    }
}

pub fn finding_text(log: &Log, finding: &Finding) -> String {
    let severity = match finding.severity {
        Severity::Critical => "Critical",
        Severity::Warning => "Warning",
        Severity::Info => "Note",
    };
    let mut lines = vec![format!("{severity}: {}", finding.title), finding.evidence.clone()];
    lines.extend(finding.detail.as_deref().map(excerpt));
    if !finding.transactions.is_empty() {
        let places: Vec<String> = finding.transactions.iter().map(|&id| position(log, id)).collect();
        lines.push(format!("At {}", places.join(", ")));
    }
    lines.push(finding.advice.clone());
    lines.iter().map(|line| inert(line)).collect::<Vec<_>>().join("\n  ") + "\n"
}
