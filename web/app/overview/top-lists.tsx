import type { Metric, Summary, TableSummary, Transaction } from "binlogscope";
import { Link } from "../address/link";
import { useFilter } from "../filter/use-filter";
import { METRIC_NAMES, formatMetric, rowChanges } from "../format/names";
import { formatCount, formatDuration } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { TABLE_COLUMNS } from "../tables/columns";
import { PositionLink } from "../transactions/position-link";
import { Subject } from "../transactions/subject";
import { Card } from "../ui/card";
import { Empty } from "../ui/notice";
import { type Column, Table } from "../ui/table";
import { TOP_COUNT, topQuery } from "./queries";

interface TopTransactionsProps {
  title: string;
  sort: Metric | "duration";
  figure: Column<Transaction>;
  /** Whether a transaction deserves a place in the list. */
  counts?: (transaction: Transaction) => boolean;
}

function TopTransactions({ title, sort, figure, counts = () => true }: TopTransactionsProps) {
  const columns: Column<Transaction>[] = [
    { title: "Position", cell: (transaction) => <PositionLink transaction={transaction} /> },
    { title: "Changes", kind: "wide", cell: (transaction) => <Subject transaction={transaction} /> },
    figure,
  ];
  const all = { view: "transactions", "list.sort": sort, "list.descending": true };
  return (
    <Card
      title={title}
      source="read"
      actions={
        <Link class="more" to={all} aria-label={`All, ${title}`}>
          All
        </Link>
      }
    >
      <Answer to={useQuery(topQuery, [useFilter(), sort])}>
        {(top) =>
          top.some(counts) ? (
            <Table label={title} columns={columns} rows={top.filter(counts)} />
          ) : (
            <Empty>None took a second or more.</Empty>
          )
        }
      </Answer>
    </Card>
  );
}

export function LargestTransactions({ metric }: { metric: Metric }) {
  return (
    <TopTransactions
      title="Largest transactions"
      sort={metric}
      figure={{
        title: METRIC_NAMES[metric],
        kind: "number",
        cell: (row) => formatMetric(metric, row[metric]),
      }}
    />
  );
}

export function LongestTransactions() {
  return (
    <TopTransactions
      title="Longest transactions"
      sort="duration"
      figure={{ title: "Duration", kind: "number", cell: (row) => formatDuration(row.durationMicros) }}
      counts={(transaction) => transaction.durationMicros > 0}
    />
  );
}

const BUSIEST_COLUMNS: Column<TableSummary>[] = [
  TABLE_COLUMNS.name,
  { title: "Rows", kind: "number", cell: (table) => formatCount(rowChanges(table)) },
  TABLE_COLUMNS.bytes,
];

export function BusiestTables({ summary }: { summary: Summary }) {
  const busiest = summary.tables.toSorted((a, b) => b.bytes - a.bytes).slice(0, TOP_COUNT);
  return (
    <Card
      title="Busiest tables"
      source="read"
      actions={
        <Link class="more" to={{ view: "tables" }} aria-label="All tables">
          All
        </Link>
      }
    >
      {busiest.length > 0 ? (
        <Table label="Busiest tables" columns={BUSIEST_COLUMNS} rows={busiest} />
      ) : (
        <Empty>No row changes.</Empty>
      )}
    </Card>
  );
}
