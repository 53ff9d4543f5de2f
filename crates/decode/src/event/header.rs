/// What a rows event does to its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_enums, reason = "released closed")]
pub enum Operation {
    /// Rows have an after image.
    Insert,
    /// Rows have both images.
    Update,
    /// Rows have a before image.
    Delete,
}

/// An event's type code. Codes that no constant names are valid too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct EventType(pub u8);

macro_rules! event_types {
    ($($constant:ident = $code:literal, $name:literal;)*) => {
        impl EventType {
            $(#[doc = concat!("`", $name, "`")] pub const $constant: Self = Self($code);)*

            /// The name in `SHOW BINLOG EVENTS`, if the type is known.
            pub fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($code => Some($name),)*
                    _ => None,
                }
            }
        }
    };
}

event_types! {
    START_V3 = 1, "Start_v3";
    QUERY = 2, "Query";
    STOP = 3, "Stop";
    ROTATE = 4, "Rotate";
    INTVAR = 5, "Intvar";
    LOAD = 6, "Load";
    CREATE_FILE = 8, "Create_file";
    APPEND_BLOCK = 9, "Append_block";
    EXEC_LOAD = 10, "Exec_load";
    DELETE_FILE = 11, "Delete_file";
    NEW_LOAD = 12, "New_load";
    RAND = 13, "Rand";
    USER_VAR = 14, "User_var";
    FORMAT_DESCRIPTION = 15, "Format_desc";
    XID = 16, "Xid";
    BEGIN_LOAD_QUERY = 17, "Begin_load_query";
    EXECUTE_LOAD_QUERY = 18, "Execute_load_query";
    TABLE_MAP = 19, "Table_map";
    WRITE_ROWS_V1 = 23, "Write_rows_v1";
    UPDATE_ROWS_V1 = 24, "Update_rows_v1";
    DELETE_ROWS_V1 = 25, "Delete_rows_v1";
    INCIDENT = 26, "Incident";
    HEARTBEAT = 27, "Heartbeat";
    IGNORABLE = 28, "Ignorable";
    ROWS_QUERY = 29, "Rows_query";
    WRITE_ROWS = 30, "Write_rows";
    UPDATE_ROWS = 31, "Update_rows";
    DELETE_ROWS = 32, "Delete_rows";
    GTID = 33, "Gtid";
    ANONYMOUS_GTID = 34, "Anonymous_Gtid";
    PREVIOUS_GTIDS = 35, "Previous_gtids";
    TRANSACTION_CONTEXT = 36, "Transaction_context";
    VIEW_CHANGE = 37, "View_change";
    XA_PREPARE = 38, "XA_prepare";
    PARTIAL_UPDATE_ROWS = 39, "Update_rows_partial";
    TRANSACTION_PAYLOAD = 40, "Transaction_payload";
    HEARTBEAT_V2 = 41, "Heartbeat_v2";
    TAGGED_GTID = 42, "Gtid_tagged";
    PERCONA_START_ENCRYPTION = 159, "Start_encryption";
    ANNOTATE_ROWS = 160, "Annotate_rows";
    BINLOG_CHECKPOINT = 161, "Binlog_checkpoint";
    MARIADB_GTID = 162, "Gtid";
    GTID_LIST = 163, "Gtid_list";
    START_ENCRYPTION = 164, "Start_encryption";
    QUERY_COMPRESSED = 165, "Query_compressed";
    WRITE_ROWS_COMPRESSED_V1 = 166, "Write_rows_compressed_v1";
    UPDATE_ROWS_COMPRESSED_V1 = 167, "Update_rows_compressed_v1";
    DELETE_ROWS_COMPRESSED_V1 = 168, "Delete_rows_compressed_v1";
    WRITE_ROWS_COMPRESSED = 169, "Write_rows_compressed";
    UPDATE_ROWS_COMPRESSED = 170, "Update_rows_compressed";
    DELETE_ROWS_COMPRESSED = 171, "Delete_rows_compressed";
    PARTIAL_ROW_DATA = 172, "Partial_row_data";
}

impl EventType {
    /// What a rows event does; `None` for other events.
    #[inline]
    pub fn operation(self) -> Option<Operation> {
        use EventType as T;
        match self {
            T::WRITE_ROWS | T::WRITE_ROWS_V1 | T::WRITE_ROWS_COMPRESSED | T::WRITE_ROWS_COMPRESSED_V1 => {
                Some(Operation::Insert)
            }
            T::UPDATE_ROWS | T::UPDATE_ROWS_V1 | T::PARTIAL_UPDATE_ROWS => Some(Operation::Update),
            T::UPDATE_ROWS_COMPRESSED | T::UPDATE_ROWS_COMPRESSED_V1 => Some(Operation::Update),
            T::DELETE_ROWS | T::DELETE_ROWS_V1 | T::DELETE_ROWS_COMPRESSED | T::DELETE_ROWS_COMPRESSED_V1 => {
                Some(Operation::Delete)
            }
            _ => None,
        }
    }

    /// Whether this is one of MariaDB's events with a zlib stream at its end.
    #[inline]
    pub fn is_compressed(self) -> bool {
        (Self::QUERY_COMPRESSED..=Self::DELETE_ROWS_COMPRESSED).contains(&self)
    }

    /// Whether the event is about its file. In a relay log these can stand between the events of a transaction.
    #[inline]
    pub fn is_about_file(self) -> bool {
        use EventType as T;
        matches!(self, T::FORMAT_DESCRIPTION | T::ROTATE | T::STOP | T::HEARTBEAT | T::HEARTBEAT_V2)
            || matches!(self, T::PREVIOUS_GTIDS | T::GTID_LIST | T::BINLOG_CHECKPOINT | T::START_ENCRYPTION)
            || self == T::PERCONA_START_ENCRYPTION
    }

    /// Whether this is `LOAD DATA` as servers before 5.0.3 logged it, with no statement text.
    pub fn is_old_load(self) -> bool {
        matches!(self, Self::LOAD | Self::NEW_LOAD | Self::EXEC_LOAD)
    }

    /// Whether the event's data is a [`Query`](crate::Query).
    #[inline]
    pub fn is_query(self) -> bool {
        matches!(self, Self::QUERY | Self::QUERY_COMPRESSED | Self::EXECUTE_LOAD_QUERY)
    }

    /// Whether the event has the text of the statement that caused the rows after it.
    #[inline]
    pub fn annotates_rows(self) -> bool {
        matches!(self, Self::ROWS_QUERY | Self::ANNOTATE_ROWS)
    }

    /// Whether this is a GTID event of any server, anonymous ones included.
    #[inline]
    pub fn is_gtid(self) -> bool {
        matches!(self, Self::GTID | Self::ANONYMOUS_GTID | Self::TAGGED_GTID | Self::MARIADB_GTID)
    }

    /// Whether the event must be inflated or joined with others before it can be read.
    #[inline]
    pub(crate) fn is_packed(self) -> bool {
        self.is_compressed() || matches!(self, Self::TRANSACTION_PAYLOAD | Self::PARTIAL_ROW_DATA)
    }

    #[inline]
    pub(crate) fn has_extra_row_data(self) -> bool {
        (Self::WRITE_ROWS..=Self::DELETE_ROWS).contains(&self)
            || (Self::WRITE_ROWS_COMPRESSED..=Self::DELETE_ROWS_COMPRESSED).contains(&self)
            || self == Self::PARTIAL_UPDATE_ROWS
    }
}

/// The fields that every event starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct Header {
    /// When the event's statement began, in seconds since 1970.
    pub seconds: u32,
    /// The event's type.
    pub kind: EventType,
    /// The server where the event originated.
    pub server_id: u32,
    /// The event's length, header and checksum included.
    pub length: u32,
    /// `end_log_pos`. It wraps at 4 GiB, is the source's in relay logs and is often 0: never seek by it.
    pub end_position: u32,
    /// The event's flags.
    pub flags: u16,
}

impl Header {
    /// The header's length.
    pub const BYTES: usize = 19;

    /// The flag on the format description of a file that its server has not closed.
    pub const IN_USE: u16 = 0x1;
    /// The flag on a statement that used a temporary table, or anything else of its own connection.
    pub const THREAD_SPECIFIC: u16 = 0x4;
    /// The flag on statements such as `CREATE DATABASE`, whose default database need not exist.
    pub const SUPPRESS_USE: u16 = 0x8;
    /// The flag on the events that a replica itself writes to a relay log.
    pub const MADE_BY_RELAY: u16 = 0x40;
    /// The flag on an event that a reader may pass over. A plain copy of an encrypted log has it on Start_encryption.
    pub const IGNORABLE: u16 = 0x80;

    /// Reads the header at the front of `bytes`, if they are long enough.
    #[inline(always)]
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let b: &[u8; Self::BYTES] = bytes.first_chunk()?;
        let word = |at: usize| b[at..].first_chunk().map_or(0, |&word| u32::from_le_bytes(word));
        Some(Self {
            seconds: word(0),
            kind: EventType(b[4]),
            server_id: word(5),
            length: word(9),
            end_position: word(13),
            flags: u16::from_le_bytes([b[17], b[18]]),
        })
    }

    /// The header as it stands in a log.
    pub fn to_bytes(self) -> Vec<u8> {
        let [seconds, server_id, length, end] =
            [self.seconds, self.server_id, self.length, self.end_position].map(u32::to_le_bytes);
        [&seconds[..], &[self.kind.0], &server_id, &length, &end, &self.flags.to_le_bytes()].concat()
    }
}
