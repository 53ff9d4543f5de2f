import type { Filter, GridRow, GridTable, NameSource, RowOperation } from "binlogscope";
import { type ComponentChildren, Fragment } from "preact";
import { useState } from "preact/hooks";
import { tableName } from "../format/names";
import { CodeBlock } from "../ui/copy";
import { CheckField } from "../ui/fields";
import { CellValue } from "./cell";
import { differenceOf } from "./difference";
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

const SHARED_CHARACTERS = 14;

const reveal = (row: HTMLElement | null) => row?.scrollIntoView({ block: "center" });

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
  // A cell shows only the start of a long value, which may be the same on both sides.
  const { start } = differenceOf(before?.text ?? "", after?.text ?? "");
  const from = start > 2 * SHARED_CHARACTERS ? start - SHARED_CHARACTERS : 0;
  return (
    <td>
      <del>
        <CellValue cell={before} from={from} />
      </del>
      <ins>
        <CellValue cell={after} from={from} />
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
  current: number | undefined;
  onOpen: (row: GridRow) => void;
}

function RunTable({ run, lead, changedOnly, current, onOpen }: RunTableProps) {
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
                {run.table.key.includes(index) && (
                  <span class="tag">
                    {run.table.key.length > 1 ? `key ${String(run.table.key.indexOf(index) + 1)}` : "key"}
                  </span>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {run.rows.map((row) => (
            <tr
              key={`${String(row.transaction)} ${String(row.index)}`}
              {...(row.index === current && { class: "current", "aria-current": true, ref: reveal })}
            >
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
  /** The index of a row to mark. */
  current?: number;
  /** What stands between the rows, each before the row at a place in `rows`. */
  between?: { before: number; content: ComponentChildren }[];
}

export function RowGrid({
  rows,
  tables,
  statements = [],
  filter,
  lead,
  current,
  between = [],
}: RowGridProps) {
  const [changedOnly, setChangedOnly] = useState(false);
  const [opened, setOpened] = useState<GridRow | null>(null);
  const contentAt = (place: number) =>
    between.filter(({ before }) => before === place).map(({ content }) => content);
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
      {runsOf(
        rows,
        tables,
        between.map(({ before }) => before),
      ).map((run) => {
        const statement = statements[run.statement ?? -1];
        return (
          <Fragment key={run.start}>
            {contentAt(run.start)}
            <div class="statement">
              <h3>
                {tableName(run.table)} <span class="hint">{NAME_SOURCES[run.table.names]}</span>
              </h3>
              {statement !== undefined && <CodeBlock text={statement} what="statement" />}
              <RunTable
                run={run}
                lead={lead}
                changedOnly={changedOnly}
                current={current}
                onOpen={setOpened}
              />
            </div>
          </Fragment>
        );
      })}
      {contentAt(rows.length)}
      {opened && <RowDialog row={opened} filter={filter} onClose={() => setOpened(null)} />}
    </>
  );
}
