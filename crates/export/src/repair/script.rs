//! Chains statements so that the script commits only if each of them has changed its row.
//!
//! The client may go on after an error, and may stop anywhere. So each statement runs only if the one before it has
//! changed one row, which ROW_COUNT() tells. Where something else must come between two, a variable counts the steps
//! that have succeeded. The COMMIT is chosen by that variable.

use std::collections::BTreeSet;
use std::io::Write;

use binlogscope_rows::follow::REPAIR_SAVEPOINT;

use super::statement::Statement;
use crate::sql::{write_assertion, write_comment};

/// The client stops at a check, and need not send the rest in vain.
const ROWS_BETWEEN_CHECKS: u64 = 1000;

/// Strict mode makes an error of a value that no longer fits. Locking reads need their gap locks.
pub(super) const SESSION: &str = "SET @repair_ready = NULL;\n\
    SET NAMES utf8mb4;\n\
    SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ;\n\
    SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', \
    foreign_key_checks = 1, unique_checks = 1, sql_auto_is_null = 0, sql_safe_updates = 0, \
    @repair_ready = @@character_set_client = 'utf8mb4';\n";

/// Where a row cannot show that it has been repaired, a table records which scripts and chunks have run.
pub(super) const LEDGER: &str = "CREATE DATABASE IF NOT EXISTS binlogscope;\n\
    CREATE /*! TABLE IF NOT EXISTS binlogscope.repaired (script VARCHAR(40) CHARACTER SET ascii NOT NULL, \
    chunk INT NOT NULL, started TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, PRIMARY KEY (script, chunk)) \
    ENGINE = InnoDB */;\n";

#[derive(Default)]
pub(super) struct Script {
    pub out: Vec<u8>,
    has_ledger: bool,
    chunk_rows: Option<u64>,
    /// The number of the open transaction, from 1, and its rows so far.
    chunk: u64,
    rows: Option<u64>,
    step: u64,
    /// Whether the last statement is one that is to change a row.
    is_chained: bool,
    /// Whether rows may lack their parents, so that no chunk may end.
    pub puts_off_commit: bool,
    /// The tables with rows that are deleted, or changed without checks of foreign keys.
    pub deletes_from: BTreeSet<usize>,
    pub unchecked: BTreeSet<usize>,
}

impl Script {
    pub fn new(has_ledger: bool, chunk_rows: Option<u64>) -> Self {
        Self { has_ledger, chunk_rows, ..Self::default() }
    }

    fn begin(&mut self) {
        if self.rows.is_some() {
            return;
        }
        (self.chunk, self.step, self.rows) = (self.chunk + 1, self.step + 1, Some(0));
        self.out.push(b'\n');
        if self.chunk_rows.is_some() {
            write_comment(&format!("Chunk {}", self.chunk), &mut self.out);
        }
        let (step, chunk) = (self.step, self.chunk);
        _ = writeln!(
            self.out,
            "BEGIN;\nSET @repair_step = IF(@repair_ready, {step}, NULL), @repair_done = NULL;"
        );
        if self.has_ledger {
            _ = writeln!(
                self.out,
                "SET @repair_done = (SELECT MAX(chunk) FROM binlogscope.repaired WHERE script = @repair_script);\n\
                INSERT /*! INTO binlogscope.repaired (script, chunk) SELECT @repair_script, {chunk} FROM DUAL \
                WHERE COALESCE(@repair_done, 0) = {} AND @repair_step = {step} */;",
                chunk - 1
            );
            self.is_chained = true;
        }
    }

    /// What holds if all has gone well up to here.
    fn write_condition(&mut self) {
        if self.is_chained {
            self.out.extend_from_slice(b"ROW_COUNT() = 1");
        } else {
            _ = write!(self.out, "@repair_step = {}", self.step);
        }
    }

    /// Goes on only if these hold too.
    pub fn require(&mut self, conditions: &[String]) {
        self.begin();
        if self.is_chained || !conditions.is_empty() {
            self.out.extend_from_slice(b"SET @repair_step = IF(");
            self.write_condition();
            conditions.iter().for_each(|condition| _ = write!(self.out, " AND {condition}"));
            (self.step, self.is_chained) = (self.step + 1, false);
            _ = writeln!(self.out, ", {}, NULL);", self.step);
        }
    }

    /// Runs the statements that fill variables, and goes on only if their checks hold.
    pub fn prepare(&mut self, statement: &Statement) {
        if !statement.variables.statements.is_empty() {
            self.require(&[]);
            self.out.extend_from_slice(&statement.variables.statements);
        }
        if !statement.variables.checks.is_empty() {
            self.require(&statement.variables.checks);
        }
    }

    pub fn add(&mut self, statement: &Statement) {
        if self.rows.zip(self.chunk_rows).is_some_and(|(rows, most)| rows >= most) && !self.puts_off_commit {
            self.commit();
        }
        self.begin();
        self.prepare(statement);
        self.out.extend_from_slice(&statement.text);
        self.write_condition();
        self.out.extend_from_slice(if statement.needs_limit { b" LIMIT 1 */;\n" } else { b" */;\n" });
        let rows = self.rows.map_or(1, |rows| rows + 1);
        (self.rows, self.is_chained) = (Some(rows), true);
        if rows.is_multiple_of(ROWS_BETWEEN_CHECKS) {
            self.require(&[]);
            self.assert_success();
        }
    }

    pub fn check_foreign_keys(&mut self, checks: bool) {
        self.require(&[]);
        _ = writeln!(self.out, "SET foreign_key_checks = {};", u8::from(checks));
        self.require(&[format!("@@foreign_key_checks = {}", u8::from(checks))]);
    }

    fn assert_success(&mut self) {
        let undone = if self.chunk_rows.is_some() { "This chunk is" } else { "The repair is" };
        let done =
            if self.has_ledger { format!(" OR @repair_done >= {}", self.chunk) } else { String::new() };
        let complaint = format!("a row is not as the log left it. {undone} not committed");
        write_assertion(&format!("@repair_step = {}{done}", self.step), &complaint, &mut self.out);
    }

    fn commit(&mut self) {
        self.require(&[]);
        _ = writeln!(
            self.out,
            "SAVEPOINT {REPAIR_SAVEPOINT};\n\
            SET @repair_end = IF(@repair_step = {}, 'COMMIT', 'ROLLBACK');\n\
            PREPARE repair_end FROM @repair_end;\nEXECUTE repair_end;\nROLLBACK;",
            self.step
        );
        self.assert_success();
        self.rows = None;
    }

    /// Ends with a line that tells how it went, also where the client has gone on after errors.
    pub fn finish(&mut self) {
        if self.rows.is_none() {
            return self.out.extend_from_slice(b"SELECT 'There is nothing to repair.' AS result;\n");
        }
        self.commit();
        _ = writeln!(
            self.out,
            "SELECT CASE WHEN @repair_step = {} THEN 'The repair has run to its end.' \
            WHEN @repair_done >= {} THEN 'The repair had run before.' ELSE 'The repair has FAILED.' END AS result;",
            self.step, self.chunk
        );
    }
}
