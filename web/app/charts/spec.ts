/** Names of the `--chart-*` colours in the style sheet. */
export type Color = "blue" | "violet" | "teal" | "amber" | "pink" | "green" | "red" | "grey";

export const SERIES_COLORS: readonly Color[] = ["violet", "blue", "teal", "amber", "pink", "green"];

/** Times and durations are in microseconds, as the engine gives them. */
export type Unit = "time" | "duration" | "bytes" | "count" | "factor";

export interface Axis {
  unit: Unit;
  title?: string;
  log?: boolean;
  min?: number;
  max?: number;
  /** Where the ticks go, if not at round numbers. */
  ticks?: number[];
  /** A second line under each tick. */
  note?: (tick: number) => string;
}

export interface Series {
  label: string;
  color: Color;
  values: readonly (number | null)[];
  /** "steps" and "outline" hold each value until the next x, and only the first is filled. */
  shape: "line" | "area" | "steps" | "outline" | "dots";
}

/** A labelled line across the chart, at a value of one axis. */
export interface Rule {
  axis: "x" | "y";
  at: number;
  label: string;
  color: Color;
}

export interface Band {
  from: number;
  to: number;
}

export interface Tip {
  title: string;
  lines: string[];
}

export interface ChartSpec {
  x: readonly number[];
  xAxis: Axis;
  yAxis: Axis;
  series: Series[];
  /** Piles each series on those before it. */
  stacked?: boolean;
  rules?: Rule[];
  /** Shaded ranges of x. */
  bands?: { label: string; ranges: Band[] };
  /** Ticks along the top edge, at values of x. */
  marks?: { label: string; at: readonly number[] };
  /** What to say of the point at an index; null where there is nothing to point at. */
  tip: (index: number) => Tip | null;
}
