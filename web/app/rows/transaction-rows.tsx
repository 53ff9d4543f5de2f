import { useState } from "preact/hooks";
import type { Changes } from "../address/fragment";
import { useAddress } from "../address/navigation";
import { formatCount } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { Pager } from "../ui/table";
import { type Lead, RowGrid } from "./grid";
import { rowPageQuery } from "./row-dialog";

const PAGE_SIZE = 50;
const ROW_NUMBER: Lead = { title: "Row", cell: (row) => formatCount(row.index + 1) };

/** Opens a transaction at one of its rows. The row names its transaction, so that it means nothing in another. */
export function atRow(transaction: number, place: number): Changes {
  return { transaction, row: `${String(transaction)}.${String(place)}` };
}

function RowPages({ transaction, current }: { transaction: number; current: number | undefined }) {
  const [start, setStart] = useState(Math.floor((current ?? 0) / PAGE_SIZE) * PAGE_SIZE);
  return (
    <Answer to={useQuery(rowPageQuery, { transaction, start, count: PAGE_SIZE })} label="Reading rows">
      {({ total, ...page }) => (
        <>
          <Pager what="rows" start={start} size={PAGE_SIZE} total={total} onMove={setStart} />
          <RowGrid {...page} filter={{}} lead={ROW_NUMBER} current={current} />
        </>
      )}
    </Answer>
  );
}

export function TransactionRows({ transaction }: { transaction: number }) {
  const [, id, place] = /^(\d+)\.(\d{1,9})$/.exec(useAddress().get("row") ?? "") ?? [];
  const current = Number(id) === transaction ? Number(place) : undefined;
  return <RowPages key={current} transaction={transaction} current={current} />;
}
