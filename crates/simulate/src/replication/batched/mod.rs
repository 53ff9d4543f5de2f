mod applier;
mod input;

pub use applier::ApplyWork;
pub use input::{BatchSettings, RowOperation, RowsRecord, StreamEvent};

use applier::Applier;

/// What [`BatchedApply`] found.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct BatchedResult {
    /// The source's transactions, DDL included.
    pub transactions: u64,
    /// The rows applied.
    pub rows: u64,
    /// The packets sent by the source.
    pub packets: u64,
    /// An applier that keeps up, and so finds one packet at a time.
    pub caught_up: ApplyBound,
    /// An applier that is behind, finds the relay log full, and merges the transactions in it.
    pub backlog: ApplyBound,
}

/// The same stream applied in two ways.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ApplyBound {
    /// A statement for each row, and a round trip for each statement.
    pub plain: ApplyWork,
    /// Multi-row statements, and as few round trips as the batch size allows.
    pub batched: ApplyWork,
}

/// An applier that turns a change stream into SQL for one connection, after Vitess's VPlayer.
///
/// The source cuts the stream into packets, which wait in a relay log. The applier fetches all that is there
/// and commits only at the last commit of a fetch.
///
/// # Count the round trips that batching saves
///
/// ```
/// use binlogscope_simulate::replication::{BatchSettings, BatchedApply, RowOperation, RowsRecord, StreamEvent};
///
/// let mut model = BatchedApply::new(&BatchSettings::default());
/// model.push(&StreamEvent::Rows(RowsRecord {
///     operation: RowOperation::Insert,
///     rows: 100,
///     key_changes: 0,
///     value_bytes: 4000,
///     template_bytes: 40,
///     literal_bytes: 5000,
///     single_column_key: true,
///     foreign_key_checks: true,
/// }));
/// model.push(&StreamEvent::Commit);
/// let backlog = model.finish().backlog;
///
/// // Begin, SET foreign_key_checks, 100 inserts, the position and the commit.
/// assert_eq!((backlog.plain.round_trips, backlog.batched.round_trips), (104, 1));
/// ```
#[derive(Debug, Clone)]
pub struct BatchedApply {
    settings: BatchSettings,
    transactions: u64,
    rows: u64,
    packets: u64,
    packet: Vec<StreamEvent>,
    packet_bytes: u64,
    relay: Vec<StreamEvent>,
    relay_bytes: u64,
    relay_packets: u64,
    caught_up: Appliers,
    backlog: Appliers,
}

#[derive(Debug, Clone)]
struct Appliers {
    plain: Applier,
    batched: Applier,
}

impl Appliers {
    fn new(batch_bytes: u64) -> Self {
        Self { plain: Applier::new(None), batched: Applier::new(Some(batch_bytes)) }
    }

    fn apply(&mut self, fetch: &[StreamEvent]) {
        self.plain.apply(fetch);
        self.batched.apply(fetch);
    }

    fn finish(self, rows: u64, settings: &BatchSettings) -> ApplyBound {
        ApplyBound { plain: self.plain.finish(rows, settings), batched: self.batched.finish(rows, settings) }
    }
}

impl BatchedApply {
    /// An applier that has seen no event. Its memory grows with `packet_bytes` and the relay log's limits.
    pub fn new(settings: &BatchSettings) -> Self {
        Self {
            settings: settings.clone(),
            transactions: 0,
            rows: 0,
            packets: 0,
            packet: Vec::new(),
            packet_bytes: 0,
            relay: Vec::new(),
            relay_bytes: 0,
            relay_packets: 0,
            caught_up: Appliers::new(settings.batch_bytes),
            backlog: Appliers::new(settings.batch_bytes),
        }
    }

    /// Takes the next event.
    pub fn push(&mut self, event: &StreamEvent) {
        match *event {
            StreamEvent::Rows(record) => {
                self.rows += u64::from(record.rows);
                self.buffer(event, record.value_bytes);
            }
            StreamEvent::Statement { bytes } => self.buffer(event, bytes),
            StreamEvent::Commit | StreamEvent::Ddl => {
                self.transactions += 1;
                self.packet.push(*event);
                self.send_packet();
            }
        }
    }

    fn buffer(&mut self, event: &StreamEvent, bytes: u32) {
        // Rows of nothing but NULL weigh nothing, and would let the packet grow without end.
        let bytes = u64::from(bytes.max(1));
        if self.packet_bytes + bytes > self.settings.packet_bytes {
            self.send_packet();
        }
        self.packet.push(*event);
        self.packet_bytes += bytes;
    }

    fn send_packet(&mut self) {
        self.packets += 1;
        self.caught_up.apply(&self.packet);
        self.relay.append(&mut self.packet);
        self.relay_bytes += std::mem::take(&mut self.packet_bytes);
        self.relay_packets += 1;
        if self.relay_bytes > self.settings.relay_bytes || self.relay_packets >= self.settings.relay_packets {
            self.fetch();
        }
    }

    fn fetch(&mut self) {
        self.backlog.apply(&self.relay);
        self.relay.clear();
        (self.relay_bytes, self.relay_packets) = (0, 0);
    }

    /// The result for all events taken.
    pub fn finish(mut self) -> BatchedResult {
        if !self.packet.is_empty() {
            self.send_packet();
        }
        self.fetch();
        BatchedResult {
            transactions: self.transactions,
            rows: self.rows,
            packets: self.packets,
            caught_up: self.caught_up.finish(self.rows, &self.settings),
            backlog: self.backlog.finish(self.rows, &self.settings),
        }
    }
}
