import type { Filter, Metric, FilterOperation } from "binlogscope";
import { type Changes, readWhole } from "../address/fragment";
import { choice } from "../address/settings";
import { METRIC_NAMES } from "../format/names";
import { statementOf, tokenOf } from "./statement";

export const OPERATION_NAMES: Record<FilterOperation, string> = {
  insert: "Inserts",
  update: "Updates",
  delete: "Deletes",
  ddl: "DDL",
  statement: "Statements",
};

const METRIC = choice(METRIC_NAMES, "bytes");

function isOperation(text: string): text is FilterOperation {
  return Object.hasOwn(OPERATION_NAMES, text);
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

function operationsIn(address: URLSearchParams): string[] {
  return address.getAll("operation").flatMap((list) => list.toLowerCase().split(/ *, */));
}

const WHOLE_NUMBERS = /^(st(art|op)(Time|Position)|(thread|server)Id|m(in|ax)Size|transaction)$/;

/** The names whose values `readFilter` would drop. */
export function misreadNames(address: URLSearchParams): string[] {
  return [...address.keys()].filter((name) => {
    if (name === "operation") return !operationsIn(address).every(isOperation);
    if (name === "sizeIn") return METRIC.parse(address.get(name) ?? "") === undefined;
    return WHOLE_NUMBERS.test(name) && readWhole(address, name) === undefined;
  });
}

export function readFilter(address: URLSearchParams): Filter {
  const metric: Metric = METRIC.parse(address.get("sizeIn") ?? "") ?? METRIC.initial;
  const [min, max] = [readWhole(address, "minSize"), readWhole(address, "maxSize")];
  const statement = address.get("statement");
  const filter: Filter = {
    startTime: readWhole(address, "startTime"),
    stopTime: readWhole(address, "stopTime"),
    startPosition: readWhole(address, "startPosition"),
    stopPosition: readWhole(address, "stopPosition"),
    includeGtids: address.get("includeGtids") ?? undefined,
    excludeGtids: address.get("excludeGtids") ?? undefined,
    threadId: readWhole(address, "threadId"),
    serverId: readWhole(address, "serverId"),
    statement: statement === null ? undefined : statementOf(statement),
    databases: unlessEmpty(address.getAll("database")),
    tables: unlessEmpty(address.getAll("table")),
    operations: unlessEmpty(operationsIn(address).filter(isOperation)),
    size: min === undefined && max === undefined ? undefined : { metric, min, max },
  };
  return Object.fromEntries(Object.entries(filter).filter(([, value]) => value !== undefined));
}

/** The changes that make `filter` the whole filter. */
export function filterChanges(filter: Filter): Changes {
  return {
    startTime: filter.startTime,
    stopTime: filter.stopTime,
    startPosition: filter.startPosition,
    stopPosition: filter.stopPosition,
    includeGtids: filter.includeGtids,
    excludeGtids: filter.excludeGtids,
    threadId: filter.threadId,
    serverId: filter.serverId,
    statement: filter.statement && tokenOf(filter.statement),
    database: filter.databases,
    table: filter.tables,
    operation: filter.operations,
    sizeIn: filter.size?.metric,
    minSize: filter.size?.min,
    maxSize: filter.size?.max,
  };
}

export const NO_FILTER = filterChanges({});
