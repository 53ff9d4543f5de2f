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
pub(crate) use task::savepoint_name;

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
        let dumped = dumped_catalog(dumps)?;
        let mut digits = fractional_digits(&dumped);
        let mut log = read(host, digits.clone()).await?;
        log.follow_ddl(dumped.clone());

        // Workers cannot know a CREATE TABLE from earlier in the log. Where they needed it, read once more.
        digits.extend(fractional_digits(&log.catalog));
        let can_reread = host.files().iter().all(|file| file.bytes.is_some());
        if can_reread && log.maps.iter().any(|map| missing_digits(&digits, map).is_some()) {
            log = read(host, digits).await?;
            log.follow_ddl(dumped);
        }
        // Every later pipeline sends these to its workers, and most logs have no use for them.
        let has_old_times = |map: &TableMap| map.columns.iter().any(|column| column.kind.is_old_temporal());
        if !log.maps.iter().any(has_old_times) {
            log.fractional_digits.clear();
        }
        Ok(log)
    }

    fn follow_ddl(&mut self, mut catalog: Catalog) {
        self.ddl.iter().for_each(|ddl| catalog.apply(&ddl.statement()));
        self.catalog = catalog;
    }

    /// A log with nothing in it but the reason why it could not be opened.
    pub fn unreadable(error: Error) -> Self {
        Self { problems: vec![error.into()], ..Self::default() }
    }

    /// Replaces the dumps that name the columns.
    pub fn set_schema(&mut self, dumps: &[Vec<u8>]) -> Result<()> {
        self.follow_ddl(dumped_catalog(dumps)?);
        Ok(())
    }
}

async fn read(host: &impl Host, fractional_digits: FractionalDigits) -> Result<Log> {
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

fn dumped_catalog(dumps: &[Vec<u8>]) -> Result<Catalog> {
    let mut catalog = Catalog::default();
    let tables: usize = dumps.iter().map(|dump| catalog.add_dump(dump)).sum();
    if tables == 0 && !dumps.is_empty() {
        let remedy = "Give the output of mysqldump --no-data, unpacked.";
        return Err(Error::new("badSchema", "the schema file has no CREATE TABLE statement", remedy));
    }
    Ok(catalog)
}

fn fractional_digits(catalog: &Catalog) -> FractionalDigits {
    catalog
        .fractional_digits()
        .into_iter()
        .map(|(table, digits)| ((table.schema, table.name), digits))
        .collect()
}

/// The digits that `map` lacks, if they are known.
fn missing_digits<'a>(known: &'a FractionalDigits, map: &TableMap) -> Option<&'a Vec<u8>> {
    let digits_in = |schema: &str| known.get(&(schema.into(), map.name.clone()));
    let digits =
        map.lacks_fractional_digits().then(|| digits_in(&map.schema).or_else(|| digits_in("")))??;
    (digits.len() == map.columns.len()).then_some(digits)
}
