import type { Filter, RowSearch } from "binlogscope";
import { navigate } from "../address/navigation";
import { Store } from "../address/store";

export const MATCH_NAMES = { whole: "A whole value", part: "Part of a value", key: "The primary key" };

/** An empty table or column means any. */
export interface Sought {
  value: string;
  match: keyof typeof MATCH_NAMES;
  table: string;
  column: string;
}

/** A search holds a row's value, so unlike all other view state it stays out of the address. */
export const sought = new Store<Sought | null>(null);

export function findRows(search: Sought): void {
  sought.set(search);
  navigate({ view: "rows", transaction: null });
}

export function searchOf(
  { value, match, table, column }: Sought,
  shared: Filter,
): { filter: Filter; search: RowSearch } {
  const search: RowSearch =
    match === "key"
      ? { value, key: true }
      : { value, contains: match === "part", column: column.trim() || undefined };
  return { filter: table === "" ? shared : { ...shared, tables: [table] }, search };
}
