//! Where one pass over a trace goes: through several buffers at once, or out as text.

use binlogscope_log::Host;
use binlogscope_simulate::reorder::{Operation, Run};
use binlogscope_text::{Error, Result};

use super::trace_text;

/// Operations handed over at a time: few enough to stay in the cache while every buffer takes them.
pub(super) const BATCH: usize = 8192;
/// The most transactions and subtransactions that all buffers of a pass may have open, at about 64 bytes each.
pub(super) const MAX_ENTRIES: u64 = 16_000_000;
/// The work between two chances to yield: about a millisecond.
const SLICE: u64 = 1_000_000;
const STEPS_PER_PASS: u64 = 1_000_000;

pub(super) struct Sink {
    pub runs: Vec<Run>,
    /// A buffer for text, if the trace is to be written out.
    text: Option<Vec<u8>>,
    pass: u64,
    passes: u64,
    steps: u64,
}

pub(super) fn too_many_entries() -> Error {
    let message = format!("more than {MAX_ENTRIES} transactions and subtransactions would be open at once");
    Error::new(
        "tooManySubtransactions",
        message,
        "Choose fewer subtransactions or clients, or narrow the filter.",
    )
}

impl Sink {
    /// For pass number `pass`, from 0, of `passes`.
    pub fn running(runs: Vec<Run>, pass: usize, passes: usize) -> Self {
        Self { runs, text: None, pass: pass as u64, passes: passes as u64, steps: 0 }
    }

    pub fn writing() -> Self {
        Self { text: Some(Vec::new()), ..Self::running(Vec::new(), 0, 1) }
    }

    /// Says how far this pass has come.
    pub fn set_progress(&mut self, done: u64, total: u64) {
        self.steps = ((done as f64 / total.max(1) as f64).min(1.0) * STEPS_PER_PASS as f64) as u64;
    }

    pub async fn report_progress(&self, host: &impl Host) -> Result<()> {
        host.progress(self.pass * STEPS_PER_PASS + self.steps, self.passes * STEPS_PER_PASS).await
    }

    pub async fn take(&mut self, host: &impl Host, batch: &[Operation]) -> Result<()> {
        let mut budget = SLICE;
        for lane in 0..self.runs.len() {
            let mut rest = batch;
            while !self.runs[lane].advance(&mut rest, &mut budget) {
                self.report_progress(host).await?;
                budget = SLICE;
            }
        }
        if self.runs.iter().map(|run| run.buffer().entries().count() as u64).sum::<u64>() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        if let Some(text) = self.text.as_mut().filter(|_| !batch.is_empty()) {
            text.clear();
            batch
                .iter()
                .try_for_each(|&operation| trace_text::write(operation, text))
                .map_err(Error::unwritable)?;
            host.write(text).await?;
        }
        self.report_progress(host).await
    }
}
