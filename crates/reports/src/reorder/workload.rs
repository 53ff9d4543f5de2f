//! The three origins of a trace.

use binlogscope_log::{Host, Log};
use binlogscope_simulate::reorder::many_subtransactions;
use binlogscope_text::{Error, Result};

use super::assumptions::{self, Gaps};
use super::log_trace::LogTrace;
use super::request::{ReorderInput, ReorderRequest, WorkloadInput};
use super::sink::{BATCH, MAX_ENTRIES, Sink, too_many_entries};
use super::trace_text::{BadLine, TraceParser};

/// A workload that is ready to be passed over, any number of times.
pub(super) enum Trace<'a> {
    Log(Box<LogTrace<'a>>),
    File,
    Scenario(u32),
}

impl<'a> Trace<'a> {
    pub fn new(log: &'a Log, input: &'a ReorderInput) -> Result<Self> {
        Ok(match input.workload {
            WorkloadInput::Log => Self::Log(Box::new(LogTrace::new(log, &input.request)?)),
            WorkloadInput::Trace => Self::File,
            WorkloadInput::Scenario => Self::Scenario(input.subtransactions),
        })
    }

    /// What a log has that its trace leaves out.
    pub fn gaps(&self) -> Gaps {
        if let Self::Log(log) = self { log.gaps } else { Gaps::default() }
    }

    /// About how many entries a buffer will have open at once. Fails if that is sure to be too many.
    pub fn entries_estimate(&self) -> Result<u64> {
        let (least, likely) = match self {
            Self::Log(log) => (log.most_subs(), log.entries_estimate()),
            Self::File => (0, 0),
            &Self::Scenario(subtransactions) => (subtransactions.into(), subtransactions.into()),
        };
        if least >= MAX_ENTRIES { Err(too_many_entries()) } else { Ok(likely) }
    }

    /// Passes the whole trace to `sink`, and returns what it rests on.
    pub async fn feed(
        &self,
        host: &impl Host,
        request: &ReorderRequest,
        sink: &mut Sink,
    ) -> Result<Vec<String>> {
        match *self {
            Self::Log(ref log) => Ok(assumptions::of_log(request, log.feed(host, sink).await?)),
            Self::File => feed_file(host, sink).await.map(assumptions::of_trace),
            Self::Scenario(count) => {
                feed_scenario(host, count, sink).await.map(|()| assumptions::of_scenario(count))
            }
        }
    }
}

/// Returns the number of operations.
async fn feed_file(host: &impl Host, sink: &mut Sink) -> Result<u64> {
    let source = &host.files()[0];
    let bad_line = |BadLine { number, cause }| {
        let remedy = r#"Write one operation a line, like {"op":"change","txn":7,"sub":0,"bytes":132} or {"op":"commit","txn":7}."#;
        Error::new("badTrace", format!("line {number} is no operation of a trace: {cause}"), remedy)
            .in_file(&source.name)
    };
    let (mut parser, mut chunk, mut batch, mut offset) = (TraceParser::new(), Vec::new(), Vec::new(), 0);
    let mut operations = 0;
    loop {
        host.read(0, offset, host.chunk_bytes(), &mut chunk)
            .await
            .map_err(|error| error.in_file(&source.name))?;
        batch.clear();
        parser.push(&chunk, &mut batch).map_err(bad_line)?;
        sink.set_progress(offset, source.bytes.unwrap_or(u64::MAX));
        sink.take(host, &batch).await?;
        operations += batch.len() as u64;
        if chunk.is_empty() {
            return Ok(operations);
        }
        offset += chunk.len() as u64;
    }
}

async fn feed_scenario(host: &impl Host, subtransactions: u32, sink: &mut Sink) -> Result<()> {
    let mut operations = many_subtransactions(subtransactions);
    for done in (0..=subtransactions).step_by(BATCH) {
        let batch: Vec<_> = operations.by_ref().take(BATCH).collect();
        sink.set_progress(done.into(), subtransactions.into());
        sink.take(host, &batch).await?;
    }
    Ok(())
}
