//! The settings of an applier, and what it is given.

/// The stream, the target and the costs of [`BatchedApply`](super::BatchedApply).
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct BatchSettings {
    /// The time of one round trip to the target. Default: 200.
    pub round_trip_micros: f64,
    /// The time to parse and plan one statement. Default: 30.
    pub statement_micros: f64,
    /// The time to apply one row. Default: 20.
    pub row_micros: f64,
    /// The time to commit, which is mostly one sync to disk. Default: 1,000.
    pub fsync_micros: f64,
    /// The most SQL that is sent at once. Default: MySQL's `max_allowed_packet` of 64 MiB, less 64.
    pub batch_bytes: u64,
    /// The size at which the source sends a packet before the commit. Default: 250,000.
    pub packet_bytes: u64,
    /// The size above which the relay log takes no more packets. Default: 250,000.
    pub relay_bytes: u64,
    /// The most packets in the relay log. Default: 5,000.
    pub relay_packets: u64,
}

impl Default for BatchSettings {
    fn default() -> Self {
        Self {
            round_trip_micros: 200.0,
            statement_micros: 30.0,
            row_micros: 20.0,
            fsync_micros: 1000.0,
            batch_bytes: (64 << 20) - 64,
            packet_bytes: 250_000,
            relay_bytes: 250_000,
            relay_packets: 5000,
        }
    }
}

/// One step of a change stream. A transaction opens with its first change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamEvent {
    /// Changes to rows of one table.
    Rows(RowsRecord),
    /// A change that was logged as SQL.
    Statement {
        /// The length of its text.
        bytes: u32,
    },
    /// The end of a transaction.
    Commit,
    /// DDL that the target runs. It needs no [`StreamEvent::Commit`].
    Ddl,
}

/// What happens to a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[expect(clippy::exhaustive_enums, reason = "released closed")]
pub enum RowOperation {
    /// It is inserted.
    Insert,
    /// It is updated.
    Update,
    /// It is deleted.
    Delete,
}

/// The rows of one event, which are taken to be of equal size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct RowsRecord {
    /// What happens to them.
    pub operation: RowOperation,
    /// How many there are.
    pub rows: u32,
    /// How many of them are updates that change the primary key, and so become a delete and an insert.
    pub key_changes: u32,
    /// The length as text of all their values, before and after. This fills packets.
    pub value_bytes: u32,
    /// The length of the statement for one row, without its literals.
    pub template_bytes: u32,
    /// The length of the literals in the statements for all rows.
    pub literal_bytes: u32,
    /// Whether the primary key has one column, so that deletes can be merged.
    pub single_column_key: bool,
    /// Whether foreign keys are checked.
    pub foreign_key_checks: bool,
}
