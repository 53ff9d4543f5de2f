use super::input::{BatchSettings, RowOperation, RowsRecord, StreamEvent};

/// What an applier asks of its target.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ApplyWork {
    /// Statements, not counting each transaction's begin, position update and commit.
    pub statements: u64,
    /// Round trips.
    pub round_trips: u64,
    /// Commits.
    pub commits: u64,
    /// The time spent in round trips.
    pub network_micros: f64,
    /// The time spent on statements and rows.
    pub execution_micros: f64,
    /// The time spent in commits.
    pub commit_micros: f64,
    /// The sum of the three.
    pub total_micros: f64,
}

const BEGIN_BYTES: u64 = "begin;".len() as u64;
const SET_CHECKS_BYTES: u64 = "set @@session.foreign_key_checks=1".len() as u64;

/// The update of the stream's position, with the GTID set of one source.
const POSITION_BYTES: u64 = 200;

/// The comma and the space between the rows of a multi-row statement.
const SEPARATOR_BYTES: u64 = 2;

/// Counts what one connection to the target is asked to do.
#[derive(Debug, Clone)]
pub(super) struct Applier {
    /// `None` for an applier that does not batch.
    batch_limit: Option<u64>,
    batch_bytes: u64,
    in_transaction: bool,
    foreign_key_checks: Option<bool>,
    work: ApplyWork,
}

impl Applier {
    pub fn new(batch_limit: Option<u64>) -> Self {
        let work = ApplyWork::default();
        Self { batch_limit, batch_bytes: 0, in_transaction: false, foreign_key_checks: None, work }
    }

    pub fn apply(&mut self, fetch: &[StreamEvent]) {
        for stretch in fetch.split_inclusive(|event| matches!(event, StreamEvent::Ddl)) {
            let last_commit = stretch.iter().rposition(|event| matches!(event, StreamEvent::Commit));
            for (place, event) in stretch.iter().enumerate() {
                match event {
                    StreamEvent::Rows(record) => self.rows(record),
                    StreamEvent::Statement { bytes } => self.execute(1, u64::from(*bytes)),
                    StreamEvent::Commit if Some(place) == last_commit => self.commit(),
                    StreamEvent::Commit => {}
                    StreamEvent::Ddl => self.ddl(),
                }
            }
        }
    }

    fn rows(&mut self, record: &RowsRecord) {
        if self.foreign_key_checks.replace(record.foreign_key_checks) != Some(record.foreign_key_checks) {
            self.execute(1, SET_CHECKS_BYTES);
        }
        let rows = u64::from(record.rows);
        let template = u64::from(record.template_bytes);
        let literals = u64::from(record.literal_bytes).div_ceil(rows.max(1));
        let can_merge = match record.operation {
            RowOperation::Insert => true,
            RowOperation::Update => false,
            RowOperation::Delete => record.single_column_key,
        };
        match self.batch_limit {
            Some(limit) if can_merge && rows > 1 => {
                let row_bytes = literals + SEPARATOR_BYTES;
                let rows_per_statement = (limit.saturating_sub(template) / row_bytes).clamp(1, rows);
                self.execute(rows / rows_per_statement, template + rows_per_statement * row_bytes);
                let rest = rows % rows_per_statement;
                if rest > 0 {
                    self.execute(1, template + rest * row_bytes);
                }
            }
            _ => self.execute(rows + u64::from(record.key_changes), template + literals),
        }
    }

    /// Runs `count` statements of `bytes` each, inside a transaction.
    fn execute(&mut self, count: u64, bytes: u64) {
        if !std::mem::replace(&mut self.in_transaction, true) {
            self.batch_bytes = BEGIN_BYTES;
            self.work.round_trips += u64::from(self.batch_limit.is_none());
        }
        self.work.statements += count;
        self.send(count, bytes);
    }

    fn send(&mut self, count: u64, bytes: u64) {
        let Some(limit) = self.batch_limit else {
            self.work.round_trips += count;
            return;
        };
        let with_semicolon = bytes + 1;
        let room = limit.saturating_sub(self.batch_bytes);
        if count.saturating_mul(with_semicolon) <= room {
            self.batch_bytes += count * with_semicolon;
            return;
        }
        let left_over = count - room / with_semicolon;
        let per_batch = (limit / with_semicolon).max(1);
        self.work.round_trips += left_over.div_ceil(per_batch);
        self.batch_bytes = ((left_over - 1) % per_batch + 1) * with_semicolon;
    }

    fn commit(&mut self) {
        if std::mem::take(&mut self.in_transaction) {
            self.send(1, POSITION_BYTES);
            self.work.round_trips += 1;
            self.work.commits += 1;
        }
    }

    /// The statement commits itself, and the position follows in a trip of its own.
    fn ddl(&mut self) {
        self.commit();
        self.work.statements += 1;
        self.work.round_trips += 2;
        self.work.commits += 1;
    }

    pub fn finish(mut self, rows: u64, costs: &BatchSettings) -> ApplyWork {
        self.commit();
        let mut work = self.work;
        work.network_micros = work.round_trips as f64 * costs.round_trip_micros;
        work.execution_micros =
            work.statements as f64 * costs.statement_micros + rows as f64 * costs.row_micros;
        work.commit_micros = work.commits as f64 * costs.fsync_micros;
        work.total_micros = work.network_micros + work.execution_micros + work.commit_micros;
        work
    }
}
