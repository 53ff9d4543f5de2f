//! Puts transactions and session settings around the workers' statements.

use std::io::Write;

use binlogscope_log::Log;
use binlogscope_text::{format_zoned_time, is_control_or_bidi};

use super::piece::{Segment, Setting};
use crate::naming::name_transaction;

/// Under these the server stores each literal as it was logged: a 0 in an AUTO_INCREMENT column, zero and
/// invalid dates, the empty ENUM value.
const SESSION: &str = "SET NAMES utf8mb4;\n\
    SET time_zone = '+00:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES';\n";

/// What a logged statement's settings would do to the rows after it. Under a connection's id, its temporary
/// tables would hide the real ones.
const AFTER_STATEMENT: &str =
    "SET timestamp = DEFAULT, pseudo_thread_id = 0, sql_auto_is_null = 0, unique_checks = 1;\n";

pub(crate) const LAST_LINE: &str = "End of script.";

/// Each write stops this far before the end of a statement. If no more follows, as after Ctrl-C, the script ends
/// in a syntax error and the client fails.
const HELD_BYTES: usize = 3;

pub(super) struct Script<'a> {
    log: &'a Log,
    packet_bytes: Option<usize>,
    out: Vec<u8>,
    /// How much of `out` has been handed over.
    delivered: usize,
    /// The setting and the transaction of the last statement.
    last: Option<(Setting, u64)>,
    /// The bytes since BEGIN, while a transaction is open.
    open_bytes: Option<usize>,
}

/// A line break in a name would end the comment.
pub(crate) fn write_comment(text: &str, out: &mut Vec<u8>) {
    _ = writeln!(out, "-- {}", text.replace(is_control_or_bidi, "\u{FFFD}"));
}

/// SQL has no way to raise an error outside a routine. Setting a mode that does not exist gives one, with this text.
pub(crate) fn write_assertion(condition: &str, complaint: &str, out: &mut Vec<u8>) {
    _ = writeln!(out, "SET sql_mode = IF({condition}, @@sql_mode, 'STOPPED: {complaint}');");
}

impl<'a> Script<'a> {
    pub(super) fn new(log: &'a Log, undo: bool, packet_bytes: Option<usize>, warnings: &[String]) -> Self {
        let mut out = Vec::new();
        let purpose = if undo {
            "Undoes changes of a binary log, last first"
        } else {
            "Replays changes of a binary log"
        };
        for warning in warnings {
            write_comment(&format!("Warning: {warning}"), &mut out);
        }
        write_comment(&format!("{purpose}. Written by binlogscope; values are in UTC."), &mut out);
        write_comment(&format!("Run it only if its last line says: {LAST_LINE}"), &mut out);
        out.extend_from_slice(SESSION.as_bytes());
        Self { log, packet_bytes, out, delivered: 0, last: None, open_bytes: None }
    }

    /// The script's next bytes.
    pub(super) fn add(&mut self, mut text: &[u8], segments: &[Segment]) -> &[u8] {
        self.start_output();
        for segment in segments {
            let statements = text.split_off(..segment.bytes).unwrap_or_default();
            self.prepare_for(segment);
            self.out.extend_from_slice(statements);
            self.open_bytes = self.open_bytes.map(|bytes| bytes.saturating_add(segment.bytes));
            self.last = Some((segment.setting, segment.last_transaction));
        }
        self.delivered = self.out.len().saturating_sub(HELD_BYTES);
        &self.out[..self.delivered]
    }

    /// The script's last bytes.
    pub(super) fn finish(&mut self) -> &[u8] {
        self.start_output();
        self.commit();
        self.out.push(b'\n');
        write_comment(LAST_LINE, &mut self.out);
        &self.out
    }

    /// The last bytes of a script that cannot be completed. They are no SQL, so the client stops at them.
    pub(super) fn fail(&mut self) -> &[u8] {
        self.start_output();
        self.out.extend_from_slice(b"\nTHIS SCRIPT IS INCOMPLETE AND MUST NOT BE RUN;\n");
        &self.out
    }

    pub(super) fn has_begun(&self) -> bool {
        self.delivered > 0 || self.last.is_some()
    }

    fn start_output(&mut self) {
        self.out.drain(..std::mem::take(&mut self.delivered));
    }

    fn commit(&mut self) {
        if self.open_bytes.take().is_some() {
            self.out.extend_from_slice(b"COMMIT;\n");
        }
    }

    fn prepare_for(&mut self, segment: &Segment) {
        let (setting, transaction) = self.last.unzip();
        let is_rows = |setting| matches!(setting, Some(Setting::Rows { .. }));
        let is_small = self.open_bytes.zip(self.packet_bytes).is_some_and(|(bytes, most)| bytes < most);
        // A logged statement may be a ROLLBACK, which must not take other transactions with it.
        let joins = is_small && is_rows(setting) && is_rows(Some(segment.setting));
        if transaction != Some(segment.first_transaction) && !joins {
            self.commit();
            let id = segment.first_transaction as usize;
            let lead =
                if self.packet_bytes.is_some() && is_rows(Some(segment.setting)) { "from " } else { "" };
            let time = format_zoned_time(self.log.record(id).time);
            self.out.push(b'\n');
            write_comment(
                &format!("{lead}{}, committed {time}", name_transaction(self.log, id)),
                &mut self.out,
            );
        }
        match segment.setting {
            Setting::Ddl => return self.commit(),
            Setting::Rows { foreign_key_checks, check_constraint_checks }
                if setting != Some(segment.setting) =>
            {
                if setting.is_some() && !is_rows(setting) {
                    self.out.extend_from_slice(SESSION.as_bytes());
                    self.out.extend_from_slice(AFTER_STATEMENT.as_bytes());
                }
                _ = write!(self.out, "SET foreign_key_checks = {}", u8::from(foreign_key_checks));
                if let Some(checks) = check_constraint_checks {
                    _ = write!(self.out, " /*M!100201 , check_constraint_checks = {} */", u8::from(checks));
                }
                self.out.extend_from_slice(b";\n");
            }
            _ => {}
        }
        if self.open_bytes.is_none() {
            self.out.extend_from_slice(b"BEGIN;\n");
            self.open_bytes = Some(0);
        }
    }
}
