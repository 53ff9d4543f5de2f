//! The serial stage: reads chunks and cuts them into jobs.

use binlogscope_decode::pipeline::{Batch, Splitter};
use binlogscope_index::{Position, Selection};
use binlogscope_text::{Error, Result};

use crate::file::LogFile;
use crate::host::Host;
use crate::log::Log;
use crate::profile::Profile;
use crate::source::Source;
use crate::worker::Job;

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

pub(super) struct NextJob {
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
    ) -> Result<Option<NextJob>> {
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
    inputs: &'a [LogFile],
    file: usize,
    source: Option<Source>,
    splitter: Splitter,
    done_before: u64,
}

impl<'a> Files<'a> {
    /// `start` is the start of a file, or a place between groups.
    pub fn new(inputs: &'a [LogFile], start: Position) -> Self {
        let mut splitter = Splitter::new();
        if start.offset > 0 {
            splitter.seek(start.offset, inputs[start.file].format_at(start.offset), 0, &mut Batch::default());
        }
        Self { inputs, file: start.file, source: None, splitter, done_before: 0 }
    }

    async fn next(
        &mut self,
        host: &impl Host,
        mut chunk: Vec<u8>,
        profile: &mut Profile,
    ) -> Result<Option<NextJob>> {
        let Some(input) = self.inputs.get(self.file) else { return Ok(None) };
        let source = self.source.get_or_insert_with(|| Source::new(&input.stack));
        let (clock, offset) = (host.clock(), self.splitter.offset());
        let started = clock();
        let length = next_length(&self.splitter, host.chunk_bytes());
        source.read(host, offset, length, &mut chunk).await?;
        let arrived = clock();

        let (mut batch, continues) = start_batch(&mut self.splitter);
        self.splitter.feed(&chunk, 0..chunk.len(), &mut batch);
        let mut origin =
            Origin { file: self.file, done: self.done_before + source.stored_offset(), file_end: None };
        if chunk.len() < length {
            self.file += 1;
            self.splitter
                .end_file(self.inputs.get(self.file).is_some_and(|next| next.follows_on), &mut batch);
            origin.file_end = Some((offset + chunk.len() as u64, source.fault()));
            (self.done_before, self.source) = (origin.done, None);
        }
        profile.reading.add(chunk.len() as u64, arrived - started);
        profile.framing.add(chunk.len() as u64, clock() - arrived);
        Ok(Some(NextJob { job: Job { batch, chunk }, continues, origin }))
    }
}

/// Selected transactions that follow each other with nothing between them.
#[derive(Clone, Copy)]
struct Run {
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
    run: Option<Run>,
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
            run: None,
            last_end,
            source: None,
            splitter: Splitter::new(),
            done: 0,
        }
    }

    fn next_run(&mut self, enough_bytes: u64) -> Option<Run> {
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
        Some(Run { first: Some(first), at, end })
    }

    pub async fn next(&mut self, host: &impl Host, mut chunk: Vec<u8>) -> Result<Option<NextJob>> {
        let enough_bytes = host.chunk_bytes() as u64;
        let Some(Run { at: base, .. }) = self.run.or_else(|| {
            self.run = self.next_run(enough_bytes);
            self.run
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
        while let Some(mut run) = self.run.filter(|run| run.at < chunk_end) {
            if let Some(id) = run.first.take() {
                self.splitter.seek(run.at.offset, file.format_at(run.at.offset), id as u64, &mut batch);
            }
            let to = run.end.min(chunk_end);
            let range = (run.at.offset - base.offset) as usize..(to.offset - base.offset) as usize;
            self.done += range.len() as u64;
            self.splitter.feed(&chunk, range, &mut batch);
            run.at = to;
            if to != run.end && to.offset == file.bytes {
                self.splitter.end_file(true, &mut batch);
                run.at = Position { file: to.file + 1, offset: 0 };
            }
            self.run = if to == run.end { self.next_run(enough_bytes) } else { Some(run) };
        }
        let origin = Origin { file: base.file, done: self.done, file_end: None };
        Ok(Some(NextJob { job: Job { batch, chunk }, continues, origin }))
    }
}
