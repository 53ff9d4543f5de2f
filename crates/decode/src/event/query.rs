use super::EventType;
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

/// The settings of the session that ran a statement, where the event has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Session<'a> {
    /// The option bits, `foreign_key_checks` among them.
    pub options: Option<u32>,
    /// `sql_mode`, as bits.
    pub sql_mode: Option<u64>,
    /// The collation id of `character_set_client`.
    pub client_collation: Option<u16>,
    /// The id of `collation_connection`.
    pub connection_collation: Option<u16>,
    /// The id of `collation_server`.
    pub server_collation: Option<u16>,
    /// `time_zone`.
    pub time_zone: Option<&'a [u8]>,
    /// The fraction of the statement's start time.
    pub microseconds: Option<u32>,
    /// `auto_increment_increment` and `auto_increment_offset`.
    pub auto_increment: Option<(u16, u16)>,
    /// The id of `lc_time_names`.
    pub time_names: Option<u16>,
    /// `explicit_defaults_for_timestamp`.
    pub explicit_timestamp_defaults: Option<bool>,
    /// The id of `default_collation_for_utf8mb4`.
    pub utf8mb4_collation: Option<u16>,
    /// MariaDB's extra GTID flags.
    alter_phase: u8,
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
        const START_OR_ROLLBACK_ALTER: u8 = 2 | 8;
        match classify(self.text) {
            QueryKind::Ddl if self.session().alter_phase & START_OR_ROLLBACK_ALTER != 0 => {
                QueryKind::NoEffect
            }
            kind => kind,
        }
    }

    /// Reads the session's settings.
    pub fn session(&self) -> Session<'a> {
        let mut session = Session::default();
        let mut input = Cursor::new(self.status);
        // Variables carry no lengths, so the first unknown one hides the rest.
        while let Ok(true) = read_variable(&mut input, &mut session) {}
        session
    }
}

fn read_variable<'a>(input: &mut Cursor<'a>, session: &mut Session<'a>) -> Result<bool> {
    match input.u8()? {
        0 => session.options = Some(input.u32()?),
        1 => session.sql_mode = Some(input.u64()?),
        4 => {
            session.client_collation = Some(input.u16()?);
            session.connection_collation = Some(input.u16()?);
            session.server_collation = Some(input.u16()?);
        }
        5 => session.time_zone = Some(input.prefixed(1)?),
        13 | 128 => session.microseconds = Some(input.uint(3)? as u32),
        3 => session.auto_increment = Some((input.u16()?, input.u16()?)),
        7 => session.time_names = Some(input.u16()?),
        16 => session.explicit_timestamp_defaults = Some(input.u8()? != 0),
        18 => session.utf8mb4_collation = Some(input.u16()?),
        130 => {
            session.alter_phase = input.u8()?;
            return Ok(false);
        }
        2 => _ = (input.prefixed(1)?, input.u8()?),
        6 => _ = input.prefixed(1)?,
        11 => _ = (input.prefixed(1)?, input.prefixed(1)?),
        12 => {
            const TOO_MANY_TO_LIST: u8 = 254;
            let databases = input.u8()?;
            for _ in 0..databases % TOO_MANY_TO_LIST {
                while input.u8()? != 0 {}
            }
        }
        19 | 20 => _ = input.take(1)?,
        8 => _ = input.take(2)?,
        10 => _ = input.take(4)?,
        9 | 17 | 129 => _ = input.take(8)?,
        _ => return Ok(false),
    }
    Ok(true)
}

/// Skips white space, comments and opening brackets. A version comment holds code, so only its mark is skipped.
fn skip_to_word(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text.trim_ascii_start() {
            [b'/', b'*', b'!', rest @ ..] | [b'/', b'*', b'M', b'!', rest @ ..] => {
                &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
            }
            [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map_or(&[], |end| &rest[end + 2..]),
            [b'#', rest @ ..] | [b'-', b'-', rest @ ..] => {
                memchr::memchr(b'\n', rest).map_or(&[], |end| &rest[end..])
            }
            [b'(', rest @ ..] | [b'*', b'/', rest @ ..] => rest,
            word => return word,
        };
    }
}

/// The text after `keyword`, if that is its next word.
fn after<'a>(text: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    let (word, rest) = text.split_at_checked(keyword.len())?;
    let ends = rest.first().is_none_or(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    (ends && word.eq_ignore_ascii_case(keyword.as_bytes())).then(|| skip_to_word(rest))
}

fn classify(text: &[u8]) -> QueryKind<'_> {
    let mut text = skip_to_word(text);
    if let Some(settings) = after(text, "SET").and_then(|rest| after(rest, "STATEMENT")) {
        let keyword = settings.windows(5).position(|word| word.trim_ascii().eq_ignore_ascii_case(b"FOR"));
        text = keyword.map_or(text, |at| skip_to_word(&settings[at + 5..]));
    }
    let changes_rows = ["INSERT", "UPDATE", "DELETE", "REPLACE", "LOAD", "SELECT", "WITH", "DO", "CALL"];
    if text.is_empty() {
        QueryKind::NoEffect
    } else if changes_rows.iter().any(|keyword| after(text, keyword).is_some()) {
        QueryKind::Dml
    } else if after(text, "COMMIT").is_some() {
        QueryKind::Commit
    } else if let Some(rest) = after(text, "BEGIN") {
        if rest.is_empty() { QueryKind::Begin } else { QueryKind::Dml }
    } else if let Some(name) = after(text, "SAVEPOINT") {
        QueryKind::Savepoint(name)
    } else if let Some(rest) = after(text, "ROLLBACK") {
        let target = after(after(rest, "WORK").unwrap_or(rest), "TO");
        target.map_or(QueryKind::Rollback, |name| {
            QueryKind::RollbackTo(after(name, "SAVEPOINT").unwrap_or(name))
        })
    } else {
        after(text, "XA").and_then(classify_xa).unwrap_or(QueryKind::Ddl)
    }
}

fn classify_xa(text: &[u8]) -> Option<QueryKind<'_>> {
    (after(text, "START").map(QueryKind::XaStart))
        .or_else(|| after(text, "END").map(QueryKind::XaEnd))
        .or_else(|| after(text, "COMMIT").map(QueryKind::XaCommit))
        .or_else(|| after(text, "ROLLBACK").map(QueryKind::XaRollback))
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
