import type { TableSummary } from "binlogscope";
import { useMemo } from "preact/hooks";
import { choice, flag } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { NoMatch } from "../filter/no-match";
import { useFilter } from "../filter/use-filter";
import { tableName } from "../format/names";
import { formatCount } from "../format/numbers";
import { Answer } from "../query/answer";
import { summaryQuery } from "../query/summary";
import { useQuery } from "../query/use-query";
import { Card } from "../ui/card";
import { entriesOf } from "../ui/fields";
import { Share } from "../ui/figures";
import { Empty } from "../ui/notice";
import { sortBy } from "../ui/sorting";
import { type Column, PagedTable } from "../ui/table";
import { TABLE_COLUMNS } from "./columns";
import { DdlCard } from "./ddl";

const { bytes, ...counts } = TABLE_COLUMNS;
const transactions: Column<TableSummary> = {
  title: "Transactions",
  kind: "number",
  cell: (table) => formatCount(table.transactions),
};
const SORTABLE = { ...counts, transactions, bytes };
const SETTINGS = { sort: choice(SORTABLE, "bytes"), descending: flag(true) };

function sorted(tables: TableSummary[], key: keyof typeof SORTABLE, descending: boolean): TableSummary[] {
  const compare = (a: TableSummary, b: TableSummary) =>
    key === "name" ? tableName(a).localeCompare(tableName(b)) : a[key] - b[key];
  return tables.toSorted((a, b) => (descending ? compare(b, a) : compare(a, b)));
}

function TablesCard({ tables }: { tables: TableSummary[] }) {
  const [sorting, update] = useSettings("tables", SETTINGS);
  const rows = useMemo(
    () => sorted(tables, sorting.sort, sorting.descending),
    [tables, sorting.sort, sorting.descending],
  );
  const total = tables.reduce((sum, table) => sum + table.bytes, 0);
  const columns: Column<TableSummary>[] = [
    ...entriesOf(SORTABLE).map(([key, column]) => ({
      ...column,
      sort: sortBy(key, key === "name" ? "ascending" : "descending", sorting, update),
    })),
    { title: "Share of bytes", kind: "number", cell: (table) => <Share part={table.bytes} whole={total} /> },
  ];
  return (
    <Card title="Row changes by table" source="read">
      {rows.length === 0 ? (
        <Empty>No row changes. Changes that were logged as statements are listed under Transactions.</Empty>
      ) : (
        <>
          <PagedTable label="Tables" what="tables" columns={columns} rows={rows} size={25} />
          <p class="hint">
            Rows as logged: an update is one row. Bytes are those of the row images, as they are without
            compression.
          </p>
        </>
      )}
    </Card>
  );
}

export function TablesView() {
  const filter = useFilter();
  return (
    <Answer to={useQuery(summaryQuery, filter)}>
      {(summary) =>
        summary.transactions === 0 ? (
          <NoMatch />
        ) : (
          <>
            <TablesCard tables={summary.tables} />
            <DdlCard key={JSON.stringify(filter)} filter={filter} />
          </>
        )
      }
    </Answer>
  );
}
