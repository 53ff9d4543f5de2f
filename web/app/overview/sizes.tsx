import type { Metric, Sizes } from "binlogscope";
import { useMemo } from "preact/hooks";
import { navigate, useZone } from "../address/navigation";
import { Chart } from "../charts/chart";
import { type Bar, Histogram } from "../charts/histogram";
import type { ChartSpec } from "../charts/spec";
import { listing, useFilter, zoomTo } from "../filter/use-filter";
import { METRIC_NAMES, formatMetric } from "../format/names";
import {
  MICROS_PER_SECOND,
  formatBytes,
  formatCompact,
  formatCount,
  formatShare,
  plural,
} from "../format/numbers";
import { formatTime } from "../format/time";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { showTransaction, transactionName } from "../transactions/link";
import { Card } from "../ui/card";
import { Segmented } from "../ui/fields";
import { Stat, Stats } from "../ui/figures";
import { sizesQuery } from "./queries";

const PERCENTILES = ["p50", "p99", "max"] as const;

function barsOf(sizes: Sizes): Bar[] {
  const { metric } = sizes;
  return sizes.histogram.map(({ min, max, count }) => {
    const range =
      min === max
        ? formatMetric(metric, min)
        : `${formatMetric(metric, min)} to ${formatMetric(metric, max)}`;
    return {
      tick: metric === "rows" ? formatCompact(min) : formatBytes(min),
      count,
      description: `${range}: ${plural(count, "transaction")} (${formatShare(count, sizes.count)})`,
      flags: PERCENTILES.filter((name) => sizes[name] >= min && sizes[name] <= max),
    };
  });
}

export function SizeHistogram({ sizes, onPick }: { sizes: Sizes; onPick?: (index: number) => void }) {
  const bars = useMemo(() => barsOf(sizes), [sizes]);
  return (
    <Histogram
      label="Transactions by size"
      bars={bars}
      caption="Transactions by size, on log scales."
      onPick={onPick}
    />
  );
}

function SizesOverTime({ sizes }: { sizes: Sizes }) {
  const zone = useZone();
  const points = useMemo(() => sizes.overTime.toSorted((a, b) => a.time - b.time), [sizes]);
  const spec = useMemo((): ChartSpec => {
    const x = points.map((point) => point.time);
    const second = (time = 0) => Math.floor(time / MICROS_PER_SECOND) * MICROS_PER_SECOND;
    return {
      x,
      xAxis: { unit: "time", min: second(x[0]), max: second(x.at(-1)) + MICROS_PER_SECOND },
      yAxis: { unit: sizes.metric === "rows" ? "count" : "bytes", log: true },
      series: [
        {
          label: `${METRIC_NAMES[sizes.metric]} per transaction`,
          color: "blue",
          shape: "dots",
          values: points.map((point) => point.size),
        },
      ],
      tip: (index) => {
        const point = points[index];
        if (!point) return null;
        const lines = [formatTime(point.time, zone)];
        if (point.count > 1) lines.push(`The largest of ${formatCount(point.count)} alike`);
        return { title: `${transactionName(point.id)}: ${formatMetric(sizes.metric, point.size)}`, lines };
      },
    };
  }, [points, zone]);
  return (
    <Chart
      label="Transaction size over time"
      spec={spec}
      hint="Click a dot to open it."
      onBrush={zoomTo}
      onPick={(index) => showTransaction(points[index]?.id)}
    />
  );
}

export function SizesCard({ metric, onMetric }: { metric: Metric; onMetric: (metric: Metric) => void }) {
  const listBin = ({ metric, histogram }: Sizes, index: number) => {
    navigate(listing({ size: { metric, min: histogram[index]?.min, max: histogram[index]?.max } }));
  };
  return (
    <Card
      title="Transaction sizes"
      source="read"
      actions={<Segmented label="Size in" names={METRIC_NAMES} value={metric} onChange={onMetric} />}
    >
      <Answer to={useQuery(sizesQuery, [useFilter(), metric])}>
        {(sizes) => (
          <>
            <Stats>
              <Stat label="Median (p50)">{formatMetric(sizes.metric, sizes.p50)}</Stat>
              <Stat label="p99">{formatMetric(sizes.metric, sizes.p99)}</Stat>
              <Stat label="Largest">{formatMetric(sizes.metric, sizes.max)}</Stat>
            </Stats>
            <div class="columns">
              <SizeHistogram sizes={sizes} onPick={(index) => listBin(sizes, index)} />
              <SizesOverTime sizes={sizes} />
            </div>
          </>
        )}
      </Answer>
    </Card>
  );
}
