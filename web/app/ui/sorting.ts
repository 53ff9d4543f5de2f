import type { Sort } from "./table";

export interface Sorting<Key> {
  sort: Key;
  descending: boolean;
}

/** A column's first click sorts it the way it is most often wanted; the next turns it round. */
export function sortBy<Key>(
  key: Key,
  first: "ascending" | "descending",
  current: Sorting<Key>,
  onChange: (sorting: Sorting<Key>) => void,
): Sort {
  if (key !== current.sort) {
    return { order: null, onSort: () => onChange({ sort: key, descending: first === "descending" }) };
  }
  return {
    order: current.descending ? "descending" : "ascending",
    onSort: () => onChange({ sort: key, descending: !current.descending }),
  };
}
