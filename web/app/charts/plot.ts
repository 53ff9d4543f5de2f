import uPlot from "uplot";
import type { Zone } from "../format/time";
import type { Axis, ChartSpec, Color, Series } from "./spec";
import { tickLabels, ticksOf } from "./ticks";

// uPlot's numbers for its scales. Arcsinh is a log scale that has a place for zero.
const LINEAR: uPlot.Scale.Distr = 1;
const ARCSINH: uPlot.Scale.Distr = 4;

/** What a canvas needs to know of the style sheet. */
interface Look {
  rem: number;
  fontFamily: string;
  color: (name: Color | "text" | "grid" | "surface", alpha?: number) => string;
}

function lookOf(element: HTMLElement): Look {
  const style = getComputedStyle(element);
  return {
    rem: parseFloat(style.fontSize),
    fontFamily: style.fontFamily,
    color: (name, alpha = 1) => {
      const rgb = style.getPropertyValue(`--chart-${name}`);
      return `color-mix(in srgb, ${rgb} ${String(alpha * 100)}%, transparent)`;
    },
  };
}

function font(look: Look, scale = 1): string {
  return `${String(Math.round(0.8 * look.rem * scale))}px ${look.fontFamily}`;
}

function plottedValues(spec: ChartSpec): (number | null)[][] {
  let below: (number | null)[] = [];
  return spec.series.map(({ values }) => {
    below = spec.stacked ? values.map((value, index) => (value ?? 0) + (below[index] ?? 0)) : [...values];
    return below;
  });
}

function seriesOptions(series: Series, stacked: boolean, look: Look): uPlot.Series {
  const stroke = look.color(series.color);
  const fill = look.color(series.color, stacked ? 0.55 : 0.18);
  const steps = uPlot.paths.stepped?.({ align: 1 });
  const points = { show: false };
  switch (series.shape) {
    case "line":
      return { stroke, width: 2, points: { show: series.values.length <= 24, size: 6, fill: stroke } };
    case "area":
      return { stroke, fill, points, width: stacked ? 0.5 : 1.5 };
    case "steps":
      return { stroke, fill, points, paths: steps, width: stacked ? 0.5 : 1.5 };
    case "outline":
      return { stroke, points, paths: steps, width: 1 };
    case "dots":
      return {
        paths: () => null,
        points: { show: true, size: 0.4 * look.rem, width: 0, fill: look.color(series.color, 0.6) },
      };
  }
}

function axisOptions(axis: Axis, horizontal: boolean, look: Look, zone: Zone): uPlot.Axis {
  const spacing = (horizontal ? 7 : 2.1) * look.rem;
  const length = (plot: uPlot) => (horizontal ? plot.bbox.width : plot.bbox.height) / uPlot.pxRatio;
  const horizontalSize = axis.unit === "time" || axis.note ? 2.9 : 1.8;
  return {
    stroke: look.color("text"),
    font: font(look),
    label: axis.title,
    labelFont: font(look),
    labelSize: 1.3 * look.rem,
    size: (horizontal ? horizontalSize : 4.6) * look.rem,
    gap: 0.45 * look.rem,
    lineGap: 1.25,
    ticks: { show: false },
    grid: { show: !horizontal, stroke: look.color("grid"), width: 1 },
    // The ticks are ours; uPlot only needs some increment that fits, or it draws no axis.
    // Of the whole numbers below 5, it takes only 1 and 2.
    incrs: (_plot, _index, min, max) => [max - min < 5 ? 1 : Math.floor(max - min)],
    space: 1,
    splits: (plot, _index, min, max) => ticksOf(axis, min, max, length(plot) / spacing),
    filter: (_plot, ticks) => ticks,
    values: (_plot, ticks) => tickLabels(axis, ticks, zone),
  };
}

function xScale({ x, xAxis }: ChartSpec): uPlot.Scale {
  const min = xAxis.min ?? x[0] ?? 0;
  const max = Math.max(xAxis.max ?? x.at(-1) ?? 0, min + 1);
  return { time: false, distr: xAxis.log ? ARCSINH : LINEAR, range: [min, max] };
}

function yScale({ yAxis, rules = [] }: ChartSpec): uPlot.Scale {
  const ruled = rules.filter((rule) => rule.axis === "y").map((rule) => rule.at);
  const range = (_plot: uPlot, least: number | null, most: number | null): uPlot.Range.MinMax => {
    const top = Math.max(most ?? 0, ...ruled) || 1;
    if (yAxis.log) return [Math.floor((least ?? 0) / 2), 2 * top];
    return [yAxis.min ?? 0, yAxis.max ?? 1.1 * top];
  };
  return { distr: yAxis.log ? ARCSINH : LINEAR, range };
}

function drawAnnotations(plot: uPlot, spec: ChartSpec, look: Look): void {
  const { ctx, bbox } = plot;
  const pixel = uPlot.pxRatio;
  const xOf = (value: number) => plot.valToPos(value, "x", true);
  const right = bbox.left + bbox.width;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left - pixel, 0, bbox.width + 2 * pixel, bbox.top + bbox.height);
  ctx.clip();

  ctx.fillStyle = look.color("red", 0.3);
  for (const { from, to } of spec.bands?.ranges ?? []) {
    if (xOf(from) > right + pixel) continue;
    // However short a range is, it stays wide enough to be seen.
    const left = Math.min(xOf(from), right - 4 * pixel);
    ctx.fillRect(left, bbox.top, Math.max(4 * pixel, xOf(to) - left), bbox.height);
  }
  ctx.fillStyle = look.color("red");
  for (const at of spec.marks?.at ?? []) ctx.fillRect(xOf(at), bbox.top - 7 * pixel, pixel, 6 * pixel);

  ctx.font = font(look, pixel);
  ctx.textBaseline = "bottom";
  for (const rule of spec.rules ?? []) {
    const vertical = rule.axis === "x";
    const x = vertical ? xOf(rule.at) : bbox.left;
    const y = vertical ? bbox.top : plot.valToPos(rule.at, "y", true);
    ctx.strokeStyle = ctx.fillStyle = look.color(rule.color);
    ctx.lineWidth = pixel;
    ctx.setLineDash([4 * pixel, 3 * pixel]);
    ctx.beginPath();
    ctx.moveTo(x, y);
    ctx.lineTo(vertical ? x : right, vertical ? bbox.top + bbox.height : y);
    ctx.stroke();

    const flipped = x > bbox.left + bbox.width / 2;
    const label = [
      rule.label,
      x + (flipped ? -5 : 5) * pixel,
      y + (vertical ? look.rem : -3) * pixel,
    ] as const;
    ctx.textAlign = flipped ? "right" : "left";
    ctx.setLineDash([]);
    ctx.lineWidth = 3 * pixel;
    ctx.strokeStyle = look.color("surface");
    ctx.strokeText(...label);
    ctx.fillText(...label);
  }
  ctx.restore();
}

/** Draws a chart that fills `element`. Pointing and picking are left to the caller. */
export function createPlot(element: HTMLElement, spec: ChartSpec, zone: Zone): uPlot {
  const look = lookOf(element);
  const stacked = spec.stacked ?? false;
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: element.clientHeight,
    padding: [0.8 * look.rem, 1.8 * look.rem, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: xScale(spec), y: yScale(spec) },
    axes: [axisOptions(spec.xAxis, true, look, zone), axisOptions(spec.yAxis, false, look, zone)],
    series: [{}, ...spec.series.map((series) => seriesOptions(series, stacked, look))],
    bands: stacked ? spec.series.slice(1).map((_, index) => ({ series: [index + 2, index + 1] })) : [],
    hooks: {
      draw: [
        (plot) => {
          drawAnnotations(plot, spec, look);
        },
      ],
    },
  };
  return new uPlot(options, [[...spec.x], ...plottedValues(spec)], element);
}
