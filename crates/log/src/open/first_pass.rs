//! Reads a log's files from its settled point on, and adds what they have.

use binlogscope_text::Result;

use super::gaps;
use super::merge::Merger;
use super::task::IndexTask;
use crate::file::LogFile;
use crate::host::Host;
use crate::log::Log;
use crate::pipeline::Pipeline;
use crate::source::{Stack, read_once};
use crate::worker::WorkerPlan;

/// They hold an event's time or checksum, and lie past the flag that closing a file clears.
const SEAL_BYTES: u64 = 64;

async fn seal(host: &impl Host, file: &mut LogFile) -> Result<()> {
    let Some(bytes) = host.files()[file.stack.file].bytes else { return Ok(()) };
    let end = file.stack.file_offset(file.valid_end).unwrap_or(bytes);
    if end >= SEAL_BYTES && file.valid_end > 0 {
        let seal =
            read_once(host, &Stack::new(file.stack.file), end - SEAL_BYTES, SEAL_BYTES as usize).await?;
        file.stack.seal = Some((end - SEAL_BYTES, seal.into()));
    }
    Ok(())
}

/// If it fails, the log keeps the transactions that were read until then.
pub(super) async fn read(host: &impl Host, log: &mut Log, watch: &dyn Fn(&Log)) -> Result<()> {
    let (started, files, start) = (host.clock()(), log.files.clone(), log.settled.position);
    log.fractional_digits = log.opening.digits.clone();
    let plan = WorkerPlan { task: IndexTask::default(), fractional_digits: log.fractional_digits.clone() };
    let (mut pieces, mut merger) =
        (Pipeline::opening(&files, start, host, plan), Merger::new(std::mem::take(log)));
    let outcome = async {
        while let Some(piece) = pieces.next().await? {
            merger.merge(piece)?;
            if let Some((bytes, wrapper_fault)) = pieces.origin().file_end.clone() {
                merger.end_file(bytes, wrapper_fault);
            }
            watch(&merger.log);
        }
        Result::<()>::Ok(())
    }
    .await;
    *log = merger.finish();
    log.forget_answers();
    if let Some(file) = log.files.get_mut(log.settled.position.file) {
        file.bytes = file.bytes.max(log.settled.position.offset);
    }
    outcome?;

    for file in &mut log.files[start.file..] {
        seal(host, file).await?;
    }
    let notices = gaps::notices(log);
    log.notices.extend(notices);
    if start == Default::default() {
        log.profile = pieces.profile();
        log.profile.seconds = host.clock()() - started;
    }
    Ok(())
}
