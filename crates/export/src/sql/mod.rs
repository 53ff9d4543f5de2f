//! SQL that replays or undoes the chosen changes, for the `mysql` client to run as it is.
//!
//! A [`Plan`] chooses the transactions and refuses what would be wrong. Workers turn events into pieces of
//! statements, and a [`Script`] puts transactions and session settings around them. For undo each piece is
//! reversed, and the pieces go through the host's spill, and are taken back last first.

mod change;
mod column;
mod committed;
mod database;
mod logged;
mod piece;
mod plan;
mod refusal;
mod rows_event;
mod script;
mod session;
mod task;
mod warnings;
mod widening;

use binlogscope_log::{Host, Log, Pipeline, Selection};
use binlogscope_records::long_value::{MARK, Speller};
use binlogscope_text::{Error, Result};

use crate::request::ExportRequest;
use piece::{Segment, Setting};
use script::Script;

pub(crate) use change::{Cells, TableSql, spread};
pub(crate) use column::SqlColumn;
pub(crate) use committed::{all_committed, committed};
pub(crate) use plan::Plan;
pub(crate) use refusal::{Reason, Stop};
pub(crate) use script::{LAST_LINE, write_assertion, write_comment};
pub use task::SqlTask;
pub(crate) use task::table_refusal;

pub(crate) async fn write(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<Vec<String>> {
    let Plan { selection, task, warnings, .. } = Plan::new(log, host, request).await?;
    let mut script = Script::new(log, task.undo, task.packet_bytes, &warnings);
    let written = write_statements(log, host, &selection, task, &mut script).await;
    match written {
        Ok(()) => host.write(script.finish()).await?,
        // If this cannot be written either, the script ends inside a statement.
        Err(_) if script.has_begun() => _ = host.write(script.fail()).await,
        Err(_) => {}
    }
    written.map(|()| warnings)
}

/// Only row changes have long values. A logged statement may hold any byte.
async fn write_piece(
    host: &impl Host,
    script: &mut Script<'_>,
    mut text: &[u8],
    segments: &[Segment],
) -> Result<()> {
    const PART_BYTES: usize = 4 << 20;
    if memchr::memchr(MARK, text).is_none() {
        return host.write(script.add(text, segments)).await;
    }
    for segment in segments {
        let (own, mut segment) = (text.split_off(..segment.bytes).unwrap_or_default(), segment.clone());
        let (mut speller, mut part, mut goes_on) = (Speller::default(), Vec::new(), true);
        while goes_on {
            part.clear();
            goes_on = match segment.setting {
                Setting::Rows { .. } => speller.spell(own, PART_BYTES, &mut part),
                _ => {
                    part.extend_from_slice(own);
                    false
                }
            };
            host.write(script.add(&part, &[Segment { bytes: part.len(), ..segment }])).await?;
            segment.first_transaction = segment.last_transaction;
        }
    }
    Ok(())
}

async fn write_statements(
    log: &Log,
    host: &impl Host,
    selection: &Selection,
    task: SqlTask,
    script: &mut Script<'_>,
) -> Result<()> {
    let undo = task.undo;
    let mut pieces = Pipeline::new(log, host, selection, task);
    let mut spilled = Vec::new();
    while let Some(piece) = pieces.next().await? {
        if let Some((id, reason)) = piece.refusal {
            return Err(reason.into_error(log, id as usize, undo));
        }
        if !undo {
            write_piece(host, script, &piece.text, &piece.segments).await?;
        } else if !piece.segments.is_empty() {
            let segments = postcard::to_allocvec(&piece.segments).map_err(Error::unwritable)?;
            spilled.push((host.spill(&piece.text).await?, host.spill(&segments).await?));
        }
    }
    drop(pieces);

    for (done, &(text, segments)) in spilled.iter().rev().enumerate() {
        let (text, segments) = (host.unspill(text).await?, host.unspill(segments).await?);
        let segments: Vec<_> = postcard::from_bytes(&segments).map_err(Error::unwritable)?;
        write_piece(host, script, &text, &segments).await?;
        host.progress(done as u64, spilled.len() as u64).await?;
    }
    Ok(())
}
