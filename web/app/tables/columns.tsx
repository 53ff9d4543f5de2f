import type { TableSummary } from "binlogscope";
import { formatCount } from "../format/numbers";
import { Bytes } from "../ui/figures";
import type { Column } from "../ui/table";
import { TableLink } from "./link";

type TableCounts = Omit<TableSummary, "transactions">;

function countColumn(title: string, operation: "inserted" | "updated" | "deleted"): Column<TableCounts> {
  return {
    title,
    kind: "number",
    cell: (table) => (
      <span class={table[operation] === 0 ? "muted" : undefined}>{formatCount(table[operation])}</span>
    ),
  };
}

/** What is known of a table both for the log and for one transaction. */
export const TABLE_COLUMNS = {
  name: { title: "Table", kind: "wide", cell: (table) => <TableLink table={table} /> },
  inserted: countColumn("Inserted", "inserted"),
  updated: countColumn("Updated", "updated"),
  deleted: countColumn("Deleted", "deleted"),
  bytes: { title: "Inflated bytes", kind: "number", cell: (table) => <Bytes value={table.bytes} /> },
} satisfies Record<string, Column<TableCounts>>;
