//! Joins the workers' pieces, in log order, into a [`Log`].

use binlogscope_decode::limits::MAX_TABLES;
use binlogscope_decode::{ErrorKind, TableMap};
use binlogscope_index::{Position, TableChanges};
use binlogscope_text::{Error, Result};
use rustc_hash::FxHashMap;

use super::group::OpenGroup;
use super::piece::{Entry, FileFact, IndexPiece, MapBytes};
use crate::file::{Ending, LogFile};
use crate::limits::MAX_PROBLEMS;
use crate::log::Log;
use crate::opening::SettledPoint;
use crate::problem::Problem;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Between,
    InGroup,
    /// After damage, until something sound starts.
    Skipping,
}

#[derive(Default)]
pub(super) struct Merger {
    pub log: Log,
    file: usize,
    state: State,
    group: OpenGroup,
    map_numbers: FxHashMap<MapBytes, u32>,
    table_numbers: FxHashMap<(String, String), u32>,
    /// The damage that is being skipped, and whether it is an ordinary thing in this kind of file.
    skipped: Option<Box<(Problem, bool)>>,
    /// The problems from this one on wait for the time of the next transaction.
    untimed_problems: usize,
    unlisted_problems: u64,
    last_time: Option<u64>,
    file_is_damaged: bool,
}

impl Merger {
    /// Goes on from the log's settled point, and forgets what was said of the bytes after that.
    #[cold]
    pub fn new(mut log: Log) -> Self {
        let SettledPoint { position, problems, notices, is_after_damage } = log.settled;
        log.event_counts.resize(256, 0);
        log.problems.truncate(problems);
        log.notices.truncate(notices);
        for (place, file) in log.files.iter_mut().enumerate().skip(position.file) {
            let is_settled = |offset| Position { file: place, offset } < position;
            file.formats.retain(|it| is_settled(it.0));
            file.source_files.retain(|it| is_settled(it.0));
            file.unfinished = None;
        }
        let mut merger = Self {
            untimed_problems: problems,
            file: position.file,
            file_is_damaged: is_after_damage,
            ..Self::default()
        };
        for (number, map) in (0..).zip(&log.maps) {
            let TableMap { mariadb, year_has_sign, .. } = *map;
            merger
                .map_numbers
                .insert(MapBytes { description: map.description().into(), mariadb, year_has_sign }, number);
            merger.table_numbers.entry((map.schema.clone(), map.name.clone())).or_insert(number);
        }
        Self { last_time: log.len().checked_sub(1).map(|id| log.index.time.get(id)), log, ..merger }
    }

    #[inline]
    fn settle(&mut self, offset: u64) {
        if self.state == State::Between {
            let (problems, notices) = (self.log.problems.len(), self.log.notices.len());
            let (position, is_after_damage) = (Position { file: self.file, offset }, self.file_is_damaged);
            self.log.settled = SettledPoint { position, problems, notices, is_after_damage };
        }
    }

    fn file(&mut self) -> &mut LogFile {
        &mut self.log.files[self.file]
    }

    pub fn merge(&mut self, piece: IndexPiece) -> Result<()> {
        let maps = piece.maps.into_iter().map(|map| self.map_number(map)).collect::<Result<Vec<u32>>>()?;
        let mut event_types = &piece.event_types[..];
        let (mut parts, mut tables) = (piece.parts.iter(), piece.tables.into_iter());
        for entry in &piece.entries {
            match *entry {
                Entry::Begin(offset) => {
                    self.resume_at(offset);
                    self.group.begin(Position { file: self.file, offset });
                    self.state = State::InGroup;
                }
                Entry::Part => {
                    let Some(part) = parts.next() else { continue };
                    self.group.add_part(part, self.file, &piece.gtid_sources, &piece.schemas);
                    self.group
                        .event_types
                        .extend_from_slice(event_types.split_off(..part.events as usize).unwrap_or_default());
                    for changes in tables.by_ref().take(part.tables as usize) {
                        self.group
                            .add_table_changes(TableChanges { map: maps[changes.map as usize], ..changes });
                    }
                }
                Entry::Mark(ref mark) => self.group.add_mark(mark.as_ref().clone()),
                Entry::End if self.state == State::InGroup => self.commit(),
                Entry::End => {}
                Entry::Damage(ref error) => self.damage(error.clone()),
                Entry::Ungrouped { code, offset, end, ref fact } => {
                    self.log.event_counts[usize::from(code)] += 1;
                    self.ungrouped(offset, end, fact.as_ref().clone());
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn map_number(&mut self, bytes: MapBytes) -> Result<u32> {
        if let Some(&number) = self.map_numbers.get(&bytes) {
            return Ok(number);
        }
        if self.log.maps.len() == MAX_TABLES {
            let message = format!("the log has more than {MAX_TABLES} distinct tables");
            return Err(Error::new(ErrorKind::LimitExceeded.code(), message, "Open fewer files at once."));
        }
        let mut map = TableMap::parse_for(&bytes.description, bytes.mariadb, bytes.year_has_sign)?;
        self.log.fractional_digits.apply(&mut map)?;
        let number = self.log.maps.len() as u32;
        let table = *self.table_numbers.entry((map.schema.clone(), map.name.clone())).or_insert(number);
        self.log.table_of_map.push(table);
        self.log.maps.push(map);
        self.map_numbers.insert(bytes, number);
        Ok(number)
    }

    fn commit(&mut self) {
        let (time, end) = self.group.commit(&mut self.log);
        (self.state, self.last_time) = (State::Between, Some(time));
        for problem in &mut self.log.problems[self.untimed_problems..] {
            problem.end_time = Some(time);
        }
        self.untimed_problems = self.log.problems.len();
        self.sound_until(end.offset, Ending::Other);
    }

    fn sound_until(&mut self, end: u64, ending: Ending) {
        let is_valid = self.state == State::Between && !self.file_is_damaged;
        let file = self.file();
        (file.ending, file.unfinished) = (ending, None);
        if is_valid {
            file.valid_end = end;
        }
        self.settle(end);
    }

    #[inline(never)]
    fn ungrouped(&mut self, offset: u64, end: u64, fact: FileFact) {
        self.resume_at(offset);
        let (file, mut ending) = (self.file(), Ending::Other);
        match fact {
            FileFact::Description { server_version, server_id, format, in_use, relay } => {
                if file.formats.is_empty() {
                    (file.in_use, file.relay, file.server_id) = (in_use, relay, Some(server_id));
                }
                file.server_version = Some(server_version);
                file.formats.push((offset, format));
            }
            FileFact::PreviousGtids(set) => {
                file.previous_gtids = file.previous_gtids.take().or(set.parse().ok())
            }
            FileFact::Rotate { next, server_id } => {
                // A relay log has its source's too.
                if !file.relay || file.server_id == Some(server_id) {
                    ending = Ending::Rotate(next);
                } else {
                    file.source_files.push((offset, next));
                }
            }
            FileFact::Stop => ending = Ending::Stop,
            FileFact::Incident(message) => {
                let message = format!("the server logged that changes are missing here: {message}");
                let notice = Error::new("incident", message, "Compare the replicas' data with the source's.");
                let notice = notice.at(offset).in_file(&file.name);
                self.notice(notice.into());
            }
            FileFact::Nothing => {}
        }
        self.sound_until(end, ending);
    }

    #[inline(never)]
    fn damage(&mut self, error: Error) {
        let is = |kind: ErrorKind| error.code == kind.code();
        // The splitter does not know of damage that a worker found, which may be why a group has no end.
        let is_known = self.state == State::Between && is(ErrorKind::UnfinishedTransaction);
        if is_known || self.state == State::Skipping {
            return;
        }
        let open = (self.state == State::InGroup).then(|| self.group.unfinished());
        let (is_first, file_number) = (self.log.ids_in(self.file).is_empty(), self.file);
        let file = self.file();
        // A server that still writes, or a replica that still receives, leaves transactions open.
        let ordinary = (is(ErrorKind::UnfinishedTransaction) && (file.in_use || file.relay))
            || (is(ErrorKind::MissingStart) && file.relay && is_first);
        if is(ErrorKind::UnfinishedTransaction) || is(ErrorKind::Truncated) {
            file.unfinished = open;
        }
        file.ending = Ending::Other;
        let mut problem = Problem::from(error.in_file(&file.name));
        problem.start_offset = Some(match open {
            Some(open) if open.start.file == file_number => open.start.offset,
            Some(_) => 0,
            None => problem.offset,
        });
        problem.start_time = self.last_time;
        self.file_is_damaged |= !ordinary;
        (self.state, self.skipped) = (State::Skipping, Some(Box::new((problem, ordinary))));
    }

    fn resume_at(&mut self, offset: u64) {
        let Some((mut problem, ordinary)) = self.skipped.take().map(|skipped| *skipped) else { return };
        self.state = State::Between;
        problem.end_offset = Some(offset);
        let is_cut = [ErrorKind::Truncated, ErrorKind::UnfinishedTransaction]
            .iter()
            .any(|it| it.code() == problem.code);
        let file = self.file;
        if let Some(cut) = self.file().unfinished.filter(|cut| is_cut && cut.start.file == file) {
            problem.message += &format!("; {}", cut.loss(offset.saturating_sub(cut.start.offset)));
        }
        if ordinary {
            self.notice(problem);
        } else if self.log.problems.len() < MAX_PROBLEMS {
            self.log.problems.push(problem);
        } else {
            self.unlisted_problems += 1;
        }
    }

    fn notice(&mut self, notice: Problem) {
        if self.log.notices.len() < MAX_PROBLEMS {
            self.log.notices.push(notice);
        }
    }

    pub fn end_file(&mut self, bytes: u64, wrapper_fault: Option<Error>) {
        self.file().bytes = bytes;
        self.resume_at(bytes);
        if let Some(fault) = wrapper_fault {
            let problem = Problem::from(fault.in_file(&self.file().name));
            self.log.problems.push(problem);
        }
        if self.state == State::InGroup && self.group.start().file == self.file {
            self.file().unfinished = Some(self.group.unfinished());
        }
        self.file += 1;
        self.file_is_damaged = false;
        if self.file < self.log.files.len() {
            self.settle(0);
        }
    }

    pub fn finish(mut self) -> Log {
        if self.unlisted_problems > 0 {
            let message = format!("{} more damaged places are not listed", self.unlisted_problems);
            self.log.problems.push(Error::new("moreDamage", message, ErrorKind::BadHeader.remedy()).into());
        }
        self.log
    }
}
