import type { Filter, GridCell, GridRow, GridTable, Log, RowPageRequest } from "binlogscope";
import { tableName } from "../format/names";
import { MIB } from "../format/numbers";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { CopyButton } from "../ui/copy";
import { Dialog } from "../ui/dialog";
import { IconButton } from "../ui/icon";
import { type Column, Table } from "../ui/table";
import { CellValue } from "./cell";
import { findRows } from "./search-state";

const WHOLE_CELL_BYTES = MIB;

export const rowPageQuery = new Query((log: Log, request: RowPageRequest, call) =>
  log.rowPage(request, call),
);

interface RowValuesProps {
  row: GridRow;
  table: GridTable;
  onLeave: () => void;
}

function RowValues({ row, table, onLeave }: RowValuesProps) {
  const nameOf = (index: number) => table.columns[index]?.name ?? "";
  const value = (cell: GridCell | null | undefined, index: number) => {
    const text = cell?.text ?? null;
    const find = () => {
      onLeave();
      findRows({ value: text ?? "", table: tableName(table), column: nameOf(index), match: "whole" });
    };
    return (
      <div class="whole-value">
        <div>
          <CellValue cell={cell} />
        </div>
        {text !== null && !cell?.cut && (
          <>
            <CopyButton text={text} what={nameOf(index)} />
            <IconButton icon="search" label={`Find rows with this ${nameOf(index)}`} onClick={find} />
          </>
        )}
      </div>
    );
  };
  const image = (title: string, cells: GridRow["before"]): Column<number>[] =>
    cells ? [{ title, cell: (index) => value(cells[index], index) }] : [];
  const columns = [
    { title: "Column", cell: nameOf },
    ...image("Before", row.before),
    ...image("After", row.after),
  ];
  return (
    <div class="row-values">
      <Table
        label="Values"
        columns={columns}
        rows={table.columns.map((_, index) => index)}
        isCurrent={(index) => row.changed.includes(index)}
      />
    </div>
  );
}

/** One row with its values whole. `filter` is the one that the row's index was counted under. */
export function RowDialog({ row, filter, onClose }: { row: GridRow; filter: Filter; onClose: () => void }) {
  const request = {
    transaction: row.transaction,
    filter,
    start: row.index,
    count: 1,
    cellBytes: WHOLE_CELL_BYTES,
  };
  const asked = useQuery(rowPageQuery, request);
  const table = asked.result?.tables[0];
  return (
    <Dialog title={table ? `${row.op.toUpperCase()} in ${tableName(table)}` : "Row"} onClose={onClose}>
      <Answer to={asked} label="Reading the row">
        {({ rows: [whole] }) => whole && table && <RowValues row={whole} table={table} onLeave={onClose} />}
      </Answer>
    </Dialog>
  );
}
