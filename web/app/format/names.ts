import type { Metric } from "binlogscope";
import { formatBytes, formatCount, formatDuration, plural } from "./numbers";

export function tableName(table: { schema: string; name: string }): string {
  return `${table.schema}.${table.name}`;
}

export function rowChanges(table: { inserted: number; updated: number; deleted: number }): number {
  return table.inserted + table.updated + table.deleted;
}

export const METRIC_NAMES: Record<Metric, string> = {
  bytes: "File bytes",
  uncompressedBytes: "Inflated bytes",
  rows: "Rows",
};

export function formatMetric(metric: Metric, value: number): string {
  return metric === "rows" ? plural(value, "row") : formatBytes(value);
}

/** Keeps the two ends of a GTID's server UUID and all of what tells transactions apart. */
export function shortGtid(gtid: string): string {
  return gtid.replace(/^([0-9a-f]{8})-[0-9a-f-]{23}([0-9a-f]{4}):/i, "$1…$2:");
}

/** A log times statements in whole seconds, so a duration of zero is only known to be short. */
export function formatLoggedDuration(micros: number): string {
  return micros === 0 ? "<1 s" : formatDuration(micros);
}

const LONGEST_SHOWN = 2000;

/** For text of any length, such as a GTID set. */
export function shortened(text: string): string {
  if (text.length <= LONGEST_SHOWN) return text;
  return `${text.slice(0, LONGEST_SHOWN)}… (shortened from ${formatCount(text.length)} characters)`;
}
