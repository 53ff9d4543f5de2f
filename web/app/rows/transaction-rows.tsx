import { useState } from "preact/hooks";
import { formatCount } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { Pager } from "../ui/table";
import { type Lead, RowGrid } from "./grid";
import { rowPageQuery } from "./row-dialog";

const PAGE_SIZE = 50;
const ROW_NUMBER: Lead = { title: "Row", cell: (row) => formatCount(row.index + 1) };

export function TransactionRows({ transaction }: { transaction: number }) {
  const [start, setStart] = useState(0);
  return (
    <Answer to={useQuery(rowPageQuery, { transaction, start, count: PAGE_SIZE })} label="Reading rows">
      {({ total, ...page }) => (
        <>
          <Pager what="rows" start={start} size={PAGE_SIZE} total={total} onMove={setStart} />
          <RowGrid {...page} filter={{}} lead={ROW_NUMBER} />
        </>
      )}
    </Answer>
  );
}
