use std::collections::VecDeque;

use super::input::{PipelineSettings, SlotRecord};
use crate::replication::curve::ratio;

/// A stage that is busy for this share of the time sets the pace.
const SATURATED: f64 = 0.8;

/// A stage of the pipeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum PipelineStage {
    /// One thread reads events from the network.
    Receive,
    /// One thread decodes headers and table metadata, and inflates payloads.
    ShallowParse,
    /// Several threads turn rows into entries, one event each.
    RowParse,
    /// One thread puts entries into the store, in order.
    Sink,
}

/// The share of the time, from 0 to 1, for which each stage is busy.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StageLoad {
    /// Of [`PipelineStage::Receive`].
    pub receive: f64,
    /// Of [`PipelineStage::ShallowParse`].
    pub shallow_parse: f64,
    /// Of [`PipelineStage::RowParse`], as the mean of its threads.
    pub row_parse: f64,
    /// Of [`PipelineStage::Sink`].
    pub sink: f64,
}

impl StageLoad {
    pub(super) fn limit(&self) -> Option<PipelineStage> {
        let loads = [
            (PipelineStage::Receive, self.receive),
            (PipelineStage::ShallowParse, self.shallow_parse),
            (PipelineStage::RowParse, self.row_parse),
            (PipelineStage::Sink, self.sink),
        ];
        let (stage, load) = loads.into_iter().max_by(|one, other| one.1.total_cmp(&other.1))?;
        (load >= SATURATED).then_some(stage)
    }
}

/// An event and the entries made from it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slot {
    pub record: SlotRecord,
    pub entries: u64,
    pub entry_bytes: u64,
    pub row_entry_bytes: u64,
}

/// Microseconds of work for each stage.
#[derive(Debug, Clone, Copy, Default)]
struct Work {
    receive: f64,
    shallow_parse: f64,
    row_parse: f64,
    sink: f64,
}

/// The timing of the same slots under several numbers of threads.
#[derive(Debug, Clone)]
pub(super) struct Stages {
    event_micros: f64,
    micros_per_byte: Work,
    total: Work,
    place_in_ring: usize,
    ring_slots: usize,
    schedules: Vec<Schedule>,
}

/// When each thread, and each slot of the ring, is next free.
#[derive(Debug, Clone)]
struct Schedule {
    receiver: f64,
    shallow_parser: f64,
    /// Earliest first.
    row_parsers: VecDeque<f64>,
    sink: f64,
    ring: Vec<f64>,
}

impl Schedule {
    fn push(&mut self, place_in_ring: usize, work: &Work) {
        self.receiver = self.receiver.max(self.ring[place_in_ring]) + work.receive;
        self.shallow_parser = self.shallow_parser.max(self.receiver) + work.shallow_parse;
        let parsed = if work.row_parse > 0.0 { self.parse_rows(work.row_parse) } else { self.shallow_parser };
        self.sink = self.sink.max(parsed) + work.sink;
        self.ring[place_in_ring] = self.sink;
    }

    fn parse_rows(&mut self, micros: f64) -> f64 {
        let parsed = self.row_parsers.pop_front().unwrap_or_default().max(self.shallow_parser) + micros;
        // Most events end after nearly all those before them, so the place is near the back.
        let place = self.row_parsers.iter().rposition(|&free| free <= parsed).map_or(0, |before| before + 1);
        self.row_parsers.insert(place, parsed);
        parsed
    }
}

impl Stages {
    pub fn new(settings: &PipelineSettings, thread_counts: &[u32]) -> Self {
        let ring_slots = settings.ring_slots as usize;
        let schedule = |&threads: &u32| Schedule {
            receiver: 0.0,
            shallow_parser: 0.0,
            row_parsers: vec![0.0; threads as usize].into(),
            sink: 0.0,
            ring: vec![0.0; ring_slots],
        };
        Self {
            event_micros: settings.event_micros,
            micros_per_byte: Work {
                receive: ratio(1e6, settings.receive_bytes_per_second),
                shallow_parse: ratio(1e6, settings.inflate_bytes_per_second),
                row_parse: ratio(1e6, settings.parse_bytes_per_second),
                sink: ratio(1e6, settings.sink_bytes_per_second),
            },
            total: Work::default(),
            place_in_ring: 0,
            ring_slots,
            schedules: thread_counts.iter().map(schedule).collect(),
        }
    }

    pub fn push(&mut self, slot: &Slot) {
        let per_byte = &self.micros_per_byte;
        let work = Work {
            receive: slot.record.bytes as f64 * per_byte.receive,
            shallow_parse: self.event_micros + slot.record.inflated_bytes as f64 * per_byte.shallow_parse,
            row_parse: slot.row_entry_bytes as f64 * per_byte.row_parse,
            sink: slot.entries as f64 * self.event_micros + slot.entry_bytes as f64 * per_byte.sink,
        };
        self.total.receive += work.receive;
        self.total.shallow_parse += work.shallow_parse;
        self.total.row_parse += work.row_parse;
        self.total.sink += work.sink;
        for schedule in &mut self.schedules {
            schedule.push(self.place_in_ring, &work);
        }
        self.place_in_ring = (self.place_in_ring + 1) % self.ring_slots;
    }

    /// For each number of threads: that number, the total time in microseconds, and the load.
    pub fn outcomes(&self) -> impl Iterator<Item = (u32, f64, StageLoad)> {
        self.schedules.iter().map(|schedule| {
            let (threads, micros) = (schedule.row_parsers.len() as u32, schedule.sink);
            let load = StageLoad {
                receive: ratio(self.total.receive, micros),
                shallow_parse: ratio(self.total.shallow_parse, micros),
                row_parse: ratio(self.total.row_parse, micros * f64::from(threads)),
                sink: ratio(self.total.sink, micros),
            };
            (threads, micros, load)
        })
    }
}
