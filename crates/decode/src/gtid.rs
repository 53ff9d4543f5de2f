use std::fmt;

/// The tag of a MySQL GTID: up to 32 lower-case letters, digits and underscores. Most GTIDs have the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tag([u8; 32]);

impl Tag {
    /// The tag with this spelling, if it is a valid one.
    pub fn new(text: &[u8]) -> Option<Self> {
        let valid = text.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        if !valid || text.first().is_some_and(u8::is_ascii_digit) {
            return None;
        }
        let mut tag = Self::default();
        tag.0.get_mut(..text.len())?.copy_from_slice(text);
        tag.0.make_ascii_lowercase();
        Some(tag)
    }

    /// The tag's text.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

/// What numbers a run of GTIDs. It displays as a GTID without its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[expect(clippy::exhaustive_enums, reason = "released closed")]
pub enum GtidSource {
    /// A MySQL server or replication group.
    MySql {
        /// Its `server_uuid`.
        uuid: [u8; 16],
        /// The tag.
        tag: Tag,
    },
    /// A MariaDB server in one replication domain. The servers of a domain share one sequence.
    MariaDb {
        /// Its `gtid_domain_id`.
        domain: u32,
        /// Its `server_id`.
        server_id: u32,
    },
}

impl fmt::Display for GtidSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MySql { uuid, tag } => {
                let hex = format!("{:032x}", u128::from_be_bytes(*uuid));
                write!(f, "{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])?;
                if tag.as_str().is_empty() { Ok(()) } else { write!(f, ":{}", tag.as_str()) }
            }
            Self::MariaDb { domain, server_id } => write!(f, "{domain}-{server_id}"),
        }
    }
}

/// A global transaction id. It displays as the server spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct Gtid {
    /// Who numbered the transaction.
    pub source: GtidSource,
    /// Its number there.
    pub number: u64,
}

impl fmt::Display for Gtid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if matches!(self.source, GtidSource::MySql { .. }) { ':' } else { '-' };
        write!(f, "{}{separator}{}", self.source, self.number)
    }
}
