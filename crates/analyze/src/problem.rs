use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::error::Error;
use crate::{Log, Position};

/// A fault in a log, or a notice about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Problem {
    pub code: String,
    pub file: Option<String>,
    /// Where the faulty event starts; 0 if the whole file is meant.
    pub offset: u64,
    pub message: String,
    pub remedy: String,
    /// Where the skipped bytes start: at the start of the transaction that the fault is in.
    pub start_offset: Option<u64>,
    /// Where reading went on, or the end of the file.
    pub end_offset: Option<u64>,
    /// The commit times of the sound transactions on either side.
    pub start_time: Option<u64>,
    pub end_time: Option<u64>,
}

impl Log {
    /// The stretches that could not be read, each with its cause.
    pub fn skipped(&self) -> impl Iterator<Item = (Range<Position>, &Problem)> {
        self.problems.iter().filter_map(|problem| {
            let file = self.files.iter().position(|file| Some(&file.name) == problem.file.as_ref())?;
            let at = |offset: Option<u64>| Position { file, offset: offset.unwrap_or(problem.offset) };
            Some((at(problem.start_offset)..at(problem.end_offset), problem))
        })
    }

    /// The ids of the transactions that come first after such a stretch.
    pub fn after_damage(&self) -> FxHashSet<usize> {
        self.skipped().map(|(stretch, _)| self.index.first_from(stretch.start)).collect()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self {
            code: error.code.clone(),
            file: error.file.clone(),
            offset: error.offset.unwrap_or(0),
            message: error.message.clone(),
            remedy: error.remedy.clone(),
            start_offset: None,
            end_offset: None,
            start_time: None,
            end_time: None,
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let error = Self::new(&problem.code, problem.message, problem.remedy).at(problem.offset);
        problem.file.iter().fold(error, |error, file| error.in_file(file))
    }
}
