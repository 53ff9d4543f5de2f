import type { GridCell, RepairGroup, RepairPlan, RepairRow, RepairTable } from "binlogscope";
import { useState } from "preact/hooks";
import { LABELS } from "../../engine/generated/registry";
import { tableName } from "../format/names";
import { plural } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { CellValue } from "../rows/cell";
import { Card } from "../ui/card";
import { entriesOf } from "../ui/fields";
import { Pager } from "../ui/table";
import { type Choices, ROW_CHOICES, type RowChoice } from "./choices";
import { PAGE_ROWS, planQuery } from "./query";

const TITLES = ["Row", "Column", "Before the mistake", "After it", "Now", "Repaired", "Outcome", "Choice"];

const identity = ({ table, description }: RepairGroup) => `${String(table)} ${description}`;

function Value({ cell }: { cell: GridCell | null }) {
  return <td>{cell ? <CellValue cell={cell} /> : <span class="special">none</span>}</td>;
}

function RowLines({ row, table, choices }: { row: RepairRow; table: RepairTable; choices: Choices }) {
  const key = row.name.slice(tableName(table).length + 1);
  const lines = Math.max(1, row.cells.length);
  const head = (
    <th scope="rowgroup" rowSpan={lines}>
      <CellValue cell={{ text: key, cut: false, ambiguous: false }} />
    </th>
  );
  const chooser = (
    <td rowSpan={lines} class="chooser">
      <select
        aria-label={`Choice for row ${key}`}
        value={choices.ofRow(row.name)}
        onChange={(event) => choices.chooseRow(row.name, event.currentTarget.value as RowChoice)}
      >
        {entriesOf(ROW_CHOICES).map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </td>
  );
  return (
    <tbody>
      {row.cells.length === 0 && (
        <tr>
          {head}
          <td colSpan={TITLES.length - 2} class="muted">
            No cell to repair
          </td>
          {chooser}
        </tr>
      )}
      {row.cells.map((cell, line) => (
        <tr key={cell.column}>
          {line === 0 && head}
          <td>{table.columns[cell.column]?.name}</td>
          <Value cell={cell.before} />
          <Value cell={cell.mistaken} />
          <Value cell={cell.now} />
          <Value cell={cell.repaired} />
          <td class={`outcome ${cell.outcome}`}>{LABELS.CellOutcome[cell.outcome]}</td>
          {line === 0 && chooser}
        </tr>
      ))}
    </tbody>
  );
}

function GroupRows({ group, table, choices }: { group: RepairGroup; table: RepairTable; choices: Choices }) {
  const [wanted, setWanted] = useState(0);
  const start = wanted < group.rowCount ? wanted : 0;
  const asked = useQuery(planQuery, start === 0 ? choices.request : { ...choices.request, start });
  return (
    <>
      <Answer to={asked} label="Following the rows">
        {({ groups }) => (
          <div class="table-frame row-grid" tabIndex={0} role="group" aria-label={group.description}>
            <table aria-label={group.description}>
              <thead>
                <tr>
                  {TITLES.map((title) => (
                    <th key={title} scope="col">
                      {title}
                    </th>
                  ))}
                </tr>
              </thead>
              {groups
                .find((other) => identity(other) === identity(group))
                ?.rows.map((row, index) => (
                  <RowLines key={index} row={row} table={table} choices={choices} />
                ))}
            </table>
          </div>
        )}
      </Answer>
      <Pager what="rows" start={start} size={PAGE_ROWS} total={group.rowCount} onMove={setWanted} />
    </>
  );
}

export function Groups({ plan, choices }: { plan: RepairPlan; choices: Choices }) {
  const [chosen, setChosen] = useState("");
  const open = plan.groups.find((group) => identity(group) === chosen) ?? plan.groups[0];
  const table = open && plan.tables[open.table];
  return (
    <Card title="Rows that are treated alike, conflicts first" source="read">
      <div class="repair-groups" role="group" aria-label="Groups">
        {plan.groups.map((group) => (
          <button
            key={identity(group)}
            type="button"
            aria-pressed={group === open}
            onClick={() => setChosen(identity(group))}
          >
            <strong class="figure">{plural(group.rowCount, "row")}</strong>
            <span>
              {plan.tables.length > 1 && `${plan.tables[group.table]?.name ?? ""}: `}
              {group.description}
            </span>
            {group.conflict && <span class="tag">conflict</span>}
          </button>
        ))}
      </div>
      {open && table && <GroupRows key={identity(open)} group={open} table={table} choices={choices} />}
    </Card>
  );
}
