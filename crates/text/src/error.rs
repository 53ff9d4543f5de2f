use std::fmt;

use binlogscope_decode::ErrorKind;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Why a request failed, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error(Box<Failure>);

/// The fields of an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Failure {
    /// Never changes between releases.
    pub code: String,
    pub message: String,
    pub remedy: String,
    pub file: Option<String>,
    pub offset: Option<u64>,
    #[ts(optional = nullable)]
    pub action: Option<Action>,
}

/// What a remedy asks for. The command names a flag for it, and the page shows a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    AddSchema,
    /// Say whether the schema dump is from before the log or after it.
    SaySchemaTime,
    ChooseRowChanges,
    AddKeyring,
    AddPassphrase,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The code of a request that is wrong whatever the log holds.
    pub const BAD_REQUEST: &str = "badRequest";
    /// The code with which a host stops a request that is no longer wanted.
    pub const CANCELLED: &str = "cancelled";

    /// `message` is a clause with no full stop; `remedy` is a sentence.
    #[cold]
    pub fn new(code: &str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (code, message, remedy) = (code.into(), message.into(), remedy.into());
        Self(Box::new(Failure { code, message, remedy, file: None, offset: None, action: None }))
    }

    pub fn bad_request(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Self::BAD_REQUEST, message, remedy)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new("notFound", message, "Compare it with the log's positions and GTID set in the summary.")
    }

    pub fn cancelled() -> Self {
        Self::new(Self::CANCELLED, "the request was cancelled", "")
    }

    pub fn file_changed() -> Self {
        let remedy = "Copy the active binlog first, and open the copy.";
        Self::new("fileChanged", "the file changed while it was being read", remedy)
    }

    pub fn unreadable(cause: impl fmt::Display) -> Self {
        let remedy = "Check that the file exists and that you may read it.";
        Self::new("unreadable", format!("the file cannot be read: {cause}"), remedy)
    }

    pub fn unwritable(cause: impl fmt::Display) -> Self {
        let remedy = "Check the free space of the output's disk and of the temporary folder.";
        Self::new("unwritable", format!("the output cannot be written: {cause}"), remedy)
    }

    #[must_use]
    pub fn at(mut self, offset: u64) -> Self {
        self.0.offset = Some(offset);
        self
    }

    #[must_use]
    pub fn with_action(mut self, action: Option<Action>) -> Self {
        self.0.action = action;
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        self.0.file.get_or_insert_with(|| name.into());
        self
    }
}

impl std::ops::Deref for Error {
    type Target = Failure;

    fn deref(&self) -> &Failure {
        &self.0
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self(Box::new(failure))
    }
}

impl From<binlogscope_decode::Error> for Error {
    #[cold]
    fn from(error: binlogscope_decode::Error) -> Self {
        let action = (error.kind() == ErrorKind::SchemaNeeded).then_some(Action::AddSchema);
        Self::new(error.kind().code(), error.cause(), error.kind().remedy())
            .at(error.offset())
            .with_action(action)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.offset) {
            (Some(file), Some(offset)) => write!(f, "{file}, offset {offset}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(offset)) => write!(f, "offset {offset}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
