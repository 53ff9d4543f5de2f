use crate::event::{EventType, Format, GtidEvent, Query, QueryKind, Rows};

/// What an event does to the grouping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    AboutFile,
    /// Starts a group. MariaDB's also stands for BEGIN.
    Gtid {
        begins: bool,
    },
    Begin,
    Commit,
    /// A commit that, in MySQL 5.0, may follow a statement that had no BEGIN.
    Xid,
    /// Ends a group that had no BEGIN.
    Statement,
    /// Needs more events after it.
    Part,
    /// Belongs to the open group if there is one, and ends it if it had no BEGIN.
    Incident,
    /// Belongs to the open group if there is one.
    Unknown,
}

impl Role {
    #[inline(always)]
    pub fn of(kind: EventType, body: &[u8], format: Format) -> Self {
        use EventType as T;
        match kind {
            T::TABLE_MAP | T::ROWS_QUERY | T::ANNOTATE_ROWS | T::PARTIAL_ROW_DATA => Self::Part,
            T::XID => Self::Xid,
            T::QUERY => Self::of_query(body),
            T::GTID | T::ANONYMOUS_GTID | T::TAGGED_GTID => Self::Gtid { begins: false },
            T::MARIADB_GTID => Self::Gtid {
                begins: body
                    .get(GtidEvent::MARIADB_FLAGS_AT)
                    .is_some_and(|flags| flags & GtidEvent::MARIADB_STANDALONE == 0),
            },
            T::TRANSACTION_PAYLOAD | T::XA_PREPARE => Self::Commit,
            _ if kind.operation().is_some() => {
                let flags = body.get(usize::from(format.table_id_bytes)).copied().unwrap_or(0);
                if u16::from(flags) & Rows::STATEMENT_END != 0 { Self::Statement } else { Self::Part }
            }
            T::QUERY_COMPRESSED | T::EXECUTE_LOAD_QUERY | T::DELETE_FILE => Self::Statement,
            _ if kind.is_old_load() => Self::Statement,
            T::INTVAR | T::RAND | T::USER_VAR | T::TRANSACTION_CONTEXT | T::VIEW_CHANGE => Self::Part,
            T::BEGIN_LOAD_QUERY | T::APPEND_BLOCK | T::CREATE_FILE => Self::Part,
            _ if kind.is_about_file() => Self::AboutFile,
            T::INCIDENT => Self::Incident,
            _ => Self::Unknown,
        }
    }

    fn of_query(body: &[u8]) -> Self {
        let Ok(query) = Query::parse(EventType::QUERY, body) else { return Self::Statement };
        match query.kind() {
            QueryKind::Begin | QueryKind::XaStart(_) => Self::Begin,
            QueryKind::Ddl if query.create_before_rows().is_some() => Self::Begin,
            QueryKind::Commit | QueryKind::Rollback | QueryKind::XaCommit(_) | QueryKind::XaRollback(_) => {
                Self::Commit
            }
            _ => Self::Statement,
        }
    }
}
