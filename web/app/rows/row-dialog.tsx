import type { Filter, GridRow, GridTable, Log, RowPageRequest } from "binlogscope";
import { tableName } from "../format/names";
import { MIB } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { Dialog } from "../ui/dialog";
import { type Column, Table } from "../ui/table";
import { findRows } from "./search-state";
import { WholeValue } from "./whole-value";

const WHOLE_CELL_BYTES = 8 * MIB;

export const rowPageQuery = new Query((log: Log, request: RowPageRequest, call) =>
  log.rowPage(request, call),
);

interface RowValuesProps {
  row: GridRow;
  table: GridTable;
  /** The request that gave the row. */
  request: RowPageRequest;
  onLeave: () => void;
}

function RowValues({ row, table, request, onLeave }: RowValuesProps) {
  const { log } = useOpened();
  const nameOf = (index: number) => table.columns[index]?.name ?? "";
  const value = (side: "before" | "after", index: number) => {
    const readAll = async () => {
      const { rows } = await log.rowPage({ ...request, cellBytes: row[side]?.[index]?.bytes });
      return rows[0]?.[side]?.[index]?.text ?? "";
    };
    const find = (text: string) => {
      onLeave();
      findRows({ value: text, table: tableName(table), column: nameOf(index), match: "whole" });
    };
    return (
      <WholeValue
        name={nameOf(index)}
        cell={row[side]?.[index]}
        other={row[side === "before" ? "after" : "before"]?.[index]}
        isBinary={table.columns[index]?.binary ?? false}
        readAll={readAll}
        onFind={find}
      />
    );
  };
  const image = (title: string, side: "before" | "after"): Column<number>[] =>
    row[side] ? [{ title, cell: (index) => value(side, index) }] : [];
  const columns = [
    { title: "Column", cell: nameOf },
    ...image("Before", "before"),
    ...image("After", "after"),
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
        {({ rows: [whole] }) =>
          whole && table && <RowValues row={whole} table={table} request={request} onLeave={onClose} />
        }
      </Answer>
    </Dialog>
  );
}
