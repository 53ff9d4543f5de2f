//! The first pass, which builds a [`Log`].

mod definitions;
mod dump;
mod file_order;
mod gaps;
mod group;
mod merge;
mod piece;
mod stream;
mod task;

use binlogscope_decode::TableMap;
use binlogscope_decode::pipeline::FractionalDigits;
use binlogscope_text::{Error, Result};

use crate::file::LogFile;
use crate::host::Host;
use crate::limits::MAX_WORKERS;
use crate::log::Log;
use crate::pipeline::Pipeline;
use crate::request::Bound;
use crate::worker::WorkerPlan;
use definitions::define_tables;
use dump::read_dumps;
use merge::Merger;

pub use definitions::SchemaTime;
pub use stream::{Effect, StreamIndexer};
pub use task::{IndexTask, inflated_bytes};

/// Reads all of the host's logs and dumps. `watch` sees the log grow.
///
/// Damage becomes [`Log::problems`]. It fails only if there is nothing at all to show.
pub async fn open(host: &impl Host, schema_time: Option<SchemaTime>, watch: &dyn Fn(&Log)) -> Result<Log> {
    Bound("workers", host.workers().unwrap_or(1) as f64, 1.0..=MAX_WORKERS as f64).check()?;
    let (mut dumps, mut digits) = (read_dumps(host).await?, FractionalDigits::default());
    dumps.iter().for_each(|dump| dump.note_fractional_digits(&mut digits));
    let mut log = read(host, digits.clone(), watch).await?;
    define_tables(&mut log, &mut dumps, schema_time);

    // Workers cannot know a CREATE TABLE from earlier in the log. Where they needed it, read once more.
    log.catalog.note_fractional_digits(&mut digits);
    let can_reread = host.files().iter().all(|file| file.dump || file.bytes.is_some());
    let gains_digits =
        |map: &TableMap| map.lacks_fractional_digits() && digits.apply(&mut map.clone()) == Ok(true);
    if can_reread && log.maps.iter().any(gains_digits) {
        log = read(host, digits, watch).await?;
        define_tables(&mut log, &mut dumps, schema_time);
    }
    // Every later pipeline sends these to its workers, and most logs have no use for them.
    if !log.maps.iter().flat_map(|map| &map.columns).any(|column| column.kind.is_old_temporal()) {
        log.fractional_digits = FractionalDigits::default();
    }
    Ok(log)
}

/// Replaces the dumps that name the columns with the host's.
pub async fn set_schema(log: &mut Log, host: &impl Host, schema_time: Option<SchemaTime>) -> Result<()> {
    define_tables(log, &mut read_dumps(host).await?, schema_time);
    Ok(())
}

async fn read(host: &impl Host, fractional_digits: FractionalDigits, watch: &dyn Fn(&Log)) -> Result<Log> {
    let started = host.clock()();
    let mut log = Log::default();
    log.fractional_digits = fractional_digits.clone();
    let inputs = file_order::choose(host, &mut log).await?;
    log.files.extend(inputs.iter().map(|input| LogFile {
        name: host.files()[input.source].name.clone(),
        source: input.source,
        wrapper: input.wrapper,
        ..LogFile::default()
    }));

    let mut merger = Merger::new(log);
    let mut pieces =
        Pipeline::opening(&inputs, host, WorkerPlan { task: IndexTask::default(), fractional_digits });
    while let Some(piece) = pieces.next().await? {
        merger.merge(piece)?;
        if let Some((bytes, wrapper_fault)) = pieces.origin().file_end.clone() {
            merger.end_file(bytes, wrapper_fault);
        }
        watch(&merger.log);
    }
    let mut log = merger.finish();
    if log.is_empty() && log.files.iter().all(|file| file.formats.is_empty()) {
        let first = log.problems.into_iter().chain(log.notices).next();
        return Err(first
            .map_or_else(|| Error::bad_request("there is no file to open", "Give a binlog."), Error::from));
    }
    let notices = gaps::notices(&log);
    log.notices.extend(notices);
    log.profile = pieces.profile();
    log.profile.seconds = host.clock()() - started;
    Ok(log)
}
