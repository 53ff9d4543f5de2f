import type { CellCounts, RepairColumn, RepairTable } from "binlogscope";
import { tableName } from "../format/names";
import { formatCount } from "../format/numbers";
import { Card } from "../ui/card";
import { entriesOf } from "../ui/fields";
import { type Column, Table } from "../ui/table";
import { COLUMN_CHOICES, type Choices, type ColumnChoice } from "./choices";

const COUNT_TITLES: Record<keyof CellCounts, string> = {
  restored: "Restored",
  kept: "Kept",
  merged: "Merged",
  lost: "Beyond repair",
};

/** A column, or the whole table. */
interface Line {
  column?: RepairColumn;
  cells: CellCounts;
}

function ColumnChooser({ name, column, choices }: { name: string; column: RepairColumn; choices: Choices }) {
  const offered = entriesOf(COLUMN_CHOICES).filter(([key]) => key !== "additive" || column.canBeAdditive);
  return (
    <span class="row">
      <select
        aria-label={`Choice for ${column.name}`}
        value={choices.ofColumn(name)}
        onChange={(event) => choices.chooseColumn(name, event.currentTarget.value as ColumnChoice)}
      >
        {offered.map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
      {column.looksAdditive && <span class="tag">Later changes look like additions</span>}
    </span>
  );
}

export function TableCard({ table, choices }: { table: RepairTable; choices: Choices }) {
  const fullName = (column: RepairColumn) => `${tableName(table)}.${column.name}`;
  const matters = (column: RepairColumn) =>
    Object.values(column.cells).some((count) => count > 0) || choices.ofColumn(fullName(column)) !== "keep";
  const lines: Line[] = table.columns.filter(matters).map((column) => ({ column, cells: column.cells }));
  const columns: Column<Line>[] = [
    { title: "Column", cell: ({ column }) => column?.name ?? <strong>All cells</strong> },
    ...entriesOf(COUNT_TITLES).map(([key, title]): Column<Line> => ({
      title,
      kind: "number",
      cell: ({ cells }) => formatCount(cells[key]),
    })),
    {
      title: "Choice",
      kind: "wide",
      cell: ({ column }) =>
        column && <ColumnChooser name={fullName(column)} column={column} choices={choices} />,
    },
  ];
  return (
    <Card title={tableName(table)} source="read">
      <Table
        label={`Cells of ${tableName(table)}`}
        columns={columns}
        rows={lines.length === 1 ? lines : [...lines, { cells: table.cells }]}
      />
    </Card>
  );
}
