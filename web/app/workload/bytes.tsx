import type { Workload, WorkloadTable } from "binlogscope";
import { useState } from "preact/hooks";
import { Link } from "../address/link";
import { listing } from "../filter/use-filter";
import { tableName } from "../format/names";
import { formatBytes, formatCount, plural } from "../format/numbers";
import { PositionOf } from "../transactions/position-link";
import { Card } from "../ui/card";
import { Bytes, Share } from "../ui/figures";
import { type Column, PagedTable, Table } from "../ui/table";
import { atLeast, signedBytes } from "./counts";

const PAGE = 10;

function inflatedBytes({ parts }: Workload): number {
  return parts.reduce((sum, { bytes }) => sum + Math.max(0, bytes), 0);
}

export function PartsCard({ workload }: { workload: Workload }) {
  const whole = inflatedBytes(workload);
  return (
    <Card title="Where the bytes go" source="read">
      <Table
        label="Parts of the log"
        rows={workload.parts}
        columns={[
          { title: "Part", kind: "wide", cell: ({ label }) => label },
          { title: "Size", kind: "number", cell: ({ bytes }) => signedBytes(bytes) },
          { title: "Share", cell: ({ bytes }) => bytes > 0 && <Share part={bytes} whole={whole} /> },
        ]}
      />
      <p class="muted">
        They add up to {formatBytes(workload.bytes)}
        {whole !== workload.bytes && `. Shares are of ${formatBytes(whole)}, the size before compression`}.
      </p>
    </Card>
  );
}

function TableDetails({ table }: { table: WorkloadTable }) {
  const { columns, patterns, hotRows, timestampUpdates, updated, bytes } = table;
  return (
    <Card
      title={`Inside ${tableName(table)}`}
      source="read"
      actions={<Link to={listing({ tables: [tableName(table)] })}>List its transactions</Link>}
    >
      <PagedTable
        label="Columns"
        what="columns"
        size={PAGE}
        rows={columns.toSorted((a, b) => b.bytes - a.bytes)}
        columns={[
          { title: "Column", kind: "wide", cell: ({ name }) => name },
          { title: "Size", kind: "number", cell: (column) => <Bytes value={column.bytes} /> },
          { title: "Unchanged", kind: "number", cell: (column) => <Bytes value={column.unchangedBytes} /> },
          { title: "Updates that change it", kind: "number", cell: ({ changed }) => formatCount(changed) },
          { title: "Share of the table", cell: (column) => <Share part={column.bytes} whole={bytes} /> },
        ]}
      />
      {patterns.length > 0 && (
        <Table
          label="Update patterns"
          rows={patterns}
          columns={[
            { title: "Change together", kind: "wide", cell: (it) => it.columns.join(", ") || "nothing" },
            { title: "Updates", kind: "number", cell: ({ updates, exact }) => atLeast(updates, exact) },
            {
              title: "Share of its updates",
              cell: ({ updates }) => <Share part={updates} whole={updated} />,
            },
          ]}
        />
      )}
      {timestampUpdates > 0 && <p>Only a time is changed by {plural(timestampUpdates, "update")}.</p>}
      {hotRows.length > 0 && (
        <Table
          label="Most updated rows"
          rows={hotRows}
          columns={[
            {
              title: "Most updated row",
              kind: "wide",
              cell: ({ key }) =>
                Object.entries(key)
                  .map(([name, value]) => `${name} = ${value ?? "NULL"}`)
                  .join(", "),
            },
            { title: "One is at", cell: ({ transaction }) => <PositionOf id={transaction} /> },
            { title: "Updates", kind: "number", cell: ({ changes, exact }) => atLeast(changes, exact) },
            {
              title: "Share of its updates",
              cell: ({ changes }) => <Share part={changes} whole={updated} />,
            },
          ]}
        />
      )}
    </Card>
  );
}

export function TablesCards({ workload }: { workload: Workload }) {
  const [name, choose] = useState<string>();
  const { tables } = workload;
  const chosen = tables.find((table) => tableName(table) === name) ?? tables[0];
  if (!chosen) return null;
  const whole = inflatedBytes(workload);
  const size = (title: string, of: (table: WorkloadTable) => number): Column<WorkloadTable> => ({
    title,
    kind: "number",
    cell: (table) => <Bytes value={of(table)} />,
  });
  const columns: Column<WorkloadTable>[] = [
    {
      title: "Table",
      kind: "wide",
      cell: (table) => (
        <button
          type="button"
          class="quiet"
          aria-pressed={table === chosen}
          onClick={() => choose(tableName(table))}
        >
          {tableName(table)}
        </button>
      ),
    },
    size("Changed", (table) => table.changedBytes),
    size("Unchanged", (table) => table.unchangedBytes),
    size("Overhead", (table) => table.overheadBytes),
    { title: "Share of the log", cell: ({ bytes }) => <Share part={bytes} whole={whole} /> },
  ];
  return (
    <>
      <Card title="By table" source="read">
        <PagedTable
          label="Bytes by table"
          what="tables"
          size={PAGE}
          rows={tables}
          columns={columns}
          isCurrent={(table) => table === chosen}
        />
      </Card>
      <TableDetails key={tableName(chosen)} table={chosen} />
    </>
  );
}
