use super::Operation;

/// An event's type code. Codes that no constant names are valid too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
        match self.0 {
            23 | 30 | 166 | 169 => Some(Operation::Insert),
            24 | 31 | 39 | 167 | 170 => Some(Operation::Update),
            25 | 32 | 168 | 171 => Some(Operation::Delete),
            _ => None,
        }
    }

    /// Whether this is one of MariaDB's events with a zlib stream at its end.
    #[inline]
    pub fn is_compressed(self) -> bool {
        matches!(self.0, 165..=171)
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
        matches!(self.0, 30..=32 | 39 | 169..=171)
    }
}

/// The fields that every event starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub(crate) const IN_USE: u16 = 0x1;
    pub(crate) const MADE_BY_RELAY: u16 = 0x40;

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
}
