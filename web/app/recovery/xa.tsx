import type { XaRequest, XaState, XaTransaction } from "binlogscope";
import { useState } from "preact/hooks";
import { LABELS } from "../../engine/generated/registry";
import { useFilter } from "../filter/use-filter";
import { formatCount, formatDuration } from "../format/numbers";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { TransactionLink } from "../transactions/link";
import { Card, Verdict } from "../ui/card";
import { CodeBlock, Copyable } from "../ui/copy";
import { Time } from "../ui/figures";
import { type Column, PagedTable, Pager, Table } from "../ui/table";

const ROWS_PER_PAGE = 10;

const xaQuery = new Query((log, request: XaRequest) => log.xa(request));

const TONES: Record<XaState, string> = {
  inDoubt: "critical",
  committed: "good",
  rolledBack: "",
  settledElsewhere: "warning",
};

const UNKNOWN = <span class="muted">unknown</span>;

function Outcome({ xa }: { xa: XaTransaction }) {
  return (
    <>
      <span class={`tag ${TONES[xa.state]}`}>
        {xa.mayBeSettled ? "Outcome may be missing" : LABELS.XaState[xa.state]}
      </span>{" "}
      {xa.outcome !== null && <TransactionLink id={xa.outcome} />}
    </>
  );
}

function preparedFor({ state, preparedMicros }: XaTransaction) {
  if (preparedMicros === null) return UNKNOWN;
  return `${state === "inDoubt" ? "at least " : ""}${formatDuration(preparedMicros)}`;
}

const COLUMNS: Column<XaTransaction>[] = [
  {
    title: "XA id",
    kind: "wide",
    cell: (xa) => (
      <Copyable text={xa.xid} what="XA id">
        {xa.name}
      </Copyable>
    ),
  },
  {
    title: "Prepare",
    cell: ({ prepare }) =>
      prepare === null ? <span class="muted">not in these files</span> : <TransactionLink id={prepare} />,
  },
  {
    title: "Prepared at",
    cell: ({ prepareTime }) => (prepareTime === null ? UNKNOWN : <Time value={prepareTime} />),
  },
  { title: "Rows", kind: "number", cell: ({ rows }) => (rows === null ? UNKNOWN : formatCount(rows)) },
  { title: "Stayed prepared", kind: "number", cell: preparedFor },
  { title: "Outcome", cell: (xa) => <Outcome xa={xa} /> },
];

function Statements({ transactions }: { transactions: XaTransaction[] }) {
  if (transactions.length === 0) return null;
  return (
    <>
      <p class="muted">
        Only the transaction manager knows which way each was decided. Ask it, confirm with{" "}
        <code>XA RECOVER</code>, and run one of the two statements for each.
      </p>
      <div class="columns">
        <CodeBlock
          text={transactions.map((xa) => xa.commitStatement).join("\n")}
          what="XA COMMIT statements"
        />
        <CodeBlock
          text={transactions.map((xa) => xa.rollbackStatement).join("\n")}
          what="XA ROLLBACK statements"
        />
      </div>
    </>
  );
}

function InDoubt({ transactions }: { transactions: XaTransaction[] }) {
  return (
    <>
      <PagedTable
        label="XA in doubt"
        what="in doubt"
        columns={COLUMNS}
        rows={transactions}
        size={ROWS_PER_PAGE}
      />
      <Statements transactions={transactions.filter((xa) => !xa.mayBeSettled)} />
    </>
  );
}

export function XaCard() {
  const filter = useFilter();
  const filterKey = JSON.stringify(filter);
  const [page, setPage] = useState({ filterKey, start: 0 });
  const start = page.filterKey === filterKey ? page.start : 0;
  return (
    <Card title="XA transactions" source="read">
      <Answer to={useQuery(xaQuery, { filter, start, count: ROWS_PER_PAGE })}>
        {({ answer, inDoubt, settled, settledCount }) => (
          <>
            <Verdict>{answer}</Verdict>
            {inDoubt.length > 0 && <InDoubt transactions={inDoubt} />}
            {settledCount > 0 && (
              <>
                <h3>Settled, longest prepared first</h3>
                <Table label="Settled XA" columns={COLUMNS} rows={settled} />
                <Pager
                  what="settled"
                  start={start}
                  size={ROWS_PER_PAGE}
                  total={settledCount}
                  onMove={(start) => setPage({ filterKey, start })}
                />
              </>
            )}
          </>
        )}
      </Answer>
    </Card>
  );
}
