import type { Filter } from "binlogscope";
import { METRIC_NAMES, formatMetric, shortened } from "../format/names";
import { type Zone, formatTime, formatTimeRange } from "../format/time";
import { OPERATION_NAMES } from "./address";

/** One condition of the filter, in words, with the fields that hold it. */
export interface Chip {
  label: string;
  text: string;
  fields: (keyof Filter)[];
}

function range(
  low: number | undefined,
  high: number | undefined,
  upTo: string,
  format: (value: number) => string,
) {
  if (low === undefined) return high === undefined ? undefined : `${upTo} ${format(high)}`;
  return high === undefined ? `from ${format(low)}` : `${format(low)} – ${format(high)}`;
}

export function chipsOf(filter: Filter, zone: Zone): Chip[] {
  const chips: Chip[] = [];
  const add = (label: string, text: string | undefined, ...fields: (keyof Filter)[]) => {
    if (text !== undefined) chips.push({ label, text: shortened(text), fields });
  };
  const { startTime, stopTime, size } = filter;
  const time =
    startTime !== undefined && stopTime !== undefined
      ? formatTimeRange(startTime, stopTime, zone)
      : range(startTime, stopTime, "before", (value) => formatTime(value, zone));
  add("Time", time, "startTime", "stopTime");
  add(
    "Position",
    range(filter.startPosition, filter.stopPosition, "before", String),
    "startPosition",
    "stopPosition",
  );
  add("Database", filter.databases?.join(", "), "databases");
  add("Table", filter.tables?.join(", "), "tables");
  add("With", filter.operations?.map((operation) => OPERATION_NAMES[operation]).join(" or "), "operations");
  if (size) {
    add(
      METRIC_NAMES[size.metric],
      range(size.min, size.max, "up to", (value) => formatMetric(size.metric, value)),
      "size",
    );
  }
  add("Connection", filter.threadId?.toString(), "threadId");
  add("Server", filter.serverId?.toString(), "serverId");
  add("Statement", filter.statement, "statement");
  add("GTIDs", filter.includeGtids, "includeGtids");
  add("Not GTIDs", filter.excludeGtids, "excludeGtids");
  return chips;
}
