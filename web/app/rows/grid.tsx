import type { Filter, GridRow, GridTable, NameSource, RowOperation } from "binlogscope";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { tableName } from "../format/names";
import { CodeBlock } from "../ui/copy";
import { CheckField } from "../ui/fields";
import { CellValue } from "./cell";
import { RowDialog } from "./row-dialog";
import { type RowRun, runsOf, shownColumns } from "./runs";
import { SchemaAdvice } from "./schema";

const NAME_SOURCES: Record<NameSource, string> = {
  tableMap: "names from the log",
  ddl: "names from DDL earlier in the log",
  dump: "names from the schema dump",
  unknown: "names unknown",
};

const TONES: Record<RowOperation, string> = { insert: "good", update: "warning", delete: "critical" };

function Cell({ row, column }: { row: GridRow; column: number }) {
  const [before, after] = [row.before?.[column], row.after?.[column]];
  if (!row.changed.includes(column)) {
    return (
      <td>
        <div>
          <CellValue cell={after ?? before} />
        </div>
      </td>
    );
  }
  return (
    <td>
      <del>
        <CellValue cell={before} />
      </del>
      <ins>
        <CellValue cell={after} />
      </ins>
    </td>
  );
}

/** The first column, which says where a row is. */
export interface Lead {
  title: string;
  cell: (row: GridRow) => ComponentChildren;
}

interface RunTableProps {
  run: RowRun;
  lead: Lead;
  changedOnly: boolean;
  onOpen: (row: GridRow) => void;
}

function RunTable({ run, lead, changedOnly, onOpen }: RunTableProps) {
  const columns = shownColumns(run, changedOnly);
  const label = `Rows of ${tableName(run.table)}`;
  return (
    <div class="table-frame row-grid" tabIndex={0} role="group" aria-label={label}>
      <table aria-label={label}>
        <thead>
          <tr>
            <th scope="col">{lead.title}</th>
            <th scope="col">Change</th>
            {columns.map((index) => (
              <th key={index} scope="col">
                {run.table.columns[index]?.name}{" "}
                {run.table.columns[index]?.key && <span class="tag">key</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {run.rows.map((row) => (
            <tr key={`${String(row.transaction)} ${String(row.index)}`}>
              <th scope="row">{lead.cell(row)}</th>
              <th scope="row">
                <button
                  type="button"
                  class={`tag ${TONES[row.op]}`}
                  title="Show the whole row"
                  aria-haspopup="dialog"
                  onClick={() => onOpen(row)}
                >
                  {row.op}
                </button>
                {row.rolledBack && <span class="tag">rolled back</span>}
              </th>
              {columns.map((column) => (
                <Cell key={column} row={row} column={column} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface RowGridProps {
  rows: GridRow[];
  tables: GridTable[];
  statements?: string[];
  /** The filter that the rows were read under. */
  filter: Filter;
  lead: Lead;
}

export function RowGrid({ rows, tables, statements = [], filter, lead }: RowGridProps) {
  const [changedOnly, setChangedOnly] = useState(false);
  const [opened, setOpened] = useState<GridRow | null>(null);
  return (
    <>
      <SchemaAdvice tables={tables} />
      {rows.some((row) => row.op === "update") && (
        <CheckField
          label="For updates, show only keys and changed columns"
          value={changedOnly}
          onChange={setChangedOnly}
        />
      )}
      {runsOf(rows, tables).map((run, index) => {
        const statement = statements[run.statement ?? -1];
        return (
          <div key={index} class="statement">
            <h3>
              {tableName(run.table)} <span class="hint">{NAME_SOURCES[run.table.names]}</span>
            </h3>
            {statement !== undefined && <CodeBlock text={statement} what="statement" />}
            <RunTable run={run} lead={lead} changedOnly={changedOnly} onOpen={setOpened} />
          </div>
        );
      })}
      {opened && <RowDialog row={opened} filter={filter} onClose={() => setOpened(null)} />}
    </>
  );
}
