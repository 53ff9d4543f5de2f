import { formatCount } from "../format/numbers";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { TransactionLink } from "../transactions/link";
import { Subject } from "../transactions/subject";
import { type Column, PagedTable } from "../ui/table";

const ROWS_PER_PAGE = 5;

const transactionsQuery = new Query(async (log, ids: number[]) => {
  const lists = await Promise.all(
    ids.map((id) => log.list({ filter: { transaction: id }, start: 0, count: 1 })),
  );
  return new Map(
    lists.flatMap((list) => list.transactions).map((transaction) => [transaction.id, transaction]),
  );
});

interface TransactionTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
}

/** A model's figures for some transactions, after what each of them is. */
export function TransactionTable<Row extends { transaction: number }>(props: TransactionTableProps<Row>) {
  const asked = useQuery(
    transactionsQuery,
    props.rows.map((row) => row.transaction),
  );
  return (
    <Answer to={asked}>
      {(transactions) => {
        const subject = (row: Row) => {
          const transaction = transactions.get(row.transaction);
          return transaction && <Subject transaction={transaction} />;
        };
        const columns: Column<Row>[] = [
          { title: "Transaction", cell: (row) => <TransactionLink id={row.transaction} /> },
          { title: "Changes", kind: "wide", cell: subject },
          {
            title: "Rows",
            kind: "number",
            cell: (row) => formatCount(transactions.get(row.transaction)?.rows ?? 0),
          },
          ...props.columns,
        ];
        return <PagedTable {...props} columns={columns} what="transactions" size={ROWS_PER_PAGE} />;
      }}
    </Answer>
  );
}
