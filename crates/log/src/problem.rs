use binlogscope_text::{Action, Error};
use serde::Serialize;
use ts_rs::TS;

/// A fault in a log, or a notice about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub code: String,
    pub file: Option<String>,
    /// Where the faulty event starts; 0 if the whole file is meant.
    pub offset: u64,
    pub message: String,
    pub remedy: String,
    #[ts(optional = nullable)]
    pub action: Option<Action>,
    /// Where the skipped bytes start: at the start of the transaction that the fault is in.
    pub start_offset: Option<u64>,
    /// Where reading went on, or the end of the file.
    pub end_offset: Option<u64>,
    /// The commit times of the sound transactions on either side.
    pub start_time: Option<u64>,
    pub end_time: Option<u64>,
}

impl Problem {
    /// Whether transactions are missing just before its file.
    pub fn is_gap(&self) -> bool {
        matches!(&*self.code, "missingFile" | "missingEnd")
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
            action: error.action,
            start_offset: None,
            end_offset: None,
            start_time: None,
            end_time: None,
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let error = Self::new(&problem.code, problem.message, problem.remedy)
            .at(problem.offset)
            .with_action(problem.action);
        problem.file.iter().fold(error, |error, file| error.in_file(file))
    }
}
