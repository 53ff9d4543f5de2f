import type { BreakKind, Filter, HistoryBreak, SearchRequest, SearchResult } from "binlogscope";
import { useState } from "preact/hooks";
import { Link } from "../address/link";
import { plural } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { TransactionLink, transactionName } from "../transactions/link";
import { Verdict } from "../ui/card";
import { CodeBlock } from "../ui/copy";
import { Time } from "../ui/figures";
import { Empty, Notice, Notices } from "../ui/notice";
import { Pager } from "../ui/table";
import { type Lead, RowGrid } from "./grid";
import { searchQuery } from "./search-state";
import { atRow } from "./transaction-rows";

const PAGE_SIZE = 100;

const BREAKS: Record<BreakKind, string> = {
  statement: "Break: a change in statement format, which may have changed the row",
  emptied: "Break: the table lost all its rows",
  altered: "Break: DDL on the table, which may have changed or moved the row",
};

function Break({ of: { kind, transaction, time, statement, more } }: { of: HistoryBreak }) {
  return (
    <div class="history-break">
      <Notice severity="warning" title={BREAKS[kind]}>
        <p class="muted">
          <TransactionLink id={transaction} /> at <Time value={time} />
          {more > 0 && `, and ${plural(more, "more break")} before the next change`}
        </p>
        <CodeBlock text={statement} what="statement" />
      </Notice>
    </div>
  );
}

interface ChangesProps {
  found: Pick<SearchResult, "rows" | "places" | "tables" | "breaks">;
  start: number;
  filter: Filter;
}

export function Changes({ found, start, filter }: ChangesProps) {
  const { rows, places, tables, breaks } = found;
  const lead: Lead = {
    title: "Transaction",
    cell: (row) => (
      <>
        <Link
          to={atRow(row.transaction, places[rows.indexOf(row)] ?? 0)}
          class="figure"
          aria-label={`Transaction ${transactionName(row.transaction)}`}
        >
          {transactionName(row.transaction)}
        </Link>
        <div class="hint">
          <Time value={row.time} />
        </div>
      </>
    ),
  };
  const between = breaks.map((one) => ({ before: one.position - start, content: <Break of={one} /> }));
  return <RowGrid rows={rows} tables={tables} filter={filter} lead={lead} between={between} />;
}

export function Matches({ request }: { request: SearchRequest }) {
  const [start, setStart] = useState(0);
  const asked = useQuery(searchQuery, { ...request, start, limit: PAGE_SIZE });
  return (
    <Answer to={asked} label="Searching">
      {(found) => (
        <>
          {found.total === 0 ? (
            <Empty>No logged row change matches. Times are in UTC, and binary values in hex after 0x.</Empty>
          ) : (
            <Verdict>
              {plural(found.total, "row change")}, in log order
              {request.history ? ", under every key that the row had." : "."}
              {found.breaks.length > 0 &&
                " The history has breaks, where the log does not say what became of the row."}
            </Verdict>
          )}
          <Notices sentences={found.notices} />
          <Pager what="row changes" start={start} size={PAGE_SIZE} total={found.total} onMove={setStart} />
          <Changes found={found} start={start} filter={request.filter ?? {}} />
        </>
      )}
    </Answer>
  );
}
