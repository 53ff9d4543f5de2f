import type { Filter, GridTable, Log } from "binlogscope";
import { useOpened } from "../opening/opened";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";

/** With more tables, columns are offered once a table is chosen. */
const MOST_TABLES = 1000;

const tablesQuery = new Query(async (log: Log, filter: Filter | null) =>
  filter ? log.rowTables(filter) : [],
);

export interface Columns {
  /** Of all shapes that the table has in the log, or of all tables. */
  names: string[];
  /** The primary key's columns in its order, if one table is chosen and its key is known. */
  key: string[];
}

const keyOf = (table: GridTable) => table.key.map((place) => table.columns[place]?.name ?? "");

/** An empty name means every table. */
export function useColumns(table: string): Columns {
  const ofAll = useOpened().whole.tables.length <= MOST_TABLES ? {} : null;
  const asked = useQuery(tablesQuery, table === "" ? ofAll : { tables: [table] });
  const shapes = asked.status === "done" ? (asked.result ?? []) : [];
  const names = [...new Set(shapes.flatMap(({ columns }) => columns.map(({ name }) => name)))];
  const last = shapes.at(-1);
  return table === "" ? { names: names.sort(), key: [] } : { names, key: last ? keyOf(last) : [] };
}

const KEYWORDS =
  /^(and|or|xor|not|in|is|like|between|null|true|false|div|mod|where|escape|case|select|interval|binary|exists|regexp|rlike|collate|unknown|default)$/i;

/** A column's name as a condition spells it. */
export function inSql(name: string): string {
  const isPlain = /^([a-z_][\w$]*|@\d+)$/i.test(name) && !KEYWORDS.test(name);
  return isPlain ? name : `\`${name.replaceAll("`", "``")}\``;
}
