//! The status variables of a Query event.

use super::format::Format;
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
const MARIADB_CHARACTER_SET_COLLATIONS: u8 = 131;
const MARIADB_PADDING: u8 = 255;

const START_ALTER: u8 = 2;
const COMMIT_ALTER: u8 = 4;
const ROLLBACK_ALTER: u8 = 8;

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
    /// The id of `collation_database`, if the session had set it.
    pub database_collation: Option<u16>,
    /// `sql_require_primary_key`.
    pub require_primary_key: Option<bool>,
    /// `default_table_encryption`.
    pub table_encryption: Option<bool>,
    /// The user and the host of the account that ran it. Statements about accounts and definers log them.
    pub invoker: Option<(&'a [u8], &'a [u8])>,
    /// Whether a DDL statement has a transaction id for crash recovery. One that did nothing has none.
    pub has_xid: bool,
    /// The code of a variable that could not be read. Variables carry no lengths, so it hides all after it.
    pub unknown_variable: Option<u8>,
    /// Names that each end in a zero byte.
    databases: &'a [u8],
    /// For each character set, the ids of its usual collation and of the one that stands in for it.
    collations: Option<&'a [[u8; 4]]>,
    /// MariaDB's extra GTID flags.
    gtid_flags: u8,
}

impl<'a> Session<'a> {
    /// The [option](Self::options) for `foreign_key_checks = 0`.
    pub const NO_FOREIGN_KEY_CHECKS: u32 = 1 << 26;

    pub(super) fn parse(status: &'a [u8]) -> Self {
        let (mut session, mut input) = (Self::default(), Cursor::new(status));
        while let Ok(code) = input.u8() {
            if !matches!(session.read_variable(code, &mut input), Ok(true)) {
                session.unknown_variable = (code != MARIADB_PADDING).then_some(code);
                break;
            }
        }
        session
    }

    /// Each variable that the [options](Self::options) of a server with this format hold, and whether it is on.
    pub fn switches(&self, format: Format) -> Vec<(&'static str, bool)> {
        let Some(options) = self.options else { return Vec::new() };
        let bit = |number: u32| options >> number & 1 != 0;
        let mut switches = vec![
            ("sql_auto_is_null", bit(14)),
            ("foreign_key_checks", !bit(26)),
            ("unique_checks", !bit(27)),
        ];
        if format.mariadb {
            let since = |version| format.version >= version;
            switches.extend(since(10_02_01).then_some(("check_constraint_checks", !bit(15))));
            switches.extend(
                format.has_timestamp_option().then_some(("explicit_defaults_for_timestamp", bit(24))),
            );
            switches.extend(since(10_05_02).then_some(("sql_if_exists", bit(28))));
            switches.extend(since(10_11_01).then_some(("system_versioning_insert_history", bit(30))));
        }
        switches
    }

    /// The databases that the statement changes. Only MySQL lists them, and no more than 16.
    pub fn databases(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.databases.split(|&byte| byte == 0).filter(|name| !name.is_empty())
    }

    /// The ids of the collations that MariaDB's `character_set_collations` chooses, if the statement used it.
    pub fn chosen_collations(&self) -> Option<Vec<u16>> {
        Some(self.collations?.iter().map(|&[_, _, low, high]| u16::from_le_bytes([low, high])).collect())
    }

    /// Whether the statement only announces or withdraws MariaDB's two-phase ALTER.
    pub(super) fn is_uncommitted_alter(&self) -> bool {
        self.gtid_flags & (START_ALTER | ROLLBACK_ALTER) != 0
    }

    fn read_variable(&mut self, code: u8, input: &mut Cursor<'a>) -> Result<bool> {
        match code {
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
                // The sequence number of the statement that started the ALTER.
                input.take(if self.gtid_flags & (COMMIT_ALTER | ROLLBACK_ALTER) != 0 { 8 } else { 0 })?;
            }
            MARIADB_CHARACTER_SET_COLLATIONS => {
                let count = usize::from(input.u8()?);
                self.collations = Some(input.take(4 * count)?.as_chunks().0);
            }
            CATALOG => _ = (input.prefixed(1)?, input.u8()?),
            CATALOG_NZ => _ = input.prefixed(1)?,
            INVOKER => self.invoker = Some((input.prefixed(1)?, input.prefixed(1)?)),
            UPDATED_DB_NAMES => {
                const TOO_MANY_TO_LIST: u8 = 254;
                let (count, names) = (input.u8()? % TOO_MANY_TO_LIST, input.rest());
                for _ in 0..count {
                    while input.u8()? != 0 {}
                }
                self.databases = &names[..names.len() - input.rest().len()];
            }
            SQL_REQUIRE_PRIMARY_KEY => self.require_primary_key = Some(input.u8()? != 0),
            DEFAULT_TABLE_ENCRYPTION => self.table_encryption = Some(input.u8()? != 0),
            CHARSET_DATABASE => self.database_collation = Some(input.u16()?),
            MASTER_DATA_WRITTEN => _ = input.take(4)?,
            TABLE_MAP_FOR_UPDATE => _ = input.take(8)?,
            DDL_LOGGED_WITH_XID | MARIADB_XID => self.has_xid = input.take(8).map(|_| true)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

#[test]
fn variables_after_the_collations_are_read_and_an_unknown_one_is_named() {
    let status =
        [&[131, 2, 8, 0, 31, 0, 45, 0, 46, 0, TIME_ZONE, 3][..], b"UTC", &[77, LC_TIME_NAMES, 1, 0]].concat();
    let session = Session::parse(&status);
    assert_eq!((session.chosen_collations(), session.time_zone), (Some(vec![31, 46]), Some(&b"UTC"[..])));
    assert_eq!((session.unknown_variable, session.time_names), (Some(77), None));
}
