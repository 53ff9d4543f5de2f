use binlogscope_text::Labelled;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Something notable about a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Trait")]
pub enum Flag {
    /// Has a statement that is neither a change of rows nor transaction control.
    Ddl,
    /// Changes rows in statement format.
    Statements,
    Compressed,
    Savepoints,
    /// Has a ROLLBACK TO, which undid some of its logged changes.
    PartlyRolledBack,
    /// Ends with ROLLBACK.
    RolledBack,
    XaPrepare,
    XaCommit,
    XaRollback,
    /// Has row images that leave columns out.
    MinimalImage,
    PartialJson,
    /// Changes rows, and ends with a COMMIT statement rather than an engine's commit.
    NonTransactional,
    /// Has the server's notice that changes are missing from the log.
    Incident,
}

impl Labelled for Flag {
    const LABELS: &[(Self, &str)] = &[
        (Self::Ddl, "DDL"),
        (Self::Statements, "statement format"),
        (Self::Compressed, "compressed"),
        (Self::Savepoints, "savepoints"),
        (Self::PartlyRolledBack, "partly rolled back"),
        (Self::RolledBack, "rolled back"),
        (Self::XaPrepare, "XA prepare"),
        (Self::XaCommit, "XA commit"),
        (Self::XaRollback, "XA rollback"),
        (Self::MinimalImage, "minimal image"),
        (Self::PartialJson, "partial JSON"),
        (Self::NonTransactional, "non-transactional"),
        (Self::Incident, "incident"),
    ];
}

/// A set of [`Flag`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Flags(pub u16);

impl Flags {
    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.0 & 1 << flag as u16 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::LABELS.iter().map(|&(flag, _)| flag).filter(move |&flag| self.has(flag))
    }

    #[inline]
    pub fn add(&mut self, flag: Flag) {
        self.0 |= 1 << flag as u16;
    }

    pub fn remove(&mut self, flag: Flag) {
        self.0 &= !(1 << flag as u16);
    }
}
