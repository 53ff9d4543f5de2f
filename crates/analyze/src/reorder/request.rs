//! What to simulate.

use binlogscope_simulate::reorder::{Batch, Buffer, GoodEnough, Heap, Policy, Scan, ThreeLists};
use serde::{Deserialize, Serialize};

use crate::{Error, Filter, Result};

const MAX_CLIENTS: u32 = 100_000;
const MAX_CURVE_POINTS: usize = 64;
const MAX_POLICIES: usize = 16;
const MAX_RECORDED_EVICTIONS: u32 = 1000;

/// The settings of a reorder buffer, and the assumptions that turn a log into a trace for it.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ReorderRequest {
    /// The transactions to use. Each is used whole.
    pub filter: Filter,
    pub interleaving: Interleaving,
    /// How many clients the interleaving `clients` has. Default 8.
    pub clients: u32,
    pub subtransactions: Subtransactions,
    pub cost: ChangeCost,
    /// The memory limit. Default 64 MiB.
    pub memory: u64,
    /// Stream the largest transaction downstream instead of spilling.
    pub streaming: bool,
    /// The first gives the result, the recording and the curve; the others are run beside it. Default `heap`.
    pub policies: Vec<EvictionPolicy>,
    /// The share of the limit that `good-enough` accepts. Default 0.1.
    pub good_enough_share: f64,
    /// The share of the limit that `batch` frees. Default 0.5.
    pub batch_share: f64,
    /// Other memory limits to run, for the curve.
    pub limits: Vec<u64>,
    /// Without `limits`, how many to choose, up to the one at which nothing spills. Takes a second pass.
    pub curve: u32,
    /// Record memory over time, and the transactions that spill most.
    pub record: bool,
    /// Also record the buffer's contents at this many evictions.
    pub eviction_count: u32,
    /// The first of those, counted from 0.
    pub first_eviction: u64,
}

impl Default for ReorderRequest {
    fn default() -> Self {
        Self {
            filter: Filter::default(),
            interleaving: Interleaving::default(),
            clients: 8,
            subtransactions: Subtransactions::default(),
            cost: ChangeCost::default(),
            memory: 64 << 20,
            streaming: false,
            policies: vec![EvictionPolicy::Heap],
            good_enough_share: 0.1,
            batch_share: 0.5,
            limits: Vec::new(),
            curve: 0,
            record: false,
            eviction_count: 0,
            first_eviction: 0,
        }
    }
}

/// How the changes of different transactions mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Interleaving {
    /// One transaction after another.
    #[default]
    Logged,
    /// From each statement's timestamp to the commit time.
    Recorded,
    /// A number of clients take turns.
    Clients,
}

/// Where subtransactions begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Subtransactions {
    None,
    #[default]
    Savepoints,
    Statement,
    Row,
}

/// What a row change weighs in the buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum ChangeCost {
    /// PostgreSQL's, with the default replica identity.
    #[default]
    Postgres,
    /// PostgreSQL's, with `REPLICA IDENTITY FULL`.
    PostgresFull,
    /// The bytes of its row images.
    Binlog,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum EvictionPolicy {
    Scan,
    Heap,
    ThreeLists,
    GoodEnough,
    Batch,
}

impl ReorderRequest {
    pub fn check(&self) -> Result<()> {
        let is_share = |share: f64| share > 0.0 && share <= 1.0;
        let fault = if self.memory == 0 || self.limits.contains(&0) {
            "a memory limit must be at least 1 byte".into()
        } else if !(1..=MAX_CLIENTS).contains(&self.clients) {
            format!("the number of clients must be from 1 to {MAX_CLIENTS}")
        } else if !(1..=MAX_POLICIES).contains(&self.policies.len()) {
            format!("the number of policies must be from 1 to {MAX_POLICIES}")
        } else if !is_share(self.good_enough_share) || !is_share(self.batch_share) {
            "a share of the limit must be above 0 and at most 1".into()
        } else if self.limits.len().max(self.curve as usize) > MAX_CURVE_POINTS {
            format!("a curve can have at most {MAX_CURVE_POINTS} limits")
        } else if self.eviction_count > MAX_RECORDED_EVICTIONS {
            format!("at most {MAX_RECORDED_EVICTIONS} evictions can be recorded in one run")
        } else {
            return Ok(());
        };
        Err(Error::bad_request(fault, "Change that setting, or leave it out for its default."))
    }

    pub(super) fn buffer(&self, policy: EvictionPolicy, limit: u64) -> Buffer {
        let policy: Box<dyn Policy> = match policy {
            EvictionPolicy::Scan => Box::new(Scan::default()),
            EvictionPolicy::Heap => Box::new(Heap::default()),
            EvictionPolicy::ThreeLists => Box::new(ThreeLists::new(limit)),
            EvictionPolicy::GoodEnough => Box::new(GoodEnough::new(limit, self.good_enough_share)),
            EvictionPolicy::Batch => Box::new(Batch::new(limit, self.batch_share)),
        };
        if self.streaming { Buffer::streaming(limit, policy) } else { Buffer::new(limit, policy) }
    }
}
