import {
  MICROS_PER_SECOND,
  formatBytes,
  formatCompact,
  formatCount,
  formatDuration,
  formatFactor,
} from "../format/numbers";
import { type Zone, wallClock } from "../format/time";
import type { Axis, Unit } from "./spec";

const MINUTE = 60 * MICROS_PER_SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

function powers(base: number, from: number, to: number): number[] {
  return Array.from({ length: to - from + 1 }, (_, index) => base ** (from + index));
}

function roundNumbers(from: number, to: number): number[] {
  return powers(10, from, to).flatMap((power) => [power, 2 * power, 5 * power]);
}

const CLOCK_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * MICROS_PER_SECOND),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
  ...roundNumbers(0, 5).map((days) => days * DAY),
];

const STEPS: Record<Unit, number[]> = {
  time: CLOCK_STEPS,
  duration: [...roundNumbers(0, 5), ...CLOCK_STEPS],
  bytes: powers(2, 0, 52),
  count: roundNumbers(-3, 15),
  factor: roundNumbers(-1, 6),
};

/** At most about `room` round values from `min` to `max`. */
export function ticksOf(axis: Axis, min: number, max: number, room: number): number[] {
  if (axis.ticks) return axis.ticks;
  if (axis.log) {
    const all = powers(axis.unit === "bytes" ? 4 : 10, 0, 26).filter((tick) => tick >= min && tick <= max);
    const every = Math.ceil(all.length / Math.max(1, room));
    return all.filter((_, index) => index % every === 0);
  }
  const step = STEPS[axis.unit].find((size) => (max - min) / size <= room);
  if (step === undefined) return [];
  const first = Math.ceil(min / step);
  return Array.from({ length: Math.floor(max / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** 1,024 would be 1.02K. */
const formatTick = (count: number) =>
  (count > 1000 && count < 10_000 && count % 10 !== 0 ? formatCount : formatCompact)(count);

const FORMATS = { duration: formatDuration, bytes: formatBytes, count: formatTick, factor: formatFactor };

export function tickLabels({ unit, note }: Axis, ticks: number[], zone: Zone): string[] {
  if (unit !== "time") return ticks.map((tick) => FORMATS[unit](tick) + (note ? `\n${note(tick)}` : ""));
  const wholeMinutes = ticks.length > 1 && ticks.every((tick) => tick % MINUTE === 0);
  const clocks = ticks.map((tick) => wallClock(tick, zone));
  return clocks.map((clock, index) => {
    const time = wholeMinutes ? clock.time.slice(0, 5) : clock.time;
    if (index === 0) return `${time}\n${clock.date} ${clock.zone}`;
    return clock.date === clocks[index - 1]?.date ? time : `${time}\n${clock.date}`;
  });
}
