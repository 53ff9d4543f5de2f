//! From a log to a trace.

use std::num::NonZeroUsize;

use binlogscope_log::{Flag, Host, Log, Pipeline, Selection, XaAction};
use binlogscope_simulate::reorder::{Ending, Interleaver, Operation, Timing};
use binlogscope_text::Result;
use rustc_hash::FxHashMap;

use super::assumptions::Gaps;
use super::nesting::Nesting;
use super::request::{Interleaving, ReorderRequest, Subtransactions};
use super::schedule::{LONG_SPAN, Schedule, Span};
use super::sink::{BATCH, Sink};
use super::task::{Mark, ReorderPiece, ReorderTask};

/// The transactions of a log that make a trace. A transaction's `txn` is its id in the index.
pub(super) struct LogTrace<'a> {
    log: &'a Log,
    request: &'a ReorderRequest,
    selection: Selection,
    /// For each XA COMMIT or XA ROLLBACK, the group that prepared its transaction.
    prepared_by: FxHashMap<usize, usize>,
    pub gaps: Gaps,
    rows: u64,
    /// The most subtransactions that one transaction can have.
    most_subs: u64,
    long_span: usize,
}

impl<'a> LogTrace<'a> {
    pub fn new(log: &'a Log, request: &'a ReorderRequest) -> Result<Self> {
        let chosen = log.select(&request.filter)?;
        let (mut prepared, mut prepared_by) = (FxHashMap::default(), FxHashMap::default());
        for step in &log.xa_steps {
            match step.action {
                XaAction::Prepare if chosen.contains(step.transaction) => {
                    _ = prepared.insert(&step.id, step.transaction)
                }
                XaAction::Commit | XaAction::Rollback => {
                    prepared_by.extend(prepared.remove(&step.id).map(|prepare| (step.transaction, prepare)));
                }
                _ => {}
            }
        }
        // The end of a chosen XA transaction has no rows, so a filter by table or size would lose it.
        let mut selection = Selection::of_range(0..log.len());
        selection
            .retain(|id| (chosen.contains(id) && log.record(id).rows > 0) || prepared_by.contains_key(&id));

        let with_statements = chosen.ids().filter(|&id| log.flags(id).has(Flag::Statements)).count() as u64;
        let unfinished = (0..log.files.len()).filter_map(|file| log.unfinished(file));
        let unfinished_rows = unfinished.map(|group| group.rows).sum();
        let mut gaps = Gaps { with_statements, unfinished_rows, ..Gaps::default() };
        let (mut rows, mut most_subs) = (0, 0);
        for record in selection.ids().map(|id| log.record(id)) {
            let has = |one| record.flags.has(one);
            gaps.forced_savepoints |= has(Flag::PartlyRolledBack);
            gaps.rollbacks |= has(Flag::PartlyRolledBack) || has(Flag::RolledBack) || has(Flag::XaRollback);
            rows += record.rows;
            most_subs = most_subs.max(match request.subtransactions {
                Subtransactions::Row => record.rows,
                Subtransactions::Statement => record.events / 2,
                _ if has(Flag::Savepoints) => record.events / 3,
                _ => 0,
            });
        }
        Ok(Self { log, request, selection, prepared_by, gaps, rows, most_subs, long_span: LONG_SPAN })
    }

    pub fn most_subs(&self) -> u64 {
        self.most_subs
    }

    /// About how many entries a buffer will have open at once.
    pub fn entries_estimate(&self) -> u64 {
        let at_once = match self.request.interleaving {
            Interleaving::Logged => 1,
            Interleaving::Recorded => 4,
            Interleaving::Clients => self.request.clients.into(),
        };
        self.most_subs.saturating_mul(at_once).min(self.rows)
    }

    pub async fn feed(&self, host: &impl Host, sink: &mut Sink) -> Result<Gaps> {
        let (log, is_timed) = (self.log, self.request.interleaving == Interleaving::Recorded);
        let mut schedule = is_timed.then(|| Schedule::new(log, &self.selection, self.long_span));
        let in_turn = schedule.as_ref().map_or_else(|| self.selection.clone(), Schedule::in_turn);
        let last = in_turn.last();
        let task = ReorderTask::new(log, self.request);
        let mut writer = Writer::new(self);

        let mut pieces = Pipeline::new(log, host, &in_turn, task.clone()).without_progress();
        while let Some(mut piece) = pieces.next().await? {
            let mut steps = writer.steps(&mut piece);
            while let Some(id) = writer.write_until_begin(&mut steps) {
                let Some(schedule) = &mut schedule else {
                    let timing = Timing { next_start: (Some(id) != last).then_some(0), ..Timing::default() };
                    writer.begin(id, Span::default(), timing);
                    continue;
                };
                let span = schedule.advance_to(id);
                while let Some(long) = schedule.take_long(span.end) {
                    writer.read_ahead(long, task.clone(), host, sink).await?;
                }
                writer.begin(id, span, schedule.timing(id, span));
            }
            writer.drain(host, sink).await?;
        }
        while let Some(long) = schedule.as_mut().and_then(|schedule| schedule.take_long(u64::MAX)) {
            writer.read_ahead(long, task.clone(), host, sink).await?;
        }
        writer.interleaver.finish();
        writer.drain(host, sink).await?;
        Ok(writer.gaps)
    }
}

/// What is left of a piece.
struct Steps<'p> {
    costs: &'p [u32],
    written: usize,
    marks: std::vec::Drain<'p, (u32, Mark)>,
}

/// Writes pieces to an interleaver, and passes on what comes out.
struct Writer<'a> {
    trace: &'a LogTrace<'a>,
    interleaver: Interleaver,
    nesting: Nesting,
    span: Span,
    ending: Ending,
    gaps: Gaps,
    batch: Vec<Operation>,
    passed_on: u64,
}

impl<'a> Writer<'a> {
    fn new(trace: &'a LogTrace) -> Self {
        let clients = NonZeroUsize::new(trace.request.clients as usize).unwrap_or(NonZeroUsize::MIN);
        Self {
            trace,
            interleaver: match trace.request.interleaving {
                Interleaving::Logged => Interleaver::as_logged(),
                Interleaving::Recorded => Interleaver::by_time(),
                Interleaving::Clients => Interleaver::clients(clients),
            },
            nesting: Nesting::new(Subtransactions::None, false),
            span: Span::default(),
            ending: Ending::Commit,
            gaps: trace.gaps,
            batch: Vec::with_capacity(BATCH),
            passed_on: 0,
        }
    }

    fn steps<'p>(&mut self, piece: &'p mut ReorderPiece) -> Steps<'p> {
        self.gaps.guesses.add(piece.guesses);
        Steps { costs: &piece.costs, written: 0, marks: piece.marks.drain(..) }
    }

    fn begin(&mut self, id: usize, span: Span, timing: Timing) {
        let traits = self.trace.log.flags(id);
        let prepare = self.trace.prepared_by.get(&id).copied();
        self.ending = if traits.has(Flag::RolledBack) || traits.has(Flag::XaRollback) {
            Ending::Abort
        } else if traits.has(Flag::XaPrepare) {
            Ending::Prepare
        } else {
            Ending::Commit
        };
        self.span = span;
        self.nesting = Nesting::new(self.trace.request.subtransactions, traits.has(Flag::PartlyRolledBack));
        self.interleaver.begin(prepare.unwrap_or(id) as u64, timing);
    }

    /// Writes until the piece ends, or a group begins and its id is returned.
    fn write_until_begin(&mut self, steps: &mut Steps) -> Option<usize> {
        loop {
            let (until, mark) = steps.marks.next().map(|(at, mark)| (at as usize, mark)).unzip();
            let costs = &steps.costs[steps.written..until.unwrap_or(steps.costs.len())];
            if !costs.is_empty() {
                self.nesting.changes(costs, &mut self.interleaver);
                steps.written += costs.len();
            }
            match mark? {
                Mark::Begin(id) => return Some(id),
                Mark::Second(seconds) => self.interleaver.statement(self.span.time_of(seconds)),
                Mark::StatementEnd => self.nesting.next_sub(),
                Mark::Toast(chunks) => self.nesting.toast(chunks),
                Mark::Savepoint(name) => self.nesting.savepoint(name),
                Mark::RollbackTo(name) => self.nesting.rollback_to(name, &mut self.interleaver),
                Mark::End => self.interleaver.end(self.ending),
            }
        }
    }

    async fn read_ahead(
        &mut self,
        long: (usize, Span, Timing),
        task: ReorderTask,
        host: &impl Host,
        sink: &Sink,
    ) -> Result<()> {
        let (id, span, timing) = long;
        let only = Selection::of_range(id..id + 1);
        let mut pieces =
            Pipeline::new(self.trace.log, host, &only, task).without_workers().without_progress();
        while let Some(mut piece) = pieces.next().await? {
            let mut steps = self.steps(&mut piece);
            while self.write_until_begin(&mut steps).is_some() {
                self.begin(id, span, timing);
            }
            sink.report_progress(host).await?;
        }
        Ok(())
    }

    async fn drain(&mut self, host: &impl Host, sink: &mut Sink) -> Result<()> {
        loop {
            self.batch.clear();
            self.interleaver.drain(&mut self.batch, BATCH);
            sink.set_progress(self.passed_on, self.trace.rows + self.trace.selection.len() as u64);
            sink.take(host, &self.batch).await?;
            self.passed_on += self.batch.len() as u64;
            if self.batch.len() < BATCH {
                return Ok(());
            }
        }
    }
}

#[test]
fn reading_long_transactions_ahead_does_not_change_the_trace() {
    let host = binlogscope_log::MemoryHost::new(include_bytes!("../../../../web/app/sample.binlog"))
        .with_chunk_bytes(8192);
    let log = pollster::block_on(binlogscope_log::open(&host, None, &|_| ())).unwrap();
    let filter = binlogscope_log::Filter { stop_position: Some(428_753), ..Default::default() };
    let request = ReorderRequest { filter, interleaving: Interleaving::Recorded, ..Default::default() };
    let [in_turn, ahead] = [usize::MAX, 8].map(|long_span| {
        let trace = LogTrace { long_span, ..LogTrace::new(&log, &request).unwrap() };
        let read_in_turn = Schedule::new(&log, &trace.selection, long_span).in_turn().len();
        pollster::block_on(trace.feed(&host, &mut Sink::writing())).unwrap();
        (read_in_turn, String::from_utf8(host.take_written()).unwrap())
    });
    assert!(ahead.0 < in_turn.0);
    assert!(ahead.1 == in_turn.1, "the traces differ");
}
