import type { MemorySample, ReorderRecording, ReorderReport } from "binlogscope";
import { type ChartSpec, type Rule, SERIES_COLORS, type Series } from "../charts/spec";
import { formatBytes, plural } from "../format/numbers";
import { type Zone, formatTime, wallClock } from "../format/time";

const TRANSACTIONS_STACKED = 5;
/** A limit further above the peak than this would flatten the chart, so it is left off. */
const LIMIT_IN_SIGHT = 4;

/** The transactions that held the most at any moment. */
function heaviest(samples: MemorySample[]): number[] {
  const holdings = samples.flatMap((sample) => sample.largest).sort((a, b) => b.bytes - a.bytes);
  return [...new Set(holdings.map(({ txn }) => txn))].slice(0, TRANSACTIONS_STACKED);
}

function layers(samples: MemorySample[], name: (txn: number) => string): Series[] {
  const named = heaviest(samples);
  const held = (sample: MemorySample, txns: number[]) =>
    sample.largest.reduce((sum, { txn, bytes }) => sum + (txns.includes(txn) ? bytes : 0), 0);
  const series = named.map((txn, index): Series => ({
    label: name(txn),
    color: SERIES_COLORS[index] ?? "grey",
    shape: "steps",
    values: samples.map((sample) => held(sample, [txn])),
  }));
  const rest = samples.map((sample) => Math.max(0, sample.memory - held(sample, named)));
  return rest.some((bytes) => bytes > 0)
    ? [...series, { label: "Others", color: "grey", shape: "steps", values: rest }]
    : series;
}

/** The axis counts changes, as a huge transaction commits in one instant; a log's times are written beside them. */
export function memorySpec(
  report: ReorderReport,
  recording: ReorderRecording,
  name: (txn: number) => string,
  zone: Zone,
): ChartSpec {
  const { samples, changesPerSample } = recording;
  const starts = samples.map((_, index) => index * changesPerSample);
  const limit: Rule = {
    axis: "y",
    at: report.memory,
    label: `Limit ${formatBytes(report.memory)}`,
    color: "red",
  };
  const clockAt = (changes: number) => {
    const time =
      report.sampleTimes[Math.min(samples.length - 1, Math.floor(changes / changesPerSample))] ?? null;
    return time === null ? "" : wallClock(time, zone).time;
  };
  const lastTime = report.sampleTimes.at(-1) ?? null;
  return {
    x: [...starts, report.changes],
    xAxis:
      lastTime === null
        ? { unit: "count", title: "Changes queued" }
        : {
            unit: "count",
            title: `Changes queued, and the time of the last commit (${wallClock(lastTime, zone).zone})`,
            note: clockAt,
          },
    yAxis: { unit: "bytes" },
    series: layers([...samples, ...samples.slice(-1)], name),
    stacked: true,
    rules: report.memory <= LIMIT_IN_SIGHT * report.peakMemory ? [limit] : [],
    marks: {
      label: "Evictions",
      at: starts.filter((_, index) => samples[index]?.evictions).map((start) => start + changesPerSample / 2),
    },
    tip: (index) => {
      const sample = samples[index];
      if (!sample) return null;
      const time = report.sampleTimes[index] ?? null;
      const lines = sample.largest
        .slice(0, 3)
        .map(({ txn, bytes }) => `${name(txn)} holds ${formatBytes(bytes)}`);
      if (time !== null) lines.unshift(formatTime(time, zone));
      if (sample.evictions > 0) lines.push(plural(sample.evictions, "eviction"));
      return { title: `${formatBytes(sample.memory)} in memory`, lines };
    },
  };
}
