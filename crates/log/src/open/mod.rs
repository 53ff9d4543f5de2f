//! The first pass, which builds a [`Log`].

mod definitions;
mod dump;
mod extend;
mod file_order;
mod first_pass;
mod gaps;
mod group;
mod keys;
mod listing;
mod merge;
mod piece;
mod plain_bytes;
mod probe;
mod stream;
mod task;

use binlogscope_decode::TableMap;
use binlogscope_decode::pipeline::FractionalDigits;
use binlogscope_schema::Dump;
use binlogscope_text::{Error, Result};

use crate::host::Host;
use crate::limits::MAX_WORKERS;
use crate::log::Log;
use crate::opening::SchemaTime;
use crate::request::Bound;
use definitions::define_tables;
use dump::read_dumps;

pub use extend::extend;
pub use stream::{Effect, StreamIndexer};
pub use task::{IndexTask, inflated_bytes};

/// Reads all of the host's logs and dumps. `watch` sees the log grow.
///
/// Damage becomes [`Log::problems`]. It fails only if there is nothing at all to show.
pub async fn open(host: &impl Host, schema_time: Option<SchemaTime>, watch: &dyn Fn(&Log)) -> Result<Log> {
    Bound("workers", host.workers().unwrap_or(1) as f64, 1.0..=MAX_WORKERS as f64).check()?;
    let (dumps, mut digits) = (read_dumps(host).await?, FractionalDigits::default());
    dumps.iter().for_each(|dump| dump.note_fractional_digits(&mut digits));
    let mut log = read(host, digits.clone(), watch).await?;
    use_dumps(&mut log, dumps, schema_time);

    // Workers cannot know a CREATE TABLE from earlier in the log. Where they needed it, read once more.
    log.catalog.note_fractional_digits(&mut digits);
    let can_reread = log.files.iter().all(|file| file.stored_bytes.is_some());
    let gains_digits =
        |map: &TableMap| map.lacks_fractional_digits() && digits.apply(&mut map.clone()) == Ok(true);
    if can_reread && log.maps.iter().any(gains_digits) {
        let dumps = std::mem::take(&mut log.opening.dumps);
        log = read(host, digits, watch).await?;
        use_dumps(&mut log, dumps, schema_time);
    }
    // Every later pipeline sends these to its workers, and most logs have no use for them.
    if !log.maps.iter().flat_map(|map| &map.columns).any(|column| column.kind.is_old_temporal()) {
        log.fractional_digits = FractionalDigits::default();
    }
    Ok(log)
}

/// Replaces the dumps that name the columns with the host's.
pub async fn set_schema(log: &mut Log, host: &impl Host, schema_time: Option<SchemaTime>) -> Result<()> {
    use_dumps(log, read_dumps(host).await?, schema_time);
    Ok(())
}

/// Takes the dumps' tables of one database as those of another.
pub fn map_database(log: &mut Log, from: &str, to: &str) -> Result<()> {
    if !log.dumped_tables().any(|table| table.schema == from) {
        return Err(Error::bad_request(
            format!("the dump has no database {from}"),
            "Name it as the dump does.",
        ));
    }
    log.opening.dumps.iter_mut().for_each(|dump| dump.map_database(from, to));
    define_tables(log);
    Ok(())
}

fn use_dumps(log: &mut Log, dumps: Vec<Dump>, time: Option<SchemaTime>) {
    log.opening.dump_point = time.map(|time| if time == SchemaTime::Before { 0 } else { log.len() });
    log.opening.dumps = dumps;
    define_tables(log);
}

async fn read(host: &impl Host, digits: FractionalDigits, watch: &dyn Fn(&Log)) -> Result<Log> {
    let mut log = Log::default();
    (log.opening.files, log.opening.digits) = (host.files().into(), digits);
    extend::adopt(&mut log, file_order::choose(host, &[]).await?)?;
    first_pass::read(host, &mut log, watch).await?;
    if log.is_empty() && log.files.iter().all(|file| file.formats.is_empty()) {
        let first = log.problems.into_iter().chain(log.notices).next();
        return Err(first
            .map_or_else(|| Error::bad_request("there is no file to open", "Give a binlog."), Error::from));
    }
    Ok(log)
}
