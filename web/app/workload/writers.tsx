import type { ConnectionTotal, StatementTotal, Workload } from "binlogscope";
import { formatCount } from "../format/numbers";
import { ConnectionLink } from "../transactions/connection-link";
import { PositionOf } from "../transactions/position-link";
import { Card } from "../ui/card";
import { Bytes } from "../ui/figures";
import { type Column, PagedTable } from "../ui/table";
import { atLeast } from "./counts";

const PAGE = 10;

const USAGE: Column<StatementTotal | ConnectionTotal>[] = [
  { title: "Rows", kind: "number", cell: ({ rows }) => formatCount(rows) },
  { title: "Size", kind: "number", cell: ({ bytes }) => <Bytes value={bytes} /> },
];

function Totals({ title, what, totals }: { title: string; what: string; totals: StatementTotal[] }) {
  const columns: Column<StatementTotal>[] = [
    { title, kind: "wide", cell: ({ text }) => <code title={text}>{text}</code> },
    { title: "One is at", cell: ({ transaction }) => <PositionOf id={transaction} /> },
    { title: "Count", kind: "number", cell: ({ count, exact }) => atLeast(count, exact) },
    ...USAGE,
  ];
  if (totals.length === 0) return null;
  return <PagedTable label={`The largest ${what}`} what={what} size={PAGE} rows={totals} columns={columns} />;
}

export function StatementsCard({ workload: { statements, tags, statementAdvice } }: { workload: Workload }) {
  return (
    <Card title="By statement" source="read">
      {statementAdvice !== null && <p class="muted">{statementAdvice}</p>}
      <Totals title="Statement" what="statements" totals={statements} />
      <Totals title="Tag in a comment" what="tags" totals={tags} />
    </Card>
  );
}

export function ConnectionsCard({ connections }: { connections: ConnectionTotal[] }) {
  const columns: Column<ConnectionTotal>[] = [
    {
      title: "Connection",
      cell: ({ threadId, serverId }) =>
        threadId === null ? "not logged" : <ConnectionLink threadId={threadId} serverId={serverId} />,
    },
    { title: "Server", kind: "wide", cell: ({ serverId }) => serverId },
    {
      title: "Transactions",
      kind: "number",
      cell: ({ transactions, exact }) => atLeast(transactions, exact),
    },
    ...USAGE,
  ];
  return (
    <Card title="By connection" source="read">
      <PagedTable
        label="The largest connections"
        what="connections"
        size={PAGE}
        rows={connections}
        columns={columns}
      />
    </Card>
  );
}
