//! The status variables of a Query event.

use crate::cursor::Cursor;
use crate::error::Result;

const FLAGS2: u8 = 0;
const SQL_MODE: u8 = 1;
const CATALOG: u8 = 2;
const AUTO_INCREMENT: u8 = 3;
const CHARSET: u8 = 4;
const TIME_ZONE: u8 = 5;
const CATALOG_NZ: u8 = 6;
const LC_TIME_NAMES: u8 = 7;
const CHARSET_DATABASE: u8 = 8;
const TABLE_MAP_FOR_UPDATE: u8 = 9;
const MASTER_DATA_WRITTEN: u8 = 10;
const INVOKER: u8 = 11;
const UPDATED_DB_NAMES: u8 = 12;
const MICROSECONDS: u8 = 13;
const EXPLICIT_DEFAULTS_FOR_TIMESTAMP: u8 = 16;
const DDL_LOGGED_WITH_XID: u8 = 17;
const DEFAULT_COLLATION_FOR_UTF8MB4: u8 = 18;
const SQL_REQUIRE_PRIMARY_KEY: u8 = 19;
const DEFAULT_TABLE_ENCRYPTION: u8 = 20;
const MARIADB_HRNOW: u8 = 128;
const MARIADB_XID: u8 = 129;
const MARIADB_GTID_FLAGS3: u8 = 130;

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
    gtid_flags: u8,
}

impl<'a> Session<'a> {
    /// The [option](Self::options) for `foreign_key_checks = 0`.
    pub const NO_FOREIGN_KEY_CHECKS: u32 = 1 << 26;

    pub(super) fn parse(status: &'a [u8]) -> Self {
        let (mut session, mut input) = (Self::default(), Cursor::new(status));
        // Variables carry no lengths, so the first unknown one hides the rest.
        while let Ok(true) = session.read_variable(&mut input) {}
        session
    }

    /// Whether the statement only announces or withdraws MariaDB's two-phase ALTER.
    pub(super) fn is_uncommitted_alter(&self) -> bool {
        const START_ALTER: u8 = 2;
        const ROLLBACK_ALTER: u8 = 8;
        self.gtid_flags & (START_ALTER | ROLLBACK_ALTER) != 0
    }

    fn read_variable(&mut self, input: &mut Cursor<'a>) -> Result<bool> {
        match input.u8()? {
            FLAGS2 => self.options = Some(input.u32()?),
            SQL_MODE => self.sql_mode = Some(input.u64()?),
            CHARSET => {
                self.client_collation = Some(input.u16()?);
                self.connection_collation = Some(input.u16()?);
                self.server_collation = Some(input.u16()?);
            }
            TIME_ZONE => self.time_zone = Some(input.prefixed(1)?),
            MICROSECONDS | MARIADB_HRNOW => self.microseconds = Some(input.uint(3)? as u32),
            AUTO_INCREMENT => self.auto_increment = Some((input.u16()?, input.u16()?)),
            LC_TIME_NAMES => self.time_names = Some(input.u16()?),
            EXPLICIT_DEFAULTS_FOR_TIMESTAMP => self.explicit_timestamp_defaults = Some(input.u8()? != 0),
            DEFAULT_COLLATION_FOR_UTF8MB4 => self.utf8mb4_collation = Some(input.u16()?),
            MARIADB_GTID_FLAGS3 => {
                self.gtid_flags = input.u8()?;
                return Ok(false);
            }
            CATALOG => _ = (input.prefixed(1)?, input.u8()?),
            CATALOG_NZ => _ = input.prefixed(1)?,
            INVOKER => _ = (input.prefixed(1)?, input.prefixed(1)?),
            UPDATED_DB_NAMES => {
                const TOO_MANY_TO_LIST: u8 = 254;
                for _ in 0..input.u8()? % TOO_MANY_TO_LIST {
                    while input.u8()? != 0 {}
                }
            }
            SQL_REQUIRE_PRIMARY_KEY | DEFAULT_TABLE_ENCRYPTION => _ = input.take(1)?,
            CHARSET_DATABASE => _ = input.take(2)?,
            MASTER_DATA_WRITTEN => _ = input.take(4)?,
            TABLE_MAP_FOR_UPDATE | DDL_LOGGED_WITH_XID | MARIADB_XID => _ = input.take(8)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
