import type { Problem, Timeline } from "binlogscope";
import { useMemo } from "preact/hooks";
import { navigate, useZone } from "../address/navigation";
import { Chart } from "../charts/chart";
import type { ChartSpec } from "../charts/spec";
import { listing, useFilter, zoomTo } from "../filter/use-filter";
import { MICROS_PER_SECOND, formatBytes, formatDecimal, formatDuration, plural } from "../format/numbers";
import { type Zone, formatTime, formatTimeRange } from "../format/time";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { Card } from "../ui/card";
import { entriesOf } from "../ui/fields";
import { MEASURE_NAMES, type Measure, timelineQuery } from "./queries";

function formatRate(measure: Measure, perSecond: number): string {
  return measure === "bytes" ? `${formatBytes(perSecond)}/s` : `${formatDecimal(perSecond)}/s`;
}

function throughputSpec(timeline: Timeline, measure: Measure, problems: Problem[], zone: Zone): ChartSpec {
  const { perSecond, peakPerSecond } = timeline[measure];
  const step = timeline.stepSeconds * MICROS_PER_SECOND;
  const startOf = (index: number) => timeline.startTime + index * step;
  const averaged = timeline.stepSeconds > 1;
  // The last step needs a point to end at.
  const closed = (values: number[]) => [...values, values.at(-1) ?? 0];
  const name = `${MEASURE_NAMES[measure]} per second`;
  const series: ChartSpec["series"] = [
    {
      label: averaged ? `${name}, mean of ${formatDuration(step)}` : name,
      color: "blue",
      shape: "steps",
      values: closed(perSecond),
    },
  ];
  if (averaged)
    series.push({ label: "Busiest second", color: "grey", shape: "outline", values: closed(peakPerSecond) });
  const skipped = problems.flatMap(({ startTime, endTime }) => {
    const from = startTime ?? endTime;
    return from === null ? [] : [{ from, to: endTime ?? from }];
  });
  return {
    x: closed(perSecond).map((_, index) => startOf(index)),
    xAxis: { unit: "time" },
    yAxis: { unit: measure === "bytes" ? "bytes" : "count" },
    series,
    bands: { label: "Skipped: could not be read", ranges: skipped },
    tip: (index) => {
      if (index >= perSecond.length) return null;
      const lines = entriesOf(MEASURE_NAMES).map(([key, label]) => {
        const mean = `${label}: ${formatRate(key, timeline[key].perSecond[index] ?? 0)}`;
        return averaged ? `${mean}, peak ${formatRate(key, timeline[key].peakPerSecond[index] ?? 0)}` : mean;
      });
      const title = averaged
        ? formatTimeRange(startOf(index), startOf(index + 1), zone)
        : formatTime(startOf(index), zone);
      return { title, lines };
    },
  };
}

interface ThroughputChartProps {
  timeline: Timeline;
  measure: Measure;
  /** Given once the log is open, when the chart can also be zoomed and picked from. */
  problems?: Problem[];
}

export function ThroughputChart({ timeline, measure, problems }: ThroughputChartProps) {
  const zone = useZone();
  const spec = useMemo(
    () => throughputSpec(timeline, measure, problems ?? [], zone),
    [timeline, measure, problems, zone],
  );
  const label = `${MEASURE_NAMES[measure]} per second over time`;
  if (!problems) return <Chart label={label} spec={spec} />;
  return (
    <Chart
      label={label}
      spec={spec}
      hint="Drag to zoom every view. Click to list the transactions."
      onBrush={zoomTo}
      onPick={(index) => navigate(listing({ startTime: spec.x[index], stopTime: spec.x[index + 1] }))}
    />
  );
}

export function ThroughputCard({
  measure,
  onMeasure,
}: {
  measure: Measure;
  onMeasure: (measure: Measure) => void;
}) {
  const { problems } = useOpened().whole;
  const zone = useZone();
  return (
    <Card title="Throughput" source="read">
      <Answer to={useQuery(timelineQuery, useFilter())}>
        {(timeline) => (
          <>
            <div class="measures" role="group" aria-label="What the chart shows">
              {entriesOf(MEASURE_NAMES).map(([key, name]) => (
                <button key={key} type="button" aria-pressed={key === measure} onClick={() => onMeasure(key)}>
                  <span class="muted">{name}</span>
                  <span>
                    <strong>{formatRate(key, timeline[key].peak)}</strong>{" "}
                    <span class="muted">peak, {formatRate(key, timeline[key].mean)} mean</span>
                  </span>
                </button>
              ))}
            </div>
            <p>
              It was busiest at <strong>{formatTime(timeline[measure].peakTime, zone)}</strong>, with{" "}
              {measure === "bytes"
                ? formatBytes(timeline.bytes.peak)
                : plural(timeline[measure].peak, measure.slice(0, -1))}{" "}
              in that second.
            </p>
            <ThroughputChart timeline={timeline} measure={measure} problems={problems} />
          </>
        )}
      </Answer>
    </Card>
  );
}
