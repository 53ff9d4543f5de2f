use binlogscope_sql::{SqlMode, Tokens};

use super::header::EventType;
use super::session::Session;
use crate::cursor::Cursor;
use crate::error::Result;

/// A statement, logged as text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Query<'a> {
    /// The connection that ran it.
    pub thread_id: u32,
    /// Whole seconds from the statement's start until it was logged.
    pub exec_seconds: u32,
    /// The error that the statement ended with, or 0.
    pub error_code: u16,
    /// The default database; empty if there was none.
    pub schema: &'a [u8],
    /// The statement, in the [client's charset](Session::client_collation).
    pub text: &'a [u8],
    status: &'a [u8],
}

/// What a statement is to its transaction. Savepoint names and XA ids are as the statement spells them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueryKind<'a> {
    /// `BEGIN`
    Begin,
    /// `COMMIT`
    Commit,
    /// `ROLLBACK`
    Rollback,
    /// `SAVEPOINT name`
    Savepoint(&'a [u8]),
    /// `ROLLBACK TO name`
    RollbackTo(&'a [u8]),
    /// `XA START xid`
    XaStart(&'a [u8]),
    /// `XA END xid`
    XaEnd(&'a [u8]),
    /// `XA COMMIT xid`
    XaCommit(&'a [u8]),
    /// `XA ROLLBACK xid`
    XaRollback(&'a [u8]),
    /// A change of rows in statement format.
    Dml,
    /// Any other statement: a definition, a grant, `FLUSH` and the like.
    Ddl,
    /// A statement that changed nothing: the announcement or the failure of MariaDB's two-phase ALTER, or the
    /// comment that it puts in place of an event which a replica does not know.
    NoEffect,
}

impl<'a> Query<'a> {
    #[inline(always)]
    pub(crate) fn parse(kind: EventType, body: &'a [u8]) -> Result<Self> {
        let mut input = Cursor::new(body);
        let thread_id = input.u32()?;
        let exec_seconds = input.u32()?;
        let schema_bytes = input.u8()?;
        let error_code = input.u16()?;
        let status_bytes = input.u16()?;
        if kind == EventType::EXECUTE_LOAD_QUERY {
            // The file's id, where its name is in the text, and the duplicate handling.
            input.take(13)?;
        }
        let status = input.take(status_bytes.into())?;
        let schema = input.take(schema_bytes.into())?;
        input.take(1)?;
        Ok(Self { thread_id, exec_seconds, error_code, schema, text: input.rest(), status })
    }

    /// Classifies the statement by its first words.
    #[inline(always)]
    pub fn kind(&self) -> QueryKind<'a> {
        if matches!(self.text, b"BEGIN") { QueryKind::Begin } else { self.other_kind() }
    }

    fn other_kind(&self) -> QueryKind<'a> {
        match classify(self.text) {
            QueryKind::Ddl if self.session().is_uncommitted_alter() => QueryKind::NoEffect,
            kind => kind,
        }
    }

    /// Reads the session's settings.
    pub fn session(&self) -> Session<'a> {
        Session::parse(self.status)
    }

    /// Since 8.0.21, MySQL logs `CREATE TABLE ... SELECT` as a definition that ends in `START TRANSACTION`,
    /// and then the rows. For such a statement, this is the definition without that ending.
    pub fn create_before_rows(&self) -> Option<&'a [u8]> {
        self.text.strip_suffix(b" START TRANSACTION").filter(|text| text.starts_with(b"CREATE TABLE"))
    }
}

fn classify(text: &[u8]) -> QueryKind<'_> {
    let mut tokens = Tokens::new(text, SqlMode::default());
    tokens.skip_statement_settings();
    while tokens.take("(") {}
    if tokens.at_end() {
        QueryKind::NoEffect
    } else if tokens
        .at_any(&["INSERT", "UPDATE", "DELETE", "REPLACE", "LOAD", "SELECT", "WITH", "DO", "CALL"])
    {
        QueryKind::Dml
    } else if tokens.at("COMMIT") {
        QueryKind::Commit
    } else if tokens.take("BEGIN") {
        if tokens.at_end() { QueryKind::Begin } else { QueryKind::Dml }
    } else if tokens.take("SAVEPOINT") {
        QueryKind::Savepoint(tokens.rest())
    } else if tokens.take_any(&["ROLLBACK TO", "ROLLBACK WORK TO"]) {
        tokens.take("SAVEPOINT");
        QueryKind::RollbackTo(tokens.rest())
    } else if tokens.at("ROLLBACK") {
        QueryKind::Rollback
    } else if tokens.take("XA START") {
        QueryKind::XaStart(tokens.rest())
    } else if tokens.take("XA END") {
        QueryKind::XaEnd(tokens.rest())
    } else if tokens.take("XA COMMIT") {
        QueryKind::XaCommit(tokens.rest())
    } else if tokens.take("XA ROLLBACK") {
        QueryKind::XaRollback(tokens.rest())
    } else {
        QueryKind::Ddl
    }
}

#[test]
fn statements_are_classified_by_their_first_words() {
    for (text, kind) in [
        ("/* app:checkout */ insert into t values (1)", QueryKind::Dml),
        ("-- why\n(SELECT f())", QueryKind::Dml),
        ("SET STATEMENT max_statement_time=1 FOR UPDATE t SET a = 1", QueryKind::Dml),
        ("/*!40000 ALTER TABLE t DISABLE KEYS */", QueryKind::Ddl),
        ("DROP TABLE t", QueryKind::Ddl),
        ("# Dummy event replacing event type 160", QueryKind::NoEffect),
        ("ROLLBACK", QueryKind::Rollback),
        ("ROLLBACK TO `a b`", QueryKind::RollbackTo(b"`a b`")),
        ("rollback work to savepoint s", QueryKind::RollbackTo(b"s")),
        ("SAVEPOINT `s`", QueryKind::Savepoint(b"`s`")),
        ("XA COMMIT X'78',X'',1", QueryKind::XaCommit(b"X'78',X'',1")),
    ] {
        assert_eq!(classify(text.as_bytes()), kind, "{text}");
    }
}
