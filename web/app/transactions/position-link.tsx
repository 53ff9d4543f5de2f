import type { Log, Transaction } from "binlogscope";
import { Link } from "../address/link";
import { useOpened } from "../opening/opened";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { TransactionLink } from "./link";

export const transactionQuery = new Query(async (log: Log, id: number) => {
  const { transactions } = await log.list({ filter: { transaction: id }, start: 0, count: 1 });
  return transactions[0] ?? null;
});

/** Names a transaction as mysqlbinlog and the server would, which also holds outside this page. */
export function PositionLink({ transaction: { id, file, offset } }: { transaction: Transaction }) {
  const manyFiles = useOpened().whole.files.length > 1;
  return (
    <Link to={{ transaction: id }} class="figure" title="Open the transaction at this position">
      {manyFiles ? `${file}:${String(offset)}` : offset}
    </Link>
  );
}

export function PositionOf({ id }: { id: number }) {
  const { status, result } = useQuery(transactionQuery, id);
  if (status === "done" && result) return <PositionLink transaction={result} />;
  return status === "failed" ? <TransactionLink id={id} /> : <span aria-busy={status !== "done"} />;
}
