use std::fmt;

/// What went wrong, as a class with one next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file has no bytes.
    Empty,
    /// The file is of no kind that the decoder recognizes.
    NotABinlog,
    /// The file is what `mysqlbinlog` prints.
    TextDump,
    /// The file is a binlog index, which lists the names of logs.
    IndexFile,
    /// The file is an archive, or compressed in a way that has to be undone first.
    Archive,
    /// The server encrypted the log.
    Encrypted,
    /// The file is one of MariaDB's InnoDB-based `.ibb` logs.
    InnodbBinlog,
    /// A server older than MySQL 5.0 wrote the log.
    TooOld,
    /// The file is a segment of PostgreSQL's write-ahead log.
    PostgresWal,
    /// The file is a build log of MSBuild, which uses the same extension.
    MsbuildLog,
    /// The input ends inside an event.
    Truncated,
    /// An event group has no end.
    UnfinishedTransaction,
    /// Events belong to a group whose start is not in the input.
    MissingStart,
    /// An event's bytes do not match its checksum.
    ChecksumMismatch,
    /// The bytes where an event should start are no event header.
    BadHeader,
    /// An event's body does not follow its format.
    MalformedEvent,
    /// Compressed data does not inflate, or not to its declared size.
    BadCompression,
    /// Row images cannot be walked without the table's definition.
    SchemaNeeded,
    /// The log asks for more than one of the [`limits`](crate::limits).
    LimitExceeded,
    /// An event does not fit in memory.
    OutOfMemory,
    /// A text is no GTID set.
    BadGtidSet,
}

const FETCH_ANOTHER_COPY: &str =
    "Compare this copy with the server's file, or take the log from a replica or a backup.";

impl ErrorKind {
    /// The kind's name in JSON and in the package. It never changes.
    pub fn code(self) -> &'static str {
        self.code_and_remedy().0
    }

    /// What the user can do next.
    pub fn remedy(self) -> &'static str {
        self.code_and_remedy().1
    }

    /// Whether nothing at all can be read from a file with this fault.
    pub fn is_refusal(self) -> bool {
        use ErrorKind::*;
        matches!(
            self,
            Empty
                | NotABinlog
                | TextDump
                | IndexFile
                | Archive
                | Encrypted
                | InnodbBinlog
                | TooOld
                | PostgresWal
                | MsbuildLog
        )
    }

    fn code_and_remedy(self) -> (&'static str, &'static str) {
        match self {
            Self::Empty => ("empty", "Copy the log again, and check that the disk is not full."),
            Self::NotABinlog => {
                ("notABinlog", "Open a file that SHOW BINARY LOGS lists, such as binlog.000042.")
            }
            Self::TextDump => (
                "textDump",
                "Open the binary file itself, or fetch it with mysqlbinlog --read-from-remote-server --raw.",
            ),
            Self::IndexFile => ("indexFile", "Open the logs that it lists."),
            Self::Archive => ("archive", "Unpack it, and open the logs inside."),
            Self::Encrypted => (
                "encrypted",
                "Have the server decrypt it: mysqlbinlog --read-from-remote-server --raw saves a plain copy.",
            ),
            Self::InnodbBinlog => {
                ("innodbBinlog", "Read it with the mariadb-binlog of the server that wrote it.")
            }
            Self::TooOld => ("tooOld", "Read it with the mysqlbinlog of a 5.x server."),
            Self::PostgresWal => ("postgresWal", "Read it with pg_waldump."),
            Self::MsbuildLog => ("msbuildLog", "Open it in the MSBuild Structured Log Viewer."),
            Self::Truncated => {
                ("truncated", "Run FLUSH BINARY LOGS if the server still writes to it, and copy it again.")
            }
            Self::UnfinishedTransaction => (
                "unfinishedTransaction",
                "Open a relay log together with the next one; copy a binlog again once it is closed.",
            ),
            Self::MissingStart => ("missingStart", "Open the previous file together with this one."),
            Self::ChecksumMismatch => ("checksumMismatch", FETCH_ANOTHER_COPY),
            Self::BadHeader => ("badHeader", FETCH_ANOTHER_COPY),
            Self::MalformedEvent => ("malformedEvent", FETCH_ANOTHER_COPY),
            Self::BadCompression => ("badCompression", FETCH_ANOTHER_COPY),
            Self::SchemaNeeded => {
                ("schemaNeeded", "Open the log together with the output of mysqldump --no-data.")
            }
            Self::LimitExceeded => ("limitExceeded", FETCH_ANOTHER_COPY),
            Self::OutOfMemory => {
                ("outOfMemory", "Use the binlogscope command, which can use all of the machine's memory.")
            }
            Self::BadGtidSet => (
                "badGtidSet",
                "Write it as the server does: 3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5 or 0-1-100.",
            ),
        }
    }
}

/// A fault in the input, with its cause and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Details {
    kind: ErrorKind,
    offset: u64,
    cause: String,
}

impl Error {
    /// An error at `offset`. `cause` is a clause with no full stop.
    #[cold]
    pub fn new(kind: ErrorKind, offset: u64, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, offset, cause: cause.into() }))
    }

    /// The class of the fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the faulty event starts in its file. For an event inside a payload, where the payload does.
    pub fn offset(&self) -> u64 {
        self.0.offset
    }

    /// What is wrong, without the offset.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Places an error that was raised by code that knows only the bytes it was given.
    #[must_use]
    pub fn at(mut self, offset: u64) -> Self {
        self.0.offset = offset;
        self
    }

    #[cold]
    pub(crate) fn malformed(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::MalformedEvent, 0, cause)
    }

    #[cold]
    pub(crate) fn past_limit(what: &str, found: u64, limit: u64) -> Self {
        Self::new(ErrorKind::LimitExceeded, 0, format!("{what} is {found}, above the limit of {limit}"))
    }

    #[cold]
    pub(crate) fn out_of_memory(bytes: usize) -> Self {
        Self::new(ErrorKind::OutOfMemory, 0, format!("an event of {bytes} bytes does not fit in memory"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at offset {})", self.0.cause, self.0.offset)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;
