//! The serial stage: reads chunks and cuts them into jobs.

use binlogscope_decode::pipeline::{Batch, Splitter};

use super::profile::Profile;
use super::source::Source;
use super::worker::Job;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::index::Position;
use crate::log::Log;
use crate::open::Member;
use crate::query::Selection;

/// Where a job's bytes came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// The file's place in the log.
    pub file: usize,
    /// The progress that the job's end stands for.
    pub done: u64,
    /// The file's length and any fault of its wrapper, if the job ends the file. Known only while opening.
    pub file_end: Option<(u64, Option<Error>)>,
}

pub(super) struct Fed {
    pub job: Job,
    /// Whether the job goes on with an event of the one before, and so needs the same worker.
    pub continues: bool,
    pub origin: Origin,
}

pub(super) enum Feeder<'a> {
    Files(Files<'a>),
    Transactions(Transactions<'a>),
}

impl Feeder<'_> {
    /// See [`Splitter::payload_left`].
    pub fn payload_left(&self) -> Option<usize> {
        let (Self::Files(Files { splitter, .. }) | Self::Transactions(Transactions { splitter, .. })) = self;
        splitter.payload_left()
    }

    pub async fn next(
        &mut self,
        host: &impl Host,
        chunk: Vec<u8>,
        profile: &mut Profile,
    ) -> Result<Option<Fed>> {
        match self {
            Self::Files(files) => files.next(host, chunk, profile).await,
            Self::Transactions(transactions) => transactions.next(host, chunk).await,
        }
    }
}

fn start_batch(splitter: &mut Splitter) -> (Batch, bool) {
    splitter.hand_over().map_or_else(|| (Batch::default(), true), |batch| (batch, false))
}

fn next_length(splitter: &Splitter, most: usize) -> usize {
    splitter.payload_left().map_or(most, |left| left.min(most))
}

/// Feeds whole files, one after another.
pub(super) struct Files<'a> {
    members: &'a [Member],
    file: usize,
    source: Option<Source>,
    splitter: Splitter,
    done_before: u64,
}

impl<'a> Files<'a> {
    pub fn new(members: &'a [Member]) -> Self {
        Self { members, file: 0, source: None, splitter: Splitter::new(), done_before: 0 }
    }

    async fn next(
        &mut self,
        host: &impl Host,
        mut chunk: Vec<u8>,
        profile: &mut Profile,
    ) -> Result<Option<Fed>> {
        let Some(member) = self.members.get(self.file) else { return Ok(None) };
        let source = self.source.get_or_insert_with(|| Source::new(member.source, member.wrapper));
        let (clock, offset) = (host.clock(), self.splitter.offset());
        let started = clock();
        let length = next_length(&self.splitter, host.chunk_bytes());
        source.read(host, offset, length, &mut chunk).await?;
        let arrived = clock();

        let (mut batch, continues) = start_batch(&mut self.splitter);
        self.splitter.feed(&chunk, 0..chunk.len(), &mut batch);
        let mut origin =
            Origin { file: self.file, done: self.done_before + source.file_offset, file_end: None };
        if chunk.len() < length {
            self.file += 1;
            self.splitter
                .end_file(self.members.get(self.file).is_some_and(|next| next.follows_on), &mut batch);
            origin.file_end = Some((offset + chunk.len() as u64, source.fault()));
            (self.done_before, self.source) = (origin.done, None);
        }
        profile.reading.add(chunk.len() as u64, arrived - started);
        profile.framing.add(chunk.len() as u64, clock() - arrived);
        Ok(Some(Fed { job: Job { batch, chunk }, continues, origin }))
    }
}

/// Selected transactions that follow each other with nothing between them.
#[derive(Clone, Copy)]
struct Stretch {
    /// The id of the first, until the splitter has been told.
    first: Option<usize>,
    at: Position,
    end: Position,
}

/// Feeds the transactions of a selection, and nothing else.
pub(super) struct Transactions<'a> {
    log: &'a Log,
    selection: &'a Selection,
    next_id: usize,
    stretch: Option<Stretch>,
    /// Where the last selected transaction ends. Reading past it would be wasted.
    last_end: Position,
    source: Option<(usize, Source)>,
    splitter: Splitter,
    done: u64,
}

impl<'a> Transactions<'a> {
    pub fn new(log: &'a Log, selection: &'a Selection) -> Self {
        let last_end = selection.last().map(|id| log.index.end(id)).unwrap_or_default();
        Self {
            log,
            selection,
            next_id: 0,
            stretch: None,
            last_end,
            source: None,
            splitter: Splitter::new(),
            done: 0,
        }
    }

    fn next_stretch(&mut self, enough_bytes: u64) -> Option<Stretch> {
        let index = &self.log.index;
        let first = self.selection.first_from(self.next_id)?;
        let (at, mut end) = (index.start(first), index.end(first));
        self.next_id = first + 1;
        while end.file == at.file
            && end.offset - at.offset < enough_bytes
            && self.selection.contains(self.next_id)
            && index.start(self.next_id) == end
        {
            end = index.end(self.next_id);
            self.next_id += 1;
        }
        Some(Stretch { first: Some(first), at, end })
    }

    async fn next(&mut self, host: &impl Host, mut chunk: Vec<u8>) -> Result<Option<Fed>> {
        let enough_bytes = host.chunk_bytes() as u64;
        let Some(Stretch { at: base, .. }) = self.stretch.or_else(|| {
            self.stretch = self.next_stretch(enough_bytes);
            self.stretch
        }) else {
            return Ok(None);
        };
        let file = &self.log.files[base.file];
        let readable = if base.file == self.last_end.file { self.last_end.offset } else { file.bytes };
        let length = next_length(&self.splitter, enough_bytes.min(readable - base.offset) as usize);
        self.source.take_if(|(open, _)| *open != base.file);
        let (_, source) = self.source.get_or_insert_with(|| (base.file, self.log.source(base.file)));
        source.read(host, base.offset, length, &mut chunk).await?;
        if chunk.len() < length {
            return Err(Error::file_changed().in_file(&file.name));
        }

        let (mut batch, continues) = start_batch(&mut self.splitter);
        let chunk_end = Position { offset: base.offset + length as u64, ..base };
        while let Some(mut stretch) = self.stretch.filter(|stretch| stretch.at < chunk_end) {
            if let Some(id) = stretch.first.take() {
                self.splitter.seek(
                    stretch.at.offset,
                    file.format_at(stretch.at.offset),
                    id as u64,
                    &mut batch,
                );
            }
            let to = stretch.end.min(chunk_end);
            let range = (stretch.at.offset - base.offset) as usize..(to.offset - base.offset) as usize;
            self.done += range.len() as u64;
            self.splitter.feed(&chunk, range, &mut batch);
            stretch.at = to;
            if to != stretch.end && to.offset == file.bytes {
                self.splitter.end_file(true, &mut batch);
                stretch.at = Position { file: to.file + 1, offset: 0 };
            }
            self.stretch = if to == stretch.end { self.next_stretch(enough_bytes) } else { Some(stretch) };
        }
        let origin = Origin { file: base.file, done: self.done, file_end: None };
        Ok(Some(Fed { job: Job { batch, chunk }, continues, origin }))
    }
}
