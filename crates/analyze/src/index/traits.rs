use serde::{Deserialize, Serialize};

/// Something notable about a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Trait {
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

impl Trait {
    const ALL: [Self; 13] = [
        Self::Ddl,
        Self::Statements,
        Self::Compressed,
        Self::Savepoints,
        Self::PartlyRolledBack,
        Self::RolledBack,
        Self::XaPrepare,
        Self::XaCommit,
        Self::XaRollback,
        Self::MinimalImage,
        Self::PartialJson,
        Self::NonTransactional,
        Self::Incident,
    ];
}

/// A set of [`Trait`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits(pub(crate) u16);

impl Traits {
    #[inline]
    pub fn has(self, one: Trait) -> bool {
        self.0 & 1 << one as u16 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Trait> {
        Trait::ALL.into_iter().filter(move |&one| self.has(one))
    }

    #[inline]
    pub(crate) fn add(&mut self, one: Trait) {
        self.0 |= 1 << one as u16;
    }

    pub(crate) fn remove(&mut self, one: Trait) {
        self.0 &= !(1 << one as u16);
    }
}
