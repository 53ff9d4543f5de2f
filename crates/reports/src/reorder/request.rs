//! What to simulate.

use std::ops::RangeInclusive;

use binlogscope_log::{Bound, Filter, Request};
use binlogscope_simulate::reorder::{Batch, Buffer, GoodEnough, Heap, Policy, Scan, ThreeLists};
use binlogscope_text::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const MAX_CLIENTS: f64 = 100_000.0;
const MAX_CURVE_POINTS: f64 = 64.0;
const MAX_POLICIES: f64 = 16.0;
const MAX_RECORDED_EVICTIONS: f64 = 1000.0;
const BYTES: RangeInclusive<f64> = 1.0..=Bound::LARGEST;
const SHARE: RangeInclusive<f64> = 1e-9..=1.0;

/// The settings of a reorder buffer, and the assumptions that turn a log into a trace for it.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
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
    /// In the recording, count as an eviction too what a commit spills or streams.
    pub record_commits: bool,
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
            record_commits: false,
        }
    }
}

/// How the changes of different transactions mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Subtransactions {
    None,
    #[default]
    Savepoints,
    Statement,
    Row,
}

/// What a row change weighs in the buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeCost {
    /// PostgreSQL's, with the default replica identity.
    #[default]
    Postgres,
    /// PostgreSQL's, with `REPLICA IDENTITY FULL`.
    PostgresFull,
    /// The bytes of its row images.
    Binlog,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum EvictionPolicy {
    Scan,
    Heap,
    ThreeLists,
    GoodEnough,
    Batch,
}

/// What goes through the buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum WorkloadInput {
    /// The row changes of the log, under the request's assumptions.
    #[default]
    Log,
    /// A trace in JSON Lines, which is the host's first file.
    Trace,
    /// One transaction of one-row subtransactions.
    Scenario,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct ReorderInput {
    pub workload: WorkloadInput,
    /// How many the scenario has.
    pub subtransactions: u32,
    pub request: ReorderRequest,
}

impl Request for ReorderInput {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.request.filter)
    }

    fn bounds(&self) -> Vec<Bound> {
        let request = &self.request;
        let mut bounds = vec![
            Bound("memory", request.memory as f64, BYTES),
            Bound("clients", request.clients.into(), 1.0..=MAX_CLIENTS),
            Bound("goodEnoughShare", request.good_enough_share, SHARE),
            Bound("batchShare", request.batch_share, SHARE),
            Bound("curve", request.curve.into(), 0.0..=MAX_CURVE_POINTS),
            Bound("evictionCount", request.eviction_count.into(), 0.0..=MAX_RECORDED_EVICTIONS),
            Bound("the number of policies", request.policies.len() as f64, 1.0..=MAX_POLICIES),
            Bound("the number of limits", request.limits.len() as f64, 0.0..=MAX_CURVE_POINTS),
        ];
        bounds.extend(request.limits.iter().map(|&limit| Bound("one of limits", limit as f64, BYTES)));
        bounds
    }

    fn check(&self) -> Result<()> {
        if self.workload != WorkloadInput::Log && self.request.filter != Filter::default() {
            return Err(Error::bad_request(
                "only a log can take a filter",
                "Filter when you export the trace.",
            ));
        }
        Ok(())
    }
}

impl ReorderRequest {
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
