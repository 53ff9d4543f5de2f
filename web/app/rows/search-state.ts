import type { Filter, Log, SearchRequest } from "binlogscope";
import { navigate } from "../address/navigation";
import { Store } from "../address/store";
import { Query } from "../query/query";

export const MATCH_NAMES = {
  whole: "A whole value",
  part: "Part of a value",
  key: "The primary key",
  condition: "A condition",
};

/** An empty table or column means any. */
export interface Sought {
  value: string;
  /** In place of `value`, a value for each column of a key that has several. */
  key?: string[];
  match: keyof typeof MATCH_NAMES;
  table: string;
  column: string;
}

export type RowQuery = Pick<SearchRequest, "search" | "keys" | "where">;

/** A search holds a row's value, so unlike all other view state it stays out of the address. */
export const sought = new Store<Sought | null>(null);

export const searchQuery = new Query((log: Log, request: SearchRequest, call) => log.search(request, call));

export function findRows(search: Sought): void {
  sought.set(search);
  navigate({ view: "rows", transaction: null });
}

export function queryOf({ value, key, match, column }: Sought): RowQuery {
  if (match === "condition") return { where: value.trim() || "TRUE" };
  if (match === "key") return key ? { keys: [key] } : { search: { value, key: true } };
  return { search: { value, contains: match === "part", column: column || undefined } };
}

export function filterOf({ table }: Sought, shared: Filter): Filter {
  return table === "" ? shared : { ...shared, tables: [table] };
}
