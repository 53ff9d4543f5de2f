import type { Filter, Log, Metric, FilterOperation } from "binlogscope";
import { parseWhole, spellBytes, withoutSuffix } from "../format/numbers";
import { type Zone, spellZonedTime, typedTime } from "../format/time";

/** The filter as it stands in the form, before anything typed has been understood. */
export interface Draft {
  startTime: string;
  stopTime: string;
  startPosition: string;
  stopPosition: string;
  includeGtids: string;
  excludeGtids: string;
  threadId: string;
  serverId: string;
  statement: string;
  minSize: string;
  maxSize: string;
  metric: Metric;
  databases: string[];
  tables: string[];
  operations: FilterOperation[];
}

export type TypedName = Exclude<keyof Draft, "metric" | "databases" | "tables" | "operations">;

export class DraftError extends Error {
  constructor(
    readonly field: TypedName,
    cause: unknown,
  ) {
    super(cause instanceof Error ? cause.message : String(cause), { cause });
  }
}

function spell(value: number | undefined, format: (value: number) => string): string {
  return value === undefined ? "" : format(value);
}

export function draftOf(filter: Filter, zone: Zone): Draft {
  const metric = filter.size?.metric ?? "bytes";
  const spellSize = metric === "rows" ? String : spellBytes;
  const spellMoment = (time: number) => spellZonedTime(time, zone);
  return {
    startTime: spell(filter.startTime, spellMoment),
    stopTime: spell(filter.stopTime, spellMoment),
    startPosition: spell(filter.startPosition, String),
    stopPosition: spell(filter.stopPosition, String),
    includeGtids: filter.includeGtids ?? "",
    excludeGtids: filter.excludeGtids ?? "",
    threadId: spell(filter.threadId, String),
    serverId: spell(filter.serverId, String),
    statement: filter.statement ?? "",
    minSize: spell(filter.size?.min, spellSize),
    maxSize: spell(filter.size?.max, spellSize),
    metric,
    databases: filter.databases ?? [],
    tables: filter.tables ?? [],
    operations: filter.operations ?? [],
  };
}

/** The engine reads times, sizes and GTID sets, so they mean here what they mean to the command. */
export async function parseDraft(draft: Draft, log: Log, zone: Zone): Promise<Filter> {
  const read = async <T>(field: TypedName, parse: (text: string) => T | Promise<T>) => {
    const text = draft[field].trim();
    try {
      return text === "" ? undefined : await parse(text);
    } catch (error) {
      throw new DraftError(field, error);
    }
  };
  const readRange = async (
    low: TypedName,
    high: TypedName,
    parse: (text: string) => number | Promise<number>,
  ) => {
    const [from, to] = [await read(low, parse), await read(high, parse)];
    if (from !== undefined && to !== undefined && to < from) {
      throw new DraftError(high, new Error("The range ends before it starts"));
    }
    return [from, to];
  };
  const checkGtids = async (text: string) => {
    await log.list({ filter: { includeGtids: text }, count: 0 });
    return text;
  };

  const [startTime, stopTime] = await readRange("startTime", "stopTime", async (text) =>
    typedTime(text, await log.parseTime(text), zone),
  );
  const [startPosition, stopPosition] = await readRange("startPosition", "stopPosition", parseWhole);
  const parseSize = (text: string) =>
    draft.metric === "rows" ? parseWhole(withoutSuffix(text)) : log.parseSize(text);
  const [min, max] = await readRange("minSize", "maxSize", parseSize);
  return {
    startTime,
    stopTime,
    startPosition,
    stopPosition,
    includeGtids: await read("includeGtids", checkGtids),
    excludeGtids: await read("excludeGtids", checkGtids),
    threadId: await read("threadId", parseWhole),
    serverId: await read("serverId", parseWhole),
    statement: await read("statement", String),
    databases: draft.databases,
    tables: draft.tables,
    operations: draft.operations,
    size: min === undefined && max === undefined ? undefined : { metric: draft.metric, min, max },
  };
}
