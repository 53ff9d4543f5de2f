//! The first pass, which builds a [`Log`].

mod follower;
mod group;
mod members;
mod merge;
mod piece;
mod sequence;
mod task;

use binlogscope_decode::TableMap;
use serde::Serialize;

pub use follower::{Follower, Outcome};
pub(crate) use members::Member;
pub use task::IndexTask;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::log::{Log, LogFile};
use crate::pipeline::{FractionalDigits, Pipeline, WorkerPlan};
use crate::query::{Metric, Selection, Sizes, Timeline, Totals};
use crate::schema::Catalog;
use merge::Merger;

const PREVIEW_BUCKETS: usize = 240;

/// What is known of a log that is still being read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Preview {
    pub totals: Totals,
    pub timeline: Timeline,
    pub sizes: Sizes,
}

impl Preview {
    fn of(log: &Log) -> Self {
        let all = Selection::of_range(0..log.len());
        let timeline = log.timeline_of(&all, PREVIEW_BUCKETS);
        Self { totals: log.totals(&all), timeline, sizes: log.sizes_of(&all, Metric::Bytes, PREVIEW_BUCKETS) }
    }
}

impl Log {
    /// Reads all of the host's files. `dumps` are outputs of `mysqldump --no-data`.
    ///
    /// Damage becomes [`problems`](Self::problems). It fails only if there is nothing at all to show.
    pub async fn open(host: &impl Host, dumps: &[Vec<u8>]) -> Result<Self> {
        let mut log = read(host, fractional_digits(&catalog(dumps, &Self::default())?)).await?;
        log.catalog = catalog(dumps, &log)?;

        // Workers cannot know a CREATE TABLE from earlier in the log. Where they needed it, read once more.
        let mut digits = fractional_digits(&log.catalog);
        digits.retain(|table| !log.fractional_digits.contains(table));
        let was_needed = |map: &TableMap| map.lacks_fractional_digits() && digits_of(&digits, map).is_some();
        let can_reread = host.files().iter().all(|file| file.bytes.is_some());
        if can_reread && log.maps.iter().any(was_needed) {
            digits.append(&mut log.fractional_digits);
            log = read(host, digits).await?;
            log.catalog = catalog(dumps, &log)?;
        }
        Ok(log)
    }

    /// A log with nothing in it but the reason why it could not be opened.
    pub fn unreadable(error: Error) -> Self {
        Self { problems: vec![error.into()], ..Self::default() }
    }

    /// Replaces the dumps that name the columns.
    pub fn set_schema(&mut self, dumps: &[Vec<u8>]) -> Result<()> {
        self.catalog = catalog(dumps, self)?;
        Ok(())
    }
}

async fn read(host: &impl Host, fractional_digits: Vec<FractionalDigits>) -> Result<Log> {
    let started = host.clock()();
    let mut log = Log { fractional_digits: fractional_digits.clone(), ..Log::default() };
    let members = members::choose(host, &mut log).await?;
    log.files.extend(members.iter().map(|member| LogFile {
        name: host.files()[member.source].name.clone(),
        source: member.source,
        wrapper: member.wrapper,
        ..LogFile::default()
    }));

    let mut merger = Merger::new(log);
    let mut pieces =
        Pipeline::opening(&members, host, WorkerPlan { task: IndexTask::default(), fractional_digits });
    while let Some(piece) = pieces.next().await? {
        merger.merge(piece)?;
        if let Some((bytes, wrapper_fault)) = pieces.origin().file_end.clone() {
            merger.end_file(bytes, wrapper_fault);
        }
        host.preview(&|| Preview::of(&merger.log));
    }
    let mut log = merger.finish();
    if log.is_empty() && log.files.iter().all(|file| file.formats.is_empty()) {
        let first = log.problems.into_iter().chain(log.notices).next();
        return Err(first
            .map_or_else(|| Error::bad_request("there is no file to open", "Give a binlog."), Error::from));
    }
    let notices = sequence::notices(&log);
    log.notices.extend(notices);
    log.profile = pieces.profile();
    log.profile.seconds = host.clock()() - started;
    Ok(log)
}

fn catalog(dumps: &[Vec<u8>], log: &Log) -> Result<Catalog> {
    let mut catalog = Catalog::default();
    let tables: usize = dumps.iter().map(|dump| catalog.add_dump(dump)).sum();
    if tables == 0 && !dumps.is_empty() {
        let remedy = "Give the output of mysqldump --no-data, unpacked.";
        return Err(Error::new("badSchema", "the schema file has no CREATE TABLE statement", remedy));
    }
    log.ddl.iter().for_each(|ddl| catalog.apply(&ddl.statement()));
    Ok(catalog)
}

fn fractional_digits(catalog: &Catalog) -> Vec<FractionalDigits> {
    let tables = catalog.fractional_digits().into_iter();
    tables
        .map(|(table, digits)| FractionalDigits { schema: table.schema, name: table.name, digits })
        .collect()
}

/// An empty schema stands for any.
fn digits_of<'a>(tables: &'a [FractionalDigits], map: &TableMap) -> Option<&'a FractionalDigits> {
    let is_it = |table: &&FractionalDigits| {
        table.name == map.name && (table.schema == map.schema || table.schema.is_empty())
    };
    map.lacks_fractional_digits().then(|| tables.iter().rev().find(is_it))?
}
