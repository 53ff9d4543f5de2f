import type { Trend } from "binlogscope";
import { useMemo } from "preact/hooks";
import { useZone } from "../address/navigation";
import { Chart } from "../charts/chart";
import type { ChartSpec, Color, Series } from "../charts/spec";
import { useFilter, zoomTo } from "../filter/use-filter";
import { MICROS_PER_SECOND, formatBytes, formatDecimal, formatDuration } from "../format/numbers";
import { formatTime } from "../format/time";
import { summaryQuery } from "../query/summary";
import { useQuery } from "../query/use-query";
import { showTransaction, transactionName } from "../transactions/link";

const FORMATS = { duration: formatDuration, bytes: formatBytes, count: formatDecimal };

export interface TrendLine {
  label: string;
  color: Color;
  shape: Series["shape"];
  trend: Trend;
  value?: "max" | "mean";
}

interface TrendChartProps {
  label: string;
  unit: keyof typeof FORMATS;
  /** Trends of the same records, so their points have the same times. The first is drawn on top, and names the transaction. */
  lines: [TrendLine, ...TrendLine[]];
}

export function TrendChart({ label, unit, lines }: TrendChartProps) {
  const zone = useZone();
  const { points } = lines[0].trend;
  const { startTime, endTime } = useQuery(summaryQuery, useFilter()).result ?? {};
  const spec = useMemo((): ChartSpec => {
    const series = lines.map(({ trend, value = "max", ...look }) => ({
      ...look,
      // A line through one point draws nothing.
      shape: points.length === 1 ? "dots" : look.shape,
      values: trend.points.map((point) => point[value]),
    }));
    // The axis covers all that the filter does, however few of its transactions have a point.
    const min = Math.min(startTime ?? Infinity, points[0]?.time ?? Infinity);
    const max = Math.max(endTime ?? 0, points.at(-1)?.time ?? 0);
    const margin = max - min < MICROS_PER_SECOND ? MICROS_PER_SECOND / 2 : 0;
    return {
      x: points.map((point) => point.time),
      xAxis: { unit: "time", min: min - margin, max: max + margin },
      yAxis: { unit },
      series: series.toReversed(),
      tip: (index) => {
        const point = points[index];
        if (!point) return null;
        const figures = series.map((line) => `${line.label}: ${FORMATS[unit](line.values[index] ?? 0)}`);
        const title = formatTime(point.time, zone);
        return { title, lines: [...figures, `Transaction ${transactionName(point.transaction)}`] };
      },
    };
  }, [points, unit, zone, startTime, endTime]);
  return (
    <Chart
      label={label}
      spec={spec}
      hint="Drag to zoom. Click for the transaction."
      onBrush={zoomTo}
      onPick={(index) => showTransaction(points[index]?.transaction)}
    />
  );
}
