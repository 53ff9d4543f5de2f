import type uPlot from "uplot";
import type { ChartSpec } from "./spec";

/** In CSS pixels from the chart element's corner. */
export interface Spot {
  left: number;
  top: number;
}

const DOT_REACH_PIXELS = 24;

export function xAt(plot: uPlot, left: number): number {
  const inside = Math.max(0, Math.min(plot.over.clientWidth, left - plot.over.offsetLeft));
  return plot.posToVal(inside, "x");
}

function holdsValues(spec: ChartSpec): boolean {
  return spec.series.some(({ shape }) => shape === "steps");
}

export function spotOf(plot: uPlot, spec: ChartSpec, index: number): Spot {
  const x = spec.x[index] ?? 0;
  const middle = holdsValues(spec) ? (x + (spec.x[index + 1] ?? x)) / 2 : x;
  const highest = Math.max(...plot.data.slice(1).map((values) => values[index] ?? 0));
  return {
    left: plot.over.offsetLeft + plot.valToPos(middle, "x"),
    top: plot.over.offsetTop + plot.valToPos(highest, "y"),
  };
}

/** The point that the pointer means: the step under it, the nearest dot, or else the nearest x. */
export function indexAt(plot: uPlot, spec: ChartSpec, pointer: Spot): number | null {
  const x = xAt(plot, pointer.left);
  if (holdsValues(spec))
    return Math.max(
      0,
      spec.x.findLastIndex((start) => start <= x),
    );
  const [first] = spec.series;
  if (first?.shape !== "dots") return plot.valToIdx(x);

  const left = pointer.left - plot.over.offsetLeft;
  const top = pointer.top - plot.over.offsetTop;
  let nearest: number | null = null;
  let reach = DOT_REACH_PIXELS;
  spec.x.forEach((value, index) => {
    const distance = Math.hypot(
      plot.valToPos(value, "x") - left,
      plot.valToPos(first.values[index] ?? 0, "y") - top,
    );
    if (distance < reach) [nearest, reach] = [index, distance];
  });
  return nearest;
}

/** Where an arrow, Page, Home or End key moves among `count` items; null for any other key. */
export function moveByKey(key: string, index: number, count: number, page: number): number | null {
  const targets: Partial<Record<string, number>> = {
    ArrowLeft: index - 1,
    ArrowUp: index - 1,
    ArrowRight: index + 1,
    ArrowDown: index + 1,
    PageUp: index - page,
    PageDown: index + page,
    Home: 0,
    End: count - 1,
  };
  const target = targets[key];
  return target === undefined ? null : Math.max(0, Math.min(count - 1, target));
}
